"""Reading a note, and moving about, in real browsers."""

import re

import pytest

from browsing import VIEWS, back, ending, expect, expect_view, go, titles
from support import INDEX, note

DARK, LIGHT = "rgb(18, 20, 22)", "rgb(246, 245, 242)"
RICH = """# Guide

| Step | Who |
|---|--:|
| [ship](deploys.md) | *me* |

> Quoted, with [[staging|the rehearsal]].

1. See `billing.md`, [the end](retries.md#L129), [code](../src/tax.py) and [a ghost](ghost.md).
   - [x] ![a chart](https://example.com/chart.png) or https://example.com/page.

```sh
echo <b>hello</b>
```
"""


def scrolled(tab):
    return tab.evaluate("Math.round(scrollY)")


@pytest.fixture
def library(shop):
    shop.commit({"memory/guide.md": note("guide", RICH), INDEX: shop.read(INDEX) + "- [guide](guide.md)\n"})
    return shop


def test_a_note_is_rendered_and_every_link_leads_somewhere(library, visit):
    tab = visit(library, "#notes?note=memory/guide.md")
    text = tab.locator(".markdown")
    expect(text.locator("table th, table td")).to_have_text(["Step", "Who", "ship", "me"])
    expect(text.locator(".dead")).to_have_text("a ghost")
    expect(text.locator("a[target=_blank][rel~=noreferrer]")).to_have_text(
        ["image: a chart", "https://example.com/page"]
    )
    leads = {
        "ship": "deploys",
        "the rehearsal": "staging",
        "billing.md": "billing",
        "the end": "retries",
        "code": "tax.py",
    }
    for label, title in leads.items():
        text.get_by_role("link", name=label, exact=True).click()
        expect(tab.locator("#reader-title")).to_have_text(title)
        back(tab)
    tab.get_by_role("button", name="Source").click()
    expect(tab.locator(".source .line")).to_have_text(library.read("memory/guide.md").splitlines())


@pytest.mark.parametrize("view", ["Plan", "Claims", "Findings"])
def test_a_place_opens_at_its_line_beside_what_the_code_says(shop, visit, view):
    tab = visit(shop)
    go(tab, view)
    tab.get_by_role("link", name="retries.md:129").first.click()
    for _ in ("rendered", "source"):
        expect(tab.locator("mark.broken")).to_be_in_viewport()
        expect(tab.locator("mark.broken")).to_contain_text("MAX_RETRIES = 3")
        expect(tab.locator(".target + .remark")).to_contain_text(re.compile("^Broken claim line 129: .*5"))
        expect(tab.locator(".remark")).to_have_count(1)
        tab.locator(".toggle").click()
    expect(tab.locator(".facts")).to_contain_text("Claims1 broken, 2 holdUseshown 1×, opened 1×")


def test_back_is_always_one_step(library, visit):
    tab = visit(library)
    go(tab, "Claims")
    go(tab, "Notes")
    go(tab, "Notes")
    tab.get_by_role("searchbox").press_sequentially("guide")
    for close in (lambda: tab.keyboard.press("Escape"), tab.get_by_role("button", name="Close").click):
        titles(tab).first.click()
        tab.get_by_role("button", name="Source").click()
        tab.locator("#reader-links").get_by_role("link", name="deploys").click()
        close()
        tab.wait_for_function("() => location.hash === '#notes?q=guide'")
    back(tab)
    expect_view(tab, "Claims")
    expect(tab.get_by_role("dialog")).to_be_hidden()
    back(tab)
    expect_view(tab, "Overview")


def test_a_note_opened_by_its_address_closes_in_place(shop, visit):
    tab = visit(shop, "#plan?note=memory/deploys.md")
    tab.locator(".markdown").get_by_role("link", name="staging").click()
    tab.keyboard.press("Escape")
    expect(tab).to_have_url(ending("#plan"))


def test_positions_outlast_closing_going_back_and_reloading(repo, visit):
    body = "A line.\n\n" * 80 + "See [[n0]]."
    repo.store(**{f"n{number}": note(f"n{number}", f"{number} {body}") for number in range(99)})
    tab = visit(repo, "#notes")
    tab.get_by_role("button", name="Show more").click()
    titles(tab).nth(90).click()
    position, link = scrolled(tab), tab.locator(".markdown a")
    assert position > 4000
    link.click()
    expect(link).not_to_be_in_viewport()
    back(tab)
    expect(link).to_be_in_viewport()
    tab.reload()
    expect(link).to_be_in_viewport()
    tab.keyboard.press("Escape")
    tab.wait_for_function("() => location.hash === '#notes'")
    assert scrolled(tab) == position
    tab.keyboard.press("Shift")
    tab.locator("nav a", has_text="History").dispatch_event("click")
    assert scrolled(tab) == 0
    tab.reload()
    back(tab)
    assert scrolled(tab) == position


def test_the_theme_outlasts_a_reload(garden, visit):
    tab = visit(garden)
    for colour in (DARK, LIGHT):
        tab.get_by_role("button", name="light and dark").click()
        tab.reload()
        expect(tab.locator("html")).to_have_css("background-color", colour)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # a stock Firefox ignores `color_scheme`
def test_dark_and_narrow(garden, visit):
    garden.commit({f"memory/{'long' * 40}.md": note("long" * 40, "word" * 200)})
    tab = visit(garden, color_scheme="dark", viewport={"width": 360, "height": 700})
    expect(tab.locator("html")).to_have_css("background-color", DARK)
    tab.get_by_role("button", name="light and dark").click()
    expect(tab.locator("html")).to_have_css("background-color", LIGHT)
    for view in VIEWS:
        go(tab, view)
        assert tab.locator("html").evaluate("root => root.scrollWidth") <= 360, view


def test_a_phone_shows_whole_names_and_line_numbers(library, visit):
    name = "a_name_of_great_length_" * 4
    library.commit({f"memory/deep/down/{name}.md": note(name, "word" * 200 + "\n" * 1200 + "It broke yesterday.")})
    tab = visit(library, viewport={"width": 390, "height": 700})
    cut = """() => [...document.querySelectorAll(".path, .title b, .brief a, .gauge .name, nav a, h1, h2, .line")]
        .filter((each) => each.getBoundingClientRect().right > innerWidth
            || (each.clientWidth && each.scrollWidth > each.clientWidth + 1))
        .map((each) => each.textContent)"""
    for view in VIEWS:
        go(tab, view)
        assert tab.evaluate(cut) == [], view
        assert tab.locator("html").evaluate("root => root.scrollWidth") <= 390, view
    go(tab, "Findings")
    tab.get_by_role("link", name=f"{name}.md:1207").click()
    tab.get_by_role("button", name="Source").click()
    assert tab.evaluate(cut) == []


@pytest.mark.parametrize("switches", [0, 1], ids=["light", "dark"])
def test_every_view_meets_wcag_aa(library, visit, switches):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    tab = visit(library)
    for _ in range(switches):
        tab.get_by_role("button", name="light and dark").click()
    notes = (
        f"notes?note=memory/{rest}" for rest in ("guide.md", "retries.md&line=129", "retries.md&line=129&as=source")
    )
    for address in (*map(str.lower, VIEWS), "notes?q=retry", *notes):
        tab.evaluate("address => { location.hash = address }", address)
        found = axe.run(tab, options={"runOnly": ["wcag2a", "wcag2aa", "wcag21aa"]}).response["violations"]
        assert [(fault["id"], node["html"]) for fault in found for node in fault["nodes"]] == [], address
