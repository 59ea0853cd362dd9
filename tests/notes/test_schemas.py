"""One library says quickly that fields fit, and another explains why they don't. They must agree."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlint.resources import SCHEMAS
from memlint.storage.schemas import _shipped, _shipped_validator, _surely_fits

NAMES = [file.relative_to(SCHEMAS).as_posix() for file in SCHEMAS.rglob("*.json") if file.name != "config.json"]
KEYS = sorted({key for name in NAMES for key in _shipped(name).get("properties", ())})
TEXTS = [
    "",
    " ",
    "\n",
    "\u2003",
    "\x1c",
    "\ud800",
    "a",
    "é",
    "open",
    "never",
    "project",
    "2026-02-28",
    "2026-02-30",
    "2026-2-8",
]
SCALARS = st.sampled_from([*TEXTS, "2026-02-28\n", "٢٠٢٦-02-28", "x" * 2000, None, True, 0, 1, -1, 1.0, 1.5, 10**30])
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.sampled_from(KEYS), SCALARS, max_size=2)


@pytest.mark.parametrize("name", sorted(NAMES))
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2))
@settings(derandomize=True, max_examples=200)
def test_what_surely_fits_has_no_violation(name, fields):
    fields = {"name": "a", "description": "About a", "type": "project"} | fields
    assert not _surely_fits(name, fields) or _shipped_validator(name).is_valid(fields)
