"""The modules that `go.mod` requires, in `vendor` or in the user's module cache."""

import os
import re
import sys
from collections.abc import Iterator

import platformdirs

from codewhere.files.manifests import subfolder, text
from codewhere.packages.package import Package, ProjectFolder, Wanted, anchor_in

MANIFEST = "go.mod"


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    members = {folder: list(_directives(text(folder, MANIFEST))) for folder in project.folders_with(MANIFEST)}
    own = {module_of(folder) for folder in members} if project.folders_with("go.work") else set()
    cache = _cache() if members else ""
    for folder, directives in members.items():
        replaced = {
            tuple(words[: words.index("=>")]): words[words.index("=>") + 1 :]
            for verb, words, _ in directives
            if verb == "replace" and "=>" in words
        }
        for verb, words, comment in directives:
            if verb != "require" or len(words) != 2 or not wanted(words[0]):
                continue
            package = Package("go", words[0], words[1], direct=not comment.startswith("indirect"))
            source = replaced.get(tuple(words)) or replaced.get((words[0],)) or words
            if package.name in own:
                yield package._replace(state="own")
            elif len(source) == 1:
                yield package._replace(state=project.state_of_link(os.path.join(folder, source[0])))
            else:
                escaped = re.sub("[A-Z]", lambda letter: "!" + letter[0].lower(), "@".join(source))
                place = subfolder(folder, f"vendor/{package.name}") or subfolder(cache, escaped)
                anchor = anchor_in(place, MANIFEST)
                state = "installed" if anchor else package.state
                yield package._replace(version=source[1], state=state, anchor=anchor)


def module_of(folder: str) -> str:
    directives = _directives(text(folder, MANIFEST))
    return next((words[0] for verb, words, _ in directives if verb == "module" and words), "")


def _directives(manifest: str) -> Iterator[tuple[str, list[str], str]]:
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
