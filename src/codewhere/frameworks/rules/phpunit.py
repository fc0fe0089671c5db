"""PHPUnit, and Pest, which runs on it."""

from codewhere.frameworks.code_file import OutlinedFile
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests, TitledTests
from codewhere.syntax.facts import SymbolRole

_METHODS = MarkedTests(
    test_attributes=("Test",),
    set_up_attributes=("Before", "After", "BeforeClass", "AfterClass"),
    test_name="test",
    set_up_names=("setUp", "tearDown", "setUpBeforeClass", "tearDownAfterClass"),
    test_class="Test|TestCase",
)
_CALLS = TitledTests(tests=("it", "test"), suites=("describe",))


def outline(file: OutlinedFile) -> None:
    _METHODS.outline(file)
    _CALLS.outline(file)
    for symbol in file.symbols:
        if symbol.kind == "method" and "@test" in file.lead(symbol).split():
            file.mark(symbol, SymbolRole.TEST)


RULE = Rule(outline=outline, languages=("php",), triggers=("test", "expect("))
