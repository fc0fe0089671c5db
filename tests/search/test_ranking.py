"""What ranking must get right on any repository, with no model."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shop import many_files

from codewhere.render import as_text
from codewhere.search import retrieval, wordlists
from codewhere.search.corpus import Corpus
from codewhere.search.ranker import default_ranker
from codewhere.workspace.scope import resolve_scope

FILES = {
    "net/client.py": '''\
DEFAULT_TIMEOUT_SECONDS = 30


def send_with_retry(request):
    """Send a request, with a retry and backoff after each failure."""
    for attempt in range(3):
        if response := transmit(request, DEFAULT_TIMEOUT_SECONDS):
            return response
''',
    "net/wire.py": "def transmit(request, timeout):\n"
    "    raise OSError('the socket was closed by its peer')\n",
    "shop/orders.py": "from net.client import send_with_retry\n\n\ndef place(order):\n"
    "    send_with_retry(order)\n    send_with_retry(order.receipt)\n",
    "shop/stock.py": "def check(item):\n    # 在庫を確認する\n    return item.count\n\n\n"
    "def reserve(item):\n    # 재고를 예약합니다\n    item.count -= 1\n\n\n"
    "def restock(item):\n    # 每天夜里补货\n    item.count += 10\n",
    "tests/test_client.py": "def test_send_with_retry_gives_up():\n"
    "    assert not send_with_retry(bad_request)\n",
    "docs/guide.md": "# Guide\n\nWelcome.\n\n## Sending with retry\n\n"
    "A request is sent again after a failure.\n",
    "deploy.yaml": "replicas: 3\nreadinessProbe:\n  path: /alive\n",
    "paint/color.py": "class Color:\n    def parse(self, color, no_color):\n"
    "        return no_color or color\n",
    "paint/setup.py": "def start(environ):\n    return environ.get('NO_COLOR')\n",
    "long.py": "def long_function():\n"
    + "".join(f"    step_{n} = prepare({n})\n" for n in range(70))
    + "    launch_the_rocket()\n",
}


@pytest.fixture(scope="module")
def engine(shared_machine):
    return shared_machine.engine(shared_machine.project(FILES))


@pytest.mark.parametrize(
    ("query", "path", "symbol"),
    [
        ("send_with_retry", "net/client.py", "send_with_retry"),
        ("sendWithRetry", "net/client.py", "send_with_retry"),
        ("DEFAULT_TIMEOUT_SECONDS", "net/client.py", "DEFAULT_TIMEOUT_SECONDS"),
        ("where is transmit() defined", "net/wire.py", "transmit"),
        ("send a request with retry", "net/client.py", "send_with_retry"),
        ("请求失败后在哪里重试", "net/client.py", "send_with_retry"),
        ("OSError: the socket was closed by its peer", "net/wire.py", "transmit"),
        ("test that send with retry gives up", "tests/test_client.py", "test_send_with_retry_gives_up"),
        ("docs on sending with retry", "docs/guide.md", "Sending with retry"),
        ("NO_COLOR", "paint/setup.py", "start"),
        ("where is NO_COLOR read", "paint/setup.py", "start"),
        ("wire.py", "net/wire.py", "transmit"),
        ("socket-was-closed", "net/wire.py", "transmit"),
        ("readinessProbe", "deploy.yaml", ""),
        ("在庫", "shop/stock.py", "check"),
        ("在庫を確認", "shop/stock.py", "check"),
        ("재고를 예약", "shop/stock.py", "reserve"),
        ("夜里补货", "shop/stock.py", "restock"),
    ],
)
def test_the_best_hit(engine, query, path, symbol):
    reply = engine.search(query)
    assert (reply.status, reply.results[0].path, reply.results[0].symbol) == ("ready", path, symbol)


def test_everyday_words_lead_to_the_programmers_term(engine):
    assert engine.search("try again").results[0].symbol == "send_with_retry"


def test_the_exact_name_beats_names_made_of_the_same_pieces(machine):
    engine = machine.engine(machine.project(many_files(80, functions=8)))
    for name in ("step_7_3", "step_73_3", "step_1_1", "step_11_1"):
        assert engine.search(name).results[0].symbol == name


def test_a_name_of_which_only_pieces_exist_is_weak(engine):
    assert engine.search("send_with_backoff").status == "weak"


def test_a_tight_budget_keeps_the_lines_that_match(engine):
    hit = engine.search("launch the rocket", 1, max_tokens=150).results[0]
    assert hit.lines == "1-72"
    assert hit.code.splitlines() == FILES["long.py"].splitlines()[hit.code_line - 1 :]
    assert hit.code_line > 40


@pytest.mark.parametrize("line", [2, 40, 72])
def test_a_definition_that_does_not_fit_is_shown_at_the_line_asked_for(engine, line):
    (hit,) = engine.search(f"long.py:{line}", max_tokens=150).results
    assert 0 <= line - hit.code_line < len(hit.code.splitlines()) < 30


def test_a_place_in_a_missing_file_says_so(engine):
    assert engine.search("net/nope.py:transmit").hint.startswith("There is no file 'net/nope.py'")


def test_a_smaller_limit_only_shortens_the_list(engine):
    three, ten = (
        [hit.lines + hit.path for hit in engine.search("send a request", k).results] for k in (3, 10)
    )
    assert three == ten[:3]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["retry", "item", "重试", "step_7", "::", "net/wire.py:1"]) | st.text(max_size=8),
        min_size=1,
    )
    .map(" ".join)
    .filter(str.strip),
    st.integers(150, 2000),
)
def test_any_query_gets_true_lines_within_its_budget(engine, query, max_tokens):
    reply = engine.search(query, max_tokens=max_tokens)
    assert len(as_text(reply).encode()) <= 4 * max_tokens
    assert (reply.status == "empty") == (not reply.results)
    for hit in reply.results:
        shown = hit.code.splitlines()
        assert shown == FILES[hit.path].splitlines()[hit.code_line - 1 :][: len(shown)]


def test_the_weights_were_fitted_on_the_features_that_search_computes(engine):
    repository = resolve_scope(engine.workspace).local[0]
    corpus = Corpus([repository.snapshot(math.inf, print)])
    question = retrieval.parse_question(corpus, "send a request")
    computed = set(retrieval.gather_evidence(corpus, question, corpus.alive, 10, lambda _: None).features)
    of_vectors = {name for name in default_ranker().weights.features if "similarity" in name}
    assert set(default_ranker().weights.features) - computed == of_vectors | {"has_vector", "vector_coverage"}
    assert computed <= set(default_ranker().weights.features)


def test_no_two_thesaurus_entries_share_a_stem():
    lines = Path(wordlists.__file__).with_name("thesaurus.tsv").read_text("utf-8").splitlines()
    assert len(wordlists.thesaurus()) == sum("\t" in line for line in lines)
