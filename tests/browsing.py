"""Steps in the report's page."""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
VIEWS = ("Overview", "Plan", "Notes", "Claims", "Findings", "Links", "History")


def titles(tab):
    return tab.locator("#note-list .title b")


def go(tab, view):
    tab.get_by_role("navigation").get_by_role("link", name=view).click()
    expect_view(tab, view)


def expect_view(tab, view):
    expect(tab.get_by_role("region", name=view)).to_be_visible()


def back(tab):
    """Playwright's own waits for a load, which Firefox doesn't announce within a page."""
    tab.evaluate("new Promise(done => { addEventListener('popstate', () => done()); history.back() })")


def ending(text):
    return re.compile(f"{re.escape(text)}$")
