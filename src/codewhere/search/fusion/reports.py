"""The parts of a report each find candidates, and each candidate is then compared with all the parts."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import Field
from codewhere.index.traits import TESTS, Trait
from codewhere.search import retrieval
from codewhere.search.candidates import best_chunks
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers
from codewhere.search.features import Features
from codewhere.search.fusion import pointers
from codewhere.search.fusion.model import Pool
from codewhere.search.fusion.readings import KIND_FEATURES, doubt, opinions
from codewhere.search.fusion.report_text import Report
from codewhere.search.fusion.term_bag import TermBag, term_counts
from codewhere.search.references import reference_scores
from codewhere.search.retrieval import Measure
from codewhere.search.wordlists import STOP_WORDS

BEST_CHUNKS, BEST_FILES, CHUNKS_OF_FILE, REFERRERS = 25, 15, 6, 10
# Quotations are sought as runs of this many words, in the candidates that share most words with the report.
QUOTED_WORDS, CHUNKS_READ = 4, 100
# A text with no more prose than this is a bare trace or log.
BARE_WORDS = 12

_CODE_NAME = re.compile(
    r"(?<![\w])(?:(?<=[`.:@>])\w+|\w+(?=[(`])|\w*(?:_|[a-z][A-Z])\w*|(?<=[a-z,] )[A-Z]\w+)"
)


def traced_chunks(corpus: Corpus, report: Report, allowed: Mask) -> list[int]:
    """A bare trace is answered by its frames in this project, the innermost first and tests last."""
    if len(" ".join(set(report.prose) - set(report.messages)).split()) > BARE_WORDS + len(
        report.title.split()
    ):
        return []
    chunks = pointers.mentioned_chunks(corpus, report.frames, allowed)
    return sorted(chunks, key=lambda chunk: bool(corpus.column("traits")[chunk] & TESTS))


def gather(
    corpus: Corpus, report: Report, keywords: Sequence[str], allowed: Mask, limit: int, measure: Measure
) -> Pool | None:
    """Return None if nothing matches."""
    title = " ".join([report.title, *keywords])
    of_chunks, of_files, query_features = _scores(corpus, report, title, allowed)
    chosen = _candidates(corpus, of_chunks, of_files, allowed)
    texts = {"summary": " ".join([*keywords, report.summary]), "title": title}
    readings = {}
    for name, text in texts.items():
        if reading := retrieval.read(corpus, retrieval.parse_question(corpus, text), allowed, limit, measure):
            readings[name] = reading
            chosen |= reading.first_stage.chosen
    if not readings:
        return None
    chunks = np.array(corpus.in_order(chosen))
    files = corpus.file_of[chunks]
    features: Features = {name: scores[chunks] for name, scores in of_chunks.items()}
    features |= {name: scores[files] for name, scores in of_files.items()}
    features |= _quotations(
        corpus, report, chunks, (of_chunks["all_body"] + of_chunks["messages_body"])[chunks]
    )
    for name, reading in readings.items():
        main = retrieval.evidence_on(corpus, reading, chunks)
        features |= opinions(name, main)
        query_features[f"{name}_doubt"] = doubt(main)
        for feature in ("corpus_size", "word_coverage_in_code", "name_words_in_code"):
            query_features[f"{name}_{feature}"] = main.query_features[feature]
    features |= {name: main.features[name] for name in KIND_FEATURES}
    for name in ("frame", "path", "quotes_message", "quotes_code", "title_defines", "prose_defines"):
        query_features[f"best_{name}"] = float(np.max(features[name]))
    return Pool(chunks, files, features, query_features, main)


def _scores(
    corpus: Corpus, report: Report, title: str, allowed: Mask
) -> tuple[dict[str, Floats], dict[str, Floats], dict[str, float]]:
    """Return scores of all chunks, scores of all files, and features of the report as a whole."""
    of_chunks: dict[str, Floats] = {}
    of_files: dict[str, Floats] = {}
    query_features = {"bias": 1.0}
    parts = {"title": [title], "prose": report.prose, "code": report.code, "messages": report.messages}
    counts = {name: term_counts(lines) for name, lines in parts.items()}
    counts["all"] = sum(counts.values(), counts["title"] + counts["title"])
    for name in ("title", "prose", "messages", "all"):
        bag = TermBag(corpus, counts[name])
        of_chunks[f"{name}_body"] = bag.of_chunks(Field.BODY)
        query_features[f"{name}_absent_words"] = bag.absent_share
        if name in ("title", "all"):
            of_chunks[f"{name}_name"] = bag.of_chunks(Field.NAME)
            for field in (Field.BODY, Field.NAME, Field.FILE, Field.FOLDER):
                of_files[f"{name}_file_{field.name.lower()}"] = bag.of_files(field)
    for name in ("title", "prose", "code"):
        text = "\n".join(parts[name])
        names = _CODE_NAME.findall(text) if name == "prose" else terms.identifiers(text)
        names = [each for each in names if len(each) > 2 and each.lower() not in STOP_WORDS]
        defined, query_features[f"{name}_absent_names"] = pointers.definitions(corpus, names)
        of_chunks[f"{name}_defines"] = np.sqrt(defined)
        of_files[f"{name}_file_defines"] = np.log1p(
            np.bincount(corpus.file_of, defined, len(corpus.entries))
        ).round(5)
        of_files[f"{name}_names_file"] = pointers.named_files(corpus, names)
    frames = pointers.mentioned_chunks(corpus, report.frames, allowed)
    of_chunks["frame"] = _marked(corpus.size, frames, 1.0)
    of_chunks["inner_frame"] = _marked(corpus.size, frames, 0.6 ** np.arange(len(frames)))
    of_chunks["line"] = _marked(corpus.size, pointers.mentioned_chunks(corpus, report.paths, allowed), 1.0)
    of_files["path"] = _marked(len(corpus.entries), pointers.mentioned_files(corpus, report.paths), 1.0)
    best = corpus.in_order(best_chunks(corpus, of_chunks["all_body"] * allowed, REFERRERS))
    referenced = reference_scores(corpus, best, of_chunks["all_body"][best]) if best else {}
    of_chunks["referenced"] = _marked(corpus.size, [*referenced], np.sqrt([*referenced.values()]))
    scores = of_files["all_file_body"]
    of_files["tested"] = pointers.tested_files(corpus, scores, _best_files(corpus, scores, corpus.alive))
    return of_chunks, of_files, query_features


def _marked(size: int, positions: list[int], values: Floats | float) -> Floats:
    marks = np.zeros(size)
    marks[positions] = values
    return marks


def _best_files(corpus: Corpus, scores: Floats, allowed: Mask) -> list[int]:
    (chunks,) = allowed.nonzero()
    firsts = chunks[np.diff(corpus.file_of[chunks], prepend=-1) > 0]
    by_chunk = _marked(corpus.size, firsts.tolist(), scores[corpus.file_of[firsts]])
    return corpus.file_of[best_chunks(corpus, by_chunk, BEST_FILES)].tolist()


def _candidates(
    corpus: Corpus, of_chunks: dict[str, Floats], of_files: dict[str, Floats], allowed: Mask
) -> set[int]:
    """Tests and prose come in through the readings. What is added here is source."""
    is_source = allowed & (corpus.column("traits") & (TESTS | Trait.PROSE | Trait.DATA) == 0)
    chosen = {
        chunk
        for scores in of_chunks.values()
        for chunk in best_chunks(corpus, scores * is_source, BEST_CHUNKS)
    }
    chosen.update(best_chunks(corpus, (of_chunks["frame"] + of_chunks["line"]) * allowed, BEST_CHUNKS))
    relevance = of_chunks["all_body"] + of_chunks["title_body"] + 1e-6
    files = _best_files(corpus, sum(of_files.values(), np.zeros(len(corpus.entries))), is_source)
    for file in {*files, *_best_files(corpus, of_files["path"], allowed)}:
        inside = corpus.first_chunks[file] + np.arange(corpus.chunk_counts[file])
        chosen.update(best_chunks(corpus, relevance, CHUNKS_OF_FILE, among=inside[allowed[inside]]))
    return chosen


def _runs(text: str) -> set[tuple[str, ...]]:
    words = terms.identifiers(text)
    return set(zip(*(words[start:] for start in range(QUOTED_WORDS)), strict=False))


def _quotations(corpus: Corpus, report: Report, chunks: Numbers, relevance: Floats) -> Features:
    """Weigh the runs of words that a candidate shares with the report. A common run counts for less."""
    read = np.argsort(-relevance, kind="stable")[:CHUNKS_READ].tolist()
    parts = {"message": report.messages, "code": report.code, "prose": [report.title, *report.prose]}
    quoted = {name: set().union(*map(_runs, lines)) for name, lines in parts.items()}
    everything = set().union(*quoted.values())
    shared = [_runs(corpus.text(chunks.item(at))) & everything for at in read]
    holders = Counter(run for runs in shared for run in runs)
    features: Features = {}
    for name, runs in quoted.items():
        weights = [math.fsum(1 / holders[run] for run in own & runs) for own in shared]
        features[f"quotes_{name}"] = _marked(len(chunks), read, np.tanh(np.array(weights) / 2))
    return features
