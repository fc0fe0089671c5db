"""The value that is given to a secret's name in configuration, shell, SQL, markup or prose."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from codewhere.files.secrets.blocks import nested_values
from codewhere.files.secrets.entries import paired_value, string_at, tag_content
from codewhere.files.secrets.names import Name, Strength, strength_of
from codewhere.files.secrets.values import Span, is_secret, looks_like_password, repeats_name


class Dialect(Enum):
    """How a value without quotes is read."""

    YAML = auto()  # It runs to the end of the line, or stands on the lines below.
    LINES = auto()  # It runs to the end of the line, and a space may stand for the equals sign.
    SHELL = auto()  # It is one word.
    QUOTED = auto()  # It is an expression, as in SQL.
    PROSE = auto()  # It may be the start of a sentence.


_SEPARATOR = re.compile(
    r"""(?P<closing>\\?["'`]\]?|\*\*|</(?:b|strong|code)>)?+
    (?: [ \t]{0,40}+ (?P<sign>=>|:{0,2}=(?!=)|\?=|:(?!:)|：) (?:\*\*(?=[ ])|</(?:b|strong)>)?
      | (?P<verb>[ ](?:for[ ][\w ]{1,30}?[ ])?(?:is|was|to)(?::|[ ]set[ ]to)?(?=[ ]) | [是为為は])
      | (?P<item>, | \n[ ]{0,40}-(?=[ ]))
      | (?=[ \t])
    ) [ \t]{0,80}+ (?:<code>)?""",
    re.VERBOSE,
)
_DEFAULT = r"\$\{[\w.-]{1,100}(?::?[-=]|:(?![?+]))(?P<value>[^${}]{1,200})\}"
_BRACED = r"\{(?P<value>[^\n]{1,200}?)\}(?=[;\"']|$)"
_LINE = r"(?P<value>[^\n]{1,2000}?)(?= [#;] |;?[ \t]*+(?:\n|\Z))"
_YAML_LINE = r"(?:(?:&\w+|!!\w+) +)*+(?P<value>[^\n]{0,2000}?)(?=[ \t]*+(?:(?<= )#|\n|\Z))"
_WORD = r"""(?![-|>])(?:[^\s"'`;&<\\，。；）]++|&(?![\w&]{1,40}=|&|\s|quot;|amp;))++"""
_CALL = r"[A-Za-z_.]+[(\[]|[(\[{]|\$[{(]"
_IDENTIFIER = r"[A-Za-z_$@:?][\w:>$-]*(?:(?:\.[A-Za-z_]\w*)+|_\w+)"
# These give a value to the name that follows them, with no equals sign.
_SETTER = r"(?:^ENV|\bset[x]?(?: -\w+)?|\bsetenv|_header|(?i:with|encrypted|login)) +\$?$"
# "The admin password is" goes on with the password, unless the next word tells its state.
_OWNER = r"(?i)\b(?:default|initial|admin|root|demo|test|staging|production|database|db|wi-?fi) $"
_STATE = r"(?:[a-z]+(?:ed|ing|ble|ive|ent|ly)|set|blank|weak|wrong|(?:in)?(?:correct|valid|secure)|random)\b"
_LOGIN = r"""[\w.@-]{1,64}(?: / |[/:])(?P<value>(?!//)[^\s"'`/]{1,200}+)(?=\s|$)"""
_CONVERTER = r"(?i)\(?ConvertTo-SecureString (?:-\w+ )*|(?:crypt|md5|sha\d?|password)\((?=')"
_CLAUSE_END = r"""[.*`"']*\s*$|\s*[(|/}#<，。]|, ?\w+:|\\n"""

_Range = tuple[int, int]


def assigned_values(text: str, name: Name, dialect: Dialect, start: int, end: int) -> Iterator[Span]:
    """The secrets that are given to `name`, which stands in the part of the text from `start` to `end`."""
    before = text[max(start, name.start - 100) : name.start].rpartition("\n")[2]
    strength = name.strength
    if span := tag_content(text, before, name.end, end) or paired_value(
        text, name.start, name.end, allows_bare=dialect != Dialect.QUOTED
    ):
        values = [span]
    elif before.endswith("${"):
        values = _value_of(re.compile(_DEFAULT).match(text, name.start - 2, end))
    elif separator := _SEPARATOR.match(text, name.end, end):
        setting = _Setting(name, dialect, before, separator)
        values, strength = setting.values(), setting.strength()
    else:
        return
    for first, last in values:
        if text.startswith("${", first) and (default := re.compile(_DEFAULT).fullmatch(text, first, last)):
            first, last = default.span("value")
        if is_secret(text[first:last], strength):
            yield Span(first, last, "assigned_secret")


def _value_of(match: re.Match[str] | None) -> list[_Range]:
    return [match.span("value")] if match else []


class _Setting:
    """A name and what follows it."""

    def __init__(self, name: Name, dialect: Dialect, before: str, separator: re.Match[str]) -> None:
        self.name, self.before, self.separator = name, before, separator
        self.text, self.start, self.end = separator.string, separator.end(), separator.endpos
        self.sign = separator["sign"]
        self.dialect = Dialect.PROSE if before.lstrip().startswith(("#", ";", "//", "-- ")) else dialect
        self.is_prose = self.dialect == Dialect.PROSE
        self.is_flag = name.text.startswith("-") and not (separator["verb"] or separator["closing"] == "`")
        self.starts_line = bool(re.fullmatch(r"[\s-]*+(?:[\w/.:@\[\]-]*[/.:_])?[\"']?", before))
        self.is_quoted = self.text.startswith(("'", '"', "`"), self.start)

    def strength(self) -> Strength:
        """The name's own, or less if the words around it may be no assignment."""
        name = self.name
        if self.is_prose and name.strength == Strength.TOKEN and name.text.islower() and not self.is_flag:
            is_assignment = bool(self.sign) and self.starts_line
        elif self.sign or self.is_flag:
            is_assignment = not name.text.endswith("-stdin")
        elif self.is_prose:
            verb = self.separator["verb"] or ""
            is_cited = self.is_quoted and bool(verb or name.text.lower() == "password")
            is_specific = verb.endswith("is") and bool(" for " in verb or re.search(_OWNER, self.before))
            is_assignment = is_cited or (is_specific and not self._match(_STATE))
        else:
            is_directive = self.dialect == Dialect.LINES and (self.starts_line or name.text == "password")
            is_assignment = is_directive or bool(re.search(_SETTER, self.before))
        return name.strength if is_assignment else min(name.strength, Strength.WEAK)

    def values(self) -> list[_Range]:
        if not self._may_have_value():
            return []
        if string := string_at(self.text, self.start, self.end):
            is_code = "`" in string["quote"] and not self.is_prose
            is_echo = self.is_prose and repeats_name(string["value"], self.name.text)
            return [] if is_code or is_echo else _value_of(string)
        if self.sign and (items := self._match(r"\[[^\[\]]{0,2000}")):
            strings = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""").finditer(self.text, *items.span())
            return [item.span(item.lastindex or 0) for item in strings]
        if self.name.strength == Strength.WEAK and (login := self._match(_LOGIN)):
            return _value_of(login)
        if (
            self.is_prose
            and self.sign == ":"
            and (below := self._match(r"\n{1,2}[ \t]*(?P<value>\S+)(?=\n|$)"))
        ):
            return _value_of(below) if looks_like_password(below["value"]) else []
        if self.dialect == Dialect.YAML and self.starts_line and self.sign == ":":
            return self._yaml_values()
        if self.dialect == Dialect.LINES and self.starts_line and self.sign:
            return _value_of(self._match(_LINE))
        if self.before.endswith(";") and (braced := self._match(_BRACED)):
            return _value_of(braced)
        if converter := self._match(_CONVERTER):
            return _value_of(string_at(self.text, converter.end(), self.end))
        return self._word()

    def _match(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.start, self.end)

    def _may_have_value(self) -> bool:
        if self.separator["item"] and not self.is_flag:
            return False
        if self.is_prose and not self.sign and self.name.text.lower() == "pass":
            return False  # It is the verb.
        if self.before.endswith(("{{ ", "{{", " :", "v-model:")):
            return False  # A template reads or binds the name.
        if self.before.endswith("$") and not (self.sign == "=" or re.search(_SETTER, self.before)):
            return False
        if self.name.text == "PWD" and not self.before.endswith(";"):
            return False
        # A quote after the name may close a string, as in `read -p "Password: " answer`.
        return not (self.is_quoted and (self.before + self.separator[0]).count(self.text[self.start]) % 2)

    def _yaml_values(self) -> list[_Range]:
        if not (line := self._match(_YAML_LINE)):
            return []
        value = line["value"]
        if re.fullmatch(r"(?:[|>][\d+-]{0,2})?", value):
            return list(nested_values(self.text, line.end(), self.end, len(self.before), self.name.text))
        if re.match(r"\*[\w-]+$|![A-Za-z]\w* |\{", value):
            return []  # It is an alias, a tag or a map.
        return _value_of(string_at(self.text, line.start("value"), self.end) or line)

    def _word(self) -> list[_Range]:
        if default := self._match(_DEFAULT):
            return _value_of(default)
        if not (word := self._match(_WORD)) or re.match(_CALL, word[0]) or self.separator[0] == "= ":
            return []
        value = re.sub(r"&.*" if self.before.endswith(("?", "&")) else r",\w+=.*", "", word[0])
        if self.is_prose or re.search(r"[({\[,]", self.before):
            value = value.rstrip(",)}].:*" if self.is_prose else ",)}]")
        end = self.start + len(value)
        return [(self.start, end)] if self._is_literal(value, end) else []

    def _is_literal(self, value: str, end: int) -> bool:
        """A bare word may be a variable, or the start of a sentence."""
        is_tight = self.is_flag or self.separator[0] == "="
        if self.dialect == Dialect.QUOTED and not (is_tight and re.search(r"[;?&\"']$", self.before)):
            return len(value) >= 16 and looks_like_password(value) and "_" not in value
        if looks_like_password(value):
            return True
        if self.is_prose and (repeats_name(value, self.name.text) or re.search(r"\w\([^()]*$", self.before)):
            return False
        if self.is_prose and self.is_flag and not self.sign:
            return not re.match(r"(?: [a-z]+){2}", self.text[end : end + 40])
        if is_tight or not (self.is_prose or self.sign == ":"):
            return True
        if re.fullmatch(_IDENTIFIER, value) or (not value.islower() and strength_of(value[:80])):
            return False
        return bool(re.match(_CLAUSE_END, self.text[end : min(self.end, end + 40)].partition("\n")[0])) or (
            self.before.endswith(self.text[end : end + 1]) and self.text[end] in "\"'"
        )
