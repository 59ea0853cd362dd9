import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.notes.globs import glob_regex
from memlint.recall.routing.router import rank_notes
from memlint.recall.routing.work_context import read_context
from memlint.storage.cache import Cache
from memlint.storage.matching import matching
from support import Repo, days_ago, note, run

TAX = "src/billing/tax.py"
TOPICS = {
    "rounding": "VAT is rounded for each invoice line",
    "deploys": "Deploys go to staging before production",
    "uploads": "S3 uploads need retries with backoff",
    "fonts": "The brand typeface is licensed per domain",
    "oncall": "Pager rotation changes on Mondays",
}


@pytest.fixture
def shop(repo):
    repo.commit({TAX: "", "src/billing/util.py": "", "src/web/util.py": "", "README.md": ""}, days_ago(30))
    return repo.store(days_ago(20), **{name: note(name, description=text) for name, text in TOPICS.items()})


def routes(repo, *paths, query="", limit=None, folder=""):
    view = repo.view()
    return rank_notes(view, read_context(view, paths, query, folder), limit)


def names(repo, *paths, **options):
    return [result.file.stem for result in routes(repo, *paths, **options)]


def work(repo, name, file, times=1, message="Change"):
    """Commits that edit a note together with a file."""
    for turn in range(times):
        path = f"memory/{name}.md"
        repo.commit({path: repo.read(path) + "More.\n", file: f"{name} {turn}"}, message=message)


def decision(name, paths, **fields):
    return {f"memory/{name}.md": note(name, kind="decision", paths=paths, **fields)}


def declaring(repo, file):
    return [found.path for found in memlint.route(command=f"cat {file}", project=repo.root)]


def test_the_command_gives_the_cost_and_a_reason(shop):
    work(shop, "rounding", TAX, times=4)
    [result] = shop.json("route", "--path", TAX)["results"]
    assert (result["path"], result["reasons"][0]) == ("memory/rounding.md", f"changed with `{TAX}` in 4 commits")
    assert result["tokens"] == pytest.approx(len(shop.read("memory/rounding.md")) / 4, abs=1)
    printed = run(shop.root / "src", "memlint", "route", "--path", "billing/tax.py").stdout
    assert printed.startswith(f"../memory/rounding.md ({result['tokens']} tokens)\n  {TOPICS['rounding']}\n")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("can you deploy this?", ["deploys"]),
        ("please add a retry to the invoice upload, since S3 times out", ["uploads"]),
        ("write a poem about otters on Mondays, with rhyming couplets", []),
        ("ok, please fix the tests", []),
        ('" * NEAR( \0', []),
    ],
)
def test_a_prompt_brings_what_it_is_about_and_usually_nothing(shop, prompt, expected):
    work(shop, "rounding", TAX)
    assert names(shop, query=prompt) == expected


def test_a_limit_asks_for_the_best_however_weak(shop):
    assert shop.memlint("route", "--path", "elsewhere/x.rs").stdout == ""
    assert len(names(shop, "elsewhere/x.rs", limit=4)) == 4
    assert names(shop, query="a poem about otters on Mondays", limit=1) == ["oncall"]


def test_a_governing_decision_comes_before_any_other_evidence(shop):
    shop.commit(decision("cents", "[src/billing/**]"))
    work(shop, "rounding", TAX, times=3)
    assert names(shop, TAX, query="VAT rounded for each invoice line") == ["cents", "rounding"]
    assert names(shop, "src/billing")[0] == names(shop, query=f"tidy up {TAX}.")[0] == "cents"


def test_what_no_longer_holds_or_is_loaded_anyway_never_comes(shop):
    shop.write(
        decision("replaced", TAX)
        | decision("current", TAX, supersedes="replaced")
        | decision("marked", TAX, status="Superseded")
        | decision("lapsed", TAX, expires=days_ago(1))
        | decision("archive/old", TAX)
        | decision("imported", TAX)
        | {"CLAUDE.md": "@memory/imported.md\n"}
    )
    assert sorted(names(shop, TAX, limit=20)) == sorted(["current", *TOPICS])
    assert declaring(shop, TAX) == ["memory/current.md"]
    assert declaring(shop, "src/web/util.py") == []


def test_a_stale_note_says_so(repo):
    repo.store(days_ago(400), kafka=note("kafka"))
    [result] = routes(repo, query="kafka")
    assert (result.stale, result.reasons[-1]) == (True, "stale: verify first")


def test_the_better_sourced_note_wins_a_tie(shop):
    shop.commit({f"memory/{name}.md": note("kafka", trust=t) for name, t in (("a", "inferred"), ("b", "measured"))})
    assert names(shop, query="kafka") == ["b", "a"]


def test_a_note_that_names_a_file_comes_but_not_for_its_namesake(shop):
    shop.commit({"memory/money.md": note("money", "`billing/util.py` parses amounts for the Dockerfile.")})
    assert names(shop, "Dockerfile") == ["money"]
    assert routes(shop, "src/billing/util.py")[0].reasons[0] == "names `src/billing/util.py`"
    assert names(shop, "src/web/util.py") == []


def test_symbols_tie_a_note_to_a_prompt_and_to_a_file(shop):
    shop.commit({"memory/money.md": note("money", "`to_cents` truncates."), TAX: "def to_cents(amount): ..."})
    assert names(shop, query="why does to_cents give odd totals for Swiss customers?") == ["money"]
    shop.commit({"memory/other.md": note("other")})
    assert routes(shop.write({"new.py": "to_cents(1)"}), "new.py", limit=1)[0].reasons[0].startswith("names `to_cents`")


def test_tags_bring_a_note_up(shop):
    shop.commit({"memory/gdpr.md": note("gdpr", tags="[Personal data, billing]")})
    assert 'tagged "billing"' in routes(shop, TAX)[0].reasons
    assert names(shop, query="export personal data from the admin screens as a zipped spreadsheet") == ["gdpr"]


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_routing_table_leads_by_words_and_by_globs(shop, save):
    table = (
        "| When | Read |\n|---|---|\n| Logos, colour palettes | [fonts](memory/fonts.md) |\n"
        "| `infra/**` | `memory/oncall.md` |\n\n```\n| Otters | [[uploads]] |\n```\n"
    )
    shop.commit({"CLAUDE.md": save(table)})
    [result] = routes(shop, query="make the logo bigger")
    assert (result.path, result.reasons) == ("memory/fonts.md", ["the table at CLAUDE.md:3 leads here"])
    assert (names(shop, "infra/main.tf"), names(shop, query="otters")) == (["oncall"], [])


def test_a_sweep_or_a_changelog_ties_nothing_together(shop):
    shop.commit({f"memory/n{number}.md": note(f"n{number}") for number in range(25)} | {TAX: "swept"})
    work(shop, "fonts", "CHANGELOG.md", times=3)
    assert names(shop, TAX, "CHANGELOG.md") == []


def test_history_follows_a_renamed_note_a_branch_switch_and_a_rewrite(shop):
    shop.git("switch", "-qc", "side")
    work(shop, "fonts", TAX, times=2)
    shop.git("mv", "memory/fonts.md", "memory/type.md")
    shop.commit()
    assert names(shop, TAX) == ["type"]
    shop.git("switch", "-q", "main")
    assert names(shop, TAX) == []
    shop.commit({"other": ""})
    shop.git("rebase", "-q", "main", "side")
    assert routes(shop, TAX)[0].reasons[0].endswith("in 2 commits")


def test_with_no_arguments_it_reads_the_repository(shop):
    work(shop, "rounding", TAX)
    work(shop, "fonts", "src/web/util.py")
    assert sorted(names(shop)) == ["fonts", "rounding"]  # the last commits
    assert names(shop, folder="src/web") == ["fonts"]
    shop.git("switch", "-qc", "fix/upload-retries")
    shop.write({TAX: "uncommitted"})
    assert sorted(names(shop)) == ["rounding", "uploads"]
    shop.commit(message="Reorder pager rotation")
    assert sorted(names(shop)) == ["oncall", "rounding", "uploads"]
    assert "rounding" not in names(shop, "src/web/util.py")


def test_it_works_before_the_first_commit_and_without_git_or_notes(repo, tmp_path):
    plain = Repo(tmp_path / "plain").write({"memory/MEMORY.md": ""})
    for place in (repo, plain):
        assert place.json("route") == {"results": []}
        assert names(place.write({"memory/kafka.md": note("kafka")}), query="kafka") == ["kafka"]


def test_a_linked_project_has_its_own_history_and_its_scopes_notes(repo, tmp_path):
    project = Repo.create(tmp_path / "project")
    for scope in ("acme", "rival"):
        repo.write({f"projects/{scope}/memory/MEMORY.md": ""})
    for day in (9, 5):
        project.commit({TAX: str(day)}, days_ago(day))
        notes = {f"projects/{scope}/memory/{scope}.md": note(scope, str(day)) for scope in ("acme", "rival")}
        repo.commit(notes, days_ago(day))
    project.memlint("link", repo.root, "--scope", "acme")
    [result] = project.json("route", "--limit", "5")["results"]
    assert result["reasons"][0] == f"changed within 30 minutes of `{TAX}` in 2 commits"
    assert project.memlint("route").stdout.startswith(str(repo.root / "projects/acme/memory/acme.md"))


def test_the_personal_store_is_read_too(shop):
    assert names(shop, TAX) == []
    personal = shop.project().personal
    mine = {"memory/MEMORY.md": "", **decision("mine", TAX)}
    Repo.create(personal.root).commit(
        {base + p: text for base in (personal.base, "projects/x/") for p, text in mine.items()}
    )
    assert [result.path for result in routes(shop, TAX)] == [f"{personal.root}/{personal.base}memory/mine.md"]
    assert len(declaring(shop, TAX)) == 1


def test_secrets_and_control_characters_are_not_printed(shop):
    token = "ghp_" + "a1B2" * 9
    shop.write({"memory/kafka.md": note("kafka", description=f'"Kafka \\e[2J {token}"')})
    for options in ([], ["--format", "json"]):
        printed = shop.memlint("route", "--query", f"kafka {token}", *options).stdout
        assert "kafka.md" in printed
        assert token[4:].lower() not in printed.lower()
        assert "\x1b" not in printed


def test_a_hook_can_route_without_the_slow_imports(shop):
    shop.commit(decision("cents", "[src/billing/**]"))
    script = (
        "import sys, memlint\n"
        f"assert memlint.route(command='cat {TAX}')\n"
        "assert memlint.route(query='deploy it', infer=False)\n"
        "print(*{'click', 'pathspec', 'platformdirs', 'yaml', 'pyromark', 'dataclasses'} & set(sys.modules))"
    )
    cold, warm = (subprocess.check_output([sys.executable, "-c", script], cwd=shop.root, text=True) for _ in range(2))
    assert ("pathspec" in cold, warm.strip()) == (True, "")


@given(
    st.lists(st.text("ab/*?{},[]!\\ #", min_size=1, max_size=6).map(str.strip), max_size=3),
    st.text("ab/,", min_size=1, max_size=5),
)
def test_ruling_files_out_by_a_globs_plain_text_loses_no_match(globs, file):
    assert bool(matching(Cache(None), globs, [file])) == bool(re.match(glob_regex(globs), file))
