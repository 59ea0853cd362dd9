"""The action restores only a cache that the default branch wrote."""

import pytest

TRUNK, PULL = "refs/heads/main", "refs/pull/7/merge"


def choose(hub, ref=TRUNK, event="push", number=1, private=False, sha=None, clone=None, **inputs):
    clone = clone or hub.checkout(TRUNK)
    env = {
        "GITHUB_REF": ref,
        "GITHUB_SHA": sha or clone.git("rev-parse", "HEAD").stdout.strip(),
        "GITHUB_EVENT_NAME": event,
        "GITHUB_RUN_ID": str(number),
        "GITHUB_RUN_ATTEMPT": "1",
    }
    about = {"repository": {"private": private, "default_branch": "main"}}
    return hub.act(about, clone, script="cache.py", env=env, **inputs).outputs


def test_a_pull_request_gets_the_trunks_newest_cache_and_saves_none(hub):
    assert choose(hub)["restore"] == ""
    hub.server.caches += [(TRUNK, choose(hub, number=number)["save"]) for number in (10, 1)]
    chosen = choose(hub, PULL, "pull_request")
    assert (chosen["restore"], "save" in chosen) == (hub.server.caches[1][1], False)
    assert chosen["path"].endswith(".git/memlint/cache")


@pytest.mark.parametrize("ending", ["", "-forged"])
def test_a_key_that_another_ref_answers_to_is_not_restored(hub, ending):
    key = choose(hub)["save"]
    hub.server.caches += [(TRUNK, key), (PULL, key + ending)]
    assert choose(hub, PULL, "pull_request")["restore"] == ""


def test_only_a_job_on_the_trunks_own_commit_saves(hub):
    assert "save" in choose(hub, event="schedule")
    assert "save" not in choose(hub, "refs/heads/topic")
    assert "save" not in choose(hub, event="pull_request_target")
    assert "save" not in choose(hub, sha="1" * 40)


def test_a_public_repository_keeps_nothing_of_a_shared_layer(hub):
    assert choose(hub, shared="https://example.invalid/policy.git").keys() == {"path"}
    assert "save" in choose(hub, private=True, shared="https://example.invalid/policy.git")


def test_without_the_permission_a_job_runs_with_no_cache_at_all(hub):
    hub.server.caches, clone = None, hub.checkout(TRUNK)
    clone.memlint("check")
    assert choose(hub, clone=clone).keys() == {"path"}
    assert not (clone.root / ".git/memlint/cache").exists()
