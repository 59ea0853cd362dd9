import shutil

import pytest

from support import INDEX, days_ago, note

_CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if _CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=_CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a repository's report. Any error, breach of the policy or request fails the test."""
    problems, tabs = [], []

    def open_report(repo, address="", **options):
        file = tmp_path / "report.html"
        repo.memlint("report", "--output", file)
        tabs.append(tab := browser.new_page(**options))
        tab.on("pageerror", lambda error: problems.append(str(error)))
        tab.on("console", lambda message: problems.append(message.text))
        tab.on("request", lambda request: request.url.startswith(file.as_uri()) or problems.append(request.url))
        tab.goto(file.as_uri() + address)
        return tab

    yield open_report
    for tab in tabs:
        tab.close()
    assert problems == []


@pytest.fixture
def garden(repo):
    """Two groups of linked notes, one stale note, an orphan and a pair of duplicates."""
    notes = {
        "deploys": note("deploys", "See [[staging]] and [[rollbacks]]."),
        "staging": note("staging", "It is rebuilt nightly by the scheduler. See [[rollbacks]]."),
        "rollbacks": note("rollbacks"),
        "billing": note("billing", "See [invoices](invoices.md)."),
        "invoices": note("invoices", description="Who gets the bill"),
        "receipts": note("receipts", description="Who gets the bill"),
    }
    repo.commit({"memory/freeze.md": note("freeze", kind="project")}, days_ago(100), "Note the freeze")
    repo.store(days_ago(10), **notes)
    listed = {INDEX: repo.read(INDEX) + "- [freeze](freeze.md)\n", "memory/stray.md": note("stray")}
    repo.commit(listed | {"memory/deploys.md": notes["deploys"] + "Never on Fridays.\n"}, days_ago(2), "Ban Fridays")
    return repo
