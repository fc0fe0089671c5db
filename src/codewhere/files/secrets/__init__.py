"""Mask secrets in place, keeping line numbers and the code around them."""

from typing import NamedTuple

from codewhere.files.secrets.assignments import assigned_secrets
from codewhere.files.secrets.formats import authorizations, private_keys, provider_tokens, url_passwords

# A plain word is valid wherever a secret stood: in a string, a URL, XML or bare YAML.
MASK = "REDACTED"


class Text(NamedTuple):
    """Text without secrets, and the names of the rules that masked something."""

    text: str
    masked: list[str]


def mask(text: str) -> Text:
    """Replace each secret with `MASK`, in time linear in the text."""
    # One byte per character keeps the offsets, and bytes are the quickest to search.
    data = text.encode("ascii", "replace")
    lower = data.lower()
    found = [
        *private_keys(data),
        *provider_tokens(data),
        *url_passwords(data),
        *authorizations(data, lower),
        *assigned_secrets(data, lower),
    ]
    pieces, rules, done = [], set(), 0
    for start, end, rule in sorted(found, key=lambda span: span[0]):
        if start >= done:
            pieces += [text[done:start], MASK]
            rules.add(rule)
        done = max(done, end)
    return Text("".join([*pieces, text[done:]]), sorted(rules))
