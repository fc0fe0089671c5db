"""These notices come with searches, outlines and files."""

from codewhere.notices.base import Template

# A search is weak.
ONLY_SIMILAR_NAMES = Template(
    "only_similar_names",
    "Nothing here has that name; these are only similar. Check the spelling, or say what it does.",
)
PROBABLY_NO_ANSWER = Template(
    "probably_no_answer",
    "These hits probably do not answer the question, and the repository may have no such code. "
    "Read them before relying on them, or ask in other words.",
)
DEFINED_ELSEWHERE = Template("hits_lack_definition", "These hits do not define it. It is at {path}:{line}.")
NO_SUCH_MEMBER = Template("search_no_member", "No {name} was found in {owner}.")
NO_INHERITED_MEMBER = Template(
    "search_no_inherited_member", "No {name} was found in {owner} or its indexed supertypes."
)
OTHER_OWNERS = Template("search_other_owners", "Did you mean {choices}?")
DEFINED_IN_DEPENDENCY = Template(
    "search_in_dependency", "{symbol} is defined in the dependency {packages}. {Search_dependency}."
)

# A search is empty.
ONLY_PUNCTUATION = Template(
    "only_punctuation", "Punctuation alone is not ranked. {Match_text}, or add a word to the query."
)
PATH_FILTER_PROBLEM = Template("search_path_filter", "{problem}")
LOOSEN_FILTERS = Template("search_loosen_filters", "Loosen or drop the filters.")
NOTHING_PASSES_FILTERS = Template(
    "nothing_passes_filters", "No indexed code passes the filters. Loosen or drop them."
)
PLACE_FILTERED_OUT = Template(
    "place_filtered_out", "The filters leave out the {language} {type} at {path}:{lines}."
)
NO_TEXT = Template("no_text", "This folder has no text to search.")
NO_MATCH = Template("no_match", "Nothing matched. Try other words, or {match_text} for part of a word.")
NO_MATCH_IN_FILTERS = Template(
    "no_match_in_filters",
    "Nothing matched. Try other words, fewer filters, or {match_text} for part of a word.",
)
NOT_SEARCHED = Template("not_searched", "Not searched: {reasons} (to learn why, {explain_skip}).")

# An exact search lists lines.
NO_LINE = Template("no_line", "No indexed line matches.")
NO_LINE_IN_FILTERS = Template("no_line_in_filters", "No indexed line matches within the filters.")
SECRETS_NOT_SEARCHED = Template("secrets_not_searched", "Masked secrets cannot be found.")
MORE_LINES = Template("more_lines", "{count} more lines match. {Next_lines}.")
PAST_LAST_LINE = Template("past_last_line", "The offset is past the last of the {total} matching lines.")
PUBLISHED_NOT_SCANNED = Template(
    "published_not_scanned",
    "Published repositories, such as {names}, have no exact search. Use a checkout, or a ranked search.",
)

# A search ranked with less than it could have.
NOT_RERANKED = Template("not_reranked", "Not reranked. {cause}")
PUBLISHED_WITH_OTHER_MODEL = Template(
    "published_with_other_model",
    "{name} was searched by words only: its vectors are of another model, {model}.",
)
PUBLISHED_WITHOUT_VECTORS = Template(
    "published_without_vectors",
    "Most of this code was published without vectors, so it was searched by words.",
)

# A query names a place, as `path:name` or `path:line`.
FOREIGN_PATH = Template("foreign_path", "{path!r} is outside the repository, so it was matched by its end.")
FILE_NOT_AVAILABLE = Template("file_not_available", "{cause}")
NO_SUCH_DEFINITION = Template(
    "place_without_definition", "{path!r} defines nothing called {name!r}. Its outline lists what it has."
)
NO_SUCH_LINE = Template(
    "place_without_code",
    "{path!r} has no code on line {line}; its last is on line {last}. Give another, or a name.",
)

# Outlines, and the list of skipped files.
MORE_SYMBOLS = Template("more_symbols", "{count} more symbols follow. {Next_symbols}.")
SYMBOLS_FILTERED_OUT = Template(
    "symbols_filtered_out", "None of its {count} symbols is of that kind or lies there."
)
NO_SYMBOLS = Template(
    "file_without_symbols", "No symbols were found in this {language} file. Its text can still be searched."
)
SKIPS_FILTERED_OUT = Template("skips_filtered_out", "No skipped path passes the filters.")
NOTHING_SKIPPED = Template("nothing_skipped", "Every file is indexed.")
