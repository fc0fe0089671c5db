"""Python's tasks and listeners: Celery, Dramatiq, Huey, RQ and APScheduler, and signals."""

from codewhere.frameworks.entry_points import EntryPoints
from codewhere.frameworks.rule import Rule

_TASKS = EntryPoints(
    started=(
        "task", "shared_task", "periodic_task", "db_task", "db_periodic_task", "actor", "job",
        "scheduled_job", "receiver", "connect", "connect_via", "listens_for", "on_event",
    ),
    methods={"run": r"Task"},
)  # fmt: skip

RULE = Rule(
    outline=_TASKS.outline,
    languages=("python",),
    triggers=(
        "celery", ".task", "_task", "dramatiq", "@job", "scheduled_job", "@receiver", "signals", "blinker",
        "listens_for", ".on_event",
    ),
)  # fmt: skip
