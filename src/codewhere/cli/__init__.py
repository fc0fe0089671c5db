"""The command line. It parses arguments, calls the engine and renders."""

import gc
import os
import sys


def main() -> None:
    # Our matrices are small, and these threads slow start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # The caller has closed it.
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: SIM115
    gc.set_threshold(300_000, 20, 20)  # Importing makes many objects and no garbage.
    from codewhere.cli.app import run

    status = run(sys.argv[1:])
    # Everything is closed by now, and unloading the model and NumPy would only add to the wait.
    sys.stderr.flush()
    os._exit(status)
