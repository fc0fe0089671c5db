"""Compare a root with the last scan of it, doing as little as possible where nothing changed."""

import os
from collections import Counter
from collections.abc import Collection

from msgspec import Struct

from codewhere.descriptors import raise_if_exhausted
from codewhere.errors import CodewhereError
from codewhere.files.ignores import Ignores
from codewhere.files.installed import VENDOR
from codewhere.files.listing import Lister
from codewhere.files.skips import Skipped
from codewhere.files.tree import ABSENT, UNTRUSTED, Folder, Rules, Tree, prefix_of, stamp_at, stamp_of

__all__ = ["Rules", "Scan", "Tree", "scan"]

# These say what a file is now, not that its earlier content is unwanted.
_NOT_RULES = (None, "too_large", "unreadable", "link", "special")

# How closely a folder and all below it are looked at.
_TRUST, _CHECK, _REJUDGE = range(3)


class Scan(Struct):
    """`touched` files are new or may have changed. `gone` ones are deleted or now skipped.

    `hidden` are the files and folders (ending in "/") that a rule has just begun to skip.
    """

    tree: Tree
    touched: list[str]
    gone: list[str]
    hidden: list[str]


def scan(
    root: str, rules: Rules, previous: Tree | None = None, suspects: Collection[str] | None = None
) -> Scan:
    """Find what changed since `previous`, which is itself the new tree if nothing did.

    With `suspects`, the paths that a watcher reported, the rest of the root is taken on trust.
    """
    old = previous or Tree(rules)
    sweep = _Sweep(Lister(root, rules, old.checkouts), old, suspects)
    try:
        sweep.run()
    finally:
        sweep.close()
    result = Scan(sweep.tree, [], [], [])
    for path in sweep.listed:
        _compare(result, path, old.folders.get(path))
    if len(old.folders) + sum(path not in old.folders for path in sweep.listed) > len(sweep.tree.folders):
        _note_lost_folders(result, old)
    if previous is not None and sweep.tree == previous:
        result.tree = previous
    return result


class _Sweep:
    def __init__(self, lister: Lister, old: Tree, suspects: Collection[str] | None) -> None:
        self.lister = lister
        self.old = old
        self.tree = Tree(lister.rules, checkouts=lister.checkouts)
        self.listed: list[str] = []
        self._everything = suspects is None
        self._suspects = {path.rstrip("/") for path in suspects or ()}
        self._suspect_folders = {_known_parent(path, old) for path in self._suspects}
        # Short paths from an open folder spare the system most of each lookup.
        self._descriptor = None
        try:
            if os.stat in os.supports_dir_fd:
                self._descriptor = os.open(lister.base, os.O_RDONLY)
        except OSError as error:
            raise_if_exhausted(error)
            raise _unreadable_root(lister.base) from None
        self._base = lister.base if self._descriptor is None else ""

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)

    def run(self) -> None:
        lister, folders, known = self.lister, self.tree.folders, self.old.folders
        self.tree.inherited = [file.path for file in lister.inherited.own + lister.inherited.git]
        changed = [self._outside_changed(path) for path in self.tree.inherited]
        changed.append(self._checkout_changed(lister.top))
        care = _CHECK if self._everything else _TRUST
        if any(changed) or lister.rules != self.old.rules or self.tree.inherited != self.old.inherited:
            care = _REJUDGE
        pending = [("", lister.inherited, care)]
        count = 0
        while pending:
            path, ignores, care = pending.pop()
            if care == _TRUST and path in self._suspects:
                care = _CHECK
            folder = known.get(path)
            try:
                if folder is None or care == _REJUDGE or not self._holds(path, folder, care):
                    folder, ignores, care = self._list(path, ignores, care)
                elif folder.guards:
                    inner, rules_changed = self._enter(path, folder.guards, ignores)
                    if rules_changed:
                        folder, inner, care = self._list(path, ignores, _REJUDGE)
                    ignores = inner
            except Skipped as skip:
                if not path:
                    raise _unreadable_root(lister.base) from None
                self.tree.closed[path] = skip.reason
                continue
            folders[path] = folder
            count += len(folder.files)
            if count > lister.rules.max_files:
                raise _too_many_files(self.tree, count)
            for name in folder.subfolders:
                pending.append((f"{path}/{name}" if path else name, ignores, care))

    def _outside_changed(self, path: str) -> bool:
        stamp = self.tree.outside[path] = stamp_at(path, self.lister.started)
        return stamp == UNTRUSTED or stamp != self.old.outside.get(path)

    def _checkout_changed(self, top: str) -> bool:
        old, new = self.old.checkouts.get(top), self.tree.checkouts.get(top)
        return (old and old.rules) != (new and new.rules)

    def _holds(self, path: str, folder: Folder, care: int) -> bool:
        """Whether the record of a folder is still true. This is the hot path of every answer."""
        if path.endswith(VENDOR) and self.lister.is_vendored(path):
            return False
        if care == _TRUST and path not in self._suspect_folders:
            return True
        lstat, descriptor = os.lstat, self._descriptor
        location = self._base + path
        prefix = location + "/" if path else location
        try:
            if stamp_of(lstat(location or ".", dir_fd=descriptor)) != folder.stamp:
                return False
            for name, stamp in folder.files.items():
                if stamp_of(lstat(prefix + name, dir_fd=descriptor)) != stamp:
                    return False
            for name, stamp in folder.guards.items():
                if stamp != ABSENT and stamp_of(lstat(prefix + name, dir_fd=descriptor)) != stamp:
                    return False
        except OSError:
            return False
        return True

    def _enter(self, path: str, guards: dict[str, int], outer: Ignores) -> tuple[Ignores, bool]:
        """The rules inside `path`, and whether they changed in a way that its guards cannot show."""
        inner = self.lister.enter(path, guards, outer)
        # Our own ignore files may be links, and a nested checkout has rules that are in none of its folders.
        paths = [file.path for file in inner.own[: len(inner.own) - len(outer.own)]]
        if inner.checkout is not outer.checkout:
            paths += inner.checkout.files
        changed = [self._outside_changed(each) for each in paths]
        return inner, any(changed) or self._checkout_changed(self.lister.base + path)

    def _list(self, path: str, outer: Ignores, care: int) -> tuple[Folder, Ignores, int]:
        stamp, entries = self.lister.entries(path)
        guards = self.lister.rule_stamps(path, entries)
        ignores, rules_changed = self._enter(path, guards, outer)
        old = self.old.folders.get(path)
        if old is None or rules_changed or self.lister.rules_differ(old, guards):
            care = _REJUDGE
        folder = Folder(stamp, {}, (), {}, guards)
        self.lister.judge(path, folder, entries, ignores, None if care == _REJUDGE else old)
        self.listed.append(path)
        return folder, ignores, care


def _known_parent(path: str, tree: Tree) -> str:
    while (path := path.rpartition("/")[0]) and path not in tree.folders:
        pass
    return path


def _compare(result: Scan, path: str, old: Folder | None) -> None:
    new, prefix = result.tree.folders[path], prefix_of(path)
    before = old.files if old else {}
    result.touched += [
        prefix + name for name, stamp in new.files.items() if stamp == UNTRUSTED or stamp != before.get(name)
    ]
    lost = [name for name in before if name not in new.files]
    result.gone += [prefix + name for name in lost]
    result.hidden += [prefix + name for name in lost if new.skipped.get(name) not in _NOT_RULES]


def _note_lost_folders(result: Scan, old: Tree) -> None:
    tree = result.tree
    for path, folder in old.folders.items():
        if path in tree.folders:
            continue
        result.gone += [f"{path}/{name}" for name in folder.files]
        above, _, name = path.rpartition("/")
        parent = tree.folders.get(above)
        if parent and (tree.closed.get(path) or parent.skipped.get(name + "/")) not in _NOT_RULES:
            result.hidden.append(path + "/")


def _unreadable_root(root: str) -> CodewhereError:
    return CodewhereError(
        "not_found", f"The folder {root!r} cannot be read.", "Check that it exists, and its permissions."
    )


def _too_many_files(tree: Tree, count: int) -> CodewhereError:
    sizes: Counter[str] = Counter()
    for path, folder in tree.folders.items():
        sizes[path.partition("/")[0] or "."] += len(folder.files)
    return CodewhereError(
        "too_many_files",
        f"The repository has at least {count:,} files, and the limit is {tree.rules.max_files:,}.",
        f"Index a subfolder, list large folders in .codewhereignore (most so far are in "
        f"{sizes.most_common(1)[0][0]!r}), or raise the max_files setting.",
    )
