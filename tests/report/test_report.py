from datetime import date, timedelta

import memlint
from memlint.curation.overview import pages
from memlint.memory.freshness import state_of
from support import INDEX, Repo, days_ago, note


def test_it_writes_one_file_and_the_same_each_time(garden):
    assert "Wrote 8 notes to memlint-report.html" in garden.memlint("report").stdout
    assert garden.git("status", "--short").stdout == "?? memlint-report.html\n"
    assert garden.memlint("report", "--output", "-").stdout == garden.read("memlint-report.html")


def test_it_overwrites_only_html(garden):
    before = garden.read(INDEX)
    assert "no HTML file" in garden.memlint("report", "--output", INDEX, ok=1).stderr
    assert "can't be written" in garden.memlint("report", "--output", f"{INDEX}/page.html", ok=2).stderr
    assert garden.read(INDEX) == before


def test_without_memory_and_without_git(tmp_path):
    folder = Repo(tmp_path / "plain").write({"README.md": "Hello"})
    assert "No memory was found" in folder.memlint("report", ok=2).stderr
    page = folder.write({"notes/a.md": note("a")}).memlint("report", "--store", "notes", "--output", "-").stdout
    assert "this folder is not in git. <code>memlint init</code>" in page
    assert '"state":"unknown"' in page


def test_the_forecast_is_what_check_will_say_on_the_day(repo):
    soon = date.today() + timedelta(9)
    repo.store(days_ago(20), a=note("a"), b=note("b", kind="project"), c=note("c", decay=30), d=note("d", expires=soon))

    def state(page, days):
        return state_of(repo.memory(today=date.today() + timedelta(days)), page.path)

    _, a, b, c, d = memlint.report(project=repo.root).pages
    for page in (a, b, c):
        assert [state(page, page.decay.stale_in - 1), state(page, page.decay.stale_in)] == ["fresh", "stale"]
    for page in (c, d):
        assert state(page, page.decay.expired_in - 1) != "expired" == state(page, page.decay.expired_in)


def test_history_follows_a_note_through_moves_and_not_its_namesake(repo):
    repo.commit({"memory/old.md": note("first")}, days_ago(3))
    repo.commit({"memory/old.md": None, "memory/new.md": note("first")}, days_ago(2))
    repo.commit({"memory/old.md": note("second", "Nothing alike.")}, days_ago(1))
    overview = memlint.report(project=repo.root)
    told = [(t.action, t.path, t.page) for c in overview.commits for t in c.touches if t.path != INDEX]
    assert told == [
        ("added", "memory/old.md", "memory/old.md"),
        ("renamed", "memory/new.md", "memory/new.md"),
        ("added", "memory/old.md", "memory/new.md"),
    ]


def test_long_texts_are_cut(repo):
    repo.store(long=note("long", "Many words. " * 50_000))
    page = memlint.report(project=repo.root).pages[1]
    assert (len(page.text), page.is_cut) == (pages.MAX_TEXT, True)


def test_use_never_enters_git(shop):
    assert "Git ignores it" in shop.memlint("report").stdout
    assert '"opened":1' in shop.read("memlint-report.html")
    assert shop.git("status", "--short").stdout == ""
    shop.commit({"docs/memory.html": ""})
    shop.memlint("report", "--output", "docs/memory.html")
    assert '"opened":1' not in shop.read("docs/memory.html")
    assert '"opened":1' not in shop.memlint("report", "--output", "-", env={"CI": "true"}).stdout


def test_a_report_is_no_code_that_could_bear_a_claim_out(repo):
    repo.write({"app.py": "def old_name(): ...\n"}).store(a=note("a", "Call `old_name()`."))
    repo.commit({"app.py": "def new_name(): ...\n"})
    repo.memlint("report", "--output", "page.html")
    for _ in ("untracked", "committed"):
        assert [claim["verdict"] for claim in repo.json("claims")["claims"]] == ["broken"]
        repo.commit()


def test_a_linked_project_has_its_own_name_and_caps(repo, tmp_path):
    project = Repo.create(tmp_path / "shop")
    project.commit({"CLAUDE.md": "A rule.\n" * 251})
    project.serve_from(repo.store(a=note("a")), None)
    overview = memlint.report(project=project.root)
    assert (overview.name, overview.cost.caps[0]) == ("shop", ("./CLAUDE.md", 251, 200, "lines", "over its cap"))
