import json
from pathlib import Path

from support import INDEX, note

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
    job = hub.act(hub.propose(GOOD), token="read-only")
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
    hub.propose({"memory/forgotten.md": note("forgotten")})
    clone = hub.checkout()
    job = hub.act({"schedule": "17 6 * * 1"}, clone, command="curate")
    assert job.summary.startswith("## Memory gardening")
    assert "memory/forgotten.md" in job.summary
    assert clone.git("status", "--porcelain").stdout == ""
