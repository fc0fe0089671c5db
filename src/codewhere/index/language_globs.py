"""The `languages` setting, which overrides what a file's name and content say."""

from collections.abc import Callable
from functools import lru_cache

from codewhere.errors import CodewhereError
from codewhere.syntax.detect import known_languages, language_named, language_of

LanguageGlobs = tuple[tuple[str, str], ...]


def checked_language_globs(globs: LanguageGlobs) -> LanguageGlobs:
    """Returns them with each language under its own name, since users may give an alias or an extension."""
    checked = []
    for glob, word in globs:
        if not (language := language_named(word)):
            problem = f"The `languages` setting maps {glob!r} to {word!r}, which is no language."
            raise CodewhereError("bad_setting", problem, f"Use one of: {', '.join(known_languages())}.")
        checked.append((glob, language))
    return tuple(checked)


def language_under(globs: LanguageGlobs, path: str, data: bytes) -> str:
    return (_matcher(globs)(path) if globs else None) or language_of(path, data)


@lru_cache(maxsize=4)
def _matcher(globs: LanguageGlobs) -> Callable[[str], str | None]:
    """The globs are read as the lines of an ignore file, so the last one that matches wins."""
    from codewhere.files.patterns import Patterns

    lines = (glob + "**" if glob.endswith("/") else glob for glob, _ in globs)
    patterns = Patterns("languages", enumerate(lines), ignores_case=False)

    def language(path: str) -> str | None:
        found = patterns.last_match(path, is_folder=False)
        return globs[found.line][1] if found and not found.negated else None

    return language
