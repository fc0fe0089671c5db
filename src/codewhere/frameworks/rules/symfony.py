"""Symfony: the `Route` attributes of controllers."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.configuration import SYMFONY
from codewhere.frameworks.web.controllers import Annotations, ControllerReader
from codewhere.frameworks.web.routers import Argument
from codewhere.frameworks.web.urls import Url
from codewhere.syntax.facts import Symbol


class _Symfony(ControllerReader):
    words = Annotations(
        verbs={"Route": ""},
        prefixes=("Route",),
        path=(Argument(0, "path"),),
        methods=Argument(keyword="methods"),
        configured_by=SYMFONY,
    )

    def add_action(self, controller: Symbol, action: Symbol) -> None:
        super().add_action(controller, action)
        if action.name == "__invoke" and not self.on(action, self.words.verbs):  # The class is the route.
            for call, methods in self.declarations(self.on(controller, self.words.verbs)):
                self.add_route(methods, next(iter(self.paths(call)), ()), None, call, controller, action)

    def base_of(self, controller: Symbol, path: Url) -> None:
        return None


RULE = Rule(web=_Symfony.read, languages=("php",), triggers=("#[Route",))
