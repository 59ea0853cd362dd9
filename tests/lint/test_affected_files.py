"""A comparison looks only at the files that a change can concern, and must find all that a whole one does."""

import random

import pytest

from memlint.lint.compare import introduced, state_before
from memlint.lint.engine import Linter
from memlint.memory.view import View
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project
from support import INDEX, days_ago, note

NAMES = ["deploys", "database-rules", "feedback_database_rules", "tax", "sub/tax", "sub/index", "archive/freeze", "Tax"]
OTHERS = ["src/tax.py", "src/rates.py", "docs/guide.md", "memory/index.yaml", "memory/notes.txt", "CLAUDE.md"]
LINES = [
    *(f"See [[{name}]]." for name in ("deploys", "databse-rules", "database rules", "tax#Rates", "Levies", "sub")),
    *(
        f"See [it]({path})."
        for path in ("deploys.md", "tax.md#rates", "sub/", "../src/tax.py", "../docs/guide.md#setup")
    ),
    "See [[The rates|tax]].",
    "More is in deploys.md, and in database-rules.",
    "- memory/tax.md",
    "@docs/guide.md",
    "## Rates",
    "## Setup",
    "The freeze starts on the 15th.",
    "The freeze starts on the 16th.",
    "Deploys go through staging first, and wait there for the smoke tests to pass.",
    "It broke yesterday.",
    "Rates are in `src/tax.py`.",
    "<!-- memlint: ignore stale -->\nOld but right.",
    "<!-- memlint: ignore broken-link -->\nSee [it](tax.md).",
]
FIELDS = [{}] * 4 + [
    {"aliases": "[Levies]"},
    {"supersedes": "tax"},
    {"status": "rejected"},
    {"paths": "[src/rates.py]"},
]


def random_edit(repo, rng):
    path = rng.choice([INDEX, INDEX, *OTHERS, *(f"memory/{name}.md" for name in NAMES * 2)])
    is_there, lines = (repo.root / path).exists(), rng.sample(LINES, rng.randint(1, 3))
    match rng.choice(["write", "append", "append", "trim", "delete", "rename"]) if is_there else "write":
        case "write" if path in (INDEX, *OTHERS):
            repo.write({path: "\n\n".join(lines) + "\n"})
        case "write":
            repo.write({path: note(rng.choice([path[7:-3], "Levies"]), "\n\n".join(lines), **rng.choice(FIELDS))})
        case "append":
            repo.write({path: f"{repo.read(path)}\n{lines[0]}\n"})
        case "trim":
            repo.write({path: repo.read(path).rpartition("\n\n")[0] + "\n"})
        case "delete" if path != INDEX:
            repo.write({path: None})
        case "rename" if path != INDEX:
            text = repo.read(path)
            repo.write({path: None}).write({f"memory/{rng.choice(NAMES)}.md": text})


def new_faults(repo, today, narrowed):
    memory = View(Project.here(ProjectOptions(repo.root, today=today))).main
    memory.compare(changes := memory.pending)
    linter, before = Linter(memory), state_before(memory, changes, memory.layer.repository.head)
    faults = linter.faults_since(before, changes)[0] if narrowed else linter.faults()
    return {
        (rule, severity, fault.path, fault.subject)
        for rule, severity, fault in introduced(linter, faults, before, changes)
    }


@pytest.mark.parametrize("seed", range(4))
def test_a_narrowed_comparison_finds_what_a_whole_one_does(repo, seed):
    rng, rules = random.Random(seed), set()
    # Any edit shifts the weights of words. That a pair of other notes drifts over the bar is no change's doing.
    repo.write({"memlint.toml": "rules.similar-topic.threshold = 0.01"})
    repo.commit({INDEX: "- [Deploys](deploys.md)\n", "src/main.py": "", "docs/a.md": ""}, when=days_ago(500))
    for step in range(50):
        for _ in range(rng.choice([1, 1, 2, 3])):
            random_edit(repo, rng)
        day = days_ago(490 - 14 * (step // 2))
        whole = new_faults(repo, day, narrowed=False)
        assert new_faults(repo, day, narrowed=True) == whole
        rules |= {rule for rule, *_ in whole}
        repo.commit(when=day)
    assert rules > {"broken-link", "orphan"}


def test_importing_a_file_brings_its_secret(repo):
    repo.store(a=note("a")).commit({"CLAUDE.md": "# App\n", "settings.txt": "ghp_" + "a1B2c3D4e5" * 4})
    repo.write({"CLAUDE.md": "# App\n\n@settings.txt\n"})
    assert [fault[:3] for fault in new_faults(repo, days_ago(0), narrowed=True)] == [
        ("secret", "error", "settings.txt")
    ]


def test_an_index_that_becomes_readable_brings_its_orphans(repo):
    repo.commit({INDEX: "- [Café](a.md)\n".encode("latin-1"), "memory/a.md": note("a"), "memory/b.md": note("b")})
    repo.write({INDEX: "- [Café](a.md)\n"})
    assert [fault[:3] for fault in new_faults(repo, days_ago(0), narrowed=True)] == [
        ("orphan", "warning", "memory/b.md")
    ]


def test_a_heading_is_missed_through_a_symlink(repo):
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.write({"AGENTS.md": "## Testing\n"}).store(a=note("a", "See [it](../CLAUDE.md#testing)."))
    assert repo.stage({"AGENTS.md": "## Tests\n"}).staged() == [("broken-link", "error", "memory/a.md")]


def test_a_twin_weighs_the_same_whoever_else_is_alike(repo):
    text = " ".join(LINES[-5:-2]) * 3
    titles = {"a": "Other", "b": "Same", "c": "Same"}
    repo.commit({"wiki/index.md": ""} | {f"wiki/{name}.md": f"# {title}\n\n{text}" for name, title in titles.items()})
    assert [f.path for f in repo.findings("duplicate-topic") if f.severity == "error"] == ["wiki/b.md", "wiki/c.md"]


def test_a_contradiction_shows_once_its_sentence_is_no_template(repo):
    said = "The billing worker pool uses {} threads in production."
    repo.store(**{name: note(name, said.format(8 if name == "a" else 4)) for name in "abcde"})
    assert repo.found("conflicting-fact") == []
    assert len(repo.write({"memory/e.md": None}).found("conflicting-fact")) == 4
