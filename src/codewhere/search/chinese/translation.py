"""Turn a question into an English sentence for the embedding model and keywords for text search."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from codewhere.search.chinese import dictionary
from codewhere.search.chinese.lexicon import Role, lexicon
from codewhere.search.chinese.segmentation import segment
from codewhere.search.chinese.word_order import Word, sentence

MOST_SENSES = 4

_HAN = "([\u3400-\u9fff\uf900-\ufaff]+)"
# This leaves out the katakana middle dot and long-vowel mark, which Chinese borrows as punctuation.
_KANA_OR_HANGUL = "[\u3041-\u30fa\uff66-\uff9d\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]"
_CLAUSE_BREAK = r"[，。；：？！、\n]|(?<![ -~])[,.;:?!]+(?![!-~])|(?<![ -~])[,;?]|[,;?](?![ -~])"
_QUOTE_MARK = "[“”‘’「」『』《》〈〉【】（）…—・]"


@dataclass(frozen=True)
class Translation:
    sentence: str
    """This is plain English, with the question's own Latin words and identifiers as they were typed."""
    glosses: list[list[str]]
    """Each Chinese content word has its English alternatives, best first."""


def translate(question: str, occurs: Callable[[str], bool]) -> Translation:
    """Translate a Chinese question; any other text comes back unchanged, with no glosses.

    `occurs` says whether the repository contains an English word, given in lower case.
    """
    if question.isascii() or not re.search(_HAN, question) or re.search(_KANA_OR_HANGUL, question):
        return Translation(question, [])
    grammar = lexicon().grammar
    clauses: list[list[Word]] = []
    glosses: list[list[str]] = []
    for text in re.split(_CLAUSE_BREAK, question):
        clause: list[Word] = []
        # Split on a group, the pieces alternate between other text and Chinese.
        for i, piece in enumerate(re.split(_HAN, re.sub(_QUOTE_MARK, " ", text))):
            piece = unicodedata.normalize("NFKC", piece)
            if i % 2 == 0:
                clause += [Word(verbatim, Role.PLAIN) for verbatim in piece.split()]
                continue
            for word in segment(piece):
                if word in grammar:
                    role, english = grammar[word]
                    clause.append(Word(english, role))
                elif senses := _senses(word, occurs):
                    clause.append(Word(senses[0], Role.CONTENT))
                    glosses.append(senses)
        clauses.append([word for word in clause if word.role is not Role.SILENT])
    return Translation(sentence(clauses) or question, glosses)


def _senses(word: str, occurs: Callable[[str], bool]) -> list[str]:
    """Return the word's senses, those that the repository uses first."""
    ours = lexicon().senses.get(word)
    senses = ours.split("; ") if ours else dictionary.senses(word)
    used = [sense for sense in senses if all(map(occurs, re.findall("[a-z0-9]+", sense.lower())))]
    if ours:
        return used + [sense for sense in senses if sense not in used]
    # Most of a general dictionary's senses have nothing to do with the code at hand.
    return (used or senses)[:MOST_SENSES]
