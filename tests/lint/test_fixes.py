import random

import pytest
import yaml
from ruamel.yaml import YAML

import memlint
from memlint.errors import Refused
from memlint.lint.check import check_all
from memlint.lint.fixes import apply_fixes
from memlint.write.apply import apply
from support import days_ago, note

# Each fault, and what its fix makes of it.
DESCRIPTIONS = [("Deploys: staging first", '"Deploys: staging first"'), ("PR #88 é", '"PR #88 é"'), ("Plain", "Plain")]
LINES = [
    ("It broke yesterday.", f"It broke on {days_ago(1)}."),
    ("See [b](B.md) 日本.", "See [b](b.md) 日本."),
    ("Zero\u200bwidth 😀", "Zerowidth 😀"),
    ("Trailing spaces  ", "Trailing spaces  "),
    ("", ""),
]


def fix(repo):
    return memlint.fix(project=repo.root).findings


@pytest.mark.parametrize("seed", range(20))
def test_fixes_settle_in_one_run_and_keep_every_other_byte(repo, seed):
    rng = random.Random(seed)
    description, lines = rng.choice(DESCRIPTIONS), rng.sample(LINES, 4)
    bom, newline = rng.choice(["", "\ufeff"]), rng.choice(["\n", "\r\n"])
    before, after = (
        bom + note("a", "\n".join(line[side] for line in lines), description=description[side]).replace("\n", newline)
        for side in (0, 1)
    )
    fix(repo.store(a=before, b=note("b")))
    assert repo.read("memory/a.md") == after
    assert fix(repo) == []
    block = after.split("---")[1]
    assert yaml.safe_load(block) == YAML(typ="safe").load(block)


def test_fix_never_stages_and_diff_never_writes(repo):
    repo.store(a=note("a")).stage({"memory/a.md": note("a", "It broke yesterday.")})
    assert f"+It broke on {days_ago(1)}." in repo.memlint("check", "--fix", "--diff", ok=1).stdout
    assert repo.git("status", "--short").stdout == "M  memory/a.md\n"
    assert "git add" in repo.memlint("check", "--staged", "--fix", ok=1).stdout
    assert repo.git("status", "--short").stdout == "MM memory/a.md\n"
    repo.stage().memlint("check", "--staged")


def test_a_file_that_changed_since_it_was_read_is_left_alone(repo):
    repo.store(a=note("a", "It broke yesterday."), b=note("b", "Due tomorrow."))

    def fix_while_the_agent_edits(draft):
        apply_fixes(draft, check_all)
        repo.write({"memory/b.md": "The agent's edit"})

    with pytest.raises(Refused, match="changed while"):
        apply(repo.view(), "check --fix", fix_while_the_agent_edits)
    assert repo.git("status", "--short").stdout == " M memory/b.md\n"


def test_a_fix_keeps_the_line_ends_that_git_converts(repo, tmp_path):
    clone = repo.store(a=note("a", "One.\nIt broke yesterday.")).clone(tmp_path / "crlf", "-c", "core.autocrlf=true")
    fix(clone)
    assert clone.read("memory/a.md") == note("a", f"One.\nIt broke on {days_ago(1)}.").replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("It broke yesterday. <!-- memlint: ignore relative-date -->", []),
        ("<!-- memlint: ignore relative-date, broken-link -->\n\nIt broke yesterday. [x](y.md)", []),
        ("<!-- memlint: ignore relative-date -->\nIt broke yesterday.\nDue tomorrow.", ["relative-date"]),
        ("It broke yesterday. `<!-- memlint: ignore relative-date -->`", ["relative-date"]),
        ("It broke yesterday. <!-- memlint: ignore relative-dates -->", ["relative-date", "unused-suppression"]),
    ],
)
def test_a_suppression_silences_one_place(repo, body, rules):
    assert [finding.rule for finding in repo.store(a=note("a", body)).findings()] == rules


def test_a_suppression_anywhere_silences_the_whole_note(repo):
    repo.store(days_ago(200), a=note("a", "Text.\n\n<!-- memlint: ignore stale, schema -->", "odd"))
    assert repo.findings() == []
