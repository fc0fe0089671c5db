"""The English inflections by which frameworks derive one name from another, for the common kinds of word."""

import re

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "movie": "movies"}
_SINGULARS = {plural: singular for singular, plural in _IRREGULAR.items()}
_UNCOUNTABLE = ("news", "series", "species", "information", "equipment")


def capitalised(word: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return word[:1].upper() + word[1:]


def camelize(name: str) -> str:
    """`admin/user_notes` becomes `Admin::UserNotes`."""
    parts = (part.split("_") for part in name.split("/"))
    return "::".join("".join(map(capitalised, words)) for words in parts)


def singularize(name: str) -> str:
    head, separator, word = name.rpartition("_")
    if word in _SINGULARS or word in _UNCOUNTABLE:
        return head + separator + _SINGULARS.get(word, word)
    if re.search(r"(x|ch|sh|ss|status|alias|bus)es$", name):
        return name[:-2]
    return re.sub(r"(?<![su])s$", "", re.sub(r"(?<=[^aeiou])ies$", "y", name))


def pluralize(name: str) -> str:
    head, separator, word = name.rpartition("_")
    if word in _IRREGULAR or word in _UNCOUNTABLE:
        return head + separator + _IRREGULAR.get(word, word)
    if re.search(r"(x|ch|sh|ss|status|alias|bus)$", name):
        return f"{name}es"
    return name if name.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", name) + "s"
