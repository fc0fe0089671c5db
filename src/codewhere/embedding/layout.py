"""A model's folder is laid out as Hugging Face and sentence-transformers do it."""

from pathlib import Path
from typing import Any

import msgspec

from codewhere.errors import CodewhereError
from codewhere.notices.indexing import CONVERT_AGAIN

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
CHECKPOINT = "model.safetensors"
GRAPH = "model.onnx"
WEIGHTS = "weights.bin"
REVISION = "revision"
MODULES = "modules.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
DESCRIPTIONS = (CONFIG, TOKENIZER, MODULES, POOLING, PROMPTS)

MAX_TOKENS = 256
POOLING_FLAGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}


class Prompts(msgspec.Struct):
    prompts: dict[str, str] = {}
    default_prompt_name: str | None = None


def unusable(folder: Path | str, problem: object) -> CodewhereError:
    hint = f"A model is a {TOKENIZER} with an ONNX file, or with a BERT or ModernBERT in {CHECKPOINT}."
    return CodewhereError(
        "bad_model",
        f"Cannot use the model {folder}: {' '.join(str(problem).split())[:300].rstrip('.')}.",
        CONVERT_AGAIN() if isinstance(folder, Path) and is_converted(folder) else hint,
    )


def read_json(folder: Path, name: str, shape: Any = dict[str, Any]) -> Any:
    """Read a file that a model need not have."""
    try:
        return msgspec.json.decode((folder / name).read_bytes(), type=shape)
    except FileNotFoundError:
        return shape()
    except (OSError, msgspec.DecodeError) as error:
        raise unusable(folder, f"{name}: {error}") from None


def find_graph(folder: Path) -> Path | None:
    candidates = [*sorted(folder.glob("*.onnx")), *sorted(folder.glob("onnx/*.onnx"))]
    return min(candidates, key=lambda path: path.name != GRAPH, default=None)


def is_converted(folder: Path) -> bool:
    """Say whether the graph is one that we built."""
    return (folder / REVISION).is_file() and (folder / WEIGHTS).is_file()


def model_files(folder: Path) -> list[Path]:
    """List every file that bears on the vectors."""
    weights = [folder / CHECKPOINT]
    if graph := find_graph(folder):  # A large graph has its weights beside it.
        beside = {*graph.parent.glob(f"{graph.name}?data*"), *graph.parent.glob("weights.*")}
        weights = [graph, *sorted(beside)]
    return [path for path in (*(folder / name for name in DESCRIPTIONS), *weights) if path.is_file()]


def pooling(folder: Path) -> str:
    """Say how token states become one vector. It is "mean" where the model does not say."""
    config = read_json(folder, POOLING)
    flags = [key.removeprefix("pooling_mode_") for key in config if "pooling_mode_" in key and config[key]]
    return str(config.get("pooling_mode") or "+".join(POOLING_FLAGS.get(f, f) for f in flags) or "mean")


def prompts(folder: Path) -> tuple[str, str]:
    """Return the prefixes of a query and of a document."""
    config = read_json(folder, PROMPTS, Prompts)
    named = config.prompts
    default = named.get(config.default_prompt_name or "", "")
    document = next((named[name] for name in ("document", "passage", "corpus") if named.get(name)), default)
    return named.get("query") or default, document
