"""What must never be in the page. Each private word here starts with "zq"."""

import re

import pytest

import memlint
from memlint.memory.privacy_filter import WITHHELD
from memlint.render.output import formatted
from memlint.render.report.page import report_html
from support import INDEX, Repo, days_ago, note

PATH = "memory/zqfile.md"
TEXT = note("zqname", "The zqbody, since yesterday.", "user", "Sees the zqdoctor on Mondays")
LISTING = "- [Zqlabel](zqfile.md) — zqhook,\n  and zqmore since yesterday\n- [plain](plain.md) — for all\n"
KEY = "ghp_" + "a1B2c3D4e5" * 4


def leaks(repo):
    page = formatted(memlint.report(project=repo.root), report_html)
    assert "Facts on plain" in page
    return re.findall(r"(?i)zq\w*", re.sub(r"sha256-[^&]*", "", page))


@pytest.fixture
def mixed(repo):
    repo.commit({"memory/plain.md": note("plain")}, days_ago(500), "Add a plain note")
    repo.commit({PATH: TEXT, INDEX: LISTING}, days_ago(400), "Record the zqsubject")
    return repo


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("type: user", "metadata:\n  type: User"),
        TEXT.replace("type: user", "type: project\nprivate: Yes"),
        TEXT.replace("Sees the", "Sees: the"),
        TEXT.replace("type: user", "type: user\ntags: [unclosed"),
        TEXT.replace("user\n---", "user"),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.encode("utf-16"),
    ],
)
def test_a_private_note_is_left_out_however_it_is_saved(repo, text):
    repo.commit({"memory/plain.md": note("plain"), PATH: text, INDEX: LISTING}, message="Record the zqsubject")
    assert leaks(repo) == []


def test_the_rest_keeps_its_place(mixed):
    overview = memlint.report(project=mixed.root)
    assert overview.pages[0].text.split("\n") == [WITHHELD, WITHHELD, "- [plain](plain.md) — for all", ""]
    assert [commit.subject for commit in overview.commits] == ["", "Add a plain note"]
    assert [item.path for task in overview.plan.decisions for item in task.items] == ["memory/plain.md"]
    assert overview.private_files == 1


@pytest.mark.parametrize(
    "change",
    [
        {PATH: None},
        {PATH: None, "memory/archive/zqfile.md": TEXT},
        {PATH: None, "memory/zqnew.md": TEXT.replace("zqname", "zqother")},
        {PATH: TEXT.replace("zqname", "zqother"), "memory/told.md": note("told", "See [[zqname]], about zqlabel.")},
        {"memory/told.md": note("told", "One sees the\nzqdoctor on mondays.\n\n# On [zqlabel](zqfile.md)\n\nZQNAME")},
        {"memory/told.md": "# On [zqlabel](zqfile.md)\n"},
        {"memory/told.md": note("told", description="Unlike zqname", supersedes="zqfile")},
        {"wiki/inbox.md": "- Ask about zqname\n", "CLAUDE.md": f"@{PATH}\n", "CLAUDE.local.md": "zqlocal"},
        {INDEX: "- zqfile.md: zqhook,\n  and zqmore\n- plain.md\n"},
        {"sources/call.md": f"zqspoken {KEY}\n"},
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_nothing_tells_of_it(mixed, change, is_committed):
    mixed.commit(change) if is_committed else mixed.write(change)
    assert leaks(mixed) == []


def test_a_note_that_became_private_takes_its_past_along(repo):
    public = TEXT.replace("user", "project") + "Enough text to be known again after a move.\n" * 5
    repo.commit({"memory/plain.md": note("plain"), "memory/zqold.md": public}, message="Add zqsubject")
    repo.commit({"memory/zqold.md": None, PATH: public}, message="Move zqsubject")
    repo.commit({PATH: public.replace("project", "user")})
    assert leaks(repo) == []
    repo.commit({PATH: None})
    assert leaks(repo) == []


def test_a_private_note_that_git_ignores(repo):
    repo.commit({".gitignore": PATH, "memory/plain.md": note("plain"), PATH: TEXT, INDEX: LISTING})
    assert leaks(repo) == []


def test_a_shallow_clone_knows_what_was_just_deleted(mixed, tmp_path):
    assert leaks(mixed.clone(tmp_path / "shallow", "--depth=1").write({PATH: None})) == []


def test_findings_that_compare_with_it_are_left_out(mixed):
    claim = "The nightly export job runs with a timeout of {} seconds on the main cluster."
    twin = "Parcels leave the northern depot at dawn, and reach the harbour before the second ferry sails away."
    mixed.commit(
        {
            PATH: TEXT + claim.format(7351),
            "memory/told.md": note("told", claim.format(30)),
            "memory/zqtwin.md": note("zqtwin", twin, "user"),
            "memory/copy.md": note("copy", twin),
        }
    )
    assert {"conflicting-fact", "duplicate-topic"} <= {finding.rule for finding in mixed.findings()}
    assert leaks(mixed) == []
    assert "7351 seconds" not in formatted(memlint.report(project=mixed.root), report_html)


def test_an_index_over_its_cap_is_still_told(mixed):
    mixed.commit({INDEX: "Filler\n" * 200 + LISTING})
    overview = memlint.report(project=mixed.root)
    assert "size-cap" in [finding.rule for finding in overview.findings]
    assert overview.plan.decisions[0].kind == "over-cap"
    assert leaks(mixed) == []


def test_a_commit_that_touched_it_is_no_evidence(mixed):
    mixed.commit({"app.py": "1", "memory/app.md": note("app", "See `app.py`.")}, days_ago(300))
    mixed.commit({"app.py": "2", PATH: TEXT + "More."}, days_ago(5), "Mend the zqsubject")
    mixed.commit({"app.py": "3"}, days_ago(4), "Speed up")
    assert "Speed up" in str(memlint.report(project=mixed.root).plan)
    assert leaks(mixed) == []


def test_an_everyday_name_hides_only_its_links(repo):
    repo.store(profile=note("profile", kind="user"), plain=note("plain", "Profile the code first.\nSee [[profile]]."))
    assert memlint.report(project=repo.root).pages[1].text.endswith(f"Profile the code first.\n{WITHHELD}\n")


def test_secrets_are_masked_everywhere(repo, home):
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("Mine alone.")
    files = {f"memory/{KEY}.md": note(KEY, f"Use {KEY}", KEY, f"Is {KEY}"), "wiki/inbox.md": f"- Rotate {KEY}\n"}
    repo.commit(files, message=f"Add {KEY}")
    page = formatted(memlint.report(project=repo.root), report_html)
    assert KEY.lower()[4:] not in page.lower()
    assert f"Use {'*' * len(KEY)}" in page
    assert ".claude/CLAUDE.md" not in page


def test_another_scope_never_shows(repo, tmp_path):
    for scope, name in (("acme", "plain"), ("zqrival", "zqplan")):
        folder = f"projects/{scope}/memory"
        repo.write({f"{folder}/MEMORY.md": "", f"{folder}/{name}.md": note(name)})
    common = note("common", "See [zqlabel](../projects/zqrival/memory/zqplan.md).")
    repo.commit({"memory/common.md": common}, message="Start both, with zqsubject")
    project = Repo.create(tmp_path / "project")
    project.serve_from(repo, "acme")
    assert leaks(project) == []
