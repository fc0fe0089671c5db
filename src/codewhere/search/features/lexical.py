"""These features say how a candidate's words, and its file's, match the question's."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.corpus import Floats
from codewhere.search.features.base import TINY, FeatureInputs, Features
from codewhere.search.features.exact_names import contains_exact_name
from codewhere.search.lexical import Matches, saturate
from codewhere.search.question import Question, TermKind

_KINDS = np.arange(len(TermKind))[:, None]
# These also come as a share of the best candidate's value.
_COMPARED = str.split(
    "body_bm25 body_compounds body_code_words comment_bm25 word_coverage name_words body_synonyms "
    "name_synonyms file_synonyms filename_synonyms file_bm25 file_compounds file_symbols file_comments "
    "filename_words folder_words file_concentration file_symbol_concentration filename_rarity"
)


class _GroupWeights:
    """Each array weighs the groups of one kind of term, mostly by their share of the question's total IDF."""

    def __init__(self, question: Question, matches: Matches) -> None:
        of_kind = question.kinds == _KINDS
        self.is_word = of_kind[TermKind.WORD]
        self.in_name = self.is_word | of_kind[TermKind.PREFIX] | of_kind[TermKind.COMPOUND]
        by_chunk, by_file = (
            of_kind * (idf / max(idf @ self.is_word, TINY)) for idf in (matches.idf, matches.file_idf)
        )
        self.word, self.compound, self.prefix, _, _, self.whole_name, self.synonym = by_chunk
        self.file_word, self.file_compound, *_, self.file_synonym = by_file
        self.exact_name, self.folded_name = (
            of_kind[TermKind.EXACT_NAME : TermKind.FOLDED_NAME + 1] * question.weights
        )
        self.early = self.is_word * 0.6 ** (self.is_word.cumsum() - 1)  # A topic tends to come first.
        # A word that stands only in comments is everyday English, and says less about the code.
        in_comments = matches.occurrences[Field.COMMENT] / (matches.occurrences[Field.BODY] + 1)
        self.code_word = self.word * (1 - in_comments)


def lexical_features(
    inputs: FeatureInputs, question: Question, matches: Matches, lexical_scores: Floats
) -> Features:
    weights = _GroupWeights(question, matches)
    in_file, in_chunk = matches.counts(inputs.files, inputs.chunks)
    of_files = _of_files(inputs, matches, weights, in_file)
    features = dict(zip(of_files, np.array(list(of_files.values()))[:, inputs.file_row], strict=True))
    in_filename = np.minimum(in_file[Field.FILE], 1)[inputs.file_row]
    features |= _of_chunks(inputs, question, weights, in_chunk, in_filename)
    features["contains_exact_name"] = contains_exact_name(inputs, question, matches, in_chunk, lexical_scores)
    compared = np.array([features[name] for name in _COMPARED])
    compared /= np.maximum(compared.max(axis=1, keepdims=True), TINY)
    return {**features, **{f"{name}_share": row for name, row in zip(_COMPARED, compared, strict=True)}}


def _of_chunks(
    inputs: FeatureInputs, question: Question, weights: _GroupWeights, counts: Floats, in_filename: Floats
) -> dict[str, Floats]:
    body = saturate(counts[Field.BODY], inputs.corpus.relative_length[inputs.chunks, None])
    comment = saturate(counts[Field.COMMENT], inputs.column("comment_length")[:, None] / 40, 0.3)
    in_body, name, owner = (np.minimum(counts[field], 1) for field in (Field.BODY, Field.NAME, Field.OWNER))
    defines = np.minimum(counts[Field.DEFINES], 2) / 2
    has_all = (in_body @ question.own_words > 0.999) * 1.0
    return {
        "body_bm25": body @ weights.word,
        "body_compounds": body @ weights.compound,
        "body_code_words": body @ weights.code_word,
        "comment_bm25": comment @ weights.word,
        "word_coverage": np.maximum(np.maximum(in_body, owner), in_filename) @ weights.word,
        "has_all_words": has_all,
        "has_all_words_rarity": has_all / max(1.0, has_all.sum()),
        "body_synonyms": body @ weights.synonym,
        "name_synonyms": name @ weights.synonym,
        "name_words": name @ weights.word,
        "name_compounds": name @ weights.compound,
        "name_prefixes": name @ weights.prefix,
        "name_coverage": np.minimum(name @ weights.in_name / np.maximum(inputs.column("name_length"), 1), 1),
        "owner_words": owner @ weights.word,
        "defines_exact_name": (defines * weights.exact_name).max(axis=1),
        "defines_folded_name": (defines * weights.folded_name).max(axis=1),
        "defines_whole_name": defines @ weights.whole_name,
    }


def _of_files(
    inputs: FeatureInputs, matches: Matches, weights: _GroupWeights, counts: Floats
) -> dict[str, Floats]:
    body = saturate(counts[Field.BODY] / 2, inputs.corpus.relative_file_length[inputs.files, None], 0.5)
    defines, filename, folder = np.minimum(counts[Field.DEFINES : Field.FOLDER + 1], 1)

    def concentration(field: Field) -> Floats:
        """Return the file's share of all occurrences of each word."""
        return np.sqrt(counts[field] / (matches.occurrences[field] + 1))

    return {
        "file_bm25": body @ weights.file_word,
        "file_compounds": body @ weights.file_compound,
        "file_early_words": body @ weights.early,
        "file_word_coverage": np.minimum(counts[Field.BODY], 1) @ weights.file_word,
        "file_concentration": concentration(Field.BODY) @ weights.word,
        "file_comments": saturate(counts[Field.COMMENT] / 2) @ weights.file_word,
        "file_symbols": saturate(counts[Field.NAME]) @ weights.file_word,
        "file_symbol_concentration": concentration(Field.NAME) @ weights.word,
        "file_symbol_compounds": np.minimum(counts[Field.NAME], 1) @ weights.compound,
        "file_owners": saturate(counts[Field.OWNER]) @ (weights.word + weights.compound),
        "file_defines_exact_name": defines @ weights.exact_name / max(weights.exact_name.sum(), 1),
        "file_defines_whole_name": defines @ weights.whole_name,
        "file_synonyms": body @ weights.file_synonym,
        "filename_synonyms": filename @ weights.synonym,
        "filename_words": filename @ weights.word,
        "filename_early_words": filename @ weights.early,
        "filename_word_count": filename @ weights.is_word / 2,
        "filename_compounds": filename @ weights.compound,
        "filename_prefixes": filename @ weights.prefix,
        "filename_whole_name": filename @ weights.whole_name,
        "filename_rarity": concentration(Field.FILE) @ (weights.word + weights.compound),
        "filename_coverage": np.minimum(filename @ weights.in_name / inputs.filename_lengths, 1),
        "filename_folded_name": filename @ weights.folded_name / max(weights.folded_name.sum(), 1),
        "folder_words": folder @ weights.word,
        "folder_prefixes": folder @ weights.prefix,
        "path_word_coverage": np.maximum(filename, folder) @ weights.word,
    }
