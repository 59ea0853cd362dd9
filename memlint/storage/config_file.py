"""Reading the files that configure memlint."""

from memlint.errors import MemlintError
from memlint.git.snapshot import Snapshot
from memlint.notes.limits import MAX_BYTES

CONFIG_FILE = "memlint.toml"


class ConfigError(MemlintError):
    """The config, or a schema that it names, can't be used."""


def own_file(snapshot: Snapshot, path: str) -> str:
    """Return where a file that configures memlint really is. Raises ConfigError if that is outside the repository."""
    target = snapshot.follow(path)
    if target is None or target not in snapshot.files:
        raise ConfigError(f"{path} is not a file of this repository. Add it, or mend its path in {CONFIG_FILE}.")
    return target


def read_text(snapshot: Snapshot, path: str) -> str:
    data = snapshot.read(path) or b""
    if len(data) > MAX_BYTES:
        raise ConfigError(f"{path} is larger than {MAX_BYTES // 2**20} MiB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8. Save it as UTF-8.") from None
