"""Writes reference.json. Run it in an environment of its own, with sentence-transformers installed."""

import json
from pathlib import Path

import numpy as np
from sentence_transformers import CrossEncoder, SentenceTransformer

STEP = " total_{0} = merge(total_{0}, fetch(url, retries={0})) if ready else None;"
TEXTS = [
    "where is a failed request sent again",
    "def retry(request, attempts=3): return send(request) or retry(request, attempts - 1)",
    "读取配置文件 café",
    # Past the local attention window and the budget.
    "class Totals: def collect(self, url):" + "".join(STEP.format(number) for number in range(40)),
]
MODELS = {
    "ibm-granite/granite-embedding-small-english-r2": "2ab6fa8ea2d674564defd37171ae19079b864b33",
    "ibm-granite/granite-embedding-97m-multilingual-r2": None,
    "sentence-transformers/all-MiniLM-L6-v2": None,
}
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

reference = {"texts": TEXTS}
for name, revision in MODELS.items():
    model = SentenceTransformer(name, revision=revision).float()
    model.max_seq_length = 256
    reference[name] = (
        np.rint(model.encode(TEXTS, normalize_embeddings=True)[:, :48] * 1e4).astype(int).tolist()
    )
scores = CrossEncoder(RERANKER, max_length=256).predict([(TEXTS[0], text) for text in TEXTS])
reference[RERANKER] = [round(float(score), 2) for score in scores]
lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in reference.items())
Path(__file__).with_name("reference.json").write_text(f"{{\n{lines}\n}}\n")
