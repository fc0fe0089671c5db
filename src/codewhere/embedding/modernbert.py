"""This builds the ModernBERT encoder (arXiv 2412.13663) as a graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from codewhere.embedding.graph import FUSED, OnnxBuilder

MASKED = -1e9


def encoder(graph: OnnxBuilder, config: Mapping[str, Any], max_tokens: int, *, first_only: bool) -> str:
    """Return all tokens' hidden states. `first_only` keeps the first, which spares most of a layer."""
    heads, epsilon = config["num_attention_heads"], config["norm_eps"]
    ids = graph.input("input_ids")
    window = _window(graph, ids, config["local_attention"] // 2, max_tokens)
    rotations = {local: _rotation(graph, config, local, max_tokens) for local in (False, True)}
    x = graph.norm(graph.lookup("embeddings.tok_embeddings", ids), "embeddings.norm", epsilon)

    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        local = _is_local(config, number)
        mask = window if local else ""
        attended = asking = graph.norm(x, f"{layer}.attn_norm", epsilon) if number else x
        if first_only and number == config["num_hidden_layers"] - 1:
            x, asking = graph.first_token(x), graph.first_token(asking)
            mask = mask and graph.op("Gather", mask, graph.integers(0), axis=2)
        query, key, value = (
            graph.linear(source, f"{layer}.attn.Wqkv", part, of=3)
            for part, source in enumerate((asking, attended, attended))
        )
        query, key = (graph.op("RotaryEmbedding", y, *rotations[local], domain=FUSED) for y in (query, key))
        mixed = graph.op("MultiHeadAttention", query, key, value, "", "", mask, num_heads=heads, domain=FUSED)
        x = graph.op("Add", x, graph.linear(mixed, f"{layer}.attn.Wo"))

        normed = graph.norm(x, f"{layer}.mlp_norm", epsilon)
        signal, gate = (graph.linear(normed, f"{layer}.mlp.Wi", part, of=2) for part in range(2))
        gated = graph.op("Mul", graph.activation(signal, config["hidden_activation"]), gate)
        x = graph.op("Add", x, graph.wide_linear(gated, f"{layer}.mlp.Wo"))
    return graph.norm(x, "final_norm", epsilon)


def _is_local(config: Mapping[str, Any], layer: int) -> bool:
    if "layer_types" in config:  # Version 5 of transformers saves it so.
        return bool(config["layer_types"][layer] == "sliding_attention")
    return bool(layer % config["global_attn_every_n_layers"])


def _window(graph: OnnxBuilder, ids: str, reach: int, max_tokens: int) -> str:
    """Add an attention bias that hides tokens more than `reach` away."""
    positions = np.arange(max_tokens)
    bias = np.where(abs(positions[:, None] - positions) > reach, MASKED, 0).astype(np.float32)
    length = graph.op("Shape", ids, start=1)
    ends = graph.op("Concat", length, length, axis=0)
    return graph.op(
        "Slice", graph.constant(bias[None, None]), graph.integers(0, 0), ends, graph.integers(2, 3)
    )


def _rotation(graph: OnnxBuilder, config: Mapping[str, Any], local: bool, max_tokens: int) -> list[str]:
    """Add the first position, cosines and sines that `RotaryEmbedding` takes."""
    if "rope_parameters" in config:  # Version 5 of transformers saves it so.
        theta = config["rope_parameters"]["sliding_attention" if local else "full_attention"]["rope_theta"]
    else:
        theta = (local and config["local_rope_theta"]) or config["global_rope_theta"]
    size = config["hidden_size"] // config["num_attention_heads"]
    angles = np.outer(np.arange(max_tokens), float(theta) ** -(np.arange(0, size, 2) / size))
    return [graph.integers(0), *(graph.constant(f(angles).astype(np.float32)) for f in (np.cos, np.sin))]
