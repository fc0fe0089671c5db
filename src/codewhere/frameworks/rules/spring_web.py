"""Spring MVC and WebFlux: the mappings of controllers, and the requests of Feign clients."""

import re

from codewhere.frameworks.calls import Call, Value
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.configuration import SPRING
from codewhere.frameworks.web.controllers import Annotations, ControllerReader
from codewhere.frameworks.web.routers import Argument
from codewhere.frameworks.web.urls import VERBS, Url

_PROPERTY = re.compile(r"\$\{[\w.-]*?(\w+)(?::([^{}]*))?\}")


class _Spring(ControllerReader):
    words = Annotations(
        verbs={f"{name.title()}Mapping": method for name, method in VERBS.items()} | {"RequestMapping": ""},
        prefixes=("RequestMapping",),
        path=(Argument(0, "value"), Argument(keyword="path")),
        methods=Argument(keyword="method"),
        clients=("FeignClient",),
        configured_by=SPRING,
        is_deployed_below=True,
    )

    def paths(self, call: Call) -> list[Url]:
        return [tuple(map(_with_defaults, url)) for url in super().paths(call)]


def _with_defaults(part: str | Value) -> str | Value:
    """A property, as in `${api.base:/api}`, is taken to have its default."""
    if not isinstance(part, str):
        return part
    return _PROPERTY.sub(lambda found: f"{{{found[1]}}}" if found[2] is None else found[2], part)


RULE = Rule(web=_Spring.read, languages=("java", "kotlin"), triggers=("Mapping",), pattern=r"@\w+Mapping\b")
