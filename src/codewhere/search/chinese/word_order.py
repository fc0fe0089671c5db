"""Put translated words in something like English order."""

from typing import NamedTuple

from codewhere.search.chinese.lexicon import Role


class Word(NamedTuple):
    english: str
    role: Role


def sentence(clauses: list[list[Word]]) -> str:
    """Join the clauses, with the first question word at the front."""
    question = next((word for clause in clauses for word in clause if word.role is Role.QUESTION), None)
    parts = [" ".join(_reorder(clause, question)) for clause in clauses]
    body = ", ".join(part for part in parts if part)
    return f"{question.english} {body}".strip() if question else body


def _reorder(clause: list[Word], fronted: Word | None) -> list[str]:
    done: list[str] = []
    phrase: list[Word] = []  # A postposition may still jump over these words.
    for word in clause:
        if word.role in (Role.CLAUSE_END, Role.NOUN_END):
            done += _close(phrase, word)
            phrase = []
        elif word.role in (Role.QUESTION, Role.LINK):
            done += [earlier.english for earlier in phrase]
            phrase = []
            if word is not fronted:
                done.append(word.english)
        else:
            phrase.append(word)
    return [english for english in done + [word.english for word in phrase] if english]


def _close(phrase: list[Word], postposition: Word) -> list[str]:
    """Move the postposition to the start of what it governs: 在 X 之后 becomes "after X"."""
    english = [word.english for word in phrase]
    openers = [i for i, word in enumerate(phrase) if word.role is Role.OPENER]
    if openers:
        if postposition.role is Role.CLAUSE_END or english[openers[-1]] != "from":
            english[openers[-1]] = postposition.english
    else:
        english.insert(0 if postposition.role is Role.CLAUSE_END else -1, postposition.english)
    return english
