"""xUnit, NUnit and MSTest."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests


def _spellings(names: str) -> list[str]:
    return [name + suffix for name in names.split() for suffix in ("", "Attribute")]


_TESTS = MarkedTests(
    test_attributes=_spellings("Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod"),
    set_up_attributes=_spellings(
        "SetUp TearDown OneTimeSetUp OneTimeTearDown TestInitialize TestCleanup ClassInitialize ClassCleanup"
    ),
)

RULE = Rule(outline=_TESTS.outline, languages=("csharp",), triggers=("Fact", "Theory", "Test", "SetUp"))
