"""A name such as `Table.export_svg` is checked against the members of its owner.

A search does not wait for the call graph, so supertypes are followed by the names that outlines give them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from codewhere.index.snapshot import Document
from codewhere.notices import search as notices
from codewhere.notices.base import Notice
from codewhere.search.corpus import Corpus
from codewhere.syntax.facts import MODULE_KINDS, TYPE_KINDS, Symbol

MAX_TYPES = 40
MAX_DECLARATIONS = 300
HITS_READ = 30

_OWNER_KINDS = (*TYPE_KINDS, *MODULE_KINDS)
_SEPARATOR = r"(?:\.|::|->|#|\\)"
_QUALIFIED = re.compile(rf"\\?(\$?\w+(?:{_SEPARATOR}[#$]?\w+)+)[?!]?(?:\(.*)?")
# A query may wrap a name in quotes, type arguments, and a receiver's brackets, as in `(*Server).Run`.
_DECORATION = re.compile(r"""[`'"]|<[\w, ]*>|\(\*?(\w+)\)(?=\.)""")


class LocatedSymbol(NamedTuple):
    chunk: int
    path: str
    language: str
    document: Document
    symbol: Symbol

    @property
    def owner(self) -> str:
        """This names the type or the function that it belongs to, if any."""
        parent = self.document.symbols[self.symbol.parent].name if self.symbol.parent >= 0 else ""
        return re.split(_SEPARATOR, self.symbol.owner.partition(":")[2] or parent)[-1]

    @property
    def text(self) -> str:
        return self.document.between(self.symbol.line, self.symbol.last_line)


class MemberLookup(NamedTuple):
    chunks: Sequence[int] = ()  # These define what was asked for, or else spell it.
    why_weak: Sequence[Notice] = ()


def find_member(corpus: Corpus, query: str, hits: Sequence[int]) -> MemberLookup:
    """If the query is a qualified name, return the hits that define it, or why none is the answer."""
    if not (qualified := _QUALIFIED.fullmatch(_DECORATION.sub(r"\1", query))):
        return MemberLookup()
    *qualifiers, name = parts = re.findall(r"\w+", qualified[1])
    *outer, owner = qualifiers
    candidates = (each for each in _types(corpus, owner) if _lies_in(each, outer))
    hierarchies = [_ancestors(corpus, each) for each in islice(candidates, MAX_TYPES)]
    declared = list(_declarations(corpus, name, first=hits))
    meant = [each for each in declared if each.owner.lower() == owner.lower() and _lies_in(each, outer)]
    meant += [member for ancestors in hierarchies for member in _nearest(ancestors, declared)]
    meant = meant or [each for each in declared if not each.owner and _lies_in(each, qualifiers)]
    if found := [chunk for chunk in hits if any(each.chunk == chunk for each in meant)]:
        return MemberLookup(found)
    if spelled := _spelling(corpus, parts, hits[:HITS_READ]):
        return MemberLookup(spelled)
    if meant:
        return MemberLookup(
            why_weak=[notices.DEFINED_ELSEWHERE(path=meant[0].path, line=meant[0].symbol.line)]
        )
    types = [each for ancestors in hierarchies for each in ancestors]
    attribute = re.compile(rf"(?:\b(?:self|this|cls)(?:\.|->)|@){name}\b" if declared else rf"\b{name}\b")
    if any(attribute.search(each.text) for each in types):
        return MemberLookup()
    if not (declared or types or re.search(rf"{_SEPARATOR}{name}\(", corpus.text(hits[0]))):
        return MemberLookup()  # It may be no member at all, but a key such as `server.port`.
    others = dict.fromkeys(f"{d.owner}.{name}" if d.owner else f"{d.path}:{name}" for d in declared)
    missing = notices.NO_INHERITED_MEMBER if types else notices.NO_SUCH_MEMBER
    why_weak = [missing(name=name[:100], owner=".".join(qualifiers)[:100])]
    if others:
        why_weak.append(notices.OTHER_OWNERS(choices=" or ".join(list(others)[:3])[:300]))
    return MemberLookup(why_weak=why_weak)


def inherited(corpus: Corpus, path: str, symbol: str) -> list[LocatedSymbol]:
    """For `Class.name`, return what the class in that file inherits."""
    *qualifiers, name = re.split(_SEPARATOR, symbol)
    types = [each for owner in qualifiers[-1:] for each in _types(corpus, owner) if each.path == path]
    declared = list(_declarations(corpus, name)) if types else []
    return [member for each in types for member in _nearest(_ancestors(corpus, each), declared)]


def _nearest(ancestors: list[LocatedSymbol], declared: list[LocatedSymbol]) -> list[LocatedSymbol]:
    """Return the members of the first type that has any. A method may be declared apart from its type."""
    for ancestor in ancestors:
        named = [each for each in declared if each.owner == ancestor.symbol.name]
        within = [each for each in named if each.path == ancestor.path]
        apart = [each for each in named if each.symbol.parent < 0 and each.language == ancestor.language]
        if within or apart:
            return within or apart
    return []


def _lies_in(declaration: LocatedSymbol, qualifiers: list[str]) -> bool:
    """Say whether each qualifier names a folder, the file, a namespace or a declaration around it."""
    symbols, line = declaration.document.symbols, declaration.symbol.line
    around = (f"{each.package} {each.name}" for each in symbols if each.first_line <= line <= each.last_line)
    words = re.findall(r"\w+", " ".join([declaration.path.replace("-", "_"), "crate", *around]))
    return set(qualifiers) <= set(words)


def _ancestors(corpus: Corpus, start: LocatedSymbol) -> list[LocatedSymbol]:
    """List a type and its supertypes, nearest first. Of namesakes, those in its own language count."""
    ancestors, seen = [start], {start.symbol.name}
    for each in islice(ancestors, MAX_TYPES):  # The list grows meanwhile.
        for name in dict.fromkeys(name for name in each.symbol.supertypes if name not in seen):
            seen.add(name)
            types = _types(corpus, name)
            ancestors += [other for other in types if other.language == each.language] or types
    return ancestors


def _types(corpus: Corpus, name: str) -> list[LocatedSymbol]:
    return [each for each in _declarations(corpus, name) if each.symbol.kind in _OWNER_KINDS]


def _declarations(corpus: Corpus, name: str, first: Sequence[int] = ()) -> Iterator[LocatedSymbol]:
    """Of a very common name only some are read, and those in the chunks `first` before others."""
    chunks = corpus.in_order(set(corpus.defining(name).tolist()))
    for chunk in sorted(chunks, key=lambda chunk: chunk not in first)[:MAX_DECLARATIONS]:
        snapshot, entry, number = corpus.address(chunk)
        document = corpus.snapshots[snapshot].document(entry)
        span = document.chunks[number]
        for symbol in document.symbols:
            if symbol.name.strip("#$?!") == name and span.first_line <= symbol.line <= span.last_line:
                yield LocatedSymbol(chunk, entry.path, entry.language, document, symbol)


def _spelling(corpus: Corpus, parts: list[str], hits: Sequence[int]) -> list[int]:
    """Return the hits in a file or module so called, or else those that spell the name, as `os.path.join`."""
    in_text = re.compile(rf"(?<!\w){(_SEPARATOR + '[#$]?').join(parts)}(?!\w)")
    in_path = re.compile(rf"(?<!\w){'[./]'.join(parts)}(?!\w)")
    named = [hit for hit in hits if in_path.search(corpus.address(hit).entry.path)]
    return named or [hit for hit in hits if in_text.search(corpus.text(hit))]
