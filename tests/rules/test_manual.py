"""Each rule's docstring is its manual: the examples must hold, and the docs must be current."""

import json
import re
import textwrap

import pytest

from memlint.resources import SCHEMAS
from memlint.rules.registry import RULES
from support import days_ago

EXAMPLE = re.compile(r"^(Given|Bad|Good), `([^`]+)`(?:, deleted\.|:\n\n((?:(?:    .*)?\n)+))", re.M)


def files(rule, label):
    def content(block):
        text = re.sub(r"<U\+(\w+)>", lambda m: chr(int(m[1], 16)), textwrap.dedent(block).rstrip() + "\n")
        return re.sub(rb"<0x(\w+)>", lambda m: bytes.fromhex(m[1].decode()), text.encode())

    return {path: content(block) if block else None for kind, path, block in EXAMPLE.findall(rule.doc) if kind == label}


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("label", ["Bad", "Good"])
def test_example(repo, name, label):
    repo.commit(files(RULES[name], "Given"), when=days_ago(365))
    assert files(RULES[name], label)
    assert bool(repo.write(files(RULES[name], label)).found(name)) is (label == "Bad")


def test_the_config_schema_knows_every_rule_and_option():
    known = json.loads((SCHEMAS / "config.json").read_text())["$defs"]["rules"]["properties"]
    assert known.keys() == RULES.keys()
    for name, rule in RULES.items():
        options = set(known[name].get("then", {}).get("properties", ())) - {"severity"}
        assert options == {field.replace("_", "-") for field in getattr(rule.options, "_fields", ())}
