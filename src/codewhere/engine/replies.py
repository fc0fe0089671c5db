"""What the engine answers. `msgspec.to_builtins` turns each into the JSON of the CLI and the server."""

from collections import Counter
from typing import Literal, Self

from msgspec import UNSET, Struct, UnsetType, field

from codewhere.errors import CodewhereError
from codewhere.index.jobs import JobProgress, JobRecord

Status = Literal["ready", "weak", "empty", "indexing", "error"]


class Reply(Struct, kw_only=True):
    success: bool = True


class Published(Struct, kw_only=True):
    """A snapshot in a team's store."""

    repo_name: str
    snapshot: str
    published_at: str
    age_seconds: int


class Answer(Reply, kw_only=True):
    """A reply about code. Every status but `ready` comes with a hint."""

    status: Status = "ready"
    hint: str = ""
    progress: JobProgress | UnsetType = UNSET
    published: list[Published] | UnsetType = UNSET  # what it reflects, if it came from a store


class Failure(Reply, kw_only=True):
    success: bool = False
    status: Status = "error"
    code: str
    error: str
    hint: str

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if isinstance(error, CodewhereError):
            return cls(code=error.code, error=error.message, hint=error.hint)
        hint = "This is a fault in codewhere. Try `codewhere index --force`; PYTHONDEVMODE=1 shows where."
        return cls(code="internal", error=f"Unexpected {type(error).__name__}.", hint=hint)


class Message(Reply, kw_only=True):
    message: str


class Skips(Struct):
    """A skipped folder counts once, since it is never entered."""

    count: int = 0
    reasons: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, counts: Counter[str]) -> "Skips":
        return cls(counts.total(), dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))))


class Neighbour(Struct):
    symbol: str
    path: str
    line: int


class Neighbours(Struct):
    total: int
    main: list[Neighbour]


class Hit(Struct, kw_only=True):
    rank: int
    score: float
    repo_name: str
    file: str
    path: str
    lines: str
    language: str
    type: str
    symbol: str
    context: str
    signature: str
    code: str = ""  # the whole chunk, or the lines of it that matter most, or nothing
    code_line: int = 0  # where `code` begins
    callers: Neighbours | UnsetType = UNSET  # of the best hits, from resolved calls
    callees: Neighbours | UnsetType = UNSET

    @property
    def span(self) -> tuple[int, int]:
        first, last = self.lines.split("-")
        return int(first), int(last)


class SearchReply(Answer, kw_only=True):
    query: str
    total_results: int = 0
    omitted: int = 0  # hits that the budget left out, or left without code
    skipped: Skips = field(default_factory=Skips)
    spans_repositories: bool = False  # whether more than one was searched
    folders: dict[str, str] | UnsetType = UNSET  # of the dependencies that the hits are in
    results: list[Hit] = field(default_factory=list)

    def group_by_file(self) -> Self:
        """Put the hits in source order, the file with the best hit first."""
        best = {hit.file: hit.rank for hit in reversed(self.results)}
        self.results.sort(key=lambda hit: (best[hit.file], hit.span))
        return self


class SymbolInfo(Struct, kw_only=True):
    name: str
    type: str
    start_line: int
    end_line: int
    context: str
    language: str
    signature: str
    depth: int  # 1 at the top of the file
    children: "list[SymbolInfo] | UnsetType" = UNSET


class OutlineReply(Answer, kw_only=True):
    file_path: str
    total_symbols: int = 0
    omitted: int = 0
    symbols: list[SymbolInfo] = field(default_factory=list)

    def nest(self) -> Self:
        """Move each symbol into the `children` of the one around it."""
        flat, self.symbols = self.symbols, []
        levels = [(0, self.symbols)]
        for symbol in flat:
            while levels[-1][0] >= symbol.depth:
                levels.pop()
            levels[-1][1].append(symbol)
            symbol.children = []
            levels.append((symbol.depth, symbol.children))
        return self


class JobStarted(Reply, kw_only=True):
    job_id: str
    repo_name: str
    status: str
    message: str


class JobReply(JobRecord, kw_only=True):
    success: bool = True


class JobsReply(Reply, kw_only=True):
    total_jobs: int
    jobs: list[JobRecord]


class RepositoryState(Struct, kw_only=True):
    repo_name: str
    path: str
    named: bool
    excludes: list[str]
    status: Literal["ready", "indexing", "outdated", "not_indexed", "missing", "published"]
    snapshot: str = ""  # the Merkle root
    updated_at: str = ""
    indexed_files: int = 0
    total_chunks: int = 0
    vectors_count: int = 0
    masked_files: int = 0
    skipped: Skips = field(default_factory=Skips)
    progress: JobProgress | UnsetType = UNSET


class RepositoriesReply(Reply, kw_only=True):
    repositories: list[RepositoryState]


class CodeState(Struct):
    total_chunks: int
    vectors_count: int
    vector_coverage: float
    model: str
    status: str


class KnowledgeState(Struct):
    total_chunks: int = 0
    indexed_dependencies: int = 0


class GraphState(Struct):
    enabled: bool = False
    total_nodes: int = 0
    total_relationships: int = 0
    node_types: dict[str, int] = field(default_factory=dict)
    pending_files: int = 0  # in graphs that are not counted yet, because they are behind


class IndexState(Struct):
    indexed_files: int
    total_chunks: int


class CacheState(Struct):
    enabled: bool
    cached_embeddings: int
    total_size_mb: float
    hit_rate: float  # of the latest job


class StatusReply(Answer, kw_only=True):
    code_db: CodeState
    knowledge_db: KnowledgeState
    graph_db: GraphState
    index: IndexState
    cache: CacheState
    skipped: Skips
    repositories: list[RepositoryState]


class TaskReply(Reply, kw_only=True):
    """A job, or the root, in the few words of the compact tool set."""

    task_id: str = field(name="taskId", default="")
    status: str
    message: str
    progress: JobProgress | UnsetType = UNSET
    skipped: Skips = field(default_factory=Skips)


class WatchedRoot(Struct, kw_only=True):
    path: str
    running: bool
    mode: Literal["events", "polling"]  # when polling, each answer sweeps the disk
    watched_folders: int
    problem: str


class WatcherReply(Reply, kw_only=True):
    enabled: bool
    running: bool
    watch_path: str
    debounce_seconds: float
    roots: list[WatchedRoot]


class WhyReply(Reply, kw_only=True):
    path: str
    indexed: bool
    reason: str
    message: str


class Component(Struct):
    healthy: bool
    state: str
    remedy: str = ""


class HealthReply(Reply, kw_only=True):
    healthy: bool
    components: dict[str, Component]
