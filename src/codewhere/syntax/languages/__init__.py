"""One folder per language, named as `detect` names it. Each exports `LANGUAGE`."""

from pathlib import Path

FOLDERS = Path(__file__).parent
