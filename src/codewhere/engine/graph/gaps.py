"""Says what could hold a use of a name and was not read, or only partly parsed."""

from collections.abc import Collection, Iterable, Sequence

from codewhere.files.unread import names_in
from codewhere.graph.queries.source import GraphSource
from codewhere.index.gaps import Gap, ignored_source, skipped_source
from codewhere.index.snapshot import Snapshot
from codewhere.notices import graph as notices
from codewhere.notices.base import Notice

NAMED_PATHS = 3


def unread(sources: Sequence[GraphSource], names: Collection[str], families: Collection[str]) -> list[Notice]:
    """`families` are those of the definitions. Ignored files are never read, so they are only named."""
    skipped = []
    for source in sources:
        if snapshot := source.snapshot:
            skipped += [
                f"{_shown(gap.path)} ({gap.reason.replace('_', ' ')})"
                for gap in skipped_source(snapshot)
                if gap.reason != "minified" or _is_kin(source, gap, families)
                if names_in(snapshot.base, gap.path, names) != set()
            ]
    published = [source.name for source in sources if not source.snapshot]
    lists = (notices.SKIPPED_CODE, skipped), (notices.NO_TEXT, published)
    named = [template(paths=some_of(paths)) for template, paths in lists if paths]
    return named + ignored(source.snapshot for source in sources)


def ignored(snapshots: Iterable[Snapshot | None]) -> list[Notice]:
    paths = [_shown(gap.path) for snapshot in snapshots if snapshot for gap in ignored_source(snapshot)]
    return [notices.IGNORED_CODE(paths=some_of(paths))] if paths else []


def spelled_in_skipped(sources: Sequence[GraphSource], names: Collection[str]) -> set[str]:
    return {
        name
        for source in sources
        if (snapshot := source.snapshot)
        for gap in skipped_source(snapshot)
        for name in names_in(snapshot.base, gap.path, names) or ()
    }


def partly_parsed(files: Iterable[tuple[GraphSource, str]]) -> list[Notice]:
    broken = [
        _shown(path)
        for source, path in dict.fromkeys(files)
        if (snapshot := source.snapshot) and (entry := snapshot.entry(path))
        if snapshot.document(entry).has_errors
    ]
    return [notices.PARTLY_PARSED(paths=some_of(broken))] if broken else []


def some_of(paths: Sequence[str]) -> str:
    more = len(paths) - NAMED_PATHS
    return ", ".join(paths[:NAMED_PATHS]) + f" and {more:,} more" * (more > 0)


def _shown(path: str) -> str:
    return path[-80:] if path.isprintable() else repr(path[-80:])


def _is_kin(source: GraphSource, gap: Gap, families: Collection[str]) -> bool:
    """A minified library spells most short names, and seldom means one of another language."""
    alike = source.reader.execute("SELECT family FROM files WHERE language = ? LIMIT 1", (gap.language,))
    return not families or all(family in families for (family,) in alike)
