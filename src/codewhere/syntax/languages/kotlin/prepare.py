"""Rewrites the valid Kotlin that the grammar misreads, keeping every offset and line end."""

import re

_INTERPOLATION = rb"\$\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}"
_PATTERN = re.compile(
    rb'(?P<kept>//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"{3,}|\Z)|`[^`\n]*+`'
    rb'|"(?:\\.|' + _INTERPOLATION + rb'|[^"\\\n])*+"?'
    rb"|'(?:\\.|[^'\\\n])'|\b(?:class|interface) \w++<)"
    rb"|(?P<closing>(?<=[^\s{;,])(?<!->)(?<!\*/) \})"
    rb"|(?P<arguments>(?<=\w)<[\w., ]{1,200}+>(?= ?[({]))"
    rb"|(?P<head>(?<=\)\n)(?:class|interface) \w++ \{\s*\n[ \t])"
    rb"|(?P<annotation>\bannotation(?= class\b))",
    re.DOTALL,
)


def prepare(source: bytes) -> bytes:
    return _PATTERN.sub(_rewritten, source)


def _rewritten(match: re.Match[bytes]) -> bytes:
    text = match[0]
    match match.lastgroup:
        case "closing":  # The grammar wants a line end or a semicolon after a class's last member.
            return b";}"
        case "arguments":  # `make<Cart>(a)` reads as two comparisons, which `make<Car?>(a)` cannot be.
            return text[:-2] + (b"?>" if text[-3:-2].isalnum() else b"*>")
        case "head":  # After an annotation, `class Cart { }` reads as an infix call with a lambda.
            return text.replace(b" {", b"()")[:-1] + b"{"
        case "annotation":  # Its three words read as an infix call too, and four do not.
            return b"final open"
    return text
