"""Why a file or folder is left out."""

MEANINGS: dict[str, str] = {
    "ignored": "An ignore file matches it. Remove the pattern, or negate it with ! in .codewhereignore.",
    "excluded": "An exclude pattern matches it. `codewhere index --no-exclude GLOB` takes one out.",
    "secret": "Files with this name hold secrets and are never read. Rename it if it holds none.",
    "installed_package": "It holds installed packages. Add one as a dependency to search it.",
    "cache": "It is a tool's cache. Search the source that it was made from.",
    "data_folder": "It is codewhere's own data folder. Move that with CODEWHERE_HOME.",
    "version_control": "It is version control's own data. Use that tool to read it.",
    "worktree": "It is another worktree of this repository. Search from inside it.",
    "binary": "It is not text. If it should be, save it as UTF-8.",
    "too_large": "It is larger than the max_file_bytes setting. Raise that to index it.",
    "lock_file": "It is a package manager's lock file. Use grep to search it.",
    "translation": "It is a translation catalogue. Use grep to search it.",
    "generated": "It is generated data, such as a source map, a table or a dump. Use grep to search it.",
    "minified": "It is minified. Search the source that it was made from.",
    "bad_notebook": "It is not a valid notebook. Open it in Jupyter and save it again.",
    "link": "Links are never followed. Index the folder that it points to.",
    "special": "It is a pipe, socket or device. Only regular files are read.",
    "bad_name": "Its name is not valid Unicode. Rename it.",
    "outside": "It is outside the repository. Give a path inside it.",
    "crashed": "Reading it crashed or hung a worker, twice. Use grep, or try `codewhere index --force`.",
    "unreadable": "It could not be read. Check its permissions.",
}


class Skipped(Exception):
    """A file is left out. `reason` is a key of `MEANINGS`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
