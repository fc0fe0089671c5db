"""Python's `unittest`, and what is built on it, as Django's tests are."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests

_TESTS = MarkedTests(
    test_name="test",
    set_up_names=("setUp", "tearDown", "setUpClass", "tearDownClass", "setUpTestData", "asyncSetUp"),
    test_class="TestCase|Tests?",
)

RULE = Rule(outline=_TESTS.outline, languages=("python",), triggers=("def test", "def setUp"))
