"""Results as JSON."""

from __future__ import annotations

import json
from datetime import date
from pathlib import PurePath
from typing import Any


def to_json(value: object) -> str:
    """Named tuples become objects. Only ASCII is written, so no terminal or code page can harm it."""
    return json.dumps(plain(value), indent=2)


def plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, date | PurePath) else value
