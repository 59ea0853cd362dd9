"""Which models the user chose, and where their files are. Only `prepare` uses the network."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memlint.errors import MemlintError
from memlint.storage.settings import data_folder

if TYPE_CHECKING:
    from memlint.recall.semantic.embedder import Embedder
    from memlint.recall.semantic.reranker import Reranker

NO_RERANKER = "none"
# For each file that a model needs, the names that it goes by, best first.
_EMBEDDER_FILES = (("tokenizer.json",), ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"))
_RERANKER_FILES = (("tokenizer.json",), ("config.json",), ("model.safetensors",))


class Models(NamedTuple):
    """Each is a name on Hugging Face, or an absolute path to a folder."""

    embedder: str = "Xenova/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"


def chosen() -> Models:
    try:
        return Models(**json.loads(_choice_file().read_bytes()))
    except FileNotFoundError:
        return Models()
    except (ValueError, TypeError):
        raise MemlintError(f"{_choice_file()} is damaged. Delete it, and run `memlint index --semantic`.") from None


def prepare(embedder: str | None = None, reranker: str | None = None) -> list[str]:
    """Download what is missing, and remember a choice that works. Returns notices for the user."""
    from memlint.files import replace_file

    before = chosen()
    models = Models(_named(embedder or before.embedder), _named(reranker or before.reranker))
    load_embedder(models, download=True)
    notices = []
    try:
        load_reranker(models, download=True)
    except MemlintError as error:
        if reranker:
            raise
        notices.append(f"Results won't be reranked: {error}")
    if models != before:
        replace_file(_choice_file(), json.dumps(models._asdict(), indent=2).encode())
    return notices


def load_embedder(models: Models, download: bool = False) -> "Embedder":
    from memlint.recall.semantic.embedder import Embedder

    files = [_find(models.embedder, names, download) for names in _EMBEDDER_FILES]
    with _loading(models.embedder, "a sentence-embedding model in ONNX form"):
        embedder = Embedder(*files)
        embedder.embed("A trial.")
    return embedder


def load_reranker(models: Models, download: bool = False) -> "Reranker | None":
    from memlint.recall.semantic.reranker import Reranker

    if models.reranker == NO_RERANKER:
        return None
    files = [_find(models.reranker, names, download) for names in _RERANKER_FILES]
    with _loading(models.reranker, "a BERT cross-encoder"):
        reranker = Reranker(*files)
        reranker.scores("A", ["trial."])
    return reranker


@contextmanager
def _loading(model: str, expected: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the three libraries' errors share no narrower class
        raise MemlintError(
            f"cannot load {model} as {expected} ({error}). Check its files, or choose another."
        ) from None


def _find(model: str, names: tuple[str, ...], download: bool) -> Path:
    if Path(model).is_absolute():
        for name in names:
            if Path(model, name).is_file():
                return Path(model, name)
        raise MemlintError(f"the model folder {model} has no {' or '.join(names)}.")
    import huggingface_hub

    for name in names:
        with suppress(ValueError):  # no name that a model could have
            if isinstance(cached := huggingface_hub.try_to_load_from_cache(model, name), str):
                return Path(cached)
    if not download:
        raise MemlintError(f"the model {model} is not on this machine. `memlint index --semantic` downloads it.")
    return _download(model, names)


def _download(model: str, names: tuple[str, ...]) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for name in names:
        try:
            return Path(hf_hub_download(model, name))
        except RemoteEntryNotFoundError:
            continue
        except Exception as error:  # also those of whichever HTTP client the hub's library uses
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise MemlintError(
                f"cannot download {model} ({cause}). Check its name and the network, or give a folder."
            ) from None
    raise MemlintError(f"{model} has no {' or '.join(names)}. Choose another model.")


def _named(model: str) -> str:
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def _choice_file() -> Path:
    return data_folder() / "models.json"
