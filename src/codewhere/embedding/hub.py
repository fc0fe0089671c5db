"""A model is downloaded into the Hugging Face cache."""

import logging
import os
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from codewhere.embedding import layout
from codewhere.embedding.convert import convertible
from codewhere.errors import CodewhereError
from codewhere.notices.indexing import RETRY_DOWNLOAD

PROBE_SECONDS = 10


def download(name: str, revision: str | None, *, scoring: bool) -> Path:
    """Return the model's folder in the cache, named after its commit. Offline, a pinned one may be there."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import disable_progress_bars

    hub.logging.set_verbosity(logging.ERROR)
    if not sys.stderr.isatty():
        disable_progress_bars()
    try:
        # Asking first fails within seconds, where a download would keep retrying.
        info = hub.model_info(name, revision=revision, timeout=PROBE_SECONDS)
        offered = [file.rfilename for file in info.siblings or ()]
        commit = revision or info.sha

        def fetch(*patterns: str) -> None:
            for file in offered:
                if any(fnmatchcase(file, pattern) for pattern in patterns):
                    hub.hf_hub_download(name, file, revision=commit)

        folder = Path(hub.hf_hub_download(name, layout.TOKENIZER, revision=commit)).parent
        fetch(*layout.DESCRIPTIONS)
        if layout.CHECKPOINT in offered and convertible(folder, scoring=scoring):
            fetch(layout.CHECKPOINT)
        else:
            graph = layout.GRAPH if layout.GRAPH in offered else f"onnx/{layout.GRAPH}"
            fetch(graph, f"{graph}?data*")
        return folder
    except Exception as error:  # The hub's errors and its HTTP library's share no other base.
        if revision:
            # All of these are needed: without its pooling a model would run, and give other vectors.
            needed = (layout.TOKENIZER, layout.CONFIG, layout.POOLING, layout.CHECKPOINT)
            cached = [hub.try_to_load_from_cache(name, file, revision=revision) for file in needed]
            if all(isinstance(path, str) for path in cached):
                return Path(str(cached[0])).parent
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise CodewhereError(
            "model_download",
            f"Cannot download the model {name}: {cause}.",
            RETRY_DOWNLOAD(),
        ) from None
