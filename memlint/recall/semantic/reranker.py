"""How well a passage answers a query, by a BERT cross-encoder that reads the two together.

Such models are published as safetensors, and every library that runs those needs PyTorch. So the steps of a
BERT layer are spelt out here.
"""

import json
import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from memlint.recall.semantic.embedder import Floats, load_tokenizer

_MAX_TOKENS = 192
_MAX_THREADS = 8


class Reranker:
    def __init__(self, tokenizer: Path, config: Path, weights: Path) -> None:
        self._tokenizer = load_tokenizer(tokenizer, _MAX_TOKENS)
        self._config = json.loads(config.read_bytes())
        self._weights = {name.removeprefix("bert."): values for name, values in load_file(weights).items()}

    def scores(self, query: str, passages: list[str]) -> list[float]:
        """Return each passage's logit: from about -11 for nothing in common, to about 10."""
        # BLAS's own threads spin while they wait, which on a busy machine takes ten times as long.
        with threadpool_limits(1), ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
            return list(pool.map(partial(self._score, query), passages))

    def _score(self, query: str, passage: str) -> float:
        encoding = self._tokenizer.encode((query, passage))
        indexes = {"word": encoding.ids, "token_type": encoding.type_ids, "position": range(len(encoding.ids))}
        parts = [self._weights[f"embeddings.{name}_embeddings.weight"][list(ids)] for name, ids in indexes.items()]
        states = self._normalised("embeddings", np.sum(parts, axis=0))
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            # The verdict is read from the first token, so the last layer needs no other.
            states = self._layer(f"encoder.layer.{layer}", states[:1] if layer == layers - 1 else states, states)
        return float(self._dense("classifier", np.tanh(self._dense("pooler.dense", states)))[0, 0])

    def _layer(self, name: str, states: Floats, context: Floats) -> Floats:
        attended = self._attend(f"{name}.attention.self", states, context)
        states = self._added(f"{name}.attention.output", states, attended)
        return self._added(f"{name}.output", states, _gelu(self._dense(f"{name}.intermediate.dense", states)))

    def _attend(self, name: str, states: Floats, context: Floats) -> Floats:
        def by_head(part: str, source: Floats) -> Floats:
            heads = self._config["num_attention_heads"]
            return self._dense(f"{name}.{part}", source).reshape(len(source), heads, -1).transpose(1, 0, 2)

        queries, keys, values = by_head("query", states), by_head("key", context), by_head("value", context)
        affinity = queries @ keys.transpose(0, 2, 1) / math.sqrt(keys.shape[-1])
        shares = np.exp(affinity - affinity.max(axis=-1, keepdims=True))
        mixed: Floats = shares @ values / shares.sum(axis=-1, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(states.shape)

    def _added(self, name: str, states: Floats, update: Floats) -> Floats:
        return self._normalised(name, states + self._dense(f"{name}.dense", update))

    def _dense(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalised(self, name: str, states: Floats) -> Floats:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        standard = (states - states.mean(axis=-1, keepdims=True)) / spread
        result: Floats = standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return result


def _gelu(x: Floats) -> Floats:
    result: Floats = 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return result
