"""What the overview tells its reader."""

from codewhere.notices.base import Template

NO_FILES = Template("no_files", "No file here is indexed. {Explain_skip} to learn why one is not.")
OVERVIEW_CUT = Template("overview_cut", "Some rows did not fit. Ask about one folder, or {raise_budget}.")
