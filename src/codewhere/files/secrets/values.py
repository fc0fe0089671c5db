"""Tell a secret's value from a reference, a label, a name or a placeholder."""

import re
from typing import NamedTuple

from codewhere.files.names import word_set
from codewhere.files.secrets.names import Strength, strength_of, words


class Span(NamedTuple):
    """A secret's place in the text, and the rule that found it."""

    start: int
    end: int
    rule: str


_REFERENCE = re.compile(
    r"""[$#%]\{[\w .:@\[(-]{1,200}+(?:[}(\]$?/'"]|$)|^\$\(|\$\([\w.]+[) ]|\\\(\w+[.)]|^`.*`$"""
    r"|\{\{[\w .$-]|\{%[ -]|<[%?][= p]"  # a template
    r"|\{(?:\$?[A-Za-z_][\w.]{0,60}+(?:[\[(!:][^{}]{0,60}+)?|\d?)\}"  # a slot in a format
    r"|^[$%@:]?[{<%\[][\w .:/|-]*[}>%\]]$|^%\w+$|%\(\w+\)s|^#?(?:@|__)[\w.]+(?:@|__)$"  # a slot for a tool
    r"|^\\?\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+\d?|\d{1,3}|env:\w+)(?:$|[.:/\[ ]|\$\D|->)|^:[a-z_]+$"  # a variable
    r"|^(?:os\.environ|process\.env|var|local|secrets|env)[./]|^@(?:string/|Microsoft)"
    r"|^(?:ENC[\[(]|\$ANSIBLE_VAULT|(?:vault|env|file|arn|ssm|ref\+\w+|secretref):)"  # a vault
)
_FILLER = re.compile(
    r"(?i)x{5}|^[x*•.#_ -]+$|\*{4}|\.\.\.|…|placeholder|redacted|(?:[_ -]|goes)here$"
    r"|^your(?:\D*|.*[_-]\d+|.* .*)$|[_-]your[_-]"  # `Your_password123` is one that people really keep.
)
_LOCATION = re.compile(
    r"^[a-z][\w+.-]{0,20}://|^(?:~|\.{1,2}|[A-Z]:)[/\\]|^#?(?:/[a-z_.{:][\w.{}:-]{0,23})+/?$|^classpath:"
    r"|^[\w./-]+\.(?:txt|pem|key|json|ya?ml|html|php|py|js|ts|md|png|svg|crt|p12|jks|env)$"
)
# A switch, a type or a rule says what a value must be, and is not the value.
_KEYWORDS = word_set("""
    true false yes no on off none null nil undefined empty unset required optional nullable enabled disabled
    string str text varchar char bytes int integer number bool boolean object array any secretstr securestring
    inherit read write auto always never include omit same-origin bearer basic n/a todo tbd hidden sensitive
    filtered masked utf-8 utf8 ascii base64 hex sha1 sha256 sha512 md5 hs256 rs256 bcrypt argon2 pbkdf2 oauth2
    """)
_RULES = re.compile(
    r"(?:required|nullable|sometimes|string)[|,]|[\^~>=]*\d+\.\d+\.[\dx]+(?:$|-)|\^.*\$$|\$\.[.\[]|\[\^?\w-\w|[{\[]\s*[\"'{]"
)
# What an interface calls a password, in the languages that write it with Latin letters.
_LABELS = re.compile(
    r"(?i)(?:passwor[dt]s?|passphrase|secret|token|kennwort|contraseña|clave|senha|palavra-passe|wachtwoord|hasło"
    r"|heslo|lösenord|passord|adgangskode|salasana|jelszó|parol[aăe]?|şifre|geslo|lozinka|contrasenya)[:*]?"
)
_SENTENCE_WORD = re.compile(r"[(\"'“]?[^\W\d_]+(?:['’/-][^\W\d_]+)*[)\"'”]?[.,:;!?]?|\d{1,3}|[&%-]s?")
_BARE_NAMES = word_set("Authorization PASSWORD SECRET TOKEN")
_FUNCTION_WORDS = word_set("the your must be are not of to for can't cannot required invalid")
# The letter pairs that make up nearly all of the words in source code, but only a third of random text.
_COMMON_PAIRS = """
    ab ac ad ag ai ak al am an ap ar as at au av ay ba be bi bj bl bo br bs bu ca cc ce ch ci ck cl co cr ct
    cu da dd de di dl do ds du ea ec ed ee ef eg ei el em en ep eq er es et ev ew ex ey fa fe ff fi fl fo fr
    fu ge gh gi gl gn gr gs gu ha he hi ho ht ia ib ic id ie if ig il im in io ip ir is it iv ix iz js ke ki
    ks la ld le li ll lo ls lt lu ly ma mb me mi mm mo mp ms mu na nc nd ne nf ng ni nk nl nn no ns nt nu nv
    ob oc od og oi ok ol om on oo op or os ot ou ov ow pa pe pi pl po pp pr pt pu pw py qu ra rc rd re rg ri
    rm rn ro rr rs rt ru ry sa sc se sh si sl so sp ss st su sw sy ta tc te th ti tl to tr ts tt tu ty ua ub
    uc ue ug ui ul um un up ur us ut va ve vi wa wd we wh wi wo wr ws xc xi xp xt yp ys yt ze
"""
_MAX_EXAMINED_LENGTH = 512
_LAST_LATIN = "\u036f"


def is_placeholder(value: str) -> bool:
    """Whether the value stands for a secret that is kept elsewhere."""
    return bool(_REFERENCE.search(value) or _FILLER.search(value))


def is_secret(value: str, strength: Strength) -> bool:
    """Whether a literal that is given to a name of this strength is a secret."""
    value = value.strip()[:_MAX_EXAMINED_LENGTH]
    if strength == Strength.KEY:
        is_likely = bool(re.fullmatch(r"(?:base64:)?[\w+/=-]{16,}", value)) and looks_random(value)
        is_likely = is_likely and not re.fullmatch(r"\w{8}(?:-\w{4}){3}-\w{12}", value)
    elif strength == Strength.WEAK:
        is_likely = looks_like_password(value)
    else:
        is_likely = len(value) > 2 and any(map(str.isalnum, value)) and not _is_label(value)
        is_likely = is_likely and not (value.isdigit() and len(value) < 4)
    return is_likely and not (
        value.lower() in _KEYWORDS
        or is_placeholder(value)
        or _LOCATION.search(value)
        or _RULES.match(value)
        or _names_a_secret(value)
    )


def _is_label(value: str) -> bool:
    """A passphrase has spaces too, but it is neither written as a sentence nor about a password."""
    if "\\u" in value:
        value = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), value)
    parts = value.split()
    if any(letter > _LAST_LATIN for letter in filter(str.isalpha, value)):
        return len(parts) > 1 or not re.search(r"\d\d|\d$", value)
    if len(parts) == 1:
        return value.istitle() and bool(_LABELS.fullmatch(value))
    if sum(bool(_SENTENCE_WORD.fullmatch(part)) for part in parts) < 0.7 * len(parts):
        return False
    mentions_secret = any(strength_of(part) or _LABELS.fullmatch(part) for part in parts[:12])
    is_sentence = value[0].isupper() and (mentions_secret or not (value.istitle() or value[-1].isdigit()))
    return is_sentence or len(parts) > 6 or value[-1] in ".:?" or not _FUNCTION_WORDS.isdisjoint(parts)


def _names_a_secret(value: str) -> bool:
    """A variable, a header or a message's key, such as `DB_PASSWORD`, `X-Api-Key` or `login.password`."""
    is_name = re.fullmatch(
        r"(?:[A-Z]+\d?_+)+[A-Z]+|[Xx](?:-[A-Za-z]+)+|[A-Za-z_]+(?:(?:[.#]|::)[A-Za-z_-]+)+", value
    )
    return value in _BARE_NAMES or (bool(is_name) and any(map(strength_of, words(value))))


def repeats_name(value: str, name: str) -> bool:
    """Whether the value only spells the name, as in `RESET_PASSWORD = "reset-password"`."""
    spelled = "".join(words(value)).lower()
    return bool(spelled) and spelled in "".join(words(name)).lower() and any(map(strength_of, words(value)))


def looks_random(value: str) -> bool:
    """Whether neighbouring characters often fit together worse than in names made of words."""
    if re.fullmatch(r"(?=.*\d)(?=.*[a-fA-F])[0-9a-fA-F-]{16,}", value):
        return True
    pairs = odd = 0
    for run in re.split(r"[_./:-]", value[:_MAX_EXAMINED_LENGTH]):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|.", run)
        joints = max(len(pieces) - 1, 0)
        pairs += joints
        odd += joints
        for word in filter(str.isalpha, pieces):
            pairs += len(word) - 1
            odd += sum(word[at : at + 2].lower() not in _COMMON_PAIRS for at in range(len(word) - 1))
    return odd >= 6 and odd >= 0.42 * pairs


def looks_like_password(value: str) -> bool:
    """It is random, or a word with digits. `new_password1` and `oauth2` are rather names."""
    if (
        "\\u" in value
        or not re.fullmatch(r"[!-~]{8,}", value)
        or len(re.sub(r"\W", "", value)) < len(value) / 2
    ):
        return False
    if re.fullmatch(r"[a-z_.#:/-]+\d?[a-z_.:/-]*|[\d.:TZ+-]+|0x\w{1,16}|[\w.+-]+@[\w-]+\.[a-z.]+", value):
        return len(value) >= 20 and value.isalpha() and looks_random(value)
    is_chosen = re.fullmatch(
        r"[A-Za-z@$!_-]+\d{2,}[!@#$%*?]*|(?:[A-Za-z@$!]+[013457]){2}[a-z]*[\d!@#$%&*?]*", value
    )
    return bool(is_chosen) or looks_random(value)
