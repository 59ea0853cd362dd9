"""When a claim was written decides whether it is one."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memlint
from memlint.memory.truth.comments import without_comments
from memlint.notes.claims.extract import mentions
from memlint.notes.document import Document
from support import Repo, days_ago, note

CODE = {"src/shelf.py": "def count_loaves(): ...\ndef stack_trays(): ...\n"}
GONE = {"src/shelf.py": ""}
SAID = "The stock that we keep comes from `count_loaves` and `stack_trays`."


def broken(repo, **options):
    return [claim.text for claim in memlint.claims(broken=True, project=repo.view(**options))]


@pytest.fixture
def outdated(repo):
    repo.write(CODE).store(days_ago(9), a=note("a", SAID)).commit(GONE, days_ago(8))
    assert broken(repo) == ["count_loaves", "stack_trays"]
    return repo


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f"{SAID}\nWe count after closing.", 2),
        (SAID.replace(" comes ", "\ncomes "), 2),
        (SAID.replace("count_loaves", "count_rolls"), 1),
        ("Prima lo stock veniva da `count_loaves`.", 0),
    ],
)
@pytest.mark.parametrize("is_committed", [False, True])
def test_only_rewording_its_sentence_writes_a_claim_anew(outdated, body, left, is_committed):
    (outdated.commit if is_committed else outdated.write)({"memory/a.md": note("a", body)})
    assert len(broken(outdated)) == left


def test_a_claim_keeps_its_age_when_its_note_is_moved_or_merged(outdated):
    outdated.memlint("mv", "a", "memory/b.md")
    assert len(broken(outdated)) == 2
    outdated.commit({"memory/c.md": note("c")})
    outdated.memlint("merge", "b", "--into", "c")
    outdated.commit()
    assert len(broken(outdated)) == 2


def test_verify_confirms_even_twice_in_a_day(repo):
    repo.write(CODE).store(a=note("a", SAID))
    for code in ("def count_loaves(): ...", ""):
        repo.commit({"src/shelf.py": code})
        assert len(broken(repo)) == 1
        repo.memlint("verify", "a")
        assert not broken(repo)
        repo.commit()
        assert not broken(repo)


def test_a_check_from_before_the_change_confirms_nothing(outdated):
    outdated.commit({"memory/a.md": note("a", SAID, verified=days_ago(20))})
    assert len(broken(outdated)) == 2


def test_a_note_that_comes_with_the_change_tells_of_it(repo):
    repo.commit(CODE)
    repo.stage(GONE | {"CLAUDE.md": "Abbiamo eliminato `count_loaves`.\n"})
    assert repo.staged() == []
    repo.commit()
    assert not broken(repo)


@pytest.mark.parametrize("said", ["`src/shelf.py`", "`count_loaves`"])
def test_what_came_only_after_the_line_was_never_its_evidence(repo, said):
    repo.store(a=note("a", said)).commit(CODE)
    repo.commit({"src/shelf.py": None})
    assert not broken(repo)


def test_what_moved_before_it_went_was_evidence_all_along(repo):
    repo.write(CODE).store(a=note("a", "`count_loaves`")).commit(GONE | {"src/b.py": "def count_loaves(): 1"})
    repo.commit({"src/b.py": None, "src/c.py": "def count_loaves(): 1"})
    repo.commit({"src/c.py": ""})
    assert broken(repo) == ["count_loaves"]


def test_an_imported_note_is_as_old_as_its_stamp(repo):
    repo.commit(CODE, days_ago(30))
    repo.commit(GONE, days_ago(10))
    repo.store(a=note("a", "`count_loaves`", modified=days_ago(20)), b=note("b", "`stack_trays`", modified=days_ago(5)))
    assert broken(repo) == ["count_loaves"]


def test_a_branch_breaks_a_note_that_it_never_saw(repo):
    repo.commit(CODE, days_ago(9))
    repo.git("checkout", "-qb", "topic")
    repo.commit(GONE, days_ago(8))
    repo.git("checkout", "-q", "-")
    repo.commit({"other": "1"}, days_ago(7))
    repo.store(days_ago(6), a=note("a", SAID))
    assert not broken(repo)
    repo.git("merge", "-q", "--no-edit", "topic")
    assert len(broken(repo)) == 2


def test_a_pull_request_is_told_what_it_breaks_and_nothing_older(outdated):
    outdated.commit({"src/oven.py": "MAX_TRAYS = 6\n", "CLAUDE.md": "`MAX_TRAYS = 6`\n"})
    outdated.git("tag", "base")
    outdated.commit({"src/van.py": "def load_van(): ...", "memory/a.md": note("a", f"{SAID}\n\nUse `load_van`.")})
    outdated.commit({"src/van.py": "", "src/oven.py": "MAX_TRAYS = 9\n"})
    for findings in (
        outdated.json("check", "--since", "base")["findings"],
        outdated.json("review", "base")["findings"],
    ):
        assert [finding["message"].split("`")[1] for finding in findings] == ["MAX_TRAYS = 6", "load_van"]


def test_no_setting_makes_it_refuse_a_commit(repo):
    repo.write(CODE | {"memlint.toml": 'rules.outdated-claim = "error"\n'}).store(a=note("a", SAID), b=note("b"))
    repo.stage(GONE | {"memory/b.md": note("b", "More facts.")})
    assert "outdated-claim" in repo.memlint("check", "--staged").stdout


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_without_the_history_a_verdict_is_unknown(outdated, tmp_path, option):
    outdated.git("config", "uploadpack.allowFilter", "true")
    clone = outdated.clone(tmp_path / "clone", option)
    assert {claim.verdict for claim in memlint.claims(project=clone.root)} == {"unknown"}


def test_memory_in_another_repository_is_matched_by_date(repo, tmp_path):
    project = Repo.create(tmp_path / "code")
    project.commit(CODE | {"oven.py": "MAX_TRAYS = 6"}, days_ago(9))
    repo.store(days_ago(8), a=note("a", "`count_loaves` counts, and `MAX_TRAYS = 6`."))
    project.commit(GONE, days_ago(7))
    repo.commit({"memory/b.md": note("b", "Es gab einmal `stack_trays`.")}, days_ago(6))
    project.serve_from(repo, None)
    assert broken(project) == ["count_loaves"]
    assert project.stage({"oven.py": "MAX_TRAYS = 9"}).staged() == [
        ("outdated-claim", "warning", f"{repo.root}/memory/a.md")
    ]


def test_a_path_in_linked_memory_may_be_its_own_repositorys(repo, tmp_path):
    project = Repo.create(tmp_path / "code")
    project.commit({"CLAUDE.md": "Ours."}, days_ago(9))
    repo.write({"CLAUDE.md": "All.", "bin/tidy.sh": ""}).store(days_ago(8), a=note("a", "`CLAUDE.md`, `bin/tidy.sh`"))
    project.commit({"CLAUDE.md": None, "AGENTS.md": "Ours."})
    repo.commit({"bin/tidy.sh": None})
    project.serve_from(repo, None)
    assert broken(project) == ["bin/tidy.sh"]


@pytest.mark.parametrize("silencer", ["comment", "config"])
def test_what_is_silenced_is_not_told_at_recall_either(outdated, silencer):
    comment = {"memory/a.md": note("a", f"{SAID} <!-- memlint: ignore outdated-claim -->")}
    outdated.stage(comment if silencer == "comment" else {"memlint.toml": 'rules.outdated-claim = "off"\n'})
    assert (outdated.staged(), outdated.findings()) == ([], [])
    assert memlint.read("a", project=outdated.root).file.corrections == ()


@pytest.mark.parametrize("seed", range(3))
def test_a_cached_verdict_equals_an_uncached_one(repo, seed):
    rng, names = random.Random(seed), [f"name_{number}" for number in range(5)]

    def code():
        lines = [
            rng.choice([f"def {name}(): 1", f"{name}()", f"# {name}", f"{name} = {rng.randrange(2)}"]) for name in names
        ]
        return "\n".join(rng.sample(lines, rng.randrange(4)))

    def claim():
        name, file = rng.choice(names), f"{rng.choice('abc')}.py"
        return rng.choice([f"`{name}`", f"`{name} = 1`", f"`{name}` in `{file}`", f"`{file}:2`", "`*.py` (2 files)"])

    repo.commit({f"{name}.py": code() for name in "abc"} | {"CLAUDE.md": ""})
    for _ in range(16):
        file = rng.choice(["a.py", "b.py", "c.py", "tests/d.py"])
        if rng.random() < 0.4:
            repo.write({"CLAUDE.md": f"{repo.read('CLAUDE.md')}- See {claim()}, and {claim()}.\n"})
        repo.write({file: None if (repo.root / file).exists() and rng.random() < 0.2 else code()})
        if rng.random() < 0.7:
            repo.stage().staged()
            repo.commit()
        if rng.random() < 0.15:
            repo.git("reset", "-q", "--hard", "HEAD~1", ok=None)
        assert memlint.claims(project=repo.root) == memlint.claims(project=repo.view(cached=False))


PIECES = [*"`*/\\#\"'\n.:=-├ ", "```\n", "a_b", "x.py", "12", "é", "── ", "/*", "*/", '"""', "<!--", "npm run "]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
@settings(derandomize=True, max_examples=300)
def test_any_text_can_be_read_as_a_note_and_as_code(text):
    document = Document("memory/a.md", text.encode())
    for mention in mentions(document):
        assert mention.sentence[0] <= mention.span[0] < mention.span[1] <= mention.sentence[1] <= len(document.text)
    for suffix in ("py", "ts", "sql", "html", "sh"):
        assert without_comments(f"a.{suffix}", text).count("\n") == text.count("\n")


def test_much_code_is_read_on_all_cores_with_progress_and_the_same_result(repo):
    files = {f"src/part{number}.py": f"def step_{number}(): ...\n" for number in range(900)}
    repo.write(files).store(a=note("a", "`step_1` comes before `step_899`."))
    repo.commit({path: text.replace("step_8", "stage_8") + "\n" for path, text in files.items()})
    steps = set()
    assert broken(repo, parallel=True, progress=lambda what, *_: steps.add(what)) == ["step_899"]
    assert {"Reading the code", "Reading earlier code"} <= steps
    assert memlint.claims(project=repo.root) == memlint.claims(project=repo.view(cached=False))


@pytest.mark.parametrize("is_new", [True, False])
def test_a_claim_may_be_written_in_a_merge(repo, is_new):
    repo.write(CODE).store(**{"other" if is_new else "a": note("a")})
    repo.git("switch", "-qc", "side")
    repo.commit({"src/side.py": ""})
    repo.git("switch", "-q", "-")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    repo.write({"memory/a.md": note("b", SAID + " Not `made_up`.")}).memlint("claims")
    repo.commit()
    repo.commit(GONE)
    assert [claim["verdict"] for claim in repo.json("claims")["claims"]] == ["broken", "broken"]


def test_a_file_that_git_comes_to_ignore_is_not_gone(repo):
    repo.write(CODE).store(a=note("a", "See `src/shelf.py`.")).commit({"src/shelf.py": None})
    assert repo.found("dead-reference")
    assert not repo.write({".git/info/exclude": "src/shelf.py\n"}).found("dead-reference")
