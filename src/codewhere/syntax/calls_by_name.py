"""Links for a language that has only a `calls.scm`: the names that it calls, on unknown receivers."""

from functools import cache

from tree_sitter import Language, Node, Query, QueryCursor

from codewhere.syntax.extractor import FactExtractor
from codewhere.syntax.folders import FOLDERS
from codewhere.syntax.link_rules import LinkRules
from codewhere.syntax.links import CALLS, UNKNOWN, Call, Member
from codewhere.syntax.outline import MAX_DEPTH


def rules_by_name(language: str) -> LinkRules:
    return LinkRules(language, _extractor(language))


def _extractor(language: str) -> type[FactExtractor]:
    @cache
    def query(grammar: Language) -> Query:
        return Query(grammar, (FOLDERS / language / "calls.scm").read_text(encoding="utf-8"))

    class CallQueryExtractor(FactExtractor):
        def read(self, root: Node) -> None:
            cursor = QueryCursor(query(self.parsed.language.compiled_grammar))
            cursor.set_max_start_depth(MAX_DEPTH)
            captures = cursor.captures(root)
            # Some code only looks like a call, such as the head of a function in Elixir.
            declared = {at for node in captures.get("declared", ()) for at in range(*node.byte_range)}
            names = [node for node in captures.get("call", ()) if node.start_byte not in declared]
            for name in sorted(names, key=lambda node: node.start_byte):
                self.refer(CALLS, self.add(Call(self.add(Member(UNKNOWN, self.text(name))))), name)

    return CallQueryExtractor
