"""One set of checks, on a local index and on the same repository through Qdrant."""

import pytest
from qdrant_team import SERVER, hits, team_on
from shop import FILES, QUESTION
from stand_in import StandIn

from codewhere import CodewhereError

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
MORE = {
    "test/test_cart.py": "def test_tally():\n    assert tally([1]) == 1\n",
    "shop/latest.py": f'TOKEN = "{KEY}"\n\n\ndef tally_latest():\n    return TOKEN\n',
    "shop/__init__.py": "",
}


@pytest.fixture(scope="module", params=["local mode", "stand-in", SERVER])
def engines(request, tmp_path_factory):
    with team_on(request.param, tmp_path_factory.mktemp("team")) as team, StandIn() as model:
        project = team.indexer.project(FILES | MORE)
        team.publish(project, env=model.settings)
        yield {
            "embedded": team.indexer.engine(project, model.settings),
            "qdrant": team.reader(model.settings),
        }


@pytest.fixture(params=["embedded", "qdrant"])
def engine(request, engines):
    return engines[request.param]


def test_a_question_finds_the_method_with_its_code(engine):
    hit = engine.search(QUESTION).results[0]
    assert (hit.repo_name, hit.path, hit.lines, hit.symbol) == (
        "shop",
        "shop/sessions.py",
        "9-11",
        "sign_cookie",
    )
    assert "hmac.digest" in hit.code


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ({"language": "ts"}, {"ui/basket.ts"}),
        ({"path": "shop/c*.py"}, {"shop/cart.py"}),
        # `test` is a folder here, so it must not be taken for a part of `latest.py`.
        ({"path": "!test", "language": "py"}, {"shop/cart.py", "shop/latest.py"}),
        ({"path": "nowhere"}, set()),
        ({"path": ".\\shop\\cart.py\N{FULLWIDTH COMMA}nowhere"}, {"shop/cart.py"}),
        ({"kind": "class"}, set()),
    ],
)
def test_filters(engine, filters, paths):
    assert {hit.path for hit in engine.search("tally", **filters).results} == paths


def test_statuses(engine):
    assert engine.search("tallyBasket").status == "ready"
    assert engine.search("tallyZebra").status == "weak"
    assert engine.search("hidden_plan").status == engine.search("???").status == "empty"
    assert engine.search("tally").skipped.reasons == {"ignored": 1}


def test_a_definition_by_its_place(engine):
    (hit,) = engine.search("sessions.py:SessionStore.expire").results
    assert hit.code == "    def expire(self):\n        self.age = 0"


def test_secrets_stay_masked(engine):
    code = engine.search("shop/latest.py:1").results[0].code
    assert "TOKEN" in code and KEY not in code


def test_outline(engine):
    names = ["COOKIE_NAME", "SessionStore", "sign_cookie", "expire"]
    for path in ("shop/sessions.py", "sessions.py", engine.search(QUESTION).results[0].file):
        assert [symbol.name for symbol in engine.outline(path).symbols] == names
    with pytest.raises(CodewhereError, match=r"Did you mean shop/sessions\.py"):
        engine.outline("shop/session.py")


def test_listing(engine):
    (state,) = engine.repositories().repositories
    assert (state.repo_name, state.indexed_files) == ("shop", 9)
    assert state.vectors_count == state.total_chunks > 0
    assert engine.status().status == "ready"


@pytest.mark.parametrize(
    "query", [QUESTION, "tally", "Oven::heat", "在庫", "how hot is the oven", "shop readme"]
)
def test_hits_and_scores_are_equal(engines, query):
    (status, expected), (same, found) = (hits(engine, query) for engine in engines.values())
    assert status == same and expected
    assert [hit[:4] + hit[5:] for hit in found] == [hit[:4] + hit[5:] for hit in expected]
    assert [hit[4] for hit in found] == pytest.approx([hit[4] for hit in expected], abs=0.002)


def test_only_a_reply_from_the_store_names_a_snapshot(engines):
    snapshot = engines["embedded"].repositories().repositories[0].snapshot
    for ask in (lambda e: e.search(QUESTION), lambda e: e.search("???"), lambda e: e.outline("cart.py")):
        reply = ask(engines["qdrant"])
        assert [(each.repo_name, each.snapshot) for each in reply.published] == [("shop", snapshot)]
        assert f"From Qdrant: shop at snapshot {snapshot[:8]}, published " in reply.hint
        assert not ask(engines["embedded"]).published


def test_keywords_reports_and_traces(engine):
    report = "Signing a cookie fails\n" + "When a session is stored, `sign_cookie` gives a wrong digest. " * 2
    trace = 'Traceback (most recent call last):\n  File "/app/shop/sessions.py", line 10, in sign_cookie'
    for query, keywords in (("what prevents forgery", "hmac digest"), (report, ""), (trace, "")):
        assert engine.search(query, keywords=keywords).results[0].symbol == "sign_cookie"


def test_an_exact_search_needs_a_checkout(engines):
    assert engines["embedded"].search("hmac.digest(", match="text").total_matches == 1
    with pytest.raises(CodewhereError) as raised:
        engines["qdrant"].search("hmac.digest(", match="text")
    assert raised.value.code == "needs_checkout"
