"""What the templates of Jinja, Django, ERB, Razor and Angular use. All but Angular's go by name alone."""

import re
from collections.abc import Iterator
from posixpath import splitext

import msgspec

from codewhere.frameworks.templates import angular
from codewhere.frameworks.templates.markup import Lines, Span, Use, without_strings
from codewhere.syntax import links
from codewhere.syntax.expressions import ExpressionTable
from codewhere.syntax.facts import Facts

_Names = Iterator[tuple[bytes, int]]  # Each comes with its offset.

_JINJA_CLOSERS = {b"{#": b"#}", b"{{": b"}}", b"{%": b"%}"}
# It finds a member, a filter, a function that is called, or the tag that starts a statement.
_JINJA_NAME = re.compile(
    rb"(?<=[\w)\]])\.([A-Za-z_]\w*+)|\|\s*+(\w++)|\b([A-Za-z_]\w*+)\(|(?<=^%)[-+\s]*+(\w++)"
)
_JINJA_OWN = re.compile(
    rb"end\w+|if|elif|else|for|empty|block|extends|include|import|from|load|with|set|macro|call|url|static"
    rb"|trans|translate|blocktrans|blocktranslate|comment|csrf_token|safe|escape|length|default|super|not|in"
)
_RUBY_NAME = re.compile(rb"(?:(?<=&:)|(?<![\w@$:]))[a-z_]\w*+(?:[?!](?!=))?+(?!:(?!:))")
_RUBY_LOCALS = re.compile(rb"\|([\w, ()]{1,80})\||(?<![\w.@])(\w++)\s*=(?![=~>])")
_RUBY_WORDS = re.compile(
    rb"if|elsif|else|unless|end|do|case|when|while|for|in|and|or|not|then|nil|true|false|self|yield|begin"
)
_RAZOR_SKIPPED = re.compile(rb"@\*.*?(?:\*@|\Z)|@(?:using|model|namespace|inject|inherits) [^\n]*", re.S)
_RAZOR_NAME = re.compile(
    rb"""(?:[.@(="!,{;>]\s*+|\b(?:new|await|return|in|else)\s++|\n[ \t]*+)([A-Z]\w*+)\("""
    rb"""|\s@?[oO]n\w++="@?([A-Z]\w*+)\""""
)
_RAZOR_CHAIN = re.compile(rb"(?<!\w)@\w++((?:\??\.\w++)++)")


def add_template_uses(facts: Facts, text: str, path: str) -> Facts:
    """Gives a template its links. Of the path only the extension counts."""
    extension = splitext(f"_{path}")[1].lower()
    if extension not in _DIALECTS:
        return facts
    source, table = text.encode("utf-8", "replace"), ExpressionTable()
    found: list[Use] = []
    family, read_names = _DIALECTS[extension]
    if extension == ".html" and b"{%" not in source:
        view = table.add(links.Member(table.add(links.Import(".ts")), angular.VIEW))
        is_angular = angular.SIGNS.search(source)
        family = "javascript" if is_angular else family
        found += angular.uses(source, table, view) if is_angular or b"{{" in source else ()
    for name, offset in read_names(source) if family != "javascript" else ():
        callee = table.add(links.Member(links.UNKNOWN, name.decode()))
        found.append(Use(links.CALLS, table.add(links.Call(callee, spread=True)), offset))
    if found:
        lines, scopes = Lines(source), [links.Scope(links.MODULE, -1)]
        references = dict.fromkeys(links.Reference(kind, value, lines.at(at), 0) for kind, value, at in found)
        own = links.Links([], [], [], None, scopes, 0, table.expressions, list(references), family=family)
        facts.links = msgspec.msgpack.encode(own)
    return facts


def _delimited(source: bytes, closers: dict[bytes, bytes]) -> Iterator[tuple[bytes, Span]]:
    opening, position = re.compile(b"|".join(map(re.escape, closers))), 0
    while (match := opening.search(source, position)) and (
        position := source.find(closers[match[0]], match.end())
    ) >= 0:
        yield match[0], (match.end(), position)


def _in_jinja(source: bytes) -> _Names:
    """Django calls a method that a template only names, so every member counts."""
    for opener, (start, end) in _delimited(source, _JINJA_CLOSERS):
        for match in (
            _JINJA_NAME.finditer(without_strings(source[start - 1 : end])) if opener != b"{#" else ()
        ):
            group = match.lastindex or 0
            if group == 1 or not _JINJA_OWN.fullmatch(match[group]):
                yield match[group], start - 1 + match.start(group)


def _in_erb(source: bytes) -> _Names:
    delimited = _delimited(source, {b"<%#": b"%>", b"<%%": b"%>", b"<%": b"%>"})
    pieces = [
        (start, without_strings(source[start:end])) for opener, (start, end) in delimited if opener == b"<%"
    ]
    declared = (b" ".join(found) for _, code in pieces for found in _RUBY_LOCALS.findall(code))
    variables = set(re.findall(rb"\w+", b" ".join(declared)))
    for start, code in pieces:
        for match in _RUBY_NAME.finditer(re.sub(rb"#[^{\n].*", lambda comment: b" " * len(comment[0]), code)):
            is_member = code[match.start() - 1 : match.start()] in (b".", b":")
            if is_member or not (match[0] in variables or _RUBY_WORDS.fullmatch(match[0])):
                yield match[0], start + match.start()


def _in_razor(source: bytes) -> _Names:
    code = _RAZOR_SKIPPED.sub(lambda skipped: b" " * len(skipped[0]), source)
    for match in _RAZOR_NAME.finditer(code):
        yield match[match.lastindex or 0], match.start(match.lastindex or 0)
    for match in _RAZOR_CHAIN.finditer(code):
        yield from ((name, match.start()) for name in re.findall(rb"\w+", match[1]))


_DIALECTS = {
    **dict.fromkeys((".html", ".jinja", ".jinja2", ".j2"), ("python", _in_jinja)),
    **dict.fromkeys((".cshtml", ".razor"), ("csharp", _in_razor)),
    ".erb": ("ruby", _in_erb),
}
