import pytest
from qdrant_team import SERVER, team_on


@pytest.fixture(params=["local mode", pytest.param("stand-in", marks=pytest.mark.service), SERVER])
def team(request, tmp_path):
    """Machines that share a Qdrant."""
    with team_on(request.param, tmp_path) as team:
        yield team
