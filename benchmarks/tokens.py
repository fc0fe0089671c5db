"""What an agent pays, in tokens, until it has seen the right lines: with codewhere or with semble.

One policy for both, with each tool's defaults, counted by the default model's tokenizer:

- A call costs its whole reply, and 100 tokens for making it.
- The agent goes down the hits. It rules out a wrong hit that shows 3 lines, and reads one that shows fewer.
- At the first right hit it reads whichever of the right lines were not shown. Those are the label's lines,
  or the hit's own if the label names only a file.
- With no right hit, it lists the 20 files with the rarest of the question's keywords,
  and reads them in turn until it has read a right one.
- It gives up at 32,000 tokens, which is also what a question costs that it never answers.

codewhere runs with the settings in the environment. semble takes its model from SEMBLE_MODEL_NAME.
"""

import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import suites
from suites import Case, Found
from timing import CODEWHERE, QUIET, Server, environment, run
from tokenizers import CompiledTokenizer, Tokenizer

from codewhere.embedding.sources import DEFAULT_MODEL, open_source
from codewhere.settings import load_settings

CALL_TOKENS, LINES_TO_JUDGE, FILES_LISTED, CAP = 100, 3, 20, 32_000
BUDGETS = (500, 1000, 2000, 4000, 8000, 16_000)
FILLER = (
    "the and are for from how what where when which why does that this with into its their get gets "
    "can has have was were not but then than them they one ones out after before code"
)


class Shown(NamedTuple):
    path: str  # from the root
    first_line: int
    last_line: int
    lines: set[int]


class Paid(NamedTuple):
    tokens: int
    calls: int
    reply_tokens: int  # of the first call alone


@cache
def tokenizer() -> CompiledTokenizer:
    folder = open_source(DEFAULT_MODEL, load_settings().data, scoring=False).runnable()
    loaded = Tokenizer.from_file(str(folder / "tokenizer.json"))
    loaded.truncation = loaded.padding = None
    return loaded.compile()


def tokens_in(text: str) -> int:
    return len(tokenizer().encode(text, add_special_tokens=False).ids)


@cache
def reading(file: Path, first: int = 1, last: int | None = None) -> int:
    lines = file.read_text("utf-8", "replace").split("\n")[first - 1 : last]
    return tokens_in("\n".join(f"{number} {line}" for number, line in enumerate(lines, first))[: CAP * 10])


def codewhere_hits(reply: str) -> list[Shown]:
    hits: list[Shown] = []
    for line in reply.split("\n"):
        if hits and (code := re.match(r"(\d+)(?: |$)", line)):
            hits[-1].lines.add(int(code[1]))
        elif heading := re.match(r"(\S.*?):(\d+)-(\d+)(?: |$)", line):
            hits.append(Shown(heading[1], int(heading[2]), int(heading[3]), set()))
    return hits


def semble_hits(reply: str) -> list[Shown]:
    hits = []
    for hit in json.loads(reply).get("results", []):
        first = hit["start_line"]
        lines = range(first, first + hit["content"].count("\n") + 1)
        hits.append(Shown(hit["file_path"], first, hit["end_line"], set(lines)))
    return hits


@cache
def files_with(word: str, root: Path) -> dict[str, int]:
    command = ["rg", "--no-config", "--path-separator=/", "--count", "-iF", "-e", word]
    listing = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    rows = (row.rpartition(":") for row in listing.stdout.decode(errors="replace").splitlines())
    return {path: int(count) for path, _, count in rows}


def grepping(case: Case) -> Iterator[int]:
    """The tokens of each reply."""
    worth: Counter[str] = Counter()
    for word in sorted(set(re.findall(r"\w{3,}", case.query.lower())) - set(FILLER.split())):
        counts = files_with(re.sub(r"(?<=\w{4})(ing|ed|es|s)$", "", word), case.root)
        for path, count in sorted(counts.items()):
            worth[path] += (1 + math.log(count)) / math.sqrt(len(counts))
    listed = [path for path, _ in worth.most_common(FILES_LISTED)]
    yield tokens_in("\n".join(listed))
    for path in listed:
        yield reading(case.root / path)
        if any(target.path == case.prefix + path for target in case.targets):
            return
    yield CAP


def searching(case: Case, reply: str, hits: list[Shown]) -> Iterator[int]:
    """The tokens of each reply."""
    yield tokens_in(reply)
    for path, first, last, lines in hits:
        found = Found(case.prefix + path, first, last)
        if target := next(filter(found.finds, case.targets), None):
            seen = {line for hit in hits if hit.path == path for line in hit.lines}
            if unseen := set(range(target.start_line or first, (target.end_line or last) + 1)) - seen:
                yield reading(case.root / path, min(unseen), max(unseen))
            return
        if len(lines) < min(LINES_TO_JUDGE, last - first + 1):
            yield reading(case.root / path, first, last)
    yield from grepping(case)


def paid(replies: Iterator[int]) -> Paid:
    costs = []
    for tokens in replies:
        costs.append(CALL_TOKENS + tokens)
        if sum(costs) >= CAP:
            break
    return Paid(min(sum(costs), CAP), len(costs), costs[0] - CALL_TOKENS)


def measure(root: Path, cases: list[Case], semble: str | None) -> Iterator[tuple[str, Paid]]:
    ours = os.environ | QUIET
    run([CODEWHERE, "index", "--root", root], root, ours)
    with ExitStack() as stack:
        server = stack.enter_context(Server([CODEWHERE, "serve", "--root", root], root, ours))
        if semble:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            peer = stack.enter_context(Server([semble], root, environment(home)))
        for case in cases:
            reply = server.call("search_code", query=case.query)
            yield "codewhere", paid(searching(case, reply, codewhere_hits(reply)))
            if semble:
                reply = peer.call("search", query=case.query, repo=str(root))
                yield "semble", paid(searching(case, reply, semble_hits(reply)))


def row(label: str, payments: list[Paid]) -> str:
    tokens, calls, replies = zip(*payments, strict=True)
    shares = [f"{statistics.mean(each <= budget for each in tokens):.2f}" for budget in BUDGETS]
    figures = statistics.median(tokens), statistics.mean(tokens), statistics.median(replies)
    cells = [label, *shares, *(f"{figure:,.0f}" for figure in figures), f"{statistics.mean(calls):.1f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = suites.arguments(__doc__)
    parser.add_argument("--semble", help="semble's program")
    parser.add_argument("--only", nargs="+", metavar="SUITE/REPOSITORY", help="default: all")
    options = parser.parse_args()
    cases = [
        case
        for case in suites.cases(options.suites, options.checkouts.resolve(), ("public", "behaviour"))
        if case.targets and case.language == "en"
        if not options.only or f"{case.suite}/{case.repository}" in options.only
    ]
    payments = defaultdict(list)
    for (suite, root), group in groupby(cases, lambda case: (case.suite, case.root)):
        print(suite, root, file=sys.stderr)
        for tool, payment in measure(root, list(group), options.semble):
            payments[suite, tool].append(payment)
    columns = ["", *(f"within {budget:,}" for budget in BUDGETS), "median", "mean", "first reply", "calls"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for (suite, tool), each in payments.items():
        print(row(f"`{suite}` ({len(each)}), {tool}", each))


if __name__ == "__main__":
    main()
