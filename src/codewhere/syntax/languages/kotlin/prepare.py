"""Rewrites the valid Kotlin that the grammar misreads, keeping every offset and line end."""

import re

from codewhere.syntax.language import blank

_INTERPOLATION = rb"\$\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}"
_MODIFIER = rb"(?:@\w++|public|internal|private|protected|actual)"
_CLASS_NAME = re.compile(rb"^[\w\s@]*\bclass \w+(?:<.*>)?$|^\s*>$")
_PATTERN = re.compile(
    rb'(?P<kept>//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"{3,}|\Z)|`[^`\n]*+`'
    rb'|"(?:\\.|' + _INTERPOLATION + rb'|[^"\\\n])*+"?'
    rb"|'(?:\\.|[^'\\\n])'|\b(?:class|interface) \w++<)"
    rb"|(?P<closing>(?<=[^\s{;,])(?<!->)(?<!\*/) \})"
    rb"|(?P<arguments>(?<=\w)<[\w., ]{1,200}+>(?= ?[({]))"
    rb"|(?P<head>(?:(?<=\)\n)|(?<=\)\r\n))(?:class|interface) \w++ \{\s*\n[ \t])"
    rb"|(?P<constructor>\r?\n[ \t]*+(?:" + _MODIFIER + rb"\s++){0,6}constructor\()"
    rb"|(?P<soft>\bsuspend(?= \{| =|[:.,)]|\((?![^\n]{0,200}->))|(?<=\s)get(?= \{|<|\([^)]))"
    rb"|(?P<annotation>\bannotation(?= class\b))",
    re.DOTALL,
)


def prepare(source: bytes) -> bytes:
    return _PATTERN.sub(_rewritten, source)


def _follows_class_name(match: re.Match[bytes]) -> bool:
    line = match.string[max(match.start() - 200, 0) : match.start()].rpartition(b"\n")[2]
    return bool(_CLASS_NAME.search(line))


def _rewritten(match: re.Match[bytes]) -> bytes:
    text = match[0]
    match match.lastgroup:
        case "closing":  # The grammar wants a line end or a semicolon after a class's last member.
            return b";}"
        case "arguments":  # `make<Cart>(a)` reads as two comparisons, which `make<Car?>(a)` cannot be.
            return text[:-2] + (b"?>" if text[-3:-2].isalnum() else b"*>")
        case "head":  # After an annotation, `class Cart { }` reads as an infix call with a lambda.
            return text.replace(b" {", b"()")[:-1] + b"{"
        case "annotation":  # Its three words read as an infix call too, unless annotations part them.
            return b"@A open @A"
        case "soft":  # A function or a variable of this name reads as the keyword.
            return text.upper()
        case "constructor" if _follows_class_name(match):  # It must start on the line of the class's name.
            return b"(" + blank(text[:-1])
    return text
