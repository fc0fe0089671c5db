"""NestJS: the routes of controllers, below the application's global prefix."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.controllers import Annotations, ControllerReader
from codewhere.frameworks.web.routers import Argument
from codewhere.frameworks.web.urls import VERBS
from codewhere.syntax.web_facts import ANY_METHOD


class _Nest(ControllerReader):
    words = Annotations(
        verbs={name.title(): method for name, method in VERBS.items()} | {"All": ANY_METHOD, "Sse": "GET"},
        prefixes=("Controller",),
        path=(Argument(0, "path"),),
        application="nestjs",
        application_prefix="setGlobalPrefix",
    )


RULE = Rule(web=_Nest.read, languages=("javascript",), triggers=("@Controller", "setGlobalPrefix"))
