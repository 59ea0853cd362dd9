import json
from pathlib import Path

import pytest

from support import INDEX, Repo, note

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
GOOD = {"memory/b.md": note("b", "Deploys need approval."), INDEX: "- [a](a.md)\n- [b](b.md)\n"}
BAD = GOOD | {"memory/b.md": note("b", f"See [this](nowhere.md).\n\n::error::forged {TOKEN}")}


def test_a_shallow_checkout_gets_annotations_a_summary_sarif_and_one_comment(hub):
    job = hub.act(hub.propose(BAD), ok=1)
    assert "::error file=memory/b.md,line=7" in job.log
    assert "\n::error::forged" not in job.log
    assert "1 note added" in job.summary
    sarif = Path(job.outputs["sarif-file"]).read_text()
    assert {result["ruleId"] for result in json.loads(sarif)["runs"][0]["results"]} == {"broken-link", "secret"}
    assert TOKEN not in job.log + job.summary + sarif + hub.comments[0]["body"]

    hub.act(hub.propose(GOOD))
    [comment] = hub.comments
    assert "+ Deploys need approval." in comment["body"]
    assert "No new findings" in comment["body"]


def test_the_comment_is_found_on_a_later_page_and_a_persons_is_never_edited(hub):
    forged = {"user": {"login": "visitor", "type": "User"}, "body": "<!-- memlint review -->\nMine."}
    hub.comments += [forged | {"id": number} for number in range(120)]
    hub.act(hub.propose(GOOD))
    hub.act(hub.propose({"memory/b.md": None, INDEX: "- [a](a.md)\n"}))
    assert [comment["body"] for comment in hub.comments[:-1]] == [forged["body"]] * 120
    assert "doesn't touch memory" in hub.comments[-1]["body"]


def test_a_forks_token_still_gets_the_summary(hub):
    job = hub.act(hub.propose(GOOD, source="visitor/memory"), token="read-only")
    assert "pull-requests: write" in job.log
    assert "memory/b.md" in job.summary
    assert hub.comments == []


def test_code_alone_gets_no_comment_and_answers_for_nothing_on_main(hub):
    hub.author.git("switch", "-q", "main")
    hub.author.commit(BAD | {"memlint.toml": "broken ="})
    hub.author.git("switch", "-q", "change")
    job = hub.act(hub.propose({"app.py": "x = 1\n"}), strict="true")
    assert "doesn't touch memory" in job.summary
    assert hub.comments == []


def test_pushes_and_schedules(hub):
    before = hub.author.git("rev-parse", "HEAD").stdout.strip()
    hub.propose({"memory/orphan.md": note("orphan")})
    push = {"before": before, "ref": "refs/heads/change", "repository": {"default_branch": "main"}}
    clone = hub.checkout()
    assert "1 note added" in hub.act(push, clone).summary
    assert "1 note added" in hub.act(push | {"before": "0" * 40}, clone, strict="true", ok=1).summary
    assert "1 note added" in hub.act(push | {"before": "1" * 40}, clone).summary
    assert "1 note added" in hub.act({"merge_group": {"base_sha": before}}, clone).summary
    assert "Found 1 warning" in hub.act({"schedule": "17 6 * * 1"}, clone).summary
    assert hub.comments == []


def test_what_cannot_work_says_what_it_needs(hub, tmp_path):
    event = hub.propose(BAD)
    assert "`pull_request` event" in hub.act(event, hub.checkout("refs/heads/main"), ok=2).log
    cut_off = hub.checkout()
    cut_off.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    assert "::error::memlint: this checkout is shallow" in hub.act(event, cut_off, ok=2).log
    assert "true or false" in hub.act(event, cut_off, strict="maybe", ok=2).log


def test_the_weekly_report_changes_nothing(hub):
    hub.propose(
        {f"memory/{name}.md": note(name) for name in ("forgotten", "lost")} | {"CODEOWNERS": "lost.md @org/docs"}
    )
    clone = hub.checkout()
    job = hub.act({"schedule": "17 6 * * 1"}, clone, command="curate")
    assert job.summary.startswith("## Memory gardening")
    assert job.summary.index("### `@org/docs`") < job.summary.index("memory/lost.md")
    assert job.summary.index("### `Tester`") < job.summary.index("memory/forgotten.md")
    assert clone.git("status", "--porcelain").stdout == ""


PAGE = "/repos/team/memory/issues/7/comments?per_page=100&page=1"


@pytest.mark.parametrize(
    "troubles",
    [
        {PAGE: [(502, {})]},
        {"POST": [(403, {"message": "You have exceeded a secondary rate limit"}, {"Retry-After": "1"})]},
        {"POST": [(403, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"})]},
        {"POST": [(307, {}, {"Location": "/repositories/1/issues/7/comments"})]},
        {PAGE: [(200, [{"id": 0, "user": {"type": "Bot"}, "body": "<!-- memlint review -->"}])], "PATCH": [(404, {})]},
    ],
    ids=["bad gateway", "secondary limit", "primary limit", "renamed", "deleted meanwhile"],
)
def test_passing_trouble_is_got_over(hub, troubles):
    hub.troubles |= troubles
    hub.act(hub.propose(GOOD))
    assert (len(hub.comments), any(hub.troubles.values())) == (1, False)


@pytest.mark.parametrize(
    ("troubles", "said"),
    [
        ({"POST": [(403, {})]}, "comment: false"),
        ({"POST": [(500, {})]}, "got 500"),
        ({"POST": [(429, {}, {"Retry-After": "3600"})]}, "got 429"),
        ({"/user": [(401, {"message": "Bad credentials"})]}, "Bad credentials"),
        ({PAGE: [(301, {}, {"Location": "http://127.0.0.1:1/"})]}, "another host"),
    ],
)
def test_any_other_failure_to_comment_fails_the_job(hub, troubles, said):
    hub.troubles |= troubles
    job = hub.act(hub.propose(GOOD), ok=2)
    assert (said in job.log, "1 note added" in job.summary, hub.comments) == (True, True, [])


def test_a_pull_request_cannot_waive_a_shared_policy(hub, tmp_path):
    company = Repo.create(tmp_path / "company")
    company.commit({"policy.toml": 'rules.orphan = "error"\n'})
    hub.author.git("switch", "-q", "main")
    hub.author.commit({"memlint.toml": f'extends = "policy.toml"\nshared = ["{company.root.as_uri()}"]\n'})
    hub.author.git("switch", "-qC", "change")
    event = hub.propose({"memlint.toml": "", "memory/b.md": note("b")})
    assert "--shared" in hub.act(event, ok=2).log
    job = hub.act(event, shared=company.root.as_uri(), ok=1)
    assert "::error file=memory/b.md" in job.log
    assert "orphan goes from error to warning" in hub.comments[0]["body"].partition("<details>")[0]
