"""Runs a model's folder on ONNX Runtime, on the calling thread alone."""

import os
from pathlib import Path

import numpy as np

from codewhere.embedding import layout
from codewhere.embedding.base import Vectors, condensed
from codewhere.embedding.sources import REVISION

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the library loads

import onnxruntime
import tokenizers

# More than the longest run of tokens can span in practice, so the tokenizer never reads a whole huge text.
MAX_CHARACTERS = 16 * layout.MAX_TOKENS
POOLED = "sentence_embedding"


class Runtime:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        graph = layout.find_graph(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # failures are raised, and need not be printed too
        if (folder / REVISION).is_file() and (folder / "weights.bin").is_file():
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            onnxruntime.disable_telemetry_events()
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(folder / layout.TOKENIZER)
            tokenizer.padding = None
            tokenizer.truncation = tokenizers.Truncation(layout.MAX_TOKENS)
            tokenizers.set_max_threads(1)
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise layout.unusable(folder, error) from None
        self._inputs = {given.name: given.type for given in self._session.get_inputs()}
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = POOLED if POOLED in outputs else outputs[0]

    def encode(self, *texts: str) -> tokenizers.Encoding:
        """The tokens of a text or of a pair."""
        cut = [condensed(text, MAX_CHARACTERS) for text in texts]
        return self._tokenizer.encode(cut if len(cut) > 1 else cut[0])

    def run(self, *texts: str) -> Vectors:
        """The graph's output for a text or a pair."""
        encoding = self.encode(*texts)
        known = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
            "position_ids": range(len(encoding)),
        }
        feed = {
            name: np.array([known[name]], np.int32 if kind == "tensor(int32)" else np.int64)
            for name, kind in self._inputs.items()
            if name in known
        }
        try:
            output = np.asarray(self._session.run([self._output], feed)[0][0], np.float32)
        except Exception as error:
            raise layout.unusable(self.folder, error) from None
        if not np.isfinite(output).all():
            raise layout.unusable(self.folder, "its output is not finite")
        return output
