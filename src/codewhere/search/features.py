"""What the ranker knows about each candidate: how it matches, what it is, and what it is near."""

import numpy as np

from codewhere.index.postings import BETWEEN, CONTINUED, NESTED, PRIVATE
from codewhere.index.terms import Field
from codewhere.index.traits import TESTS, Trait
from codewhere.search.candidates import VALUE_BITS, Candidates
from codewhere.search.corpus import Corpus, Floats, Numbers
from codewhere.search.lexical import Matches, saturate
from codewhere.search.question import Kind, Question
from codewhere.search.semantic import Nearness
from codewhere.syntax.facts import FUNCTION_KINDS, KINDS, MODULE_KINDS, TYPE_KINDS, VALUE_KINDS

Features = dict[str, Floats | float]

LEADERS = 8  # the best candidates of the first stage pass their score on to what they call
TINY = 1e-9

_KIND_GROUPS = {
    "function": FUNCTION_KINDS,
    "type": tuple(kind for kind in TYPE_KINDS if kind not in ("impl", "extension")) + MODULE_KINDS,
    "value": (*VALUE_KINDS, "macro"),
    "stand_in": ("prototype", "impl", "extension"),
}
_KIND_TABLES = {
    name: np.isin(np.arange(BETWEEN + 1), [KINDS.index(kind) for kind in kinds]).astype(float)
    for name, kinds in _KIND_GROUPS.items()
}


def describe(
    corpus: Corpus, question: Question, matches: Matches, candidates: Candidates, nearness: Nearness | None
) -> Features:
    chunks = candidates.chunks
    files, slot = np.unique(corpus.file_of[chunks], return_inverse=True)
    features = _lexical(corpus, question, matches, chunks, files, slot)
    features |= _structural(corpus, question, chunks)
    features |= _neighbourhood(corpus, candidates, slot)
    features["inherited_amount"] = features["inherited"] * features["asked_for_amount"]
    if nearness:
        features |= _semantic(corpus, nearness, candidates, files, slot)
    return features


def _lexical(
    corpus: Corpus, question: Question, matches: Matches, chunks: Numbers, files: Numbers, slot: Numbers
) -> Features:
    in_chunk, in_file = matches.chunk_counts(chunks), matches.file_counts(files)
    of_kind = question.kinds == np.arange(len(Kind))[:, None]
    # By kind and group: each group's share of the question's information.
    shares = of_kind * matches.rarity / max(matches.rarity[of_kind[Kind.WORD]].sum(), TINY)
    file_shares = of_kind * matches.file_rarity / max(matches.file_rarity[of_kind[Kind.WORD]].sum(), TINY)
    word, compound, stub, title = shares[[Kind.WORD, Kind.COMPOUND, Kind.STUB, Kind.TITLE]]
    spelled, named = of_kind[[Kind.SPELLED, Kind.NAMED]] * question.weights

    body = saturate(in_chunk[:, :, Field.BODY], corpus.relative_length[chunks, None])
    comment = saturate(in_chunk[:, :, Field.COMMENT], corpus.column("comment_length")[chunks, None] / 40, 0.3)
    whole_file = saturate(in_file[:, :, Field.BODY] / 2, corpus.relative_file_length[files, None], 0.5)
    has, file_has = np.minimum(in_chunk, 1), np.minimum(in_file, 1)
    name, file_name, folder = has[:, :, Field.NAME], file_has[:, :, Field.FILE], file_has[:, :, Field.FOLDER]
    anywhere = np.maximum(has[:, :, Field.BODY], np.maximum(has[:, :, Field.OWNER], file_name[slot]))
    defines = np.minimum(in_chunk[:, :, Field.DEFINES], 2) / 2
    name_terms = of_kind[Kind.WORD] | of_kind[Kind.STUB] | of_kind[Kind.COMPOUND]
    title_lengths = corpus.file_facts(files)[0]
    related = shares[Kind.RELATED]
    # A word that stands only in comments is everyday English, and says less about the code.
    in_code = 1 - matches.occurrences[:, Field.COMMENT] / (matches.occurrences[:, Field.BODY] + 1)
    in_names = np.minimum(matches.frequency[:, Field.NAME], 1)
    concentration = np.sqrt(in_file / np.maximum(matches.occurrences + 1, 1))

    relative: dict[str, Floats] = {
        "body": body @ word,
        "body_pairs": body @ compound,
        "comment": comment @ word,
        "covered": anywhere @ word,
        "name": name @ word,
        "file": (whole_file @ file_shares[Kind.WORD])[slot],
        "file_pairs": (whole_file @ file_shares[Kind.COMPOUND])[slot],
        "file_names": (saturate(in_file[:, :, Field.NAME]) @ file_shares[Kind.WORD])[slot],
        "file_comments": (saturate(in_file[:, :, Field.COMMENT] / 2) @ file_shares[Kind.WORD])[slot],
        "file_name": (file_name @ word)[slot],
        "folder": (folder @ word)[slot],
        "body_code_words": body @ (word * in_code),
        "body_name_words": body @ (word * in_names),
        "related": body @ related,
        "related_name": name @ related,
        "related_file": (whole_file @ file_shares[Kind.RELATED])[slot],
        "related_file_name": (file_name @ related)[slot],
        "file_concentration": (concentration[:, :, Field.BODY] @ word)[slot],
        "file_name_concentration": (concentration[:, :, Field.NAME] @ word)[slot],
        "file_name_rare": (concentration[:, :, Field.FILE] @ (word + compound))[slot],
    }
    features: Features = {f"{key}_share": value / max(value.max(), TINY) for key, value in relative.items()}
    features |= relative
    return features | {
        "name_pairs": name @ compound,
        "name_stubs": name @ stub,
        "name_explained": np.minimum(
            name @ name_terms / np.maximum(corpus.column("name_length")[chunks], 1), 1
        ),
        "owner": has[:, :, Field.OWNER] @ word,
        "file_name_pairs": (file_name @ compound)[slot],
        "file_name_stubs": (file_name @ stub)[slot],
        "file_name_explained": np.minimum(file_name @ name_terms / title_lengths, 1)[slot],
        "file_name_whole": (file_name @ title)[slot],
        "file_named": (file_name @ named)[slot] / max(named.sum(), 1),
        "folder_stubs": (folder @ stub)[slot],
        "path_covered": (np.maximum(file_name, folder) @ word)[slot],
        "defines_spelled": (defines * spelled).max(axis=1),
        "defines_named": (defines * named).max(axis=1),
        "defines_words": defines @ title,
        "file_defines": (file_has[:, :, Field.DEFINES] @ spelled)[slot] / max(spelled.sum(), 1),
        "file_defines_words": (file_has[:, :, Field.DEFINES] @ title)[slot],
    }


def _structural(corpus: Corpus, question: Question, chunks: Numbers) -> Features:
    traits, shape, kind = (corpus.column(name)[chunks] for name in ("traits", "shape", "kind"))
    lengths = corpus.column("length")[chunks]
    files = corpus.file_of[chunks]
    features: Features = {f"is_{name}": table[kind] for name, table in _KIND_TABLES.items()}
    features |= {f"in_{str(trait.name).lower()}": (traits & int(trait) != 0) * 1.0 for trait in Trait}
    for topic, trait in (("tests", TESTS), ("prose", Trait.PROSE), ("examples", Trait.EXAMPLE)):
        features[f"asked_for_{topic}"] = (traits & int(trait) != 0) * float(question.topics[topic])
    has_values = corpus.column("kinds")[chunks] & VALUE_BITS != 0
    _, mentions, depths = corpus.file_facts(files)
    return features | {
        "has_values": has_values * 1.0,
        "asked_for_amount": has_values * float(question.topics["amount"]),
        "is_nested": (shape & NESTED != 0) * 1.0,
        "is_private": (shape & PRIVATE != 0) * 1.0,
        "is_continued": (shape & CONTINUED != 0) * 1.0,
        "is_first": (corpus.first_chunks[files] == chunks) * 1.0,
        "length": np.log1p(lengths) / 5,
        "branches": np.log1p(corpus.column("branches")[chunks].astype(float)) / 2,
        "commented": corpus.column("comment_length")[chunks] / np.maximum(lengths, 1),
        "file_length": np.log(corpus.relative_file_length[files] + 0.02) / 3,
        "depth": np.log1p(depths - depths.min()),
        "file_mentions": np.log1p(mentions) / np.log1p(corpus.live_files),
        "question_filler": question.filler_share,
        "question_is_translated": float(question.is_translated),
        "question_is_name": float(question.is_name),
        "question_length": float(np.log1p(question.word_count)) / 2,
    }


def _neighbourhood(corpus: Corpus, candidates: Candidates, slot: Numbers) -> Features:
    """Scores passed between candidates that share a file, or of which one names the other."""
    chunks = candidates.chunks
    by_words, combined = candidates.by_words[chunks], candidates.combined[chunks]
    combined = combined / max(combined.max(), TINY)
    best_in_file = np.zeros(slot.max() + 1)
    np.maximum.at(best_in_file, slot, combined)
    weight_in_file = np.bincount(slot, combined**3)

    names = corpus.column("name_term")[chunks]
    leaders = np.argsort(-combined, kind="stable")[:LEADERS]
    calls = corpus.mentions(chunks[leaders], names) & (names != names[leaders, None])
    same_file = slot == slot[leaders, None]
    called_by = corpus.mentions(chunks, names[leaders]).T & (names != names[leaders, None])
    return {
        "first_score": by_words,
        "combined_score": combined,
        "best_in_file": best_in_file[slot],
        "weight_in_file": (weight_in_file / max(weight_in_file.max(), TINY))[slot],
        "called_from_file": ((calls & same_file) * combined[leaders, None]).max(axis=0),
        "called_by_leader": (calls * combined[leaders, None]).max(axis=0),
        "called_by_leaders": calls.mean(axis=0),
        "inherited": np.sqrt([candidates.inherited.get(chunk, 0.0) for chunk in chunks.tolist()]),
        "calls_leader": (called_by * combined[leaders, None]).max(axis=0),
    }


def _semantic(
    corpus: Corpus, nearness: Nearness, candidates: Candidates, files: Numbers, slot: Numbers
) -> Features:
    chunks = candidates.chunks
    known, scores = nearness.known[chunks], nearness.scores[chunks]
    if not known.any():
        return {}
    best = scores[known].max()
    # A chunk with no vector counts as typical of the candidates, so that it neither gains nor loses.
    scores = np.where(known, scores, np.median(scores[known]))
    ranks = len(scores) - np.sort(scores).searchsorted(scores, "right")

    counts = corpus.chunk_counts[files]
    starts = counts.cumsum() - counts
    members = np.arange(counts.sum()) + (corpus.first_chunks[files] - starts).repeat(counts)
    of_members = nearness.scores[members]
    known_in_file = np.add.reduceat(nearness.known[members].astype(np.intp), starts)[slot]
    file_best = np.where(known_in_file, np.maximum.reduceat(of_members, starts)[slot], scores)
    file_mean = np.add.reduceat(of_members, starts)[slot] / np.maximum(known_in_file, 1)
    file_mass = np.log(np.add.reduceat(np.exp(2 * np.minimum(of_members, 20)), starts))[slot] / 2

    # Without what all candidates have in common, a cosine shows what sets one apart.
    vectors = nearness.vectors(chunks)
    centre = vectors[known].mean(axis=0)
    vectors = (vectors - centre) * known[:, None]
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-6)[:, None]
    leaders = np.argsort(-candidates.combined[chunks], kind="stable")[:5]
    return {
        "has_vector": known * 1.0,
        "coverage": nearness.coverage,
        "near": scores / 3,
        "near_gap": (scores - best) / 2,
        "near_rank": 1 - np.log1p(ranks) / 4,
        "near_file": (file_best - best) / 2,
        "near_file_mean": np.where(known_in_file, file_mean, np.median(file_mean[known])) / 2,
        "near_file_mass": (np.where(known_in_file, file_mass, np.median(file_mass[known])) - best) / 2,
        "near_centred": _standard(vectors @ (nearness.vector - centre)),
        "near_leaders": _standard(vectors @ vectors[leaders].mean(axis=0)),
    }


def _standard(values: Floats) -> Floats:
    return np.round((values - values.mean()) / (2 * values.std() + 1e-6), 4).astype(float)
