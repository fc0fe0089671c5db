"""Where the languages lie: each has one folder, with its code and its queries."""

from pathlib import Path

FOLDERS = Path(__file__).parent / "languages"
