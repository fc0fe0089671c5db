"""The modules that `go.mod` requires, in `vendor` or in the user's module cache."""

import os
import re
import sys
from collections.abc import Iterator

import platformdirs

from codewhere.files.manifests import entries, subfolder, text
from codewhere.packages.package import Package, ProjectFolder, Wanted, anchor_in

MANIFEST, WORKSPACE = "go.mod", "go.work"

Directive = tuple[str, list[str], str]


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    members = {folder: list(_directives(text(folder, MANIFEST))) for folder in project.folders_with(MANIFEST)}
    cache = _cache() if members else ""
    for folder, directives in members.items():
        workspace = next((each for each in project.up_to_top(folder) if WORKSPACE in entries(each)), folder)
        shared = list(_directives(text(workspace, WORKSPACE)))
        used = (os.path.join(workspace, words[0]) for verb, words, _ in shared if verb == "use" and words)
        own = {module_of(os.path.realpath(each)) for each in used if project.state_of_link(each) == "own"}
        replaced = _replacements(workspace, shared), _replacements(folder, directives)  # The first wins.
        for verb, words, comment in directives:
            if verb != "require" or len(words) != 2 or not wanted(words[0]):
                continue
            package = Package("go", words[0], words[1], direct=not comment.startswith("indirect"))
            keys = tuple(words), (words[0],)
            source = next((each[key] for each in replaced for key in keys if each.get(key)), words)
            if package.name in own:
                yield package._replace(state="own")
            elif len(source) == 1:
                yield package._replace(state=project.state_of_link(source[0]))
            else:
                escaped = re.sub("[A-Z]", lambda letter: "!" + letter[0].lower(), "@".join(source))
                vendored = (subfolder(each, f"vendor/{package.name}") for each in (workspace, folder))
                place = next(filter(None, vendored), "") or subfolder(cache, escaped)
                anchor = anchor_in(place, MANIFEST)
                state = "installed" if anchor else package.state
                yield package._replace(version=source[1], state=state, anchor=anchor)


def _replacements(folder: str, directives: list[Directive]) -> dict[tuple[str, ...], list[str]]:
    """What stands for a module or one of its versions: another module and version, or one absolute path."""
    found = {}
    for verb, words, _ in directives:
        if verb == "replace" and "=>" in words:
            old, new = words[: words.index("=>")], words[words.index("=>") + 1 :]
            found[tuple(old)] = [os.path.join(folder, new[0])] if len(new) == 1 else new
    return found


def module_of(folder: str) -> str:
    directives = _directives(text(folder, MANIFEST))
    return next((words[0] for verb, words, _ in directives if verb == "module" and words), "")


def _directives(manifest: str) -> Iterator[Directive]:
    """Each one's verb, words and comment, whether it stands alone or in a block."""
    block = ""
    for line in manifest.splitlines():
        code, _, comment = line.partition("//")
        words = [word.strip('"`') for word in code.replace("(", " ( ").split()]
        if words[1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif words:
            yield block or words[0], words if block else words[1:], comment.strip()


def _cache() -> str:
    """As `go env GOMODCACHE` would say: from the environment, or what `go env -w` wrote."""
    configs = (
        platformdirs.user_data_dir()
        if sys.platform == "darwin"
        else platformdirs.user_config_dir(roaming=True)
    )
    file = os.path.realpath(os.environ.get("GOENV") or os.path.join(configs, "go", "env"))
    written = dict(line.partition("=")[::2] for line in text(*os.path.split(file)).splitlines())
    cache, path = (os.environ.get(name) or written.get(name, "") for name in ("GOMODCACHE", "GOPATH"))
    first = path.split(os.pathsep)[0] or os.path.expanduser("~/go")
    return os.path.realpath(cache or os.path.join(first, "pkg", "mod"))
