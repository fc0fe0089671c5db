"""What a framework's file provides."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from codewhere.frameworks.code_file import CodeFile


@dataclass(frozen=True, kw_only=True)
class Rule:
    # It reads the file's facts and adds to them. Its result is cached, so it must look at nothing else.
    read: Callable[[CodeFile], None]
    languages: Collection[str]  # These are families, so "javascript" covers TypeScript, Vue and Svelte.
    # A file is read only if its text has one of these, in any case if the language ignores case.
    triggers: Collection[str] = ("",)
    # Given this regular expression, only files whose paths match are read, and the rule sees the path.
    paths: str = ""
    # Added packages of these types run inside the project, and so share the names that rules label.
    plugin_types: Collection[str] = ()
