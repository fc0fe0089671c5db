"""RSpec, and the same words in minitest's specs."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import TitledTests

_TESTS = TitledTests(
    tests=("it", "specify", "example", "scenario", "xit", "fit"),
    suites=("describe", "context", "feature", "xdescribe", "fdescribe", "shared_examples", "shared_context"),
    namespaces=("RSpec",),
)

RULE = Rule(outline=_TESTS.outline, languages=("ruby",), triggers=("describe", "feature", "shared_"))
