"""Prefixes that configuration files and arguments give, and what is shown if they cannot be read."""

import pytest

CONTROLLER = "<?php\nclass Blog {\n    #[Route('/posts', methods: ['GET'])]\n    function show() {}\n}\n"
MAPPING = '@RestController\nclass Pets {\n  @GetMapping("/pets")\n  void all() {}\n}\n'
CHI = 'package main\nimport "github.com/go-chi/chi/v5"\nfunc show() {}\n'


def symfony(configuration):
    return {"config/routes.yaml": configuration, "src/Controller/Api/Blog.php": CONTROLLER}


def spring(name, configuration):
    return {f"src/main/resources/application.{name}": configuration, "src/main/java/Pets.java": MAPPING}


APPLICATIONS = {
    "all_controllers": (
        symfony("controllers:\n  resource: routing.controllers\n  prefix: /{_locale}\n"),
        ["/{_locale}/posts"],
    ),
    "last_import": (
        symfony(
            "all:\n  resource: ../src/Controller/\n"
            "api:\n  resource: {path: ../src/Controller/Api/, namespace: App}\n  prefix: /api\n"
            "other:\n  resource: ../src/Controller/Admin/\n  prefix: /admin\n"
        ),
        ["/api/posts"],
    ),
    "locales": (symfony("all:\n  resource: ../src/\n  prefix: {en: '', nl: /nl}\n"), ["/.../posts"]),
    "broken": (symfony("all: [\n  prefix: /api\n"), ["/.../posts"]),
    "properties": (spring("properties", "server.servlet.context-path=${BASE:/shop}\r\n"), ["/shop/pets"]),
    "setting": (spring("yml", "server:\n  servlet:\n    context-path: ${BASE}\n"), ["/.../pets"]),
    "arguments": (
        {
            "main.go": CHI
            + """func main() {
	r := chi.NewRouter()
	plain(r, "/songs")
	resource(r, "/users")
	r.Route(path.Join(base(), "auth"), func(r chi.Router) { r.Get("/in", show) })
}
func plain(r chi.Router, at string) { resource(r, "/v1"+at) }
func resource(r chi.Router, p string) {
	r.Route(p, func(r chi.Router) { r.Get("/{id}", show) })
	r.Get(p+"/count", show)
}
"""
        },
        ["/v1/songs/{id}", "/users/{id}", "/v1/songs/count", "/users/count", "/{value}/auth/in"],
    ),
    "mounted_argument": (
        {
            "main.go": CHI
            + """func root() chi.Router {
	r := chi.NewRouter()
	r.Get("/ping", show)
	serve(r, "/api", api())
	return r
}
func serve(r chi.Router, at string, inner http.Handler) { r.Mount(at, inner) }
func api() http.Handler {
	r := chi.NewRouter()
	r.Get("/songs", show)
	return r
}
"""
        },
        ["/ping", "/.../songs"],
    ),
}


@pytest.fixture(scope="module")
def reply(shared_machine):
    files = {f"{name}/{path}": text for name, (own, _) in APPLICATIONS.items() for path, text in own.items()}
    return shared_machine.engine(shared_machine.project(files)).routes(limit=0)


@pytest.mark.parametrize("name", APPLICATIONS)
def test_a_prefix_is_read_or_shown_as_unknown(reply, name):
    listed = [route.route for route in reply.routes if route.path.startswith(f"{name}/")]
    assert sorted(listed) == sorted(APPLICATIONS[name][1])


def test_a_notice_counts_the_unknown_prefixes(reply):
    assert "In 4 of these, `/...` stands for a prefix" in reply.hint
    assert "In 1 of these, such as `/{value}/auth/in`, a name in braces" in reply.hint


def test_routes_follow_a_change_of_their_configuration(machine):
    project = machine.project(symfony("all:\n  resource: ../src/\n"))
    assert [route.route for route in machine.engine(project).routes().routes] == ["/posts"]
    project.write({"config/routes.yaml": "all:\n  resource: ../src/\n  prefix: /v2\n"})
    assert [route.route for route in machine.engine(project).routes().routes] == ["/v2/posts"]
