"""One folder per language, named as `detect` names it. Each exports `LANGUAGE`, or else `read`."""
