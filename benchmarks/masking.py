"""Lists what masking hides in checkouts, so that a reader can judge it: `masking.py ROOT...`.

Each line has the file, the line's number and the line as it is on the disk, with the hidden part in «».
The output holds the secrets, so keep it to yourself.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from pathlib import Path

from codewhere.decoding import decode
from codewhere.files.names import file_reason
from codewhere.files.skips import Skipped
from codewhere.files.text import to_text
from codewhere.index.derive import source_of


def shared_start(first: str, second: str) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))


def hidden_parts(original: str, masked: str) -> Iterator[str]:
    for number, (before, after) in enumerate(zip(original.split("\n"), masked.split("\n"), strict=True), 1):
        if before != after:
            start = shared_start(before, after)
            end = len(before) - shared_start(before[start:][::-1], after[start:][::-1])
            yield f"{number}: {before[:start].lstrip()[-60:]}«{before[start:end][:60]}»{before[end:][:20]}"


def report(root: Path) -> None:
    paths = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")
    lines = size = 0
    seconds = 0.0
    for path in paths:
        file = root / path
        # A notebook is shown in another form than it has on the disk.
        if file_reason(path) or file.is_symlink() or not file.is_file() or file.suffix == ".ipynb":
            continue
        source = source_of(path, file.read_bytes())
        started = time.process_time()
        try:
            text = to_text(source.data, source.suffix, source.language, source.is_translation)
        except Skipped:
            continue
        seconds += time.process_time() - started
        size += len(source.data)
        for part in hidden_parts(decode(source.data), text.text) if text.masked else ():
            print(f"{path}:{part}")
            lines += 1
    print(f"{root.name}: {lines} lines masked in {size / 1e6:.1f} MB, read in {seconds:.2f} s of CPU")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        report(Path(argument))
