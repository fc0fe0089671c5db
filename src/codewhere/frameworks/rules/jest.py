"""Jest, Vitest, Mocha, Jasmine, Playwright, and the test runners of Node.js, Deno and Bun."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import TitledTests

_TESTS = TitledTests(
    tests=("it", "test", "specify", "xit", "fit", "xtest"),
    suites=("describe", "context", "suite", "xdescribe", "fdescribe"),
    modifiers=(
        "only", "skip", "each", "for", "concurrent", "sequential", "serial", "parallel",
        "failing", "fails", "fixme", "skipIf", "runIf",
    ),
    namespaces=("Deno",),
)  # fmt: skip

RULE = Rule(
    outline=_TESTS.outline, languages=("javascript",), triggers=("describe", "test(", "test.", "it(", "it.")
)
