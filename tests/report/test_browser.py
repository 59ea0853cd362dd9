"""The page, in real Chromium."""

import re

import pytest

from support import Repo, note

expect = pytest.importorskip("playwright.sync_api").expect
VIEWS = ("Overview", "Plan", "Notes", "Links", "History")


def titles(tab):
    return tab.locator("#note-list .title b")


def go(tab, view):
    tab.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(tab.get_by_role("region", name=view)).to_be_visible()


def test_the_overview_answers_and_leads_to_the_detail(garden, visit):
    tab = visit(garden)
    tokens = sum(file["tokens"] for file in garden.json("status")["always_loaded"])
    expect(tab.locator(".figure strong")).to_have_text(["8", str(tokens), "1", "2"])
    expect(tab.locator("#decay .column").first).to_have_attribute("title", _ending(": 1 stale, 7 fresh"))
    expect(tab.locator("#decay .column").last).to_have_attribute("title", _ending(": 8 stale"))
    expect(tab.locator("#first")).to_contain_text("memlint curate --apply")
    expect(tab.locator("#changed")).to_contain_text("Tester3 commits")
    tab.get_by_role("link", name="1 orphaned").click()
    expect(titles(tab)).to_have_text(["stray"])
    tab.go_back()
    go(tab, "Plan")
    expect(tab.locator("#plan-list .task .tag")).to_have_text(["duplicate", "stale"])
    expect(tab.locator("#plan-list")).to_contain_text("memlint verify memory/freeze.md")
    go(tab, "History")
    tab.get_by_label("Action").select_option("edited")
    expect(tab.locator("#history-list .subject")).to_have_text(["Ban Fridays", "Change"])


def test_search_filter_and_read_by_keyboard(garden, visit):
    tab = visit(garden)
    tab.keyboard.press("/")
    tab.keyboard.type("NIGHTLY sched")
    expect(titles(tab)).to_have_text(["staging"])
    expect(tab.locator("#note-list mark")).to_have_text(["nightly", "sched"])
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    reader = tab.get_by_role("dialog")
    expect(reader).to_contain_text("It is rebuilt nightly")
    reader.get_by_role("link", name="deploys").press("Enter")
    expect(reader.locator(".commit .subject")).to_have_text(["Ban Fridays", "Change"])
    reader.get_by_role("link", name="[[rollbacks]]").press("Enter")
    expect(reader.get_by_role("heading", level=2)).to_have_text("rollbacks")
    tab.keyboard.press("Escape")
    expect(tab.locator("#note-list a")).to_be_focused()
    expect(tab).to_have_url(_ending("#notes?q=NIGHTLY+sched"))
    tab.get_by_role("searchbox").fill("(")
    tab.get_by_label("Condition").select_option("stale")
    expect(tab.locator("#note-list")).to_contain_text("Nothing matches")
    tab.get_by_role("searchbox").fill("")
    tab.reload()
    expect(titles(tab)).to_have_text(["freeze"])


def test_the_map_groups_and_marks_notes(garden, visit):
    tab = visit(garden, "#links")
    expect(tab.locator(".base .name")).to_have_text(["deploys", "billing", "memory/"])
    expect(tab.locator(".base circle")).to_have_count(8)
    expect(tab.locator(".base circle.twin")).to_have_count(2)
    tab.locator(".base circle.orphan").hover()
    expect(tab.locator(".tip")).to_have_text("stray0 links · orphan")
    tab.mouse.move(0, 0)
    tab.get_by_role("application").press("ArrowRight")
    expect(tab.locator(".overlay circle")).to_have_count(3)
    tab.keyboard.press("Enter")
    expect(tab.locator("#reader-title")).to_have_text("deploys")


def test_the_mechanical_items_share_one_command(repo, visit):
    repo.store(over=note("over", expires="2020-01-01"))
    expect(visit(repo).locator(".mechanical code")).to_have_text("memlint curate --apply")


def test_markup_stays_text(repo, visit):
    markup = "</script><!--<script><b id=live>bold</b><img src=picture.png> {{ 7 * 7 }}"
    body = f"{markup}\n[go](javascript:void) \u202ereversed"
    repo.commit({"memory/<i id=live>.md": note(f"'{markup}'", body, kind=f"'{markup}'")}, message=markup)
    tab = visit(Repo(repo.root.rename(repo.root.with_name("<u id=live>"))), "#nowhere?show=nonsense")
    for view in VIEWS:
        go(tab, view)
    expect(tab.locator("#history-list .subject")).to_have_text(markup)
    tab.get_by_role("link", name="<i id=live>.md").click()
    expect(tab.locator(".source")).to_contain_text(markup)
    expect(tab.locator(".source")).to_contain_text("[go](javascript:void) <U+202E>reversed")
    expect(tab.locator("meta[http-equiv]")).to_have_attribute(
        "content", re.compile("^default-src 'none'; (?!.*unsafe)")
    )
    expect(tab.locator("#live, img, a:not([href^='#'])")).to_have_count(0)


def test_an_empty_memory_says_what_comes_next(repo, visit):
    tab = visit(repo)
    expect(tab.locator("#decay")).to_contain_text("memlint add")
    for view, words in (("Plan", "Nothing to do"), ("Links", "No notes yet"), ("History", "No history yet")):
        go(tab, view)
        expect(tab.get_by_role("region", name=view)).to_contain_text(words)


def test_dark_and_narrow(garden, visit):
    garden.commit({f"memory/{'long' * 40}.md": note("long" * 40, "word" * 200)})
    tab = visit(garden, color_scheme="dark", viewport={"width": 360, "height": 700})
    expect(tab.locator("html")).to_have_css("background-color", "rgb(18, 20, 22)")
    tab.get_by_role("button", name="light and dark").click()
    expect(tab.locator("html")).to_have_css("background-color", "rgb(246, 245, 242)")
    for view in VIEWS:
        go(tab, view)
        assert tab.locator("html").evaluate("root => root.scrollWidth") <= 360, view


def test_long_lists_come_in_batches(repo, visit):
    repo.store(**{f"n{number}": note(f"n{number}") for number in range(99)})
    tab = visit(repo, "#notes")
    expect(titles(tab)).to_have_count(60)
    tab.get_by_role("button", name="Show more (40 left)").click()
    expect(titles(tab)).to_have_count(100)
    expect(tab.locator("#note-list a").nth(60)).to_be_focused()


def _ending(text):
    return re.compile(f"{re.escape(text)}$")
