"""Minitest and Test::Unit, with the `test "adds" do` of Rails."""

from codewhere.frameworks.code_file import OutlinedFile
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests, TitledTests

_METHODS = MarkedTests(test_name="test_", set_up_names=("setup", "teardown"), test_class="Test|TestCase")
_CALLS = TitledTests(tests=("test",), suites=())


def outline(file: OutlinedFile) -> None:
    _METHODS.outline(file)
    _CALLS.outline(file)


RULE = Rule(outline=outline, languages=("ruby",), triggers=("Test",))
