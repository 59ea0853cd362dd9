"""Whole commands on seeded stores with odd file names, and odd values where text belongs."""

import random
from contextlib import suppress

import pytest

from support import INDEX, days_ago, note

NAMES = ("a", "b", "A", "a b", "é", "e\u0301", "-x", "a#b", "a%20", "a[1]", "a(b", "日本", "a|b", "sub/a", "0001-01-01")
KEYS = "name description type title verified expires decay status supersedes source paths tags private metadata".split()
VALUES = (
    *("", "[]", "{}", "[a, b]", "{a: b}", "[[a]]", "[{a: [1]}]", "0", "-1", "1.5", "true", "999999", "9" * 30 + "h"),
    *("0001-01-01", "9999-12-31", "a: b", "a #b", '"\\0"', '"\\e[31m"', "|\n  x", "\n  k: v", "[", "../../x", "a"),
)
LINES = (
    *("We met yesterday.", "[a](a.md)", "[x](A.md)", "[x](b.md#no)", "[[a]]", "[[#x]]", "[x](%00.md)", "[x](%ff.md)"),
    *(
        "[x](../../../z.md)",
        "[x][r]\n\n[r]: gone.md",
        "`src/gone.py`",
        "```",
        "<!-- memlint: ignore stale -->",
        "\u200b",
    ),
)


def odd_note(chance, name):
    fields = {"name": name, "description": "About it", "type": "project"}
    fields |= {chance.choice(KEYS): chance.choice(VALUES) for _ in range(3)}
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return f"---\n{header}---\n" + "\n\n".join(chance.sample(LINES, 3))


@pytest.mark.parametrize("seed", range(3))
def test_an_odd_store_is_checked_fixed_once_and_curated(repo, seed):
    chance = random.Random(seed)
    repo.commit({f"memory/{name}.md": odd_note(chance, name) for name in NAMES}, days_ago(400))
    assert repo.json("check", ok=1)["findings"]
    repo.memlint("check", "--fix", ok=1)
    repo.commit()
    repo.memlint("check", "--fix", ok=1)
    assert repo.git("status", "--porcelain").stdout == ""
    assert repo.json("curate", "--list", ok=0)


def test_what_is_not_text_stays_out_of_the_index(repo):
    repo.write({"memory/zero.md": note("zero", description='"a\\0b"'), "memory/plain.md": note("plain")})
    with suppress(OSError):  # some file systems take only UTF-8 names
        repo.write({"memory/caf\udce9.md": note("cafe")})
    repo.memlint("check", "--fix", ok=None)
    assert repo.read(INDEX) == "# Memory\n\n- [plain](plain.md) — About plain\n"
