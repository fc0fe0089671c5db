"""The time and memory that `codewhere index` takes from nothing until every chunk has a vector."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from timing import CODEWHERE, environment, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("models", type=Path, help="the `models` folder of a data folder")
    parser.add_argument("--export", type=Path, help="keep the vectors here, for the other benchmarks")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        env = environment(Path(scratch), options.models)
        cost = run([CODEWHERE, "index"], options.repository, env, memory=True, memory_seconds=1)
        print(f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB", flush=True)
        subprocess.run([CODEWHERE, "status"], cwd=options.repository, env=env, check=True)
        if options.export:
            run([CODEWHERE, "vectors", "export", options.export.resolve()], options.repository, env)


if __name__ == "__main__":
    main()
