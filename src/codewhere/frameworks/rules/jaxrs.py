"""JAX-RS (Jakarta REST): the methods of resources, and the requests of MicroProfile's clients."""

from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.controllers import Annotations, ControllerReader
from codewhere.frameworks.web.routers import Argument
from codewhere.frameworks.web.urls import VERBS


class _JaxRs(ControllerReader):
    words = Annotations(
        verbs={method: method for method in VERBS.values()} | {"Path": ""},
        prefixes=("Path",),
        path=(Argument(0, "value"),),
        needs_verb=True,
        application="jaxrs",
        application_prefix="ApplicationPath",
        clients=("RegisterRestClient",),
    )


RULE = Rule(web=_JaxRs.read, languages=("java", "kotlin"), triggers=(".ws.rs",))
