"""Go's `testing` package, and the suites of testify."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests

_TESTS = MarkedTests(
    test_name="(Test|Fuzz|Example)(?![a-z])",
    set_up_names=("TestMain", "SetupTest", "SetupSuite", "TearDownTest", "TearDownSuite"),
)

RULE = Rule(outline=_TESTS.outline, languages=("go",), paths=r"_test\.go$")
