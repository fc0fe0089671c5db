"""Go's net/http, and gorilla/mux, which has its calls."""

from codewhere.frameworks import flow
from codewhere.frameworks.calls import Call
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.routers import FIRST, NOWHERE, Mounting, RouterReader, Verb, Vocabulary
from codewhere.frameworks.web.urls import methods_in
from codewhere.frameworks.web.web_file import Router


class _NetHttp(RouterReader):
    words = Vocabulary(
        verbs={"Handle": Verb(), "HandleFunc": Verb()},
        makers={"NewServeMux": NOWHERE, "NewRouter": NOWHERE},
        packages=("http", "mux"),
        groups={"PathPrefix": FIRST},
        chained=("Subrouter", "StrictSlash"),
        unmistakable=("Handle", "HandleFunc"),
        router_type=r"ServeMux|mux\.Router",
        keeps_trailing_slash=True,
    )

    def add_route(self, call: Call, verb: Verb, router: Router | None) -> None:
        """A router that handles a pattern is no route. It sees all but a prefix that is stripped."""
        if len(call.arguments) != 2 or not self.prefix_of(call.arguments[0]):
            return
        handler = call.arguments[1]
        strip = handler.call if handler.call and handler.call.name == "StripPrefix" else None
        inner = strip.arguments[-1] if strip and strip.arguments else handler
        if strip:
            self.add_mount(strip, Mounting(), self.result(call))
        elif found := self.router_of(inner).router:
            self.web.mount(router, found)
        if not self.router_of(inner).is_sure:
            super().add_route(call, verb, router)

    def methods_of(self, call: Call, verb: Verb) -> list[str]:
        link: Call | None = call
        while link and link.name != "Methods":
            link = flow.next_call(link)
        return [method for each in (link.arguments if link else ()) for method in methods_in(each)] or [
            verb.method
        ]


RULE = Rule(
    web=_NetHttp.read,
    languages=("go",),
    triggers=(".HandleFunc(", ".Handle(", "NewServeMux", "gorilla/mux"),
)
