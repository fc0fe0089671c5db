"""Reads routes that are declared by decorators, annotations or attributes on a class and its methods."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from codewhere.frameworks.calls import Call
from codewhere.frameworks.web.routers import FIRST, NOWHERE, Argument
from codewhere.frameworks.web.urls import Url, methods_in, url_of, without_trailing_slash
from codewhere.frameworks.web.web_file import Router, WebFile
from codewhere.syntax.facts import FUNCTION_KINDS, TYPE_KINDS, Symbol
from codewhere.syntax.web_facts import ANY_METHOD, MountKind


def _as_written(url: Url, controller: Symbol, action: Symbol) -> Url:
    return url


@dataclass(frozen=True, kw_only=True)
class Controllers:
    # On a method, each of these declares a route. Those with "" give only a path, or `methods`.
    verbs: Mapping[str, str]
    prefixes: tuple[str, ...]  # On a class, these give the prefix of its routes.
    path: tuple[Argument, ...] = (FIRST,)
    methods: Argument = NOWHERE
    needs_verb: bool = False  # A path alone declares no route.
    # It gives the routes of a method that has no path of its own in a class that has none, if any.
    by_convention: Callable[[Symbol, Symbol], Url | None] = field(default=lambda controller, action: ())
    absolute: str = "(?!)"  # A method's path that begins so does not get its class's prefix.
    expand: Callable[[Url, Symbol, Symbol], Url] = _as_written  # It fills in the framework's tokens.
    application: str = ""  # All controllers lie below the router that is shared by this name.
    clients: tuple[str, ...] = ()  # In a type with one of these, the same annotations declare requests.

    def read(self, web: WebFile) -> None:
        symbols = web.outlined.symbols
        on: dict[int, list[Call]] = {}
        for call in web.calls({*self.verbs, *self.prefixes, *self.clients}):
            if target := call.decorated:
                on.setdefault(id(target), []).append(call)
        for action in symbols:
            if action.kind in FUNCTION_KINDS and action.parent >= 0:
                controller = symbols[action.parent]
                outer, own = on.get(id(controller), []), on.get(id(action), [])
                # A class with one method may declare that method's route itself.
                if action.name == "__invoke" and not own:
                    outer, own = [], outer
                if own and controller.kind in TYPE_KINDS:
                    self._add(web, controller, outer, action, [c for c in own if c.name in self.verbs])

    def _add(
        self, web: WebFile, controller: Symbol, outer: list[Call], action: Symbol, own: list[Call]
    ) -> None:
        prefixes = [url for call in outer if call.name in self.prefixes for url in self._paths(call)]
        verbs = [call for call in own if self.verbs[call.name]]
        bare = [call for call in verbs if not self._paths(call)]
        # A verb without a path goes with the paths that stand beside it.
        declarations = [call for call in own if self._paths(call)]
        is_shared = any(call not in verbs for call in declarations)
        declarations += [] if is_shared else [call for call in own if call not in declarations]
        for call in declarations:
            methods = [self.verbs[each.name] for each in ([call] if call in verbs else bare)]
            methods = methods or methods_in(self.methods.of(call))
            if not methods and self.needs_verb:
                continue
            for url in self._whole(prefixes, self._paths(call), controller, action):
                if any(each.name in self.clients for each in outer):
                    web.request((*methods, ANY_METHOD)[0], ("/", *url), call)
                else:
                    router = Router(shared_as=self.application) if self.application else None
                    web.route(methods or [ANY_METHOD], url, router, call, of=action)

    def _whole(self, prefixes: list[Url], paths: list[Url], controller: Symbol, action: Symbol) -> list[Url]:
        if not prefixes and not paths:
            conventional = self.by_convention(controller, action)
            return [] if conventional is None else [conventional]
        found = []
        for path in paths or [()]:
            head = path[0] if path and isinstance(path[0], str) else ""
            if absolute := re.match(self.absolute, head):
                found.append((head[absolute.end() :], *path[1:]))
                continue
            separator = ("/",) if path and not head.startswith("/") else ()
            found += [(*without_trailing_slash(prefix), *separator, *path) for prefix in prefixes or [()]]
        return [without_trailing_slash(self.expand(url, controller, action)) for url in found]

    def _paths(self, call: Call) -> list[Url]:
        given = next(filter(None, (each.of(call) for each in self.path)), None)
        values = given.items or list(given.entries.values()) or [given] if given else []
        return [url_of(value) for value in values if not (value.entries or value.text in ("{}", "[]"))]


def set_application_prefix(web: WebFile, call: Call, application: str) -> None:
    prefix = without_trailing_slash(url_of(Argument(0, "value").of(call)))
    web.mount(None, Router(shared_as=application), prefix, MountKind.OWN)
