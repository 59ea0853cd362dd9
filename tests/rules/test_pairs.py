import pytest

from support import note

TEXT = (
    "Deploys go through the staging cluster first, wait for smoke tests, and then roll out to production "
    "one region at a time while the on-call engineer watches error rates."
)


def rules(repo):
    return {f.rule for f in repo.findings()} & {"duplicate-topic", "similar-topic", "conflicting-fact"}


@pytest.mark.parametrize(
    "twin",
    [
        note("Deploy_Order"),
        note("b", description="about deploy-order."),
        note("b", TEXT.replace("watches", "monitors")),
        note("b", TEXT.upper().replace(", ", ",\n")),
    ],
    ids=["name", "description", "a word changed", "reformatted"],
)
def test_duplicates_show_both_places(repo, twin):
    findings = repo.store(a=note("deploy-order", TEXT), b=twin).findings("duplicate-topic")
    assert [(f.path, f.related[0].path) for f in findings] == [
        ("memory/a.md", "memory/b.md"),
        ("memory/b.md", "memory/a.md"),
    ]


def test_a_short_note_with_a_few_words_retouched(repo):
    text = (
        "Grafana latency board is what oncall watches. Check it when editing request handling code, "
        "since regressions page someone at night."
    )
    copy = "The " + text.replace("oncall", "on-call").replace("since", "as")
    assert rules(repo.store(a=note("a", text), b=note("b", copy))) == {"duplicate-topic"}


def test_a_cluster_is_one_finding_for_each_note(repo):
    names = [f"copy-{a}{b}" for a in "abcde" for b in "abcdef"]
    assert repo.store(**{name: note(name, TEXT) for name in names}).found("duplicate-topic") == [
        f"memory/{n}.md" for n in names
    ]


def test_duplicates_in_chinese(repo):
    text = "部署必须先经过预发环境，等待冒烟测试通过以后，再按地区逐步发布到生产环境，值班人员观察错误率。"
    assert rules(repo.store(a=note("a", text), b=note("b", text.replace("观察", "监控")))) == {"duplicate-topic"}


def test_what_repeats_by_design(repo):
    repo.write(
        {"other/MEMORY.md": "- [a](a.md)\n", "other/a.md": note("a", TEXT), "memory/archive/a.md": note("a", TEXT)}
    )
    weekly = {
        f"week-{n}": note(
            f"week-{n}",
            f"We reviewed the open pull requests, the error budget and the roadmap. The backlog has {n} items.",
        )
        for n in (1, 2)
    }
    repo.store(a=note("a", TEXT), b=note("b", TEXT, status="superseded"), s=note("s", TEXT, "session"), **weekly)
    assert rules(repo) == set()


def test_a_paraphrase_is_a_warning(repo):
    first = note(
        "no-db-mocks",
        "Integration tests must hit a real database. Mocks hid a broken migration.",
        description="Never mock the database in integration tests",
    )
    second = note(
        "real-db",
        "A broken migration once slipped past mocked tests, so integration tests run against the real database.",
        description="Integration tests need a real database, not mocks",
    )
    assert rules(repo.store(a=first, b=second)) == {"similar-topic"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The freeze starts on the 15th.", "The freeze starts on the 16th."),
        ("The freeze starts on 2026-03-15.", "The freeze starts on 2026-03-16."),
        ("Staging listens on port 9090.", "Staging listens on port 8080."),
        ("Always squash merge pull requests.", "Never squash merge pull requests."),
        ("The worker retries failed uploads.", "The worker does not retry failed uploads."),
        ("We deploy billing on Tuesdays.", "We deploy billing on Thursdays."),
        ("Platform owns the search ranking service.", "Growth owns the search ranking service."),
        ("Use pnpm to install packages.", "Use yarn to install packages."),
        ("We use Sentry for error tracking.", "We use Rollbar for error tracking."),
        (f"{TEXT} The canary gets 5 percent of traffic.", f"{TEXT} The canary gets 10 percent of traffic."),
    ],
)
def test_conflicts_are_never_duplicates(repo, first, second):
    assert rules(repo.store(a=note("a", first), b=note("b", second))) == {"conflicting-fact"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("All 85 backend tests pass.", "All 89 backend tests pass."),
        ("See lines 10-20 of the retrospective.", "See lines 30-40 of the retrospective."),
        ("The team agreed on 2026-01-05.", "The team agreed on 2026-02-07."),
        ("Don't squash merges.", "Never squash merges."),
    ],
)
def test_what_is_no_conflict(repo, first, second):
    assert not repo.store(a=note("a", first), b=note("b", second)).found("conflicting-fact")


def test_an_exact_copy_stands_out_among_notes_from_one_template(repo):
    names = [f"{a}{b}" for a in "abcde" for b in "abcdef"]
    notes = {
        name: note(name, f"{TEXT} The canary gets {number} percent of traffic.") for number, name in enumerate(names)
    }
    repo.store(**notes, zz=notes["cc"].replace("cc", "zz"))
    assert repo.found("duplicate-topic") == ["memory/cc.md", "memory/zz.md"]


def test_the_advice_keeps_the_established_note(repo):
    repo.store(z=note("z", TEXT)).write({"memory/a.md": note("a", TEXT)})
    assert all("merge memory/a.md --into memory/z.md" in f.advice for f in repo.findings("duplicate-topic"))
