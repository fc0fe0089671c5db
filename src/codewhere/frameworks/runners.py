"""The shell commands that run some tests. They are only printed: nothing here runs anything."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

# A command never runs less than it is given. To stay short it names files, and beyond that the whole suite.
MAX_TESTS, MAX_FILES = 8, 20

Words = list[str]


class Case(NamedTuple):
    """A test, a group of tests or, with no `names`, a whole file."""

    path: str
    family: str
    names: tuple[str, ...] = ()  # Those of its classes or suites come before its own.
    line: int = 0
    is_single: bool = False  # It is one test.

    @property
    def stem(self) -> str:
        return posixpath.basename(self.path).partition(".")[0]


class Project(NamedTuple):
    paths: Collection[str]
    text: Callable[[str], str]  # It gives "" for a file that is absent or cannot be read.

    def above(self, path: str, *names: str) -> list[str]:
        """Lists the files with these names in the folders that hold a path, the nearest first."""
        parts = path.split("/")
        wanted = ("/".join([*parts[:depth], name]) for depth in reversed(range(len(parts))) for name in names)
        return [each for each in wanted if each in self.paths]

    def folder(self, path: str, *names: str) -> str:
        return posixpath.dirname(next(iter(self.above(path, *names)), ""))


class _Selection(NamedTuple):
    """The tests that one runner runs from one folder."""

    folder: str
    cases: Sequence[Case]
    project: Project

    def relative(self, path: str) -> str:
        """A path never begins like an option."""
        path = path.removeprefix(f"{self.folder}/") if self.folder else path
        return f"./{path}" if path.startswith(("-", "@")) else path

    @property
    def files(self) -> Words:
        return _few(self.relative(case.path) for case in self.cases)

    @property
    def is_exact(self) -> bool:
        return len(self.cases) <= MAX_TESTS and all(case.is_single for case in self.cases)


_Runner = Callable[[_Selection], Iterator[Words]]


def commands(cases: Iterable[Case], project: Project, root: str = "") -> list[str]:
    """Each is for a POSIX shell in the repository's root, or goes there first if `root` is given."""
    groups: defaultdict[tuple[_Runner, str], list[Case]] = defaultdict(list)
    choices: dict[str, tuple[_Runner, str] | None] = {}
    for case in cases:
        if case.path not in choices:
            choose = _CHOOSERS.get(case.family)
            choices[case.path] = choose(case.path, project) if choose and case.path.isprintable() else None
        if choice := choices[case.path]:
            groups[choice].append(case)
    found = []
    for (runner, folder), own in groups.items():
        place = posixpath.join(root, folder)
        start = f"cd {shlex.quote(f'./{place}' if place.startswith('-') else place)} && " if place else ""
        found += [start + shlex.join(words) for words in runner(_Selection(folder, own, project))]
    return found


def _few(targets: Iterable[str]) -> Words:
    """Gives none if there are too many, which makes every runner run all its tests."""
    distinct = list(dict.fromkeys(targets))
    return distinct if len(distinct) <= MAX_FILES else []


def _any_of(names: Iterable[str]) -> str:
    """Gives a regular expression that means the same to all runners."""
    return "({})".format(
        "|".join(re.sub(r"[][\\^$.*+?(){}|/]", r"\\\g<0>", name) for name in dict.fromkeys(names))
    )


# Python


def _python(path: str, project: Project) -> tuple[_Runner, str]:
    settings = project.above(path, "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "conftest.py")
    has_pytest = any("pytest" in each or "pytest" in project.text(each) for each in (path, *settings))
    if not has_pytest and project.above(path, "manage.py"):
        return _django, project.folder(path, "manage.py")
    return _pytest, project.folder(path, "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def _python_targets(tests: _Selection) -> Iterator[tuple[str, ...]]:
    """Naming a test that is not collected, as that of a mixin is not, would stop the whole run."""
    whole = {
        case.path
        for case in tests.cases
        if not case.is_single or not all(re.search("^Test|Test(s|Case)?$", name) for name in case.names[:-1])
    }
    for case in tests.cases:
        is_named = len(tests.cases) <= MAX_TESTS and case.path not in whole
        yield tests.relative(case.path), *(case.names if is_named else ())


def _pytest(tests: _Selection) -> Iterator[Words]:
    yield ["pytest", *_few(map("::".join, _python_targets(tests)))]


def _django(tests: _Selection) -> Iterator[Words]:
    labels = (
        ".".join([path.removesuffix(".py").replace("/", "."), *names])
        for path, *names in _python_targets(tests)
    )
    yield ["python", "manage.py", "test", *_few(labels)]


# JavaScript


def _titled(*program: str, option: str) -> _Runner:
    def run(tests: _Selection) -> Iterator[Words]:
        is_exact = tests.is_exact and all(_is_literal(case, tests.project) for case in tests.cases)
        only = [option, _any_of(case.names[-1] for case in tests.cases)] if is_exact else []
        words = [*program, *only, *tests.files]
        yield words if tests.files else [word for word in words if word != "--runTestsByPath"]

    return run


def _is_literal(case: Case, project: Project) -> bool:
    """Whether the runner sees the title as it is written, and not filled in from a table or a variable."""
    title, text = case.names[-1], project.text(case.path)
    is_plain = title.isprintable() and not re.search(r"[%$\\]", title)
    return is_plain and any(quote + title + quote in text for quote in "'\"`")


_VITEST = _titled("npx", "vitest", "run", option="-t")
_JEST = _titled("npx", "jest", "--runTestsByPath", option="-t")
_NODE = _titled("node", "--test", option="--test-name-pattern")
_BY_IMPORT = {
    "vitest": _VITEST,
    "@jest/globals": _JEST,
    "node:test": _NODE,
    "bun:test": _titled("bun", "test", option="-t"),
    "@playwright/test": _titled("npx", "playwright", "test", option="--grep"),
}
_BY_WORD = {
    "vitest": _VITEST,
    "jest": _JEST,
    "mocha": _titled("npx", "mocha", option="--grep"),
    "node --test": _NODE,
}


def _javascript(path: str, project: Project) -> tuple[_Runner, str] | None:
    """The file's imports decide, then the `test` script, then the rest of the nearest manifest that says."""
    if ".test-d." in path:  # A type checker reads it, and it cannot be run.
        return None
    text, folder = project.text(path), project.folder(path, "package.json")
    for module, runner in _BY_IMPORT.items():
        if f'"{module}"' in text or f"'{module}'" in text:
            return runner, folder
    for manifest in project.above(path, "package.json"):
        whole = project.text(manifest)
        for part in (*re.findall(r'"test"\s*:\s*"([^"]*)', whole), whole):
            for word, runner in _BY_WORD.items():
                if re.search(rf'(?<![^\s"/]){word}(?![\w-])', part):
                    return runner, posixpath.dirname(manifest)
    return (_npm, folder) if project.above(path, "package.json") else None


def _npm(tests: _Selection) -> Iterator[Words]:
    yield ["npm", "test"]


# Go and Rust


def _go(tests: _Selection) -> Iterator[Words]:
    packages = _few(
        f"./{posixpath.dirname(tests.relative(case.path).removeprefix('./'))}" for case in tests.cases
    )
    # A method of a suite is run by a function whose name is not known here.
    is_exact = tests.is_exact and all(len(case.names) == 1 for case in tests.cases)
    only = ["-run", f"^{_any_of(case.names[0] for case in tests.cases)}$"] if is_exact else []
    yield ["go", "test", *(packages or ["./..."]), *only]


def _cargo(tests: _Selection) -> Iterator[Words]:
    are_targets = all(re.fullmatch(r"tests/\w[\w-]*\.rs", file) for file in tests.files)
    targets = [f"--test={posixpath.basename(file)[:-3]}" for file in tests.files] if are_targets else []
    only = ["--", *dict.fromkeys(case.names[-1] for case in tests.cases)] if tests.is_exact else []
    yield ["cargo", "test", *targets, *only]


# The JVM and .NET


def _members(tests: _Selection, separator: str) -> Words:
    """Gives classes, each with a method if the selection is exact. A nested class goes with its outer one."""
    return _few(
        separator.join(case.names)
        if tests.is_exact and len(case.names) == 2
        else next(iter(case.names), case.stem)
        for case in tests.cases
    )


_GRADLE_FILES = ("build.gradle", "build.gradle.kts")


def _jvm(path: str, project: Project) -> tuple[_Runner, str] | None:
    """Both tools run from the top of a build, where they can find its other modules."""
    if not (builds := project.above(path, "pom.xml", *_GRADLE_FILES)):
        return None
    if builds[0].endswith(".xml"):
        return _maven, posixpath.dirname(project.above(path, "pom.xml")[-1])
    return _gradle, project.folder(path, "settings.gradle", "settings.gradle.kts") or project.folder(
        path, "gradlew"
    )


def _by_module(tests: _Selection, *builds: str) -> Iterator[tuple[str, _Selection]]:
    modules: defaultdict[str, list[Case]] = defaultdict(list)
    for case in tests.cases:
        modules[tests.project.folder(case.path, *builds)].append(case)
    for module, cases in modules.items():
        yield "" if module == tests.folder else tests.relative(module), tests._replace(cases=cases)


def _wrapped(tests: _Selection, wrapper: str, program: str) -> str:
    return f"./{wrapper}" if posixpath.join(tests.folder, wrapper) in tests.project.paths else program


def _maven(tests: _Selection) -> Iterator[Words]:
    for module, own in _by_module(tests, "pom.xml"):
        only = [f"-Dtest={','.join(names)}"] if (names := _members(own, "#")) else []
        place = ["-pl", module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"] if module else []
        yield [_wrapped(tests, "mvnw", "mvn"), "test", *only, *place]


def _gradle(tests: _Selection) -> Iterator[Words]:
    for module, own in _by_module(tests, *_GRADLE_FILES):
        only = [word for name in _members(own, ".") for word in ("--tests", name.replace("`", ""))]
        yield [_wrapped(tests, "gradlew", "gradle"), *(["-p", module] if module else []), "test", *only]


def _csharp(path: str, project: Project) -> tuple[_Runner, str]:
    folders = (each[: each.rfind("/") + 1] for each in project.paths if each.endswith(".csproj"))
    return _dotnet, max(filter(path.startswith, folders), key=len, default="").rstrip("/")


def _dotnet(tests: _Selection) -> Iterator[Words]:
    names = _few(
        ".".join(case.names[-2:]) if tests.is_exact else (case.stem, *case.names)[-1 - case.is_single]
        for case in tests.cases
    )
    only = ["--filter", "|".join(f"FullyQualifiedName~{name}" for name in names)] if names else []
    yield ["dotnet", "test", *only]


# Ruby and PHP


def _ruby(path: str, project: Project) -> tuple[_Runner, str]:
    runner = (
        _rspec if path.endswith("_spec.rb") else _rails if project.above(path, "bin/rails") else _minitest
    )
    return runner, project.folder(path, "Gemfile")


def _places(tests: _Selection) -> Words:
    return (
        [f"{tests.relative(case.path)}:{case.line}" for case in tests.cases]
        if tests.is_exact
        else tests.files
    )


def _bundled(tests: _Selection) -> Words:
    return ["bundle", "exec"] if tests.project.above(tests.cases[0].path, "Gemfile") else []


def _rspec(tests: _Selection) -> Iterator[Words]:
    yield [*_bundled(tests), "rspec", *_places(tests)]


def _rails(tests: _Selection) -> Iterator[Words]:
    yield ["bin/rails", "test", *_places(tests)]


def _minitest(tests: _Selection) -> Iterator[Words]:
    for file in tests.files:
        yield [*_bundled(tests), "ruby", "-Ilib", "-Itest", file]
    if not tests.files:
        yield [*_bundled(tests), "rake", "test"]


def _php(path: str, project: Project) -> tuple[_Runner, str]:
    has_pest = any("pestphp/pest" in project.text(each) for each in project.above(path, "composer.json"))
    return _pest if has_pest else _phpunit, project.folder(path, "composer.json")


def _phpunit(tests: _Selection) -> Iterator[Words]:
    """Older versions take only one path, so several files are chosen by their classes."""
    names = _few("::".join(case.names[-2:]) if tests.is_exact else case.stem for case in tests.cases)
    only = ["--filter", f"/{_any_of(names)}/"] if names else []
    yield ["vendor/bin/phpunit", *only, *(tests.files if len(tests.files) == 1 else [])]


def _pest(tests: _Selection) -> Iterator[Words]:
    yield ["vendor/bin/pest", *tests.files]


_CHOOSERS: dict[str, Callable[[str, Project], tuple[_Runner, str] | None]] = {
    "python": _python,
    "javascript": _javascript,
    "go": lambda path, project: (_go, project.folder(path, "go.mod")),
    "rust": lambda path, project: (_cargo, project.folder(path, "Cargo.toml")),
    "java": _jvm,
    "kotlin": _jvm,
    "scala": _jvm,
    "csharp": _csharp,
    "ruby": _ruby,
    "php": _php,
}
