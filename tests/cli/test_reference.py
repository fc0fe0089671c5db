import runpy
from pathlib import Path

from codewhere.files.skips import MEANINGS

PROJECT = Path(__file__).parents[2]


def test_the_reference_page_is_current():
    script = runpy.run_path(str(PROJECT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "Run `python scripts/reference.py`."


def test_every_counted_reason_for_a_skip_is_documented():
    page = (PROJECT / "docs" / "files.md").read_text("utf-8")
    assert {reason for reason in MEANINGS if f"`{reason}`" not in page} == {"outside", "version_control"}
