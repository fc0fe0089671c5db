"""This builds the BERT encoder (arXiv 1810.04805) as a graph, and its head for scoring a pair of texts."""

from collections.abc import Mapping
from typing import Any

from codewhere.embedding.graph import FUSED, OnnxBuilder


def encoder(graph: OnnxBuilder, config: Mapping[str, Any], max_tokens: int, *, first_only: bool) -> str:
    """Return all tokens' hidden states. `first_only` keeps the first, which spares most of a layer."""
    heads, epsilon = config["num_attention_heads"], config["layer_norm_eps"]
    ids = graph.input("input_ids")
    places = graph.constant(graph.floats("embeddings.position_embeddings.weight")[:max_tokens])
    positions = graph.op("Slice", places, graph.integers(0), graph.op("Shape", ids, start=1))
    words = graph.lookup("embeddings.word_embeddings", ids)
    sides = graph.lookup("embeddings.token_type_embeddings", graph.input("token_type_ids"))
    x = graph.norm(graph.op("Sum", words, sides, positions), "embeddings.LayerNorm", epsilon)

    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        key, value = (graph.linear(x, f"{layer}.attention.self.{part}") for part in ("key", "value"))
        if first_only and number == config["num_hidden_layers"] - 1:
            x = graph.first_token(x)
        query = graph.linear(x, f"{layer}.attention.self.query")
        mixed = graph.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=FUSED)
        x = graph.op("Add", x, graph.linear(mixed, f"{layer}.attention.output.dense"))
        x = graph.norm(x, f"{layer}.attention.output.LayerNorm", epsilon)

        widened = graph.activation(graph.linear(x, f"{layer}.intermediate.dense"), config["hidden_act"])
        x = graph.op("Add", x, graph.wide_linear(widened, f"{layer}.output.dense"))
        x = graph.norm(x, f"{layer}.output.LayerNorm", epsilon)
    return x


def classifier(graph: OnnxBuilder, config: Mapping[str, Any], max_tokens: int) -> str:
    first = encoder(graph, config, max_tokens, first_only=True)
    return graph.linear(graph.op("Tanh", graph.linear(first, "pooler.dense")), "classifier")
