"""How a candidate's words, and its file's, match the question's."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.corpus import Floats
from codewhere.search.features.base import TINY, FeatureInputs, Features
from codewhere.search.features.quoting import quoting
from codewhere.search.lexical import Matches, saturate
from codewhere.search.question import Kind, Question

_KINDS = np.arange(len(Kind))[:, None]
# These also come as a share of the best candidate's value.
_COMPARED = str.split(
    "body body_pairs body_code_words comment covered name related related_name related_file "
    "related_file_name file file_pairs file_names file_comments file_name folder file_concentration "
    "file_name_concentration file_name_rare"
)


class _Worth:
    """Weights for the question's groups. Most are a group's share of all the words' information."""

    def __init__(self, question: Question, matches: Matches) -> None:
        of_kind = question.kinds == _KINDS
        self.is_word = of_kind[Kind.WORD]
        self.in_name = self.is_word | of_kind[Kind.STUB] | of_kind[Kind.COMPOUND]
        by_chunk, by_file = (
            of_kind * (rarity / max(rarity @ self.is_word, TINY))
            for rarity in (matches.rarity, matches.file_rarity)
        )
        self.word, self.pair, self.stub, _, _, self.title, self.related = by_chunk
        self.file_word, self.file_pair, *_, self.file_related = by_file
        self.spelled, self.named = of_kind[Kind.SPELLED : Kind.NAMED + 1] * question.weights
        self.early = self.is_word * 0.6 ** (self.is_word.cumsum() - 1)  # a topic tends to come first
        # A word that stands only in comments is everyday English, and says less about the code.
        in_comments = matches.occurrences[Field.COMMENT] / (matches.occurrences[Field.BODY] + 1)
        self.code_word = self.word * (1 - in_comments)


def by_words(subjects: FeatureInputs, question: Question, matches: Matches, first_scores: Floats) -> Features:
    worth = _Worth(question, matches)
    in_file, in_chunk = matches.counts(subjects.files, subjects.chunks)
    of_files = _of_files(subjects, matches, worth, in_file)
    features = dict(zip(of_files, np.array(list(of_files.values()))[:, subjects.slot], strict=True))
    in_title = np.minimum(in_file[Field.FILE], 1)[subjects.slot]
    features |= _of_chunks(subjects, question, worth, in_chunk, in_title)
    features["quotes_name"] = quoting(subjects, question, matches, in_chunk, first_scores)
    compared = np.array([features[name] for name in _COMPARED])
    compared /= np.maximum(compared.max(axis=1, keepdims=True), TINY)
    return {**features, **{f"{name}_share": row for name, row in zip(_COMPARED, compared, strict=True)}}


def _of_chunks(
    subjects: FeatureInputs, question: Question, worth: _Worth, counts: Floats, in_title: Floats
) -> dict[str, Floats]:
    body = saturate(counts[Field.BODY], subjects.corpus.relative_length[subjects.chunks, None])
    comment = saturate(counts[Field.COMMENT], subjects.column("comment_length")[:, None] / 40, 0.3)
    in_body, name, owner = (np.minimum(counts[field], 1) for field in (Field.BODY, Field.NAME, Field.OWNER))
    defines = np.minimum(counts[Field.DEFINES], 2) / 2
    verbatim = (in_body @ question.own_words > 0.999) * 1.0
    return {
        "body": body @ worth.word,
        "body_pairs": body @ worth.pair,
        "body_code_words": body @ worth.code_word,
        "comment": comment @ worth.word,
        "covered": np.maximum(np.maximum(in_body, owner), in_title) @ worth.word,
        "verbatim": verbatim,
        "verbatim_rare": verbatim / max(1.0, verbatim.sum()),
        "related": body @ worth.related,
        "related_name": name @ worth.related,
        "name": name @ worth.word,
        "name_pairs": name @ worth.pair,
        "name_stubs": name @ worth.stub,
        "name_explained": np.minimum(name @ worth.in_name / np.maximum(subjects.column("name_length"), 1), 1),
        "owner": owner @ worth.word,
        "defines_spelled": (defines * worth.spelled).max(axis=1),
        "defines_named": (defines * worth.named).max(axis=1),
        "defines_words": defines @ worth.title,
    }


def _of_files(subjects: FeatureInputs, matches: Matches, worth: _Worth, counts: Floats) -> dict[str, Floats]:
    body = saturate(counts[Field.BODY] / 2, subjects.corpus.relative_file_length[subjects.files, None], 0.5)
    defines, title, folder = np.minimum(counts[Field.DEFINES : Field.FOLDER + 1], 1)

    def concentration(field: Field) -> Floats:
        """How much of all that the corpus says of a word is said in this file."""
        return np.sqrt(counts[field] / (matches.occurrences[field] + 1))

    return {
        "file": body @ worth.file_word,
        "file_pairs": body @ worth.file_pair,
        "file_early": body @ worth.early,
        "file_covered": np.minimum(counts[Field.BODY], 1) @ worth.file_word,
        "file_concentration": concentration(Field.BODY) @ worth.word,
        "file_comments": saturate(counts[Field.COMMENT] / 2) @ worth.file_word,
        "file_names": saturate(counts[Field.NAME]) @ worth.file_word,
        "file_name_concentration": concentration(Field.NAME) @ worth.word,
        "file_name_pairs_in_names": np.minimum(counts[Field.NAME], 1) @ worth.pair,
        "file_owner": saturate(counts[Field.OWNER]) @ (worth.word + worth.pair),
        "file_defines": defines @ worth.spelled / max(worth.spelled.sum(), 1),
        "file_defines_words": defines @ worth.title,
        "related_file": body @ worth.file_related,
        "related_file_name": title @ worth.related,
        "file_name": title @ worth.word,
        "file_name_early": title @ worth.early,
        "file_name_words": title @ worth.is_word / 2,
        "file_name_pairs": title @ worth.pair,
        "file_name_stubs": title @ worth.stub,
        "file_name_whole": title @ worth.title,
        "file_name_rare": concentration(Field.FILE) @ (worth.word + worth.pair),
        "file_name_explained": np.minimum(title @ worth.in_name / subjects.title_lengths, 1),
        "file_named": title @ worth.named / max(worth.named.sum(), 1),
        "folder": folder @ worth.word,
        "folder_stubs": folder @ worth.stub,
        "path_covered": np.maximum(title, folder) @ worth.word,
    }
