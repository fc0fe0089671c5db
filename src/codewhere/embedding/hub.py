"""Downloads a model into the Hugging Face cache."""

import os
import sys
from pathlib import Path

from codewhere.embedding import layout
from codewhere.embedding.convert import convertible
from codewhere.errors import CodewhereError

PROBE_SECONDS = 10


def download(name: str, revision: str | None, *, scoring: bool) -> Path:
    """The model's folder in the cache, named after its commit. Without a network, a cached copy will do."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub

    hub.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        hub.utils.disable_progress_bars()
    try:
        # Asking first fails within seconds, where a download would keep retrying.
        info = hub.model_info(name, revision=revision, timeout=PROBE_SECONDS)
        offered = [file.rfilename for file in info.siblings or ()]

        def fetch(files: list[str]) -> Path:
            return Path(hub.snapshot_download(name, revision=revision or info.sha, allow_patterns=files))

        folder = fetch(list(layout.DESCRIPTIONS))
        if layout.CHECKPOINT in offered and convertible(folder, scoring=scoring):
            return fetch([layout.CHECKPOINT])
        graph = layout.GRAPH if layout.GRAPH in offered else f"onnx/{layout.GRAPH}"
        return fetch([graph, f"{graph}?data*"])
    except Exception as error:  # the hub's errors and its HTTP library's share no other base
        config = hub.try_to_load_from_cache(name, layout.CONFIG, revision=revision)
        if isinstance(config, str) and _is_complete(Path(config).parent):
            return Path(config).parent
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise CodewhereError(
            "model_download",
            f"Cannot download the model {name}: {cause}.",
            "Check the name and the network, then run `codewhere index` again; "
            "or name a model's folder by its full path.",
        ) from None


def _is_complete(folder: Path) -> bool:
    """Without its pooling, a partly cached model would run, and give other vectors."""
    has_weights = (folder / layout.CHECKPOINT).is_file() or layout.find_graph(folder) is not None
    lacks_pooling = (folder / layout.MODULES).is_file() and not (folder / layout.POOLING).is_file()
    described = (folder / layout.MODULES).is_file() or not (folder / layout.CHECKPOINT).is_file()
    return has_weights and described and not lacks_pooling and (folder / layout.TOKENIZER).is_file()
