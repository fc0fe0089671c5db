import os

import pytest
from qdrant_team import Team


@pytest.fixture(params=["local mode", pytest.param("server", marks=pytest.mark.service)])
def team(request, tmp_path):
    """Machines that share a Qdrant."""
    url = (
        str(tmp_path / "qdrant") if request.param == "local mode" else os.getenv("CODEWHERE_TEST_QDRANT_URL")
    )
    if not url:
        pytest.skip("CODEWHERE_TEST_QDRANT_URL is not set")
    with Team(tmp_path, url) as team:
        yield team
