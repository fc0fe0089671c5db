"""What a repository or a folder is, and where to start: its parts, entry points, key symbols and routes."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from codewhere.engine.graph.paging import Page, fitting, size
from codewhere.engine.graph.routes import route_costs, routes
from codewhere.engine.replies.graph import Location
from codewhere.engine.replies.overview import FolderSummary, FolderUse, KeySymbol, OverviewReply
from codewhere.errors import CodewhereError
from codewhere.graph.queries import structure, subjects
from codewhere.graph.queries.reader import ECHO_KINDS, Node
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.structure import ProjectFile
from codewhere.graph.schema import KEY_BITS, KEY_MASK
from codewhere.notices import overview as notices
from codewhere.packages.console_scripts import console_scripts
from codewhere.search.paths import relative_to
from codewhere.settings import BYTES_PER_TOKEN
from codewhere.syntax.detect import role_of
from codewhere.syntax.facts import FUNCTION_KINDS, TITLED_KINDS, SymbolRole

Row = TypeVar("Row")

MOST_PARTS = 24
MOST_KEY_SYMBOLS = 12
MOST_ENTRY_POINTS = 10
NAMED_PER_PART = 4
FRAME_BYTES = 450  # The headings and the hint take this much.
# A file of such a name starts a program with its top-level code, unless other source uses it.
STARTING_FILES = ("main", "__main__", "manage", "wsgi", "asgi", "Program")


def overview(sources: Sequence[GraphSource], folder: str, max_tokens: int) -> OverviewReply:
    surveys = [survey for source in sources if (survey := _FolderSurvey.of(source, folder))]
    reply = OverviewReply(folder=folder, spans_repositories=len(sources) > 1)
    if not surveys:
        if folder:
            problem = f"{folder[:300]!r} is no folder with indexed files."
            raise CodewhereError("not_found", problem, "Give a folder's path from the repository's root.")
        reply.status, reply.notices = "empty", [notices.NO_FILES()]
        return reply
    files = [file for survey in surveys for file in survey.files]
    reply.total_files, reply.languages = len(files), dict(_languages(files).most_common(6))
    parts = [part for survey in surveys for part in survey.parts(max(2, MOST_PARTS // len(surveys)))]
    starts = [start for survey in surveys for start in survey.entry_points()]
    keys = sorted((key for survey in surveys for key in survey.key_symbols()), key=lambda key: -key.used_by)
    served = [
        route
        for survey in surveys
        for route in routes([survey.source], Page(0)).routes
        if survey.holds(route.path) or survey.holds(route.handler_path)
    ]
    reply.total_folders, reply.total_entry_points, reply.total_routes = len(parts), len(starts), len(served)

    budget = _Budget(max_tokens * BYTES_PER_TOKEN - FRAME_BYTES)
    reply.folders = budget.take(parts, _part_cost, 0.5)
    reply.entry_points = budget.take(starts[:MOST_ENTRY_POINTS], _location_cost, 0.2)
    reply.key_symbols = budget.take(keys[:MOST_KEY_SYMBOLS], _location_cost, 0.4)
    reply.routes = budget.take(served, route_costs(), 1)
    reply.omitted = len(parts) + len(served) - len(reply.folders) - len(reply.routes)
    if reply.omitted:
        reply.notices.append(notices.OVERVIEW_CUT())
    return reply


class _FolderSurvey:
    """The files of one repository under one folder, and who uses what they define."""

    def __init__(self, source: GraphSource, prefix: str, everything: list[ProjectFile]) -> None:
        self.source, self._prefix = source, prefix
        self.files = [file for file in everything if self.holds(file.path)]
        self._by_id = {file.id: file for file in everything}
        # In a folder that holds only tests or examples, those are what the reader asks about.
        self._subjects = [file for file in self.files if file.purpose == "source"] or self.files
        users = {*self._subjects, *(file for file in everything if file.purpose == "source")}
        self._uses = structure.uses_across_files(source.reader, users)
        self._relied_on = self._rank_definitions()

    @classmethod
    def of(cls, source: GraphSource, folder: str) -> "_FolderSurvey | None":
        everything = structure.project_files(source.reader)
        for spelling in (folder, f"{folder}/".removeprefix(f"{source.name}/")):
            relative = relative_to(posixpath.join("/", source.base), spelling.replace("\\", "/") or ".")
            prefix = f"{relative}/" if relative else relative
            if prefix is not None and any(file.path.startswith(prefix) for file in everything):
                return cls(source, prefix, everything)
        return None

    def holds(self, path: str) -> bool:
        return bool(path) and path.startswith(self._prefix)

    def parts(self, most: int) -> list[FolderSummary]:
        """Source comes first, then tests, and each by size."""
        parts = structure.parts_of(self.files, self._prefix, most)
        part_of = {file.id: folder for folder, files in parts.items() for file in files}
        users: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for user, used in {(user, self._part(part_of, node >> KEY_BITS)) for user, node in self._uses}:
            if part_of.get(user, used) != used:
                users[part_of[user]][used] += 1
        names: defaultdict[str, list[str]] = defaultdict(list)
        for node, _ in self._relied_on:
            names[part_of[node.id >> KEY_BITS]].append(node.name)
        summaries = [
            FolderSummary(
                repo_name=self.source.name,
                path=folder or "./",
                purpose=structure.main_purpose(files),
                files=len(files),
                test_files=sum(file.purpose == "tests" for file in files),
                languages=[language for language, _ in _languages(files).most_common(2)],
                symbols=list(dict.fromkeys(names[folder]))[:NAMED_PER_PART],
                depends_on=[FolderUse(path or "./", count) for path, count in _most_used(users[folder])],
            )
            for folder, files in parts.items()
        ]
        return sorted(
            summaries, key=lambda part: (part.purpose != "source", part.purpose != "tests", -part.files)
        )

    def entry_points(self) -> list[Location]:
        """Those of the source come first, and among them the nearest to the top."""
        marked = self.source.reader.symbols(f"roles & {int(SymbolRole.ENTRY_POINT)}")
        marked += [node for node in self._installed_commands() if node not in marked]
        found = [self._location(node) for node in marked if self.holds(node.path) and not node.is_test]
        paths = {each.path for each in found} | {self._by_id[node >> KEY_BITS].path for _, node in self._uses}
        for file in self._subjects:
            stem = posixpath.splitext(posixpath.basename(file.path))[0]
            if stem in STARTING_FILES and file.path not in paths and role_of(file.language) == "code":
                found.append(Location(symbol="", repo_name=self.source.name, path=file.path, line=1))
        is_subject = {file.path for file in self._subjects}.__contains__
        return sorted(found, key=lambda at: (not is_subject(at.path), at.path.count("/"), at.path, at.line))

    def _installed_commands(self) -> list[Node]:
        """A published graph has no manifests to read."""
        reader, snapshot = self.source.reader, self.source.snapshot
        if not snapshot:
            return []
        scripts = dict.fromkeys(console_scripts({file.path for file in self._by_id.values()}, snapshot.text))
        return [node for path, name in scripts for node in subjects.seen_from(reader, path, name)[:1]]

    def key_symbols(self) -> list[KeySymbol]:
        """A file gives at most two, so that one toolkit does not fill the list."""
        name, taken = self.source.name, Counter[str]()
        spread = []
        for node, count in self._relied_on:
            taken[node.path] += 1
            if taken[node.path] <= 2:
                spread.append((node, count))
        return [
            KeySymbol(
                symbol=node.title,
                repo_name=name,
                path=node.path,
                line=node.line,
                type=node.kind,
                used_by=count,
            )
            for node, count in spread[:MOST_KEY_SYMBOLS]
        ]

    def _rank_definitions(self) -> list[tuple[Node, int]]:
        """Ranks by how many files use them. A call of a method counts for its type."""
        subjects = {file.id for file in self._subjects}
        users: defaultdict[int, set[int]] = defaultdict(set)
        for user, used in self._uses:
            if used & KEY_MASK and used >> KEY_BITS in subjects:
                users[used].add(user)
        nodes = self.source.reader.nodes(users)
        owners = self.source.reader.nodes(node.owner for node in nodes.values() if node.owner)
        for node in nodes.values():
            if node.owner in owners and node.owner >> KEY_BITS in subjects and node.kind in FUNCTION_KINDS:
                users[node.owner] |= users[node.id] - {node.owner >> KEY_BITS}
        ranked = [
            (node, len(users[node.id]))
            for node in (nodes | owners).values()
            if users[node.id] and self._stands_alone(node)
        ]
        return sorted(ranked, key=lambda pair: (-pair[1], pair[0].path, pair[0].line, pair[0].name))

    def _stands_alone(self, node: Node) -> bool:
        if node.is_member or node.kind in (*ECHO_KINDS, *TITLED_KINDS, "namespace"):
            return False
        return not self.source.reader.enclosing_function(node)

    def _part(self, part_of: dict[int, str], file_id: int) -> str:
        """A file outside the folder goes by the first of its folders that is not on the way here."""
        if file_id in part_of:
            return part_of[file_id]
        folder = ""
        for name in self._by_id[file_id].path.split("/")[:-1]:
            if not self._prefix.startswith(folder := f"{folder}{name}/"):
                break
        return folder

    def _location(self, node: Node) -> Location:
        return Location(symbol=node.title, repo_name=self.source.name, path=node.path, line=node.line)


class _Budget:
    def __init__(self, room: float) -> None:
        self._room = room

    def take(self, rows: Sequence[Row], cost: Callable[[Row], int], share: float) -> list[Row]:
        """Gives the first rows that fit in this share of what is left."""
        costs = [cost(row) for row in rows]
        kept = fitting(costs, int, self._room * share)
        self._room -= sum(kept)
        return list(rows[: len(kept)])


def _languages(files: Iterable[ProjectFile]) -> Counter[str]:
    return Counter(file.language for file in files if role_of(file.language) == "code")


def _most_used(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:NAMED_PER_PART]


def _part_cost(part: FolderSummary) -> int:
    used = (each.path for each in part.depends_on)
    return size(part.repo_name, part.path, part.purpose, *part.languages, *part.symbols, *used) + 30


def _location_cost(row: Location) -> int:
    return size(row.repo_name, row.path, row.line, row.symbol) + 16
