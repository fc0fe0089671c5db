"""WordPress: the routes of its REST API."""

from codewhere.frameworks import flow
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.php_callables import callable_of
from codewhere.frameworks.web.urls import from_regex, methods_in, url_of, without_trailing_slash
from codewhere.frameworks.web.web_file import WebFile

_CONSTANTS = {
    "READABLE": ["GET"],
    "CREATABLE": ["POST"],
    "EDITABLE": ["POST", "PUT", "PATCH"],
    "DELETABLE": ["DELETE"],
    "ALLMETHODS": ["GET", "POST", "PUT", "PATCH", "DELETE"],
}


def read(web: WebFile) -> None:
    for call in web.calls(["register_rest_route"]):
        if len(call.arguments) < 3:
            continue
        namespace, path, options = call.arguments[:3]
        url = without_trailing_slash(("/wp-json/", *url_of(namespace), "/", *from_regex(url_of(path))))
        options = options.assigned or options
        for endpoint in [options, *options.items]:
            if callback := endpoint.entries.get("callback"):
                given = endpoint.entries.get("methods")
                named = [
                    each for name, own in _CONSTANTS.items() if given and name in given.text for each in own
                ]
                handlers = [] if flow.is_function(callback) else [callable_of(callback)]
                text = callback.text if handlers else ""
                web.route(named or methods_in(given) or ["GET"], url, None, call, handlers, handler_text=text)


RULE = Rule(web=read, languages=("php",), triggers=("register_rest_route",))
