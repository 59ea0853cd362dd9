"""The views of the page, in real browsers."""

import re

from browsing import VIEWS, back, ending, expect, go, titles
from support import INDEX, Repo, days_ago, note


def test_the_first_screen_answers_four_questions(shop, visit):
    tab = visit(shop, viewport={"width": 1280, "height": 720})
    expect(tab.locator("#believed")).to_contain_text("1 file in every session, and 9 notes to look up")
    expect(tab.locator("#false")).to_contain_text(re.compile(r"1 of 3 claims.*memory/retries.md:129.*5"))
    expect(tab.locator("#used")).to_contain_text(re.compile("2 of 9 notes in 1 session.*retriesshown 1×, opened 1×"))
    expect(tab.locator("#first .tag").first).to_have_text("outdated claim")
    for card in ("believed", "false", "used", "first"):
        expect(tab.locator(f"#{card}")).to_be_in_viewport(ratio=1)


def test_the_figures_are_those_of_status_and_curate(shop, visit):
    shop.commit({"memory/me.md": note("me", kind="user"), INDEX: shop.read(INDEX) + "- [me](me.md) — who I am\n"})
    tab, status = visit(shop), shop.json("status")
    tokens = sum(file["tokens"] for file in status["always_loaded"])
    errors = sum(count["findings"] for count in status["findings"] if count["severity"] == "error")
    expect(tab.locator(".figure strong")).to_have_text(["10", str(tokens), "1", "2", "2", str(errors)])
    go(tab, "Notes")
    expect(tab.locator("#note-count")).to_have_text("9 notes · 1 private, not shown · 1 other file")
    go(tab, "Plan")
    items = [item for item in shop.json("curate")["items"] if item["path"] != "memory/me.md"]
    expect(tab.locator(".task .command code")).to_have_text([item["command"] for item in items if item["command"]])


def test_the_overview_leads_to_the_detail(garden, visit):
    tab = visit(garden)
    expect(tab.locator("#decay .column").first).to_have_attribute("title", ending(": 1 stale, 7 fresh"))
    expect(tab.locator("#decay .column").last).to_have_attribute("title", ending(": 8 stale"))
    expect(tab.locator("#changed")).to_contain_text("Tester3 commits")
    tab.get_by_role("link", name="1 orphaned").click()
    expect(titles(tab)).to_have_text(["stray"])
    back(tab)
    tab.get_by_role("link", name=re.compile("^Errors")).click()
    expect(tab.locator("#finding-list .tag")).to_have_text(["error", "error"])
    tab.get_by_label("Severity").select_option("warning")
    expect(tab.locator("#finding-list .tag").first).to_have_text("warning")
    expect(tab.locator("#finding-list .tag.error")).to_have_count(0)
    go(tab, "Plan")
    expect(tab.locator("#plan-list .task .tag")).to_have_text(["duplicate", "orphan", "stale"])
    expect(tab.locator("#plan-list")).to_contain_text("memlint verify memory/freeze.md")
    expect(tab.locator(".bulk.all code")).to_have_text("memlint curate --apply")
    go(tab, "History")
    tab.get_by_label("Action").select_option("edited")
    expect(tab.locator("#history-list .subject")).to_have_text(["Ban Fridays", "Change"])


def test_a_nearly_full_index_is_a_warning(repo, visit):
    repo.commit({INDEX: "A line.\n" * 180})
    expect(visit(repo).locator("#believed .gauge").last).to_contain_text(re.compile(r"nearly full\s+180 / 200 lines"))
    assert "nearly full" in repo.memlint("status").stdout


def test_history_counts_what_its_labels_say(repo, visit):
    repo.commit({"memory/a.md": note("a"), "memory/b.md": note("b")}, days_ago(90), "Start")
    for number in range(3):
        repo.commit({"memory/a.md": note("a", f"Version {number}.")}, days_ago(2), f"Edit {number}")
    tab = visit(repo, "#history")
    expect(tab.locator("#history-list .lead")).to_have_text("4 commits, to 3 files")
    expect(tab.locator("#history-list .unit")).to_have_text("files per week")
    expect(tab.locator("#history-list .column").last).to_have_attribute("title", ending(": 1 changed"))
    tab.get_by_label("From").fill(str(days_ago(2)))
    expect(tab.locator("#history-list .lead")).to_have_text("3 commits, to 1 file")
    tab.get_by_label("Action").select_option(label="added (1 commit)")
    expect(tab.locator("#history-list")).to_contain_text("No commit matches")
    tab.get_by_label("From").fill("")
    tab.get_by_label("to", exact=True).fill(str(days_ago(90)))
    expect(tab.locator("#history-list .subject")).to_have_text(["Start"])


def test_a_phrase_is_found_across_lines_and_emphasis(repo, visit):
    repo.store(near=note("near", "Ask the **night\nporter** first."), apart=note("apart", "The porter works by night."))
    tab = visit(repo, "#notes?q=night+porter")
    expect(titles(tab)).to_have_count(2)
    for query in ('"night porter"', "“The NIGHT  porter” ask", '"night por'):
        tab.get_by_role("searchbox").fill(query)
        expect(titles(tab)).to_have_text(["near"])


def test_two_stores_have_distinct_captions(repo, visit):
    for side in ("api", "web"):
        repo.commit({f"{side}/.claude/memory/MEMORY.md": "", f"{side}/.claude/memory/a.md": note("a", side)})
    tab = visit(repo, "#links")
    expect(tab.locator(".base .name")).to_have_text(["api/.claude/memory/", "web/.claude/memory/"])
    go(tab, "Notes")
    expect(titles(tab).filter(has_text="a.md")).to_have_text([f"a ({s}/.claude/memory/a.md)" for s in ("api", "web")])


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
    reader.locator(".markdown").get_by_role("link", name="rollbacks").press("Enter")
    expect(reader.get_by_role("heading", level=2)).to_have_text("rollbacks")
    tab.keyboard.press("Escape")
    expect(tab.locator("#note-list a")).to_be_focused()
    expect(tab).to_have_url(ending("#notes?q=NIGHTLY+sched"))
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


def test_markup_stays_text(repo, visit):
    markup = "</script><!--<script><b id=live>bold</b><img src=picture.png> {{ 7 * 7 }}"
    body = f"{markup}\n[go](javascript:void) \u202ereversed"
    repo.commit({"memory/<i id=live>.md": note(f"'{markup}'", body, kind=f"'{markup}'")}, message=markup)
    tab = visit(Repo(repo.root.rename(repo.root.with_name("<u id=live>"))), "#nowhere?show=nonsense")
    for view in VIEWS:
        go(tab, view)
    expect(tab.locator("#history-list .subject")).to_have_text(markup)
    tab.get_by_role("link", name="<i id=live>.md").click()
    for selector in (".markdown", ".source"):
        expect(tab.locator(selector)).to_contain_text(markup)
        expect(tab.locator(selector)).to_contain_text("[go](javascript:void) <U+202E>reversed")
        expect(tab.locator("#live, img, a:not([href^='#'])")).to_have_count(0)
        tab.locator(".toggle").click()
    expect(tab.locator("meta[http-equiv]")).to_have_attribute(
        "content", re.compile("^default-src 'none'; (?!.*unsafe)")
    )


def test_an_empty_memory_says_what_comes_next(repo, visit):
    tab = visit(repo)
    expect(tab.locator("#decay")).to_contain_text("memlint add")
    hints = {"Plan": "Nothing to do", "Claims": "No claims", "Links": "No notes yet", "History": "No history yet"}
    for view, words in hints.items():
        go(tab, view)
        expect(tab.get_by_role("region", name=view)).to_contain_text(words)


def test_long_lists_come_in_batches(repo, visit):
    repo.store(**{f"n{number}": note(f"n{number}") for number in range(99)})
    tab = visit(repo, "#notes")
    expect(titles(tab)).to_have_count(60)
    tab.get_by_role("button", name="Show more (40 left)").click()
    expect(titles(tab)).to_have_count(100)
    expect(tab.locator("#note-list a").nth(60)).to_be_focused()
