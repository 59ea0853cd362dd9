"""`extends`: a config together with its bases, from its own repository or from a shared layer."""

import shlex
from functools import partial, reduce
from typing import NamedTuple

from memlint.git.snapshot import Snapshot, commit_snapshot
from memlint.storage.cache import Cache
from memlint.storage.config_file import CONFIG_FILE, ConfigError, own_file, read_text
from memlint.storage.config_keys import Keys, laid_over, parse_keys
from memlint.storage.layer import Layer
from memlint.storage.schemas import OwnSchemas, own_schemas

_OF_ITS_OWN_REPOSITORY = ("audience", "stores", "shared")
_BORROWED = "(shared)/"  # starts the path of a schema that came with a shared layer's config


class Merged(NamedTuple):
    id: str  # changes with any file that went into it
    data: Keys
    bases: tuple[str, ...]
    schema_texts: OwnSchemas = ()
    missing_base: str = ""


def with_bases(snapshot: Snapshot, layer: Layer) -> Merged:
    merged, wanted = _within(snapshot, CONFIG_FILE, layer.cache)
    if not wanted:
        return merged
    for shared in dict.fromkeys([*layer.checkout.shared_layers, *layer.shared_layers]):
        key = f"{shared.repository and shared.repository.head} {wanted}"
        if found := shared.cache.remember("policy", key, partial(_policy_in, shared, wanted)):
            data, schemas = found
            return merged._replace(id=f"{merged.id} {key}", data=laid_over(data, merged.data), schema_texts=schemas)
    problem = f"{CONFIG_FILE} extends {wanted}, which is no other file of this repository or of a linked shared layer."
    if not (offered := merged.data.get("shared")):
        raise ConfigError(f"{problem} Mend its path, or name its repository under `shared`.")
    return merged._replace(
        id=f"{merged.id} alone", missing_base=f"{problem} Run `memlint link {shlex.quote(offered[0])} --shared`."
    )


def _within(snapshot: Snapshot, path: str, cache: Cache) -> tuple[Merged, str]:
    """Return a config with the bases that a snapshot has, and the name of the first that it lacks."""
    files: dict[str, Keys] = {}
    while path and path not in files and path in snapshot.files:
        real = own_file(snapshot, path)
        files[path] = cache.remember(f"keys {path}", snapshot.files[real], partial(_read, snapshot, real))
        path = files[path]["extends"]
    ids = " ".join(snapshot.files[own_file(snapshot, file)] for file in files)
    return Merged(ids, reduce(laid_over, reversed(files.values()), {}), tuple(files)[1:]), path


def _read(snapshot: Snapshot, path: str) -> Keys:
    return parse_keys(read_text(snapshot, path), path)


def _policy_in(shared: Layer, path: str) -> tuple[Keys, OwnSchemas] | tuple[()]:
    """Return a config as a shared layer has committed it, with its schemas; or nothing if it has no such file."""
    repository = shared.repository
    snapshot = commit_snapshot(repository, repository.head) if repository and repository.head else None
    if snapshot is None or path not in snapshot.files:
        return ()
    try:
        merged, wanted = _within(snapshot, path, shared.cache)
        if wanted:
            raise ConfigError(f"{path} extends {wanted}, which is no other file of that repository.")
        schemas = own_schemas(snapshot, merged.data["schemas"].items())
    except ConfigError as error:
        raise ConfigError(f"in the shared layer {shared.shared_as}: {error}") from None
    data = {key: value for key, value in merged.data.items() if key not in _OF_ITS_OWN_REPOSITORY}
    data["schemas"] = {glob: _BORROWED + file for glob, file in data["schemas"].items()}
    return data, tuple((_BORROWED + file, text) for file, text in schemas)
