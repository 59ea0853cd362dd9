import random
import re
import shutil

import pytest

import memlint
from memlint.memory.lifecycle import successors
from memlint.memory.pairs import CROWD
from memlint.storage.cache import Cache
from support import CHECKOUT, INDEX, days_ago, note

SENTENCES = [
    "The freeze starts on the 15th.",
    "The freeze starts on the 16th.",
    "Deploys go through staging first, and wait there for the smoke tests to pass.",
    "Run the database migrations before each staging deploy.",
    "It broke yesterday.",
    "See [[b]] and [c](c.md#top).",
    "Rates are in `src/tax.py`.",
    "<!-- memlint: ignore stale -->",
]
CONFIGS = ["", 'audience = "team"', 'rules.note-shape = "warning"', 'rules.orphan = "off"\ntypes = ["call"]']


def random_step(repo, rng, day):
    names = [f"memory/{name}.md" for name in "abcde"]
    path, present = rng.choice(names), [name for name in names if (repo.root / name).exists()]
    match rng.choice(
        ["write"] * 4 + ["append", "delete", "rename", "code", "config", "commit", "commit", "switch", "amend"]
    ):
        case "write":
            body = "\n\n".join(rng.sample(SENTENCES, rng.randint(1, 2)))
            repo.write({path: note(rng.choice("abcde"), body, rng.choice(["project", "user", "call"]))})
        case "append" if present:
            repo.write({present[0]: repo.read(present[0]) + f"\n{rng.choice(SENTENCES)}\n"})
        case "delete" if present:
            repo.write({rng.choice(present): None})
        case "rename" if present and path not in present:
            (repo.root / present[0]).rename(repo.root / path)
        case "code":
            repo.write({"src/tax.py": None if (repo.root / "src/tax.py").exists() else str(day)})
        case "config":
            repo.write({"memlint.toml": rng.choice(CONFIGS)})
        case "commit":
            repo.commit(when=day)
        case "switch":
            repo.commit(when=day)
            repo.git("checkout", "-q", rng.choice(["main", "side"]))
        case "amend":
            repo.stage().git("commit", "-q", "--amend", "--allow-empty", "--no-edit")


@pytest.mark.parametrize("seed", range(6))
def test_a_cached_answer_equals_an_uncached_one(repo, seed):
    rng = random.Random(seed)
    repo.commit({INDEX: "- [a](a.md)\n", "src/tax.py": ""}, when=days_ago(500))
    repo.git("branch", "side")
    seen = set()
    for step in range(40):
        random_step(repo, rng, days_ago(400 - 10 * step))
        today = days_ago(rng.choice([0, -100]))
        cached, uncached = ([f[:6] for f in repo.findings(today=today, cached=cached)] for cached in (True, False))
        assert cached == uncached
        seen |= {finding[0] for finding in cached}
        cached, uncached = (
            memlint.check(since="HEAD", project=repo.view(today=today, cached=c)) for c in (True, False)
        )
        assert ([f[:6] for f in cached.findings], cached.old) == ([f[:6] for f in uncached.findings], uncached.old)
    assert len(seen) > 5


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[: len(data) // 2], lambda data: b""])
def test_a_damaged_cache_costs_nothing(repo, damage):
    expected = repo.store(a=note("a", "It broke yesterday.")).json("check")
    for file in (repo.root / ".git/memlint").rglob("*.sqlite"):
        file.write_bytes(damage(file.read_bytes()))
    assert repo.json("check") == repo.json("check") == expected


def test_a_cache_that_cannot_be_written_is_done_without(repo):
    repo.store(a=note("a")).write({".git/memlint": "a file in the way"}).memlint("check")


def test_no_cache_writes_nothing(repo):
    repo.store(a=note("a")).memlint("check", "--no-cache")
    assert not (repo.root / ".git/memlint").exists()


def test_many_notes_are_read_on_all_cores_with_the_same_result(repo):
    repo.write({f"memory/n{i}.md": note(f"n{i}", "It broke yesterday." if i % 100 == 0 else None) for i in range(500)})
    assert sum(finding["rule"] == "relative-date" for finding in repo.json("check")["findings"]) == 5


def test_an_upgrade_never_sees_the_old_builds_answers(repo, tmp_path):
    build = tmp_path / "build"
    for folder in ("memlint", "schemas"):
        shutil.copytree(CHECKOUT / folder, build / folder, ignore=shutil.ignore_patterns("__pycache__"))
    repo.store(a=note("a", "Due tomorrow."))
    rule = build / "memlint/rules/relative_date.py"
    for release in range(5):
        rule.write_text(re.sub(r"will mean [\w ]+", f"will mean release {release}", rule.read_text()))
        env = {"PYTHONPATH": str(build), "PYTHONDONTWRITEBYTECODE": "1"}
        assert f"release {release}" in repo.memlint("check", env=env, ok=1).stdout
    assert len(list((repo.root / ".git/memlint/cache").iterdir())) == 3


def test_a_table_sheds_what_is_no_longer_in_use(tmp_path):
    for batch in range(60):
        rows = {str(edit): edit for edit in range(100 * batch, 100 * batch + 100)}
        Cache(tmp_path).table("t").add(rows, in_use=rows)
    rows = Cache(tmp_path).table("t").rows
    assert rows["5999"] == 5999
    assert len(rows) < 2500


def test_commands_share_one_cache_in_any_order(repo):
    repo.write({"src/tax.py": "def round_line(): ..."}).store(a=note("a", "`round_line` is in `src/tax.py`."))
    commands = [("route", "--path=src/tax.py"), ("curate",), ("check",), ("search", "tax"), ("status",), ("log",)]
    first = [repo.json(*command, ok=0) for command in commands]
    shutil.rmtree(repo.root / ".git/memlint")
    assert [repo.json(*command, ok=0) for command in reversed(commands)] == first[::-1]


def test_a_crowd_of_look_alikes_is_judged_the_same_as_it_changes(repo):
    rng = random.Random(0)
    body = (
        "The {} service is deployed through the staging cluster, and waits there for the smoke tests. Its health "
        "check times out after {} seconds. Page the on-call engineer before a rollback, and post the commit range."
    )
    for step in range(50):
        name = f"service-{rng.choice('abcdefghijklmnopqrstuvwx')}"
        is_removed = step % 5 == 4 and (repo.root / f"memory/{name}.md").exists()
        text = note(name, body.format(rng.choice(["tax", "mail"]), rng.randrange(3)))
        repo.write({INDEX: "", f"memory/{name}.md": None if is_removed else text})
        cached, uncached = (repo.findings("duplicate-topic", cached=cached) for cached in (True, False))
        assert cached == uncached
    assert len(cached) > CROWD


def test_who_supersedes_whom_follows_names_statuses_and_renames(repo):
    def superseded(**files):
        repo.write({f"memory/{name}.md": text for name, text in files.items()})
        return successors(repo.memory())

    both = {"memory/old.md": "memory/new.md"}
    assert superseded(MEMORY="", old=note("old"), new=note("new", supersedes="Levies")) == {}
    assert superseded(old=note("old", aliases="[Levies]")) == both
    assert superseded(new=note("new", supersedes="Levies", status="proposed")) == {}
    assert superseded(old=note("Levies"), new=note("new", supersedes="Levies")) == both
    assert superseded(old=note("Levies", supersedes="new")) == {}
    assert superseded(old=None, Levies=note("old")) == {"memory/Levies.md": "memory/new.md"}


def test_a_new_store_within_a_store_is_seen_through_the_cache(repo):
    twins = {"memory/a.md": note("same", "One thing."), "memory/y/c.md": note("same", "Quite another matter.")}
    repo.commit(twins | {"memory/x/b.md": note("b"), "memlint.toml": 'stores = ["memory", "memory/x"]'})
    assert "duplicate-topic" in {finding.rule for finding in repo.findings()}
    repo.write({"memlint.toml": 'stores = ["memory", "memory/x", "memory/y"]'})
    assert "duplicate-topic" not in {finding.rule for finding in repo.findings()}
