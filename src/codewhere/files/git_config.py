"""Git's configuration, from all the places that git reads. Git itself is never run."""

import codecs
import os
import re
import sys
from collections.abc import Iterator

from codewhere.errors import CodewhereError
from codewhere.files.read import read_pointer, read_rules, unreadable_rules
from codewhere.files.roots import own_git_dir, shared_git_dir

# A name such as `remote.origin.url` and its value, which is None if the name stands alone.
Setting = tuple[str, str | None]

_MAX_FILES = 200  # This also ends a circle of includes.
_SYSTEM_FILES = {
    "darwin": ("/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"),
    "win32": (os.path.expandvars(r"%ProgramFiles%\Git\etc\gitconfig"),),
}.get(sys.platform, ("/etc/gitconfig",))
_ENTRY = re.compile(
    r"""\s+ | [#;].*
    | \[ (?P<section>[\w.-]+) (?: [ \t]+ "(?P<subsection>(?:[^"\\\n]|\\.)*+)" )? \]
    | (?P<key>[a-zA-Z][\w-]*+) [ \t]*
      (?: = (?P<value>(?: [^"\\\n#;]+ | \\[\n\\"ntb] | "(?:[^"\\\n]|\\[\n\\"ntb])*+" )*+) )? (?=[\n#;])
    """,
    re.VERBOSE | re.ASCII,
)
_ESCAPES = {"\n": "", "n": "\n", "t": "\t", "b": "\b"}


class GitConfig:
    """The settings for the checkout at `top`. Where there is none, they are the system's and the user's."""

    def __init__(self, top: str) -> None:
        self._git_dir, self._shared_dir = own_git_dir(top), shared_git_dir(top)
        self.sources: list[str] = []  # A change to these files, present or not, could change a setting.
        self._settings: list[Setting] = []
        self._asks_for_remotes = False
        self._load()
        if self._asks_for_remotes:
            self._load()  # A condition on remotes also sees those that are set further down.

    def value(self, name: str) -> str | None:
        return dict(self._settings).get(name)

    def flag(self, name: str) -> bool:
        return _is_true(dict(self._settings).get(name, ""))

    def remotes(self) -> list[tuple[str, str]]:
        """Each remote's name with one of its URLs, in the order of the files."""
        return [
            (name.removeprefix("remote.").removesuffix(".url"), url)
            for name, url in self._settings
            if url and name.startswith("remote.") and name.endswith(".url")
        ]

    def _load(self) -> None:
        self.sources = []
        settings = [each for path in _outer_files() for each in self._read(path)]
        if self._git_dir and self._shared_dir:
            local = list(self._read(os.path.join(self._shared_dir, "config")))
            settings += local
            if _is_true(dict(local).get("extensions.worktreeconfig", "")):
                settings += self._read(os.path.join(self._git_dir, "config.worktree"))
        self._settings = [*settings, *self._with_includes(_from_environment(), "")]

    def _read(self, path: str) -> Iterator[Setting]:
        self.sources.append(path)
        if len(self.sources) > _MAX_FILES:
            raise unreadable_rules(path, "git's configuration includes itself, or too many files")
        # Git does without a file whose link leads nowhere, as after copying dotfiles to a container.
        if not os.path.islink(path) or os.path.exists(path):
            yield from self._with_includes(_parse(path), path)

    def _with_includes(self, settings: Iterator[Setting], source: str) -> Iterator[Setting]:
        for name, value in settings:
            yield name, value
            if value and name.endswith(".path") and self._includes(name.removesuffix(".path"), source):
                yield from self._read(os.path.join(os.path.dirname(source), expanded(value)))

    def _includes(self, section: str, source: str) -> bool:
        if not section.startswith("includeif."):
            return section == "include"
        from codewhere.files.patterns import path_matches

        kind, _, glob = section.removeprefix("includeif.").partition(":")
        if kind == "hasconfig" and glob.startswith("remote.*.url:"):
            self._asks_for_remotes = True
            return any(path_matches(glob.partition(":")[2], url) for _, url in self.remotes())
        if not self._git_dir:
            return False
        below = "**" if glob.endswith("/") else ""
        if kind == "onbranch":
            self.sources.append(head := os.path.join(self._git_dir, "HEAD"))
            _, is_branch, branch = read_pointer(head).partition("ref: refs/heads/")
            return bool(is_branch) and path_matches(glob + below, branch)
        return kind in ("gitdir", "gitdir/i") and any(
            path_matches(_slashed(form) + "/**" * bool(below), _slashed(folder), kind == "gitdir/i")
            for form in _folder_globs(glob, source)
            for folder in (self._git_dir, os.path.realpath(self._git_dir))
        )


def expanded(path: str) -> str:
    """A setting's value as a path. Git goes by HOME on Windows too."""
    path = path.partition("\0")[0].removeprefix(":(optional)")
    if path.startswith("~/") and (home := os.environ.get("HOME")):
        return os.path.join(home, path[2:])
    return os.path.expanduser(path)


def user_file(name: str) -> str:
    """A file in the user's folder for git, or "" if that folder is closed to this process."""
    folder = os.environ.get("XDG_CONFIG_HOME") or expanded("~/.config")
    return os.path.join(folder, "git", name) if _is_open(folder) else ""


def _is_open(folder: str) -> bool:
    """A service or a container often runs with the HOME of another user, whose rules are not its own."""
    try:
        os.stat(os.path.join(folder, "."))
    except OSError as error:
        return not isinstance(error, PermissionError)
    return True


def _outer_files() -> list[str]:
    system = [os.environ["GIT_CONFIG_SYSTEM"]] if "GIT_CONFIG_SYSTEM" in os.environ else _SYSTEM_FILES
    if _is_true(os.environ.get("GIT_CONFIG_NOSYSTEM", "")):
        system = []
    user = [user_file("config"), expanded("~/.gitconfig") if _is_open(expanded("~/")) else ""]
    if "GIT_CONFIG_GLOBAL" in os.environ:
        user = [os.environ["GIT_CONFIG_GLOBAL"]]
    return [os.path.abspath(path) for path in (*system, *user) if path]


def _from_environment() -> Iterator[Setting]:
    settings: list[Setting] = []
    try:
        for index in range(int(os.environ.get("GIT_CONFIG_COUNT") or 0)):
            settings.append((os.environ[f"GIT_CONFIG_KEY_{index}"], os.environ[f"GIT_CONFIG_VALUE_{index}"]))
        if options := os.environ.get("GIT_CONFIG_PARAMETERS"):  # `git -c` sets this for hooks and aliases.
            import shlex

            for name, has_value, value in (option.partition("=") for option in shlex.split(options)):
                settings.append((name, value if has_value else None))
    except (KeyError, ValueError):
        raise CodewhereError(
            "unreadable_rules",
            "GIT_CONFIG_COUNT or GIT_CONFIG_PARAMETERS is not as git wants it.",
            "Run `git config --list` to see what is wrong, or unset it.",
        ) from None
    for name, setting in settings:
        # Only a subsection keeps its case.
        yield re.sub(r"^[^.]*|[^.]*$", lambda part: part[0].lower(), name), setting


def _parse(path: str) -> Iterator[Setting]:
    data = read_rules(path).removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    text = data.decode(sys.getfilesystemencoding(), "surrogateescape") + "\n\n"
    section, position = "", 0
    while position < len(text):
        entry = _ENTRY.match(text, position)
        if not entry:
            line = text.count("\n", 0, position) + 1
            raise unreadable_rules(path, f"line {line} is not valid in git's configuration")
        position = entry.end()
        if entry["section"]:
            section = entry["section"].lower()
            if entry["subsection"] is not None:
                section += "." + re.sub(r"\\(.)", r"\1", entry["subsection"])
        elif entry["key"]:
            yield f"{section}.{entry['key'].lower()}", entry["value"] and _unquoted(entry["value"])


def _unquoted(value: str) -> str:
    bare = re.sub(r"^(?:\s|\\\n)+", "", value).rstrip(" \t\r")
    return re.sub(r'(?s)"|\\(.)', lambda mark: _ESCAPES.get(mark[1], mark[1] or ""), bare)


def _is_true(value: str | None) -> bool:
    return value is None or value.lower() not in ("", "0", "false", "no", "off")


def _folder_globs(glob: str, source: str) -> list[str]:
    """Git also matches the way by which the user came, which may lead through a link in the glob."""
    glob = expanded(glob)
    if glob.startswith("./"):
        glob = os.path.dirname(os.path.realpath(source)) + glob[1:]
    return [glob, os.path.realpath(glob)] if os.path.isabs(glob) or glob.startswith("/") else ["**/" + glob]


def _slashed(path: str) -> str:
    return path.replace(os.sep, "/").removesuffix("/")
