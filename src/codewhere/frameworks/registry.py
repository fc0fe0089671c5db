"""Finds the rules in `rules/`, and runs those that apply to a file."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from codewhere.frameworks import rules as rule_modules
from codewhere.frameworks.code_file import CodeFile, OutlinedFile
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.web.web_file import WebFile
from codewhere.syntax.call_syntax import call_syntax
from codewhere.syntax.link_rules import link_rules

if TYPE_CHECKING:
    from codewhere.syntax.analysis import Passes
    from codewhere.syntax.extractor import FactExtractor
    from codewhere.syntax.outline import ParsedFile


_MODULES = sorted(module.name for module in pkgutil.iter_modules(rule_modules.__path__))
RULES: Sequence[Rule] = [import_module(f"{rule_modules.__name__}.{name}").RULE for name in _MODULES]


def plugin_types() -> frozenset[str]:
    return frozenset(package_type for rule in RULES for package_type in rule.plugin_types)


def reads_path(path: str, rules: Sequence[Rule] = RULES) -> bool:
    """Whether a rule sees this path, so that the file's facts depend on more than its content."""
    return any(rule.paths and re.search(rule.paths, path) for rule in rules)


def rules_for(text: str, language: str, path: str, rules: Sequence[Rule] = RULES) -> Passes | None:
    """Gives the steps that run the rules which the file triggers, or None if it triggers none."""
    from codewhere.syntax.added_symbols import AddedSymbols
    from codewhere.syntax.analysis import Passes

    links = link_rules(language)
    if not links or not (own := [rule for rule in rules if links.family in rule.languages]):
        return None
    text = links.folded(text)
    triggered = [
        rule
        for rule in own
        if re.search(rule.paths, path)
        and any(links.folded(word) in text for word in rule.triggers)
        and re.search(rule.pattern, text)
    ]
    if not triggered or not (syntax := call_syntax(language, links.family)):
        return None

    webs: list[WebFile] = []

    def outline(parsed: ParsedFile) -> None:
        added = AddedSymbols(parsed)
        for rule in triggered:
            if rule.outline:
                rule.outline(OutlinedFile(added, syntax, path if rule.paths else "", links.ignores_case))
        if readers := [rule.web for rule in sorted(triggered, key=lambda rule: rule.is_fallback) if rule.web]:
            seen = path if any(rule.paths and rule.web for rule in triggered) else ""
            webs.append(WebFile(OutlinedFile(added, syntax, seen, links.ignores_case)))
            for reader in readers:
                reader(webs[0])
        added.merge()

    def read(extractor: FactExtractor) -> None:
        for web in webs:
            extractor.web = web.facts(CodeFile(extractor, syntax, "", links.ignores_case))
        for rule in triggered:
            if rule.read:
                rule.read(CodeFile(extractor, syntax, path if rule.paths else "", links.ignores_case))

    return Passes(outline, read if any(rule.read or rule.web for rule in triggered) else None)
