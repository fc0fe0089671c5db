"""Where a Go import leads, and which files the usual build takes."""

import re
from posixpath import basename, dirname, join, normpath

from codewhere.syntax.link_rules import Files, ImportTarget
from codewhere.syntax.links import INTERFACES
from codewhere.syntax.search_path import file_above

# A folder has several spaces: its package, and these.
COMMAND, EXTERNAL_TESTS = "main", "_test"
IMPORTED = "imported"  # An importer gets the files of this space, which offer the package's own name.

_SYSTEMS = "aix android darwin dragonfly freebsd illumos ios js netbsd openbsd plan9 solaris wasip1 windows"
_MACHINES = "386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm"
_USUAL_TAGS = ("linux", "unix", "amd64", "gc", "cgo")


def space(path: str, name: str) -> str:
    if name == INTERFACES:
        return name
    return f"{dirname(path)}/{name}{' by none' if name == IMPORTED and path.endswith('_test.go') else ''}"


def likely_name(import_path: str) -> str:
    """Returns the name that a package has by custom: `yaml` for `go-yaml/v3` and for `yaml.v3`."""
    last = basename(re.sub(r"/v[2-9]\d*$|/v1\d+$", "", import_path))
    return re.split(r"\W", last.removeprefix("go-").removeprefix("go."))[0]


def locate(files: Files, path: str, specifier: str) -> ImportTarget:
    """The specifier is an import path, which a blank and the name of a space may follow."""
    import_path, _, part = specifier.partition(" ")
    for module, root in files.cached(_visible_modules, dirname(path)):
        is_within = import_path == module or import_path.startswith(module + "/")
        if is_within and files.is_folder(folder := (root + import_path[len(module) :]).lstrip("/")):
            return ImportTarget("space", f"{folder}/{part}")
    if files.cached(file_above, dirname(path), "go.mod") is None and "." in import_path.partition("/")[0]:
        # The indexed folder is a part of a module, or has none.
        _, is_named, rest = f"{import_path}/".rpartition(f"/{files.root_name}/")
        if is_named and files.is_folder(folder := rest.rstrip("/")):
            return ImportTarget("space", f"{folder}/{part}")
    return ImportTarget("outside", import_path)


def _visible_modules(files: Files, folder: str) -> list[tuple[str, str]]:
    manifests = [files.cached(file_above, folder, name) for name in ("go.mod", "go.work")]
    return files.cached(_modules_for, *filter(None, manifests))


def _modules_for(files: Files, *manifests: str) -> list[tuple[str, str]]:
    """Returns module paths with their folders, longest first.

    Where two share a path, the manifests choose.
    """
    modules = dict(files.cached(_unique_modules))
    for manifest in manifests:
        for verb, *words in files.cached(_directives, manifest):
            folder = normpath(join(dirname(manifest), words[-1]))
            folder = "" if folder == "." else folder
            if verb == "module":
                modules[words[0]] = dirname(manifest)
            elif verb == "replace" and words[-1].startswith("."):
                modules[words[0]] = folder
            elif verb == "use":
                modules.update(dict.fromkeys(_module_paths(files, join(folder, "go.mod")), folder))
    return sorted(modules.items(), key=lambda module: -len(module[0]))


def _unique_modules(files: Files) -> dict[str, str]:
    """A path without a host could be the standard library's, so only a manifest can make it ours."""
    folders: dict[str, list[str]] = {}
    for manifest in files.named("go.mod"):
        for module in _module_paths(files, manifest):
            folders.setdefault(module, []).append(dirname(manifest))
    return {module: found[0] for module, found in folders.items() if len(found) == 1 and "." in module}


def _module_paths(files: Files, manifest: str) -> list[str]:
    return [words[1] for words in files.cached(_directives, manifest) if words[0] == "module"]


def _directives(files: Files, manifest: str) -> list[list[str]]:
    """Returns the words of each line, with the verb of its block in front."""
    directives: list[list[str]] = []
    verb: list[str] = []
    for line in files.text(manifest).split("\n"):
        words = [word.strip('"`') for word in line.partition("//")[0].split()]
        if words[-1:] in (["("], [")"]):
            verb = words[:-1]
        elif words and len(verb + words) > 1:
            directives.append(verb + words)
    return directives


def in_usual_build(files: Files, path: str) -> bool:
    """Tells whether the file is compiled for Linux on amd64 with no tags given."""
    endings = basename(path).removesuffix(".go").removesuffix("_test").split("_")[1:]
    if endings and endings[-1] in _USUAL_TAGS:
        endings.pop()
    if endings and endings[-1] in f"{_SYSTEMS} {_MACHINES}".split():
        return False
    constraint = re.search(r"(?m)^//go:build (.{1,500})", files.text(path).partition("\npackage ")[0])
    return not constraint or _holds(constraint[1])


def _holds(constraint: str) -> bool:
    def plain(expression: str) -> bool:
        return any(all(map(tag_holds, terms.split("&&"))) for terms in expression.split("||"))

    def tag_holds(term: str) -> bool:
        tag = term.strip("! \t\r")
        return (tag in _USUAL_TAGS or tag.startswith("go1.")) != term.count("!") % 2

    while inner := re.search(r"\(([^()]*)\)", constraint):
        settled = _USUAL_TAGS[0] if plain(inner[1]) else "ignore"
        constraint = constraint[: inner.start()] + settled + constraint[inner.end() :]
    return plain(constraint)
