"""The command line. It parses arguments, calls the engine and renders."""

import gc
import os
import sys


def prepare_to_stay() -> None:
    """For a command that keeps running, which `main`'s settings for a quick start do not suit."""
    from codewhere.descriptors import raise_limit
    from codewhere.index import heap

    gc.set_threshold(10_000, 10, 10)
    raise_limit()
    heap.share_between_threads()


def main() -> None:
    # Our matrices are small, and these threads slow start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by the caller
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: SIM115
    gc.set_threshold(300_000, 20, 20)  # importing makes many objects and no garbage
    from codewhere.cli.app import run

    status = run(sys.argv[1:])
    # Everything is closed by now, and unloading the model and NumPy would only add to the wait.
    sys.stderr.flush()
    os._exit(status)
