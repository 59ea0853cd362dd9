"""Texts as unit vectors, from a sentence-embedding model in ONNX form."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

Floats: TypeAlias = NDArray[np.float32]

_MAX_TOKENS = 256


class Embedder:
    def __init__(self, tokenizer: Path, model: Path) -> None:
        self.identity = f"{model.resolve()} {model.stat().st_size}"  # vectors of two models don't compare
        onnxruntime.disable_telemetry_events()
        self._tokenizer = load_tokenizer(tokenizer, _MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])

    def embed(self, text: str) -> Floats:
        """Embed one text alone: in a batch, a quantized model's result would depend on the other texts."""
        encoding = self._tokenizer.encode(text)
        given = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        inputs = {wanted.name: np.array([given[wanted.name]], np.int64) for wanted in self._session.get_inputs()}
        vector: Floats = self._session.run(None, inputs)[0][0].mean(axis=0, dtype=np.float32)
        return vector / np.float32(np.linalg.norm(vector))


def load_tokenizer(file: Path, max_tokens: int) -> CompiledTokenizer:
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
    return tokenizer.compile()
