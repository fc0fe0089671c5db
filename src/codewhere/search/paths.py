"""Search and the graph's lists share this path filter. docs/search.md gives its meaning."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from codewhere.errors import CodewhereError
from codewhere.files.volumes import real_path

MAX_CHARACTERS = 4000
MAX_COMMAS_IN_NAME = 3

_COMMAS, _NEGATIONS = ",，、", "!！"
_COMMA = rf"([{_COMMAS}])(?![^{{]*}})"
_DOTTED = rf"(?:^|[{_COMMAS}])\s*[{_NEGATIONS}]?(?=\.\.?(?:[/\\{_COMMAS}]|$))"
# Where a word of a name begins or ends: `test_cart`, `CartTest` and `UITest` all have the word "test".
_WORD_EDGE = r"(?-i:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
_ESCAPED_BRACKETS = r"\\([\[(])([^/\\]*)\\([\])])"

File = tuple[int, str]  # A file is named by its tree's position and its path.


class Tree(NamedTuple):
    """A tree lists a repository's indexed files."""

    base: str  # This is its folder, or its name if it has no checkout here.
    paths: Iterable[str]


def relative_to(root: str, path: str) -> str | None:
    """Return `path` as the index spells it, or None if it lies outside the root."""
    if "\0" in path:
        return None
    absolute = os.path.normpath(os.path.join(root, os.path.expanduser(path)))
    folder, name = os.path.split(absolute)
    for spelling in (absolute, os.path.join(real_path(folder), name), real_path(absolute)):
        if spelling == root or spelling.startswith(os.path.join(root, "")):
            return spelling[len(root) + 1 :].replace(os.sep, "/")
    return None


def items_of(text: str) -> list[str]:
    """Return the values of a filter, which have commas between."""
    return [item.strip() for item in re.split(_COMMA, text)[::2] if item.strip()]


def started_at(folder: str, text: str) -> str:
    """Make each of the filter's values that begins with `.` or `..` absolute."""
    return re.sub(_DOTTED, lambda start: start[0] + os.path.join(folder, ""), text)


class PathFilter:
    """A filter applies to all repositories in scope at once, since what a value means depends on them."""

    def __init__(self, text: str, trees: Sequence[Tree]) -> None:
        if len(text) > MAX_CHARACTERS:
            problem = f"The path filter has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}."
            raise CodewhereError("bad_argument", problem, "Give folders or globs in place of single files.")
        self._bases = [tree.base for tree in trees]
        # With a slash at both ends, a whole name always stands between two.
        self._files = {
            (number, path): f"/{unicodedata.normalize('NFC', path)}/"
            for number, tree in enumerate(trees)
            for path in tree.paths
        }
        wanted: dict[str, set[File]] = {}
        unwanted: set[File] = set()
        for item in self._items(text):
            if item[0] not in _NEGATIONS:
                wanted[item] = self._matching(item, excludes=False)
            elif pattern := item[1:].strip():
                unwanted |= self._matching(pattern, excludes=True)
        self.picks_files = bool(wanted)  # A filter that only excludes picks none.
        self.passed = (set().union(*wanted.values()) if wanted else set(self._files)) - unwanted
        self._unmatched = [item for item, files in wanted.items() if not files]

    @property
    def complaint(self) -> str:
        """What is wrong with the filter, whatever is asked."""
        if self._unmatched:
            values = ", ".join(repr(item[-100:]) for item in self._unmatched[:3])
            return f"No indexed file matches the path filter {values}."
        return "The path filter excludes every file." if self._files and not self.passed else ""

    def _items(self, text: str) -> Iterator[str]:
        """A comma that is part of a folder's or a file's name divides nothing."""
        pieces = re.split(_COMMA, text)
        while pieces:
            longer = range(min(len(pieces), 2 * MAX_COMMAS_IN_NAME + 1), 1, -2)
            count = next((n for n in longer if self._has_commas("".join(pieces[:n]))), 1)
            if item := "".join(pieces[:count]).strip():
                yield item
            del pieces[: count + 1]

    def _has_commas(self, item: str) -> bool:
        """Say whether the names around its commas are those of folders or files."""
        names = re.split(r"[/\\]", item.strip().lstrip(_NEGATIONS).lower())
        return all(f"/{name}/" in self._all_names for name in names if re.search(_COMMA, name))

    @cached_property
    def _all_names(self) -> str:
        folders = (f"/{base.replace(os.sep, '/')}/" for base in self._bases)
        return "\n".join([*folders, *self._files.values()]).lower()

    def _matching(self, item: str, *, excludes: bool) -> set[File]:
        """A value can be read in several ways. Return the files of the first reading that has any."""
        item = re.sub(_ESCAPED_BRACKETS, r"\1\2\3", item).replace("\\", "/")
        if places := self._places(item):
            return set().union(*(self._from_root(path, number) for number, path in places.items()))
        if item.partition("/")[0] in (".", ".."):
            return self._from_root(item)
        readings = self._readings(unicodedata.normalize("NFC", item), excludes)
        return next(filter(None, map(self._found, readings)), None) or self._under_name(item)

    def _readings(self, item: str, excludes: bool) -> Iterator[str]:
        names = posixpath.normpath(item).strip("/")
        yield "^" + _whole(names)
        if item.endswith("/"):
            yield _whole(names) + "."
        if excludes:
            yield _WORD_EDGE + re.escape(item) + "s?" * item.isalpha() + _WORD_EDGE
        else:
            yield re.escape(item) + "(?<!/$)"
        glob = self._glob(names) + "." * item.endswith("/")
        if "/" in item.rstrip("/"):
            yield "^" + glob
        yield glob

    def _places(self, item: str) -> dict[int, str]:
        """For an absolute path, return what it names in each repository that it lies in or above."""
        absolute = os.path.expanduser(item) if "\0" not in item else ""
        places = {}
        for number, base in enumerate(self._bases) if os.path.isabs(absolute) else ():
            if not os.path.isabs(base):
                continue
            if (relative := relative_to(base, absolute)) is not None:
                places[number] = relative
            elif absolute.count("/") > 1 and relative_to(real_path(absolute), base) is not None:
                places[number] = ""
        return places

    def _under_name(self, item: str) -> set[File]:
        """Match a path that begins with its repository's name, as those of a published one do."""
        name, _, path = item.partition("/")
        named = (number for number, base in enumerate(self._bases) if os.path.basename(base) == name)
        return set().union(*(self._from_root(path, number) for number in named if "/" in item))

    def _from_root(self, path: str, tree: int | None = None) -> set[File]:
        names = posixpath.normpath(unicodedata.normalize("NFC", path)).strip("/")
        if names == ".":
            return self._found("", tree)
        found = self._found("^" + _whole(names), tree)
        return found or self._found("^" + self._glob(names), tree)

    def _found(self, regex: str, tree: int | None = None) -> set[File]:
        search = re.compile(regex, re.IGNORECASE | re.DOTALL).search
        return {file for file, path in self._files.items() if tree in (None, file[0]) and search(path)}

    def _glob(self, glob: str) -> str:
        from codewhere.search.globs import glob_regex

        return glob_regex(glob, lambda group: group.lower() in self._all_names)


def _whole(names: str) -> str:
    return re.escape(f"/{names}/" if names else "/")
