"""Tests are known by their attribute, their name or their call, in every framework."""

import pytest

from codewhere.frameworks.registry import rules_for
from codewhere.syntax.analysis import analyze
from codewhere.syntax.detect import language_of
from codewhere.syntax.facts import SymbolRole
from codewhere.syntax.links import qualified_names

JEST = """
describe(Cart, () => {
  beforeEach(() => {})
  it("adds", () => { /a/.test("a", f); schema.test("no", () => {}) })
  it.each([1, 2])("takes %s", async function (n) {})
  test.concurrent.skip(`waits ${n}`, waits)
  test.todo("later")
})
test.describe.serial("page", () => { test("opens", { tag: 1 }, () => {}) })
"""
RUST = """
#[cfg(all(test, unix))]
mod checks {
    fn helper() {}
    #[tokio::test(flavor = "multi_thread")]
    #[ignore]
    async fn waits() {}
}
#[test]
fn alone() {}
#[cfg(not(test))]
fn test_mode() {}
"""
CASES = {
    "cart.js": (JEST, ["Cart.adds", "Cart.takes %s", "Cart.waits ${n}", "page.opens"], []),
    "src/lib.rs": (RUST, ["checks.waits", "alone"], []),
    "test_a.py": (
        "def test_a():\n  def test_inner(): ...\n"
        "class TestB:\n  def setup_method(s): ...\n  def test_b(s): ...\n",
        ["test_a", "TestB.test_b"],
        ["TestB.setup_method"],
    ),
    "db.py": (
        "def test_link(): ...\nclass A(unittest.TestCase):\n  def setUp(s): ...\n  def test_a(s): ...\n",
        ["A.test_a"],
        ["A.setUp"],
    ),
    "a_test.go": (
        "package a\nfunc TestA(t *T) {}\nfunc Testing() {}\nfunc TestMain(m *M) {}\n",
        ["TestA"],
        ["TestMain"],
    ),
    "a.go": ("package a\nfunc TestA(t *T) {}\n", [], []),
    "A.java": (
        "class A {\n@BeforeEach void up() {}\n@org.junit.Test void a() {}\nvoid testB() {}\n}",
        ["A.a"],
        ["A.up"],
    ),
    "A.kt": (
        "class A {\n  @BeforeEach\n  fun up() {}\n  @Test\n  fun adds() {}\n  fun b() {}\n}\n",
        ["A.adds"],
        ["A.up"],
    ),
    "a_spec.rb": (
        "RSpec.describe Cart do\n  context 'empty' do\n    it 'adds' do\n    end\n it { go }\n  end\nend\n",
        ["Cart.empty.adds", "Cart.empty.it { go }"],
        [],
    ),
    "a_test.rb": (
        "class ATest < Minitest::Test\n  def setup; end\n  def test_a; end\n  test 'adds' do\n  end\nend\n",
        ["ATest.test_a", "ATest.adds"],
        ["ATest.setup"],
    ),
    "A.cs": (
        "class A {\n[SetUp] void Up() {}\n[Theory, InlineData(1)] void B(int n) {}\nvoid C() {}\n}",
        ["A.B"],
        ["A.Up"],
    ),
    "A.php": (
        "<?php class A extends TestCase {\nfunction setUp() {}\nfunction testA() {}\n"
        "/** @test */\nfunction b() {}\n#[Test]\nfunction c() {}\nfunction d() {}\n}\n"
        "it('pays', fn () => 1);",
        ["A.testA", "A.b", "A.c", "pays"],
        ["A.setUp"],
    ),
}


@pytest.mark.parametrize("path", CASES)
def test_tests_and_their_set_up_are_marked(path):
    text, tests, set_ups = CASES[path]
    language = language_of(path, text.encode())
    symbols = analyze(text, language, rules_for(text, language, path)).symbols
    named = list(zip(qualified_names(symbols), symbols, strict=True))
    assert [name for name, symbol in named if symbol.roles & SymbolRole.TEST] == tests
    assert [name for name, symbol in named if symbol.roles & SymbolRole.SET_UP] == set_ups


FIXTURES = {
    "conftest.py": "import pytest\n@pytest.fixture\ndef app(): ...\n"
    "@pytest.fixture(name='db')\ndef make_db(): ...\n",
    "tests/shared_fixtures.py": "from pytest import fixture\n@fixture\ndef user(): ...\n",
    "tests/api/conftest.py": "import pytest\nfrom ..shared_fixtures import user\n"
    "@pytest.fixture\ndef app(app): ...\n",
    "tests/api/test_api.py": "import pytest\ndef test_api(app, user): ...\n"
    "@pytest.mark.usefixtures('db')\ndef test_marked(app=1): ...\n"
    "@pytest.mark.parametrize('db', [1])\ndef test_table(db): ...\n",
    "tests/test_top.py": "import pytest\nimport app\ndef test_top(app: int, user): ...\n"
    "class TestOwn:\n  @pytest.fixture\n  def db(self, db): ...\n  def test_own(self, db): ...\n",
}


def test_a_fixture_is_used_by_what_asks_for_it_and_the_nearest_wins(machine):
    project = machine.project(FIXTURES)
    engine = machine.engine(project)

    def users(symbol):
        return sorted((row.path.rpartition("/")[2], row.line_number) for row in engine.usages(symbol).usages)

    assert users("conftest.py:3") == [("conftest.py", 4), ("test_top.py", 3)]
    assert users("tests/api/conftest.py:app") == [("test_api.py", 2)]
    assert users("make_db") == [("test_api.py", 3), ("test_top.py", 6)]
    assert users("TestOwn.db") == [("test_top.py", 7)]
    assert users("user") == [("conftest.py", 2), ("test_api.py", 2)]
    project.write({"tests/conftest.py": "import pytest\n@pytest.fixture\ndef db(): ...\n"})
    assert users("make_db") == []


def test_a_title_is_in_the_outline_and_is_no_namesake_of_what_it_describes(machine):
    engine = machine.engine(machine.project({"cart.js": "export class Cart {}\n", "cart.test.js": JEST}))
    outline = [(each.type, each.name, each.depth) for each in engine.outline("cart.test.js").symbols]
    assert outline[:2] == [("suite", "Cart", 1), ("test", "adds", 2)]
    assert [each.path for each in engine.usages("Cart").definitions] == ["cart.js"]
