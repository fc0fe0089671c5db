"""What a rule can read of calls and decorators, in every language that resolves."""

import pytest
from graph.marked_project import MemoryProject, split_files

from codewhere.frameworks.registry import reads_path, rules_for
from codewhere.frameworks.rule import Rule
from codewhere.graph.resolver import Resolver
from codewhere.syntax.analysis import analyze
from codewhere.syntax.link_rules import link_rules


def run(read, text, language, path="", **options):
    """Returns what `read` gave each time that it ran, and the file's facts."""
    results = []
    rule = Rule(
        read=lambda file: results.append(read(file)), languages=[link_rules(language).family], **options
    )
    return results, analyze(text, language, rules_for(text, language, path, [rule]))


def each_call(names, text, language, describe):
    (described,), _ = run(lambda file: [describe(call) for call in file.calls(names.split())], text, language)
    return described


def shown(value):
    """Writes a value down with no trace of its language."""
    if value is None:
        return None
    if value.items or value.entries:
        return [*map(shown, value.items), *((key, shown(one)) for key, one in value.entries.items())]
    if value.call:
        return f"{value.call.name}()"
    if value.template == [value]:
        return f"<{value.name.lstrip('$')}>"
    return "".join(part if isinstance(part, str) else shown(part) for part in value.template)


SCRIPT = "const made = await app.route('/a', `/b/${id}/c`, '/d/' + id, views.show, ['x'], {key: 'y'});"
CALLS = {
    "python": "made = app.route('/' 'a', f'/b/{id!r}/c', '/d/' + id, views.show, ['x'], {'key': 'y'})",
    "javascript": SCRIPT,
    "typescript": SCRIPT.replace("route(", "route<T>(").replace("'/a'", "'/a' as Path"),
    "tsx": SCRIPT,
    "vue": f"<template>app.route()</template><script>{SCRIPT}</script>",
    "svelte": f"<script>{SCRIPT}</script>",
    "java": 'class A { void f() { var made = app.route("/a", "/b/" + id + "/c", "/d/" + id, Views.show,'
    ' new String[] {"x"}); } }',
    "csharp": 'var made = await app.route<T>(@"/a", $"/b/{id}/c", "/d/" + id, Views.show, new[] {"x"});',
    "go": 'package a\nfunc f() { made, err := app.route(`/a`, "/b/"+id+"/c", "/d/"+id, views.show,'
    ' []string{"x"}, &T{key: "y"}) }',
    "rust": 'fn f() { let mut made = app.route::<T>(r"/a", "/b/" + id + "/c", "/d/" + id, views::show,'
    ' &["x"], T { key: "y" })?; }',
    "php": """<?php $made = $app->route('/a', "/b/{$id}/c", '/d/' . $id, $views->show,"""
    """ ['x'], ['key' => 'y']);""",
    "ruby": 'made = app.route :"/a", "/b/#{id}/c", "/d/" + id, show, %i[x], {key: :y}',
    "c": 'void f() { R *made = app->route("/" "a", "/b/" + id + "/c", "/d/" + id, &views.show); }',
    "cpp": 'void f() { auto made = app.route(R"(/a)", "/b/" + id + "/c", "/d/" + id, &views::show, {"x"}); }',
}


@pytest.mark.parametrize("language", CALLS)
def test_a_call_has_its_receiver_arguments_and_target(language):
    def describe(call):
        return (
            shown(call.receiver),
            shown(call.assigned_to),
            call.is_decorator,
            list(map(shown, call.arguments)),
        )

    count = {"c": 4, "cpp": 5, "java": 5, "csharp": 5}.get(language, 6)
    arguments = ["/a", "/b/<id>/c", "/d/<id>", "<show>", ["x"], [("key", "y")]][:count]
    assert each_call("route", CALLS[language], language, describe) == [("<app>", "<made>", False, arguments)]


DECORATED = {
    "python": "@Mark\n@web.Route('/a', method='GET')\nclass Shop:\n"
    "  @Route('/b')\n  @Other\n  def show(s): ...",
    "typescript": "@Mark @web.Route('/a') export class Shop { @Route('/b') @Other() show(@Mark() id) {} }",
    "java": '@Mark @web.Route(value = "/a", method = "GET") class Shop {'
    ' @Route("/b") void show(@Mark int id) {} }',
    "csharp": '[Mark, Web.Route("/a", method = "GET")] class Shop {'
    ' [Route("/b")] void show([Mark] int id) {} }',
    "php": "<?php #[Mark, Web\\Route('/a', method: 'GET')] class Shop {"
    " #[Route('/b')] function show(#[Mark] $id) {} }",
    "rust": '#[Mark]\n#[web::Route("/a", method = "GET")]\nstruct Shop;\n'
    '#[Route("/b")]\n// note\nfn show() {}',
    "cpp": 'class [[Mark, web::Route("/a")]] Shop { [[Route("/b")]] void show() {} };',
}


@pytest.mark.parametrize("language", DECORATED)
def test_a_decorator_has_its_arguments_and_its_definition(language):
    def describe(call):
        assert call.is_decorator
        path, method = call.argument(0, "value"), call.keywords.get("method")
        return call.name, shown(path), shown(method), call.decorated and call.decorated.name

    text = DECORATED[language]
    assert each_call("Mark Route", text, language, describe) == [
        ("Mark", None, None, "Shop"),
        ("Route", "/a", "GET" if "GET" in text else None, "Shop"),
        ("Route", "/b", None, "show"),
        *[("Mark", None, None, None)] * ("id)" in text),
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("java", "class Shop {\n  @Getter private int size = 1;\n}"),
        ("csharp", "class Shop {\n  [Getter] int size;\n}"),
        ("typescript", "class Shop {\n  @Getter() size = 1;\n}"),
        ("php", "<?php class Shop {\n  #[Getter] public $size;\n}"),
    ],
)
def test_a_decorator_sits_on_a_field(language, text):
    assert each_call("Getter", text, language, lambda call: call.decorated.name.lstrip("$")) == ["size"]


NESTED = {
    "python": "def f():\n  group('/a', then=lambda r: r.get('/b'))\n  wrap(get('/c'))",
    "javascript": "function f() { group('/a', (r) => { if (r) r.get('/b') }); wrap(get('/c')) }",
    "java": 'class A { void f() { group("/a", r -> r.get("/b")); wrap(get("/c")); } }',
    "csharp": 'class A { void f() { group("/a", r => r.get("/b")); wrap(get("/c")); } }',
    "go": 'package a\nfunc f() { group("/a", func(r R) { r.get("/b") }); wrap(get("/c")) }',
    "rust": 'fn f() { group("/a", |r| r.get("/b")); wrap(get("/c")); }',
    "php": "<?php function f() { group('/a', function ($r) { R::get('/b'); }); wrap(get('/c')); }",
    "ruby": "def f\n  group '/a' do\n    get '/b'\n  end\n  wrap(get('/c'))\nend",
    "cpp": 'void f() { group("/a", [](R r) { r.get("/b"); }); wrap(get("/c")); }',
}


@pytest.mark.parametrize("language", NESTED)
def test_a_call_knows_whose_callback_it_lies_in(language):
    def describe(call):
        outer = call.enclosing_call
        return call.argument(0).string, outer and outer.argument(0).string, call.symbol.name

    assert each_call("get", NESTED[language], language, describe) == [("/b", "/a", "f"), ("/c", None, "f")]


def test_a_name_leads_to_what_it_was_last_assigned():
    text = """package a
        func f(r R) {
            v := r.Group(first); v.GET()
            v = r.Group("/two"); v.GET()
            r.Group("/three").
                GET()
            each(func(v R) { v.GET() })
        }
        func g() { v.GET() }
        const first = "/one"
    """

    def prefix(call):
        group = (call.receiver.assigned or call.receiver).call
        return call.line, group and (group.argument(0).assigned or group.argument(0)).string

    assert each_call("GET", text, "go", prefix) == [
        (3, "/one"),
        (4, "/two"),
        (6, "/three"),
        (7, None),
        (9, None),
    ]


def test_only_calls_are_found_and_quotes_are_plain():
    text = (
        """# get('a')\ndef get(get): forget('b'); get.it('c'); f(get, "get('d')"); get('it\\'s'); get('')"""
    )
    assert each_call("get", text, "python", lambda call: call.argument(0).string) == ["it's", ""]


@pytest.mark.parametrize("language", NESTED)
def test_broken_code_gives_partial_facts(language):
    def describe(call):
        values = [*call.arguments, *call.keywords.values(), *filter(None, [call.receiver, call.assigned_to])]
        described = [(shown(value), value.assigned, value.expression) for value in values]
        return described, call.enclosing_call, call.decorated, call.symbol

    text = "\n".join(texts[language] for texts in (CALLS, DECORATED, NESTED) if language in texts)
    damaged = [text[:at] + text[at + 4 :] for at in range(0, len(text), 5)]
    assert sum(len(each_call("route Route Mark get", one, language, describe)) for one in damaged) > 5


@pytest.mark.parametrize(
    ("language", "text", "imported"),
    [
        ("python", "import os.path\nfrom web.app import Router", {"os.path", "web.app"}),
        ("typescript", "import a from 'web/app'; const b = require('./b')", {"web/app", "./b"}),
        ("java", "import web.app.Router;", {"web.app.Router"}),
        ("csharp", "using Web.App;", {"Web.App"}),
        ("go", 'package a\nimport "web/app"', {"web/app"}),
        ("rust", "use web::app::Router;", {"web.app.Router"}),
        ("php", "<?php use Web\\App\\Router;", {"Web.App.Router"}),
        ("c", "#include <web/app.h>\n", {"web/app.h"}),
    ],
)
def test_imports(language, text, imported):
    assert run(lambda file: file.imports, text, language)[0] == [imported]


MOUNTED = {
    "python": """
        //- shop.py
        class Shop:
            def show(self): ...
        shop = Shop()
        //- app.py
        from shop import shop
        shop.mount(shop, 'show')""",
    "typescript": """
        //- shop.ts
        export class Shop { show() {} }
        export const shop = new Shop()
        //- app.ts
        import * as all from './shop'
        all.shop.mount(all.shop, 'show')""",
    "java": """
        //- a/Shop.java
        package a; public class Shop { public void show() {} }
        //- app.java
        import a.Shop; class App { void f(Shop shop) { shop.mount(Shop.class, "show"); } }""",
    "csharp": """
        //- Shop.cs
        class Shop { public void show() {} }
        //- app.cs
        class App { Shop shop; void f() { shop.mount(new Shop(), "show"); } }""",
    "go": """
        //- shop.go
        package a
        type Shop struct{}
        func (s Shop) show() {}
        var shop Shop
        //- app.go
        package a
        func f() { own := shop; shop.mount(own, "show") }""",
    "rust": """
        //- src/lib.rs
        mod app; pub struct Shop; impl Shop { pub fn show(&self) {} }
        //- src/app.rs
        use crate::Shop; fn f(shop: Shop) { shop.mount(&shop, "show"); }""",
    "php": """
        //- Shop.php
        <?php namespace A; class Shop { function show() {} }
        //- app.php
        <?php use A\\Shop as S; \\A\\Shop::mount(S::class, 'show');""",
    "cpp": """
        //- shop.hpp
        struct Shop { void show() {} };
        //- app.cpp
        #include "shop.hpp"
        void f(Shop *shop) { shop->mount(shop, "show"); }""",
}


@pytest.mark.parametrize("language", MOUNTED)
@pytest.mark.parametrize("part", ["receiver", "argument"])
def test_receivers_and_arguments_resolve_in_other_files(language, part):
    def read(file):
        for call in file.calls(["mount"]):
            file.refer_to_method(call.receiver if part == "receiver" else call.argument(0), call.argument(1))

    project = MemoryProject(split_files(MOUNTED[language]))
    *_, path = project.texts

    def uses_show():
        edges = project.edges_on(Resolver(project).resolve(path), project.texts[path].count("\n") + 1)
        return any(edge.endswith("Shop.show") for edge in edges)

    assert not uses_show()
    _, project.facts[path] = run(read, project.texts[path], language)
    assert uses_show()


def test_a_rule_runs_only_on_its_languages_triggers_and_paths():
    def paths_seen(text, path, **options):
        return run(lambda file: file.path, text, "typescript", path, **options)[0]

    assert paths_seen("import 'web'", "a.ts", triggers=["web"]) == [""]
    assert paths_seen("import 'other'", "a.ts", triggers=["web"]) == []
    assert paths_seen("", "app/route.ts", paths=r"/route\.ts$") == ["app/route.ts"]
    assert paths_seen("", "app/other.ts", paths=r"/route\.ts$") == []
    rules = [Rule(read=print, languages=["go"]), Rule(read=print, languages=["go"], paths="^app/")]
    assert rules_for("", "python", "app/a.py", rules) is None
    assert reads_path("app/a.go", rules) and not reads_path("lib/a.go", rules)
