"""A trial of the parsers, for the health check."""

from codewhere.index.derive import SourceFile, derive_batch
from codewhere.index.workers import Workers

SECONDS = 15


def parses_sample(workers: Workers) -> bool:
    sample = SourceFile(b"", ".py", "python", b"def probe():\n    pass\n")
    (record,) = workers.call(SECONDS, derive_batch, [sample], True)
    return b"probe" in record.outline
