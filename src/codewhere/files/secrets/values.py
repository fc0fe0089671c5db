"""Tell a secret's value from a word, a name or a placeholder."""

import re

# Start, end and the rule's name.
Span = tuple[int, int, str]

_WORD = rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_REFERENCE = (
    rb"[$#]\{[\w .:@\[-]{0,200}+(?:[}(\]]|$)|^\$\(|\{\{[\w .$]|^<%"  # interpolation
    rb"|^[$%@:]?[{<%\[][\w .-]*[}>%\]]$|^\$[A-Za-z_]+\d*$|^%\(?\w+\)?s?$"  # a variable or a slot
)
_FILLER = rb"(?i)x{5}|\*{5}|^[x*]+$|\.\.\.|your[_-]|placeholder|change_?me|redacted"
# The letter pairs that make up nearly all of the words in source code, but only a third of random text.
_COMMON_PAIRS = b"""
    ab ac ad ag ai ak al am an ap ar as at au av ay ba be bi bj bl bo br bs bu ca cc ce ch ci ck cl co cr ct
    cu da dd de di dl do ds du ea ec ed ee ef eg ei el em en ep eq er es et ev ew ex ey fa fe ff fi fl fo fr
    fu ge gh gi gl gn gr gs gu ha he hi ho ht ia ib ic id ie if ig il im in io ip ir is it iv ix iz js ke ki
    ks la ld le li ll lo ls lt lu ly ma mb me mi mm mo mp ms mu na nc nd ne nf ng ni nk nl nn no ns nt nu nv
    ob oc od og oi ok ol om on oo op or os ot ou ov ow pa pe pi pl po pp pr pt pu pw py qu ra rc rd re rg ri
    rm rn ro rr rs rt ru ry sa sc se sh si sl so sp ss st su sw sy ta tc te th ti tl to tr ts tt tu ty ua ub
    uc ue ug ui ul um un up ur us ut va ve vi wa wd we wh wi wo wr ws xc xi xp xt yp ys yt ze
"""
_JUDGED_LENGTH = 512


def words(text: bytes) -> list[bytes]:
    """Split at punctuation, at digits and where the case changes."""
    return re.findall(_WORD, text)


def is_placeholder(value: bytes) -> bool:
    """Whether the value stands for a secret that is kept elsewhere."""
    return bool(re.search(_REFERENCE, value) or re.search(_FILLER, value))


def looks_random(value: bytes) -> bool:
    """Whether neighbouring characters often fit together worse than in names made of words."""
    if re.fullmatch(rb"(?=.*\d)(?=.*[a-fA-F])[0-9a-fA-F-]{16,}", value):
        return True
    pairs = odd = 0
    for run in re.split(rb"[_./:-]", value[:_JUDGED_LENGTH]):
        pieces = re.findall(_WORD + rb"|.", run)
        joints = max(len(pieces) - 1, 0)
        pairs += joints
        odd += joints
        for word in filter(bytes.isalpha, pieces):
            pairs += len(word) - 1
            odd += sum(word[at : at + 2].lower() not in _COMMON_PAIRS for at in range(len(word) - 1))
    return odd >= 6 and odd >= 0.42 * pairs


def looks_like_password(value: bytes) -> bool:
    """People choose a word with digits. `new_password1` is rather the name of a form's field."""
    mixed = re.search(rb"[A-Za-z]", value) and re.search(rb"\d", value)
    return bool(mixed) and not re.fullmatch(rb"[a-z_.#-]{0,40}pass[a-z_-]*\d", value)
