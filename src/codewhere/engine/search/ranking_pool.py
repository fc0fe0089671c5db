"""While searches keep overlapping, worker processes rank them, since the GIL holds threads to one core."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from codewhere.engine.search.ranking import RankedChunks, RankingService
from codewhere.engine.search.request import Request
from codewhere.index.workers import WorkerLost, Workers
from codewhere.settings import Settings
from codewhere.workspace.sources import CheckoutView
from codewhere.workspace.workspace import Workspace

# An agent's few parallel calls are not worth starting workers for.
OVERLAPS_OF_A_CROWD = 20
WORKER_SECONDS = 60


class RankingPool:
    def __init__(self, ranking: RankingService) -> None:
        self._ranking, self._workspace = ranking, ranking.workspace
        self._workers = Workers(ranking.workspace.settings.workers)
        self._places: threading.Semaphore | None = None
        self._lock = threading.Lock()
        self._searches = 0
        self._overlaps = 0  # less the searches that ran alone

    def rank(self, views: list[CheckoutView], request: Request) -> RankedChunks:
        with self._counted() as places:
            ranked = self._in_worker(places, views, request) if places else None
            return ranked or self._ranking.rank(views, request)

    def close(self) -> None:
        self._workers.close()

    def _in_worker(
        self, places: threading.Semaphore, views: list[CheckoutView], request: Request
    ) -> RankedChunks | None:
        settings = self._workspace.settings
        layouts = [(view.repository.root, view.snapshot.layout) for view in views]
        try:
            with places:
                ranked = self._workers.call(WORKER_SECONDS, rank_in_worker, settings, layouts, request)
        except (WorkerLost, OSError):
            self._overlaps = 0  # so that a worker which cannot run is not started for every search
            return None
        finally:
            if self._workspace.closed:
                self.close()
        if ranked and not ranked.coverage:
            self._workspace.embeddings.recount()
        return ranked

    @contextmanager
    def _counted(self) -> Iterator[threading.Semaphore | None]:
        """Gives the places in workers, if this search is one of a crowd and there are cores to use."""
        with self._lock:
            step = 1 if self._searches else -1
            self._overlaps = max(0, min(self._overlaps + step, 2 * OVERLAPS_OF_A_CROWD))
            is_crowd = self._searches and self._overlaps > OVERLAPS_OF_A_CROWD and self._workers.count > 1
            if is_crowd and not self._places:
                self._places = threading.Semaphore(self._workers.count)
            self._searches += 1
        try:
            yield self._places if is_crowd else None
        finally:
            with self._lock:
                self._searches -= 1


@cache
def _ranking_for(settings: Settings) -> RankingService:
    gc.set_threshold(50_000, 20, 20)
    workspace = Workspace(settings, None, False, lambda progress: None, None)
    workspace.embeddings.warm_up(for_many=True)
    return RankingService(workspace)


def rank_in_worker(
    settings: Settings, layouts: list[tuple[str, object]], request: Request
) -> RankedChunks | None:
    """None leaves it to the server: an index has moved on since its check, or the model fails."""
    ranking, views = _ranking_for(settings), []
    for root, layout in layouts:
        repository = ranking.workspace.repository(root)
        snapshot = repository.index.snapshot()
        if not snapshot or snapshot.layout != layout:
            return None
        views.append(CheckoutView("", repository, snapshot))
    ranked = ranking.rank(views, request)
    return None if ranking.workspace.embeddings.failure else ranked
