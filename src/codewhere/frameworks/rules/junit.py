"""JUnit and TestNG."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests

_TESTS = MarkedTests(
    test_attributes=("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"),
    set_up_attributes=(
        "BeforeEach", "AfterEach", "BeforeAll", "AfterAll", "Before", "After", "BeforeClass", "AfterClass",
        "BeforeMethod", "AfterMethod",
    ),
    test_name="test",
    set_up_names=("setUp", "tearDown"),
    test_class="TestCase",
)  # fmt: skip

RULE = Rule(outline=_TESTS.outline, languages=("java", "kotlin"), triggers=("junit", "testng", "@Test"))
