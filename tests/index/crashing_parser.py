"""Stands in, inside a worker, for a grammar that crashes on some files."""

import os

from codewhere.index.derive import derive_batch as real


def derive_batch(sources, parse):
    if any(b"always" in source.data or (parse and b"parser" in source.data) for source in sources):
        os._exit(1)
    return real(sources, parse)
