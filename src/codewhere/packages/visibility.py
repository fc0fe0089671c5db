"""Which definitions other projects can use: the public ones of a package that is built to be a library."""

import posixpath
import re
from collections.abc import Callable, Collection
from typing import NamedTuple


class _Ecosystem(NamedTuple):
    languages: str
    manifest: str  # Like the rest, it is a pattern. It matches a file's name.
    private: str  # It matches a definition's line, up to the first letter of its name.
    program: str = "(?!)"  # It matches the manifest of what is run and not imported.
    program_files: str = "(?!)"  # It matches a file's name beside such a manifest.
    internal: str = "(?!)"  # It matches the paths that a library keeps to itself.
    offered: str = "(?!)"  # It matches the paths that even a program offers to others.
    needs_manifest: bool = True  # Without one, the code is not published.


_ECOSYSTEMS = (
    _Ecosystem("python", r"pyproject\.toml|setup\.py", r"_$", r"package(-mode)? *= *false", r"manage\.py"),
    _Ecosystem(
        "javascript typescript tsx vue svelte astro",
        r"package\.json",
        r"^(?!\s|.*\bexports?\b)|\bprivate |#$",
        r'"private":\s*true|\A(?![\s\S]*"(main|module|exports|types|files)")',
    ),
    _Ecosystem(
        "go",
        r"go\.mod",
        r"[a-z_]$",
        program_files=r"main\.go",
        internal=r"(^|/)(internal|cmd)/",
        offered=r"^(client|sdk|pkg)/",
    ),
    _Ecosystem("rust", r"Cargo\.toml", r"^(?!.*\bpub )", r"publish *= *false", internal=r"(^|/)main\.rs$"),
    _Ecosystem("php", r"composer\.json", r"\bprivate ", r'"type":\s*"project"'),
    _Ecosystem(
        "java kotlin",
        r"pom\.xml|build\.gradle(\.kts)?",
        r"\b(private|internal) ",
        r"spring-boot-(maven-plugin|starter-web)|<packaging>war|mainClass|android\.application",
    ),
    _Ecosystem(
        "csharp", r".*\.csproj", r"\b(private|internal) ", r"Sdk\.(Web|Blazor|Worker)|Exe</OutputType"
    ),
    _Ecosystem("c cpp", "(?!)", r"^static ", needs_manifest=False),
)
_OF_LANGUAGE = {language: each for each in _ECOSYSTEMS for language in each.languages.split()}
_DEPLOYMENT = re.compile(r"Dockerfile|Procfile")


def is_known(language: str) -> bool:
    return language in _OF_LANGUAGE


def is_private(language: str, head: str) -> bool:
    """`head` is the definition's line, up to the first letter of its name."""
    return bool(re.search(_OF_LANGUAGE[language].private, head))


class Libraries:
    """Says which files of a repository belong to a library, by the nearest manifest."""

    def __init__(self, paths: Collection[str], text_of: Callable[[str], str]) -> None:
        self._text_of = text_of
        self._names: dict[str, list[str]] = {}
        for path in paths:
            folder, name = posixpath.split(path)
            self._names.setdefault(folder, []).append(name)
        self._known: dict[tuple[str, _Ecosystem], bool] = {}

    def publishes(self, path: str, language: str) -> bool:
        ecosystem = _OF_LANGUAGE[language]
        if re.search(ecosystem.offered, path):
            return True
        return not re.search(ecosystem.internal, path) and self._is_library(
            posixpath.dirname(path), ecosystem
        )

    def _is_library(self, folder: str, ecosystem: _Ecosystem) -> bool:
        if (folder, ecosystem) not in self._known:
            self._known[folder, ecosystem] = self._decide(folder, ecosystem)
        return self._known[folder, ecosystem]

    def _decide(self, folder: str, ecosystem: _Ecosystem) -> bool:
        names = self._names.get(folder, [])
        if any(re.fullmatch(ecosystem.program_files, name) for name in names):
            return False
        manifests = [posixpath.join(folder, name) for name in names if re.fullmatch(ecosystem.manifest, name)]
        if manifests:
            is_program = any(re.search(ecosystem.program, self._text_of(path)) for path in manifests)
            return not (is_program or any(map(_DEPLOYMENT.fullmatch, names)))
        if folder:
            return self._is_library(posixpath.dirname(folder), ecosystem)
        return not ecosystem.needs_manifest
