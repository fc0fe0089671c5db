"""The command line. It parses arguments, calls the engine and renders."""

import gc
import os
import sys


def main() -> None:
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # our matrices are small, and its threads slow start-up
    gc.set_threshold(50_000, 20, 20)  # importing makes many objects and no garbage
    from codewhere.cli.app import run

    status = run(sys.argv[1:])
    # Everything is closed by now, and unloading the model and NumPy would only add to the wait.
    sys.stderr.flush()
    os._exit(status)
