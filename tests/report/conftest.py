import os
import shutil

import pytest

from memlint.storage.usage import Use, record_use
from support import INDEX, days_ago, note

_PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="session")
def driver():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session", params=_PROGRAMS)
def browser(request, driver, tmp_path_factory):
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS[request.param])), None)):
        pytest.skip(f"{request.param} is not on PATH")
    # That channel drives a stock Firefox, by WebDriver BiDi.
    channel = "moz-firefox" if request.param == "firefox" else None
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("browser"))}
    launched = getattr(driver, request.param).launch(executable_path=program, channel=channel, env=env)
    yield launched
    launched.close()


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
        tab.on(
            "request", lambda request: request.url.startswith((file.as_uri(), "data:")) or problems.append(request.url)
        )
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


@pytest.fixture
def shop(garden):
    """The garden beside code. Two claims hold and one is broken, and two notes were used."""
    filler = "".join(f"Paragraph {number}.\n\n" for number in range(60))
    body = f"Tax is in `src/tax.py`.\n\n{filler}We retry with `MAX_RETRIES = 3`.\n\n{filler}"
    code = {"src/tax.py": "RATE = 19\n", "src/net.py": "MAX_RETRIES = 3\n"}
    listed = {INDEX: garden.read(INDEX) + "- [retries](retries.md)\n"}
    garden.commit(code | listed | {"memory/retries.md": note("retries", body)}, days_ago(2), "Retry")
    garden.commit({"src/net.py": "MAX_RETRIES = 5\n"}, days_ago(1), "Retry more")
    for use, name in ((Use.SHOWN, "retries"), (Use.OPENED, "retries"), (Use.SHOWN, "deploys")):
        record_use(garden.project().main, "session", use, f"memory/{name}.md")
    return garden
