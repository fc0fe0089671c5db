"""These features say what a candidate is, where it lies, and how its neighbours did in the first stage."""

import numpy as np

from codewhere.index.postings import CONTINUED, NESTED, PRIVATE
from codewhere.index.traits import TESTS, Trait
from codewhere.search.candidates import VALUE_BITS, Candidates
from codewhere.search.corpus import totals
from codewhere.search.features.base import TINY, FeatureInputs, Features, kind_table
from codewhere.search.question import Question
from codewhere.syntax.facts import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, VALUE_KINDS

_SECONDARY_KINDS = ("prototype", "impl", "extension")  # They bear a name that is defined elsewhere.
IS_TYPE = kind_table(*set(TYPE_KINDS).difference(_SECONDARY_KINDS), *MODULE_KINDS)
_KINDS = {
    "is_function": kind_table(*FUNCTION_KINDS),
    "is_type": IS_TYPE,
    "is_value": kind_table(*VALUE_KINDS, "macro"),
    "is_secondary_declaration": kind_table(*_SECONDARY_KINDS),
}
_TRAITS = {f"in_{str(trait.name).lower()}": trait for trait in Trait} | {"in_tests": TESTS}
_TRAIT_BITS = np.array([[int(trait)] for trait in _TRAITS.values()])


def structure_features(inputs: FeatureInputs, question: Question) -> Features:
    corpus, file_row = inputs.corpus, inputs.file_row
    kind, shape, lengths = (inputs.column(name) for name in ("kind", "shape", "length"))
    traits = dict(zip(_TRAITS, (inputs.column("traits") & _TRAIT_BITS != 0) * 1.0, strict=True))
    has_values = (inputs.column("kinds") & VALUE_BITS != 0) * 1.0
    return {
        **{name: table[kind] for name, table in _KINDS.items()},
        **traits,
        "explicitly_requested": traits["in_tests"] * question.wants_tests
        + traits["in_prose"] * question.wants_prose,
        "asked_for_tests": traits["in_tests"] * question.topics["tests"],
        "asked_for_prose": traits["in_prose"] * question.topics["prose"],
        "asked_for_examples": traits["in_example"] * question.topics["examples"],
        "asked_for_amount": has_values * question.topics["amount"],
        "has_values": has_values,
        "is_nested": (shape & NESTED != 0) * 1.0,
        "is_private": (shape & PRIVATE != 0) * 1.0,
        "is_continued": (shape & CONTINUED != 0) * 1.0,
        "is_first": (corpus.first_chunks[inputs.files][file_row] == inputs.chunks) * 1.0,
        "length": np.log1p(lengths) / 5,
        "branches": np.log1p(inputs.column("branches"), dtype=float) / 2,
        "comment_ratio": inputs.column("comment_length") / np.maximum(lengths, 1),
        "file_length": np.log(corpus.relative_file_length[inputs.files] + 0.02)[file_row] / 3,
        "depth": np.log1p(inputs.depths - inputs.depths.min())[file_row],
        "file_mentions": np.log1p(inputs.mentions)[file_row] / np.log1p(corpus.live_files),
        "question_stop_word_share": question.stop_word_share,
        "question_is_translated": float(question.is_translated),
        "question_is_name": float(question.is_name),
        "question_length": float(np.log1p(question.word_count)) / 2,
    }


def neighbour_features(inputs: FeatureInputs, candidates: Candidates) -> Features:
    file_row = inputs.file_row
    combined = candidates.combined / max(candidates.combined.max(), TINY)
    best_in_file = np.zeros(len(inputs.files))
    np.maximum.at(best_in_file, file_row, combined)
    weight_in_file = totals(file_row, combined**3, 0)
    return {
        "lexical_score": candidates.lexical,
        "combined_score": combined,
        "best_in_file": best_in_file[file_row],
        "weight_in_file": weight_in_file[file_row] / max(weight_in_file.max(), TINY),
        "reference_score": np.sqrt(candidates.referenced),
    }
