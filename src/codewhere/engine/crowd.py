"""While searches keep overlapping, worker processes rank them, since the GIL holds threads to one core."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property

from codewhere.engine.ranking import Ranked, Ranking
from codewhere.engine.search_request import Request
from codewhere.engine.workspace import View, Workspace
from codewhere.index.workers import WorkerLost, Workers, default_count
from codewhere.settings import Settings

# An agent's few parallel calls are not worth starting workers for.
OVERLAPS_OF_A_CROWD = 20
WORKER_SECONDS = 60


class Crowd:
    def __init__(self, ranking: Ranking) -> None:
        self.workers = Workers()
        self._ranking, self._settings = ranking, ranking.workspace.settings
        self._lock = threading.Lock()
        self._searches = 0
        self._overlaps = 0  # less the searches that ran alone

    def rank(self, views: list[View], request: Request) -> Ranked:
        with self._counted():
            if self._overlaps > OVERLAPS_OF_A_CROWD and self._count > 1:
                layouts = [(view.repository.root, view.snapshot.layout) for view in views]
                with self._places, suppress(WorkerLost):
                    if ranked := self.workers.call(
                        WORKER_SECONDS, rank_in_worker, self._settings, layouts, request
                    ):
                        return ranked
            return self._ranking.rank(views, request)

    @cached_property
    def _count(self) -> int:
        return self._settings.workers or default_count()

    @cached_property
    def _places(self) -> threading.Semaphore:
        return threading.Semaphore(self._count)

    @contextmanager
    def _counted(self) -> Iterator[None]:
        with self._lock:
            step = 1 if self._searches else -1
            self._overlaps = max(0, min(self._overlaps + step, 2 * OVERLAPS_OF_A_CROWD))
            self._searches += 1
        try:
            yield
        finally:
            with self._lock:
                self._searches -= 1


@cache
def _ranking_for(settings: Settings) -> Ranking:
    gc.set_threshold(50_000, 20, 20)
    workspace = Workspace(settings, None, False, lambda progress: None, None)
    workspace.meaning.warm_up(for_many=True)
    return Ranking(workspace)


def rank_in_worker(settings: Settings, layouts: list[tuple[str, object]], request: Request) -> Ranked | None:
    """None leaves it to the server: an index has moved on since its check, or the model fails."""
    ranking, views = _ranking_for(settings), []
    for root, layout in layouts:
        repository = ranking.workspace.repository(root)
        snapshot = repository.index.snapshot()
        if not snapshot or snapshot.layout != layout:
            return None
        views.append(View("", repository, snapshot))
    ranked = ranking.rank(views, request)
    return None if ranking.workspace.meaning.trouble else ranked
