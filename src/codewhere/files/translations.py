"""Recognize the files that hold an interface's words, where `password` names a label."""

import re

_FOLDER = r"(?:^|/)(?:i18n|l10n|intl|langs?|languages?|locales?|translations?)/"
_LANGUAGES = (
    "ar|bg|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko"
    "|lt|lv|nb|nl|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi|zh"
)
_NAME = (
    rf"(?:(?:\w+\.)?(?:{_LANGUAGES})(?:[_-][a-z]{{2}}|-han[st])?|(?:messages|strings|labels|translations?)"
    r"(?:[._-][\w-]+)?)\.(?:json|ya?ml|toml|properties|xml|ini)|.*\.(?:resx|arb|ftl|strings)"
)
# Packages are often named `lang` too, so such a folder says nothing about these.
_PROGRAMS = (".java", ".kt", ".py", ".go", ".cs", ".rs", ".c", ".cpp", ".sh")


def is_translation_file(path: str) -> bool:
    path = path.lower()
    if re.search(_FOLDER, path):
        return not path.endswith(_PROGRAMS)
    return bool(re.fullmatch(_NAME, path.rpartition("/")[2]))
