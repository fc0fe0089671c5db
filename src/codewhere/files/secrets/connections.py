"""The password in a connection string that has no name for it."""

import re
from collections.abc import Iterator

from codewhere.files.secrets.values import Span, is_placeholder

# Each pattern starts with a literal, which makes the search quick.
_URL = r"""://[^\s/:"'`<>]{0,256}+:(?!\d+[/?\#\\,])([^\s/"'`<>]{1,256}|[^\s@"'`<>]{1,64})@[\w\[$%{/(]"""
_ORACLE = r"""jdbc:oracle:\w{1,8}:\w{1,64}/([^\s"'`]{1,128})@"""
# The drivers for MySQL in Go and for Oracle write an address without a scheme.
_ADDRESS = r"@(?://\w|tcp6?\(|unix\(|cloudsql\(|\([\w.]{1,64}:|/\w)"
_BEFORE_ADDRESS = r"""(?:^|[\s"'`=])[\w.%-]{1,64}(?::(?!//)|/(?=[^/]*$))([^\s"'`]{1,128})$"""
# Documentation writes these where a password goes.
_PLACEHOLDERS = ("password", "pass", "passwd", "pwd", "pw")


def connection_passwords(text: str) -> Iterator[Span]:
    if "@" not in text:
        return
    matches = [*re.finditer(_URL, text), *re.finditer(_ORACLE, text)]
    for address in re.finditer(_ADDRESS, text):
        if match := re.compile(_BEFORE_ADDRESS).search(text, max(0, address.start() - 200), address.start()):
            matches.append(match)
    for match in matches:
        if match[1].lower() not in _PLACEHOLDERS and not is_placeholder(match[1]):
            yield Span(*match.span(1), "url_password")
