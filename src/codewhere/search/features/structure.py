"""What a candidate is, where it lies, and how its neighbours did in the first stage."""

import numpy as np

from codewhere.index.postings import CONTINUED, NESTED, PRIVATE
from codewhere.index.traits import TESTS, Trait
from codewhere.search.candidates import VALUE_BITS, Candidates
from codewhere.search.corpus import totals
from codewhere.search.features.base import TINY, FeatureInputs, Features, kind_table
from codewhere.search.question import Question
from codewhere.syntax.facts import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, VALUE_KINDS

_STAND_INS = ("prototype", "impl", "extension")  # they bear a name that is defined elsewhere
IS_TYPE = kind_table(*set(TYPE_KINDS).difference(_STAND_INS), *MODULE_KINDS)
_KINDS = {
    "is_function": kind_table(*FUNCTION_KINDS),
    "is_type": IS_TYPE,
    "is_value": kind_table(*VALUE_KINDS, "macro"),
    "is_stand_in": kind_table(*_STAND_INS),
}
_TRAITS = {f"in_{str(trait.name).lower()}": trait for trait in Trait} | {"in_tests": TESTS}
_TRAIT_BITS = np.array([[int(trait)] for trait in _TRAITS.values()])


def by_structure(subjects: FeatureInputs, question: Question) -> Features:
    corpus, slot = subjects.corpus, subjects.slot
    kind, shape, lengths = (subjects.column(name) for name in ("kind", "shape", "length"))
    traits = dict(zip(_TRAITS, (subjects.column("traits") & _TRAIT_BITS != 0) * 1.0, strict=True))
    has_values = (subjects.column("kinds") & VALUE_BITS != 0) * 1.0
    return {
        **{name: table[kind] for name, table in _KINDS.items()},
        **traits,
        "wanted": traits["in_tests"] * question.wants_tests + traits["in_prose"] * question.wants_prose,
        "asked_for_tests": traits["in_tests"] * question.topics["tests"],
        "asked_for_prose": traits["in_prose"] * question.topics["prose"],
        "asked_for_examples": traits["in_example"] * question.topics["examples"],
        "asked_for_amount": has_values * question.topics["amount"],
        "has_values": has_values,
        "is_nested": (shape & NESTED != 0) * 1.0,
        "is_private": (shape & PRIVATE != 0) * 1.0,
        "is_continued": (shape & CONTINUED != 0) * 1.0,
        "is_first": (corpus.first_chunks[subjects.files][slot] == subjects.chunks) * 1.0,
        "length": np.log1p(lengths) / 5,
        "branches": np.log1p(subjects.column("branches"), dtype=float) / 2,
        "commented": subjects.column("comment_length") / np.maximum(lengths, 1),
        "file_length": np.log(corpus.relative_file_length[subjects.files] + 0.02)[slot] / 3,
        "depth": np.log1p(subjects.depths - subjects.depths.min())[slot],
        "file_mentions": np.log1p(subjects.mentions)[slot] / np.log1p(corpus.live_files),
        "question_filler": question.filler_share,
        "question_is_translated": float(question.is_translated),
        "question_is_name": float(question.is_name),
        "question_length": float(np.log1p(question.word_count)) / 2,
    }


def neighbour_features(subjects: FeatureInputs, candidates: Candidates) -> Features:
    slot = subjects.slot
    combined = candidates.combined / max(candidates.combined.max(), TINY)
    best_in_file = np.zeros(len(subjects.files))
    np.maximum.at(best_in_file, slot, combined)
    weight_in_file = totals(slot, combined**3, 0)
    return {
        "first_score": candidates.by_words,
        "combined_score": combined,
        "best_in_file": best_in_file[slot],
        "weight_in_file": weight_in_file[slot] / max(weight_in_file.max(), TINY),
        "inherited": np.sqrt(candidates.inherited),
    }
