"""A query is parsed into groups of terms. The terms of one group are ways of saying the same thing."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from itertools import islice, pairwise

import numpy as np

from codewhere.index import terms
from codewhere.search.wordlists import STOP_WORDS, other_spellings, related_terms
from codewhere.syntax.detect import language_of, role_of

MAX_WORDS = 64
MAX_WORDS_ADDED = 12
SYNONYM_DECAY = 0.8  # Each synonym counts this much less than the one before it.
OTHER_SPELLING_WEIGHT = 0.6
OTHER_SENSE_WEIGHT = 0.6
# A run of CJK gives about twice as many pairs as it has words.
CJK_PAIR_WEIGHT = 0.5

_TOPICS = {
    "tests": {"test", "spec", "fixtur", "mock", "unittest"},
    "prose": {"doc", "document", "readm", "guid", "tutori", "changelog", "licens", "manual", "contribut"},
    "examples": {"exampl", "sampl", "demo", "tutori"},
    "data": {"config", "configur", "set", "yaml", "toml", "json", "css", "html", "workflow", "ci", "style"},
}

_AMOUNT = re.compile(r"\b(how (long|many|much|large|big|often|old)|defaults?|at (most|least)|m(ax|in)imum)\b")

# Unlike a mere mention of tests, these say that tests or the manual are what the asker wants to see.
_WANTS_TESTS = re.compile(r"\b(tests? (for|of|that|cover\w*)|which tests?|tested)\b")
_WANTS_PROSE = re.compile(
    r"\b(docs|documentation|documented|readme|changelog)\b(?! (page|generat|comment|build))"
)


class TermKind(IntEnum):
    WORD = 0
    COMPOUND = 1  # Neighbouring words are run together, as in an identifier.
    PREFIX = 2  # A word's first letters match its abbreviations and other forms.
    EXACT_NAME = 3  # What is written as code is matched letter for letter with a declared name.
    FOLDED_NAME = 4  # The same is matched in any letter case.
    WHOLE_NAME = 5  # Plain words may be the whole name of a declaration or a file.
    SYNONYM = 6  # Programmers have their own word for what the question puts in everyday words.


class Question:
    def __init__(self, query: str, occurs: Callable[[str], bool]) -> None:
        """`occurs` says whether a word stands anywhere in the corpus."""
        self.sentence = query  # The embedding model reads this, so it is translated to English.
        self.is_translated = False
        self._groups: dict[tuple[TermKind, str], tuple[float, dict[int, float]]] = {}
        found = terms.identifiers(query)[: 4 * MAX_WORDS]
        names = [identifier for identifier in found if not terms.is_cjk(identifier)]
        self.is_name = len(query.split()) == 1 and names == found
        if self.is_name and len(names) > 1 and query.endswith(f".{names[-1]}") and _is_source_file(query):
            names = found = names[:-1]  # The extension is not what is asked for.
        self.names = [name for name in names if self.is_name or _looks_like_code(name, query)]
        self._add_names(self.names)
        self._add_words(names, keep_all=self.is_name)
        # These are the query's own words, without translations and synonyms.
        self._own = {key for key in self._groups if key[0] == TermKind.WORD}
        if names != found:
            self._add_cjk(query, [run for run in found if terms.is_cjk(run)], occurs)
        if not self._groups:
            self._add_words(names, keep_all=True)
        plain = [word for word in _plain_words(self.sentence)[: 4 * MAX_WORDS] if word.isascii()]
        if not self.is_name:
            self._add_synonyms(plain, occurs)
        self.stop_word_share = sum(word in STOP_WORDS for word in plain) / max(len(plain), 1)
        stems = {word for kind, word in self._groups if kind == TermKind.WORD}
        self.topics = {topic: bool(stems & words) for topic, words in _TOPICS.items()}
        text = "" if self.is_name else " ".join(plain)
        self.topics["amount"] = bool(_AMOUNT.search(text))
        self.wants_tests, self.wants_prose = bool(_WANTS_TESTS.search(text)), bool(_WANTS_PROSE.search(text))
        self.word_count = len(stems)
        self._flatten()

    def __bool__(self) -> bool:
        return bool(self._groups)

    def _add(self, kind: TermKind, label: str, variants: dict[int, float], weight: float = 1.0) -> None:
        if len(self._groups) < 6 * MAX_WORDS:
            self._groups.setdefault((kind, label), (weight, variants))

    def _add_names(self, names: list[str]) -> None:
        for name in names:
            # In `Cart.total`, the last name is the one asked for.
            weight = 0.3 if self.is_name and name != names[-1] else 1.0
            self._add(TermKind.EXACT_NAME, name, {terms.name_code(name): 1.0}, weight)
            self._add(TermKind.FOLDED_NAME, name, {terms.folded_code(name): 1.0}, weight)

    def _add_words(self, identifiers: list[str], *, keep_all: bool) -> None:
        sequence: list[str] = []
        for identifier in identifiers:
            parts = terms.parts(identifier)
            sequence += parts
            for part in parts:
                if keep_all or len(parts) > 1 or part not in STOP_WORDS:
                    self._add_word(part)
            if len(parts) > 1:
                self._add_compound(parts)
        for pair in pairwise(sequence):
            if not STOP_WORDS.issuperset(pair):
                self._add_compound(pair)

    def _add_word(self, word: str, senses: Iterable[str] = (), weight: float = 1.0) -> None:
        stem = terms.stem(word)
        variants = {
            terms.word_code(other): OTHER_SPELLING_WEIGHT for other in other_spellings().get(stem, ())
        }
        variants |= {terms.word_code(sense): OTHER_SENSE_WEIGHT for sense in senses}
        self._add(TermKind.WORD, stem, variants | {terms.code(stem): 1.0}, weight)
        self._add(TermKind.WHOLE_NAME, stem, {terms.folded_code(word): 1.0}, weight)
        if len(word) >= terms.STUB_LENGTH:
            self._add(TermKind.PREFIX, word[: terms.STUB_LENGTH], {terms.stub_code(word): 1.0}, weight)

    def _add_compound(self, parts: Iterable[str]) -> None:
        joined = "".join(parts)
        self._add(TermKind.COMPOUND, joined, {terms.word_code(joined): 1.0})
        self._add(TermKind.WHOLE_NAME, joined, {terms.folded_code(joined): 1.0})

    def _add_synonyms(self, words: list[str], occurs: Callable[[str], bool]) -> None:
        likeliest: list[str] = []
        for candidates in related_terms(words):
            usable = [term for term in candidates if (TermKind.WORD, terms.stem(term)) not in self._groups]
            for rank, term in enumerate(usable):
                stem = terms.stem("".join(terms.parts(term)))
                self._add(TermKind.SYNONYM, stem, {terms.code(stem): 1.0}, SYNONYM_DECAY**rank)
            likeliest += islice(filter(occurs, usable), 2)
        # The model gains from them too; but a translation is in programmers' words already.
        if likeliest and not self.is_translated:
            self.sentence += f" ({' '.join(list(dict.fromkeys(likeliest))[:MAX_WORDS_ADDED])})"

    def _add_cjk(self, query: str, runs: list[str], occurs: Callable[[str], bool]) -> None:
        from codewhere.search.chinese import translate

        translation = translate(query, occurs)
        self.sentence, self.is_translated = translation.sentence, bool(translation.glosses)
        sequence: list[str] = []
        for senses in translation.glosses:
            best, *others = [
                [word for word in _plain_words(sense) if word not in STOP_WORDS] for sense in senses
            ]
            sequence += best
            for word in best:
                self._add_word(word, map("".join, others))
        for pair in pairwise(sequence):
            self._add_compound(pair)
        for pair_text in (pair for run in runs for pair in terms.parts(run)):
            self._own.add((TermKind.WORD, pair_text))
            # Once translated, a pair that the code lacks says nothing against it.
            if not self.is_translated or occurs(pair_text):
                self._add(TermKind.WORD, pair_text, {terms.word_code(pair_text): 1.0}, CJK_PAIR_WEIGHT)

    def _flatten(self) -> None:
        """Lay the groups out as arrays: by group, and by term."""
        self.kinds = np.array([kind for kind, _ in self._groups], dtype=np.intp)
        self.own_words = np.array([key in self._own for key in self._groups]) / max(len(self._own), 1)
        self.labels = [label for _, label in self._groups]
        self.weights = np.array([weight for weight, _ in self._groups.values()])
        rows = [
            (group, weight, code)
            for group, (_, variants) in enumerate(self._groups.values())
            for code, weight in variants.items()
        ]
        self.term_groups = np.array([row[0] for row in rows], dtype=np.intp)
        self.term_weights = np.array([row[1] for row in rows])
        self.terms = np.array([row[2] for row in rows], dtype=np.uint64)


def _is_source_file(name: str) -> bool:
    return role_of(language_of(name)) == "code"


def _plain_words(text: str) -> list[str]:
    return [part for identifier in terms.identifiers(text) for part in terms.parts(identifier)]


def _looks_like_code(name: str, query: str) -> bool:
    if "_" in name or re.search("[a-z][A-Z]|[A-Z]{2}[a-z]{2}", name):
        return True
    marks = (f"`{name}", f"{name}(", f"::{name}", f"{name}::", f".{name}")
    return len(name) > 1 and any(mark in query for mark in marks)
