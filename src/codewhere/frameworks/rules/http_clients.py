"""Requests: `fetch`, axios, requests, httpx, generated OpenAPI clients and the frameworks' test clients.

They share their verbs with much else, so a call counts only if it is given something like a URL.
"""

import re
from itertools import chain

from codewhere.frameworks import flow
from codewhere.frameworks.calls import Call, Value
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.routers import Argument
from codewhere.frameworks.web.urls import VERBS, Url, methods_in, spelled, url_of
from codewhere.frameworks.web.web_file import Router, WebFile
from codewhere.syntax.web_facts import ANY_METHOD, BY_NAME, MountKind

_SUFFIXES = ("", "Json", "Async", "AsJsonAsync", "FromJsonAsync", "StringAsync", "ForObject", "ForEntity")
_BARE_VERBS = VERBS | {verb.title(): method for verb, method in VERBS.items()}
_VERBS = {verb + suffix: method for verb, method in _BARE_VERBS.items() for suffix in _SUFFIXES} | {
    "del": "DELETE",
    "PostForm": "POST",
}
# These take the method beside the URL or among their options, and send a GET without one.
_SENDERS = (
    "fetch", "$fetch", "ofetch", "useFetch", "useSWR", "apiFetch", "axios", "ky", "ajax", "inject",
    "request", "__request", "Request", "NewRequest", "NewRequestWithContext", "HttpRequestMessage",
    "call_api", "param_serialize", "json", "uri", "EventSource",
)  # fmt: skip
_CLIENT_MAKERS = ("create", "extend", "Client", "AsyncClient", "ClientSession", "TestClient", "createClient")
_URL_MAKERS = ("reverse", "reverse_lazy", "url_for", "route")  # These take the name of a route.
_BASE_URLS = ("baseURL", "baseUrl", "base_url", "prefixUrl", "base_uri")
_URL_OPTIONS = ("url", "path", "resource_path", "uri")
_METHOD_OPTION = Argument(keyword="method")

_NAMES = ("del", "PostForm", *_SENDERS, *_CLIENT_MAKERS)

# This quick test rules out most calls.
_HAS_A_URL = re.compile(r"(?i)/|ur[li]|endpoint|api|route|path|reverse|fetch|axios|http|ky\.")
_LIKE_A_URL = re.compile(r"(?:\{\w+\})*/[^\s]*|https?://[^\s]+")
_RELATIVE_URL = re.compile(r"(?:\{\w+\})*[\w.-]+(?:[/?]\S*)?")
_NAMES_A_URL = re.compile(r"(?i)url|endpoint|api|route|path$")
_CLIENT = re.compile(r"(?i)(?:axios|http|api|\bky|requests|httpx)(?:client|instance)?$")
_NO_CLIENT = re.compile(r"(?i)(?:map|cache|dict|paths?|mock|nock|routes?|router|mux|files|fs|headers)\W*$")


def read(web: WebFile) -> None:
    suffixes = [suffix for suffix in _SUFFIXES if web.outlined.spells(suffix)]
    for call in web.calls([*_NAMES, *(verb + suffix for verb in _BARE_VERBS for suffix in suffixes)]):
        if not _HAS_A_URL.search(call.text) or call.is_decorator:
            continue
        if call.name in _CLIENT_MAKERS:
            _add_client(web, call)
        elif not (call.receiver and _NO_CLIENT.search(call.receiver.text[-40:])) and (url := _url(call)):
            client = call.receiver or (Value(call.reader, flow.callee(call).node))
            web.request(_method(call), url, call, _client(client))


def _url(call: Call) -> Url:
    if any(map(flow.is_function, call.arguments[1:])) and call.name in _VERBS:
        return ()  # It declares a route of a mock, or of a framework that has no rule.
    options = (Argument(keyword=name).of(call) for name in _URL_OPTIONS if name in call.text)
    given = call.arguments[: 1 if call.name in _VERBS else 3]
    for value in filter(None, chain(given, options)):
        maker = (value.assigned or value).call
        if maker and maker.name in _URL_MAKERS and maker.arguments and maker.arguments[0].string:
            return (BY_NAME + maker.arguments[0].string,)
        url = url_of(value)
        text = spelled(url)
        if _LIKE_A_URL.fullmatch(text):
            return url
        is_client = call.name == "fetch" or (call.receiver and _CLIENT.search(call.receiver.name))
        is_relative = _RELATIVE_URL.fullmatch(text) and not methods_in(value)
        # A constant alone may hold a URL, which the resolver will show.
        if (is_relative and (is_client or "/" in text.rpartition("}")[2] * text.startswith("{"))) or (
            len(url) == 1 and _NAMES_A_URL.search(value.text) and value.name and not flow.parameter(value)
        ):
            return url
    return ()


def _method(call: Call) -> str:
    if call.name in _VERBS:
        return _VERBS[call.name]
    if given := _METHOD_OPTION.of(call) or Argument(keyword="type").of(call):
        return next(iter(methods_in(given)), ANY_METHOD)
    if call.name == "uri":  # The verb is another call of the chain.
        verbs = re.findall(
            r"(?i)(?:method\W+(?:method\W+)?|\.)(get|post|put|patch|delete)\b", _statement(call)
        )
        return verbs[0].upper() if verbs else "GET"
    words = (each for each in call.arguments[:2] if not each.entries and "/" not in each.text)
    if methods := next(filter(None, map(methods_in, words)), None):
        return methods[0]
    # Options that are made elsewhere may name any method.
    options = [each.assigned or each for each in call.arguments[1:2]]
    if given := next((each.entries["method"] for each in options if "method" in each.entries), None):
        return next(iter(methods_in(given)), ANY_METHOD)
    is_hidden = any(not each.entries or each.items for each in options)
    return ANY_METHOD if is_hidden else "GET"


def _statement(call: Call) -> str:
    while outer := flow.next_call(call):
        call = outer
    return call.text[:1000]


def _client(value: Value) -> Router | None:
    made = (given := value.assigned) and given.call
    if made and made.name in _CLIENT_MAKERS:
        return Router(made_at=made)
    return Router(named_by=value) if value.name and not given else None


def _add_client(web: WebFile, call: Call) -> None:
    if base := next(
        filter(None, (Argument(keyword=name).of(call) for name in _BASE_URLS if name in call.text)), None
    ):
        client = Router(made_at=call)
        web.mount(None, client, url_of(base), MountKind.OWN)
        if (target := call.assigned_to) and (not flow.is_local(target) or target.text != target.name):
            web.mount(Router(named_by=target), client, kind=MountKind.SAME)


RULE = Rule(
    web=read,
    is_fallback=True,
    languages=("python", "javascript", "go", "java", "csharp", "php", "ruby", "rust"),
    triggers=(
        '"/',
        "'/",
        "`/",
        "}/",
        "://localhost",
        "://127.",
        "fetch(",
        "axios",
        "api.",
        "base_url",
        "baseU",
        "reverse(",
        "url_for(",
        "(route(",
    ),
)
