#!/usr/bin/env python3
"""Build a made-up store and take the picture of its report: report_picture.py docs/report.png

Needs memlint and chromium on PATH, and Playwright.
"""

from __future__ import annotations

import json
import random
import shutil
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright
from sandbox import Sandbox, note, sandbox

TODAY = date(2027, 1, 1)
AUTHORS = ("agent", "agent", "agent", "laptop", "laptop", "desktop")
# Days before today, type, name and description. Each note links to an earlier one of its topic.
TOPICS = {
    "Releases": """
        292 decision deploys Every release goes through staging first
        270 pattern rollbacks Roll back by redeploying the previous tag
        236 reference staging-data Staging is reseeded from fixtures each night
        166 feedback small-changes Keep a pull request to one concern
        131 pattern feature-flags Unfinished work ships dark, behind a flag
        88 project runner-move The build is moving to larger runners
        45 project holiday-freeze No releases from 2026-12-18 to 2026-12-28
        17 reference canary A canary takes a tenth of traffic for an hour
    """,
    "Payments": """
        290 decision ledger Ledger rows are append-only
        262 feedback money-in-cents Amounts are integers, never floats
        215 pattern idempotency Each charge carries a key, so retries are safe
        163 reference webhook-retries The provider retries a webhook for three days
        128 blocker sandbox-limits The payment sandbox throttles parallel tests
        75 reference refund-window Refunds are allowed for thirty days
        38 project tax-rewrite Tax is being split out into its own service
        9 reference refund-policy Refunds are allowed for thirty days
    """,
    "Database": """
        285 decision postgres One database, with a schema for each service
        240 feedback migrations Add a column in one release, and use it in the next
        158 reference replicas Reports read from the replica, which can lag
        124 pattern batched-backfills Backfill a thousand rows at a time
        96 reference backups Backups are restored and checked monthly
        52 project order-partitions The orders table is being partitioned by month
        24 pattern advisory-locks Scheduled jobs take a lock before they start
    """,
    "Testing": """
        288 feedback real-database Test against a real database, without mocks
        208 feedback frozen-clock Pass the clock in, and never sleep in a test
        140 pattern factories Build test data with factories
        103 reference browser-tests Browser tests cover checkout alone
        80 feedback failing-test-first Reproduce a bug before mending it
        41 decision contract-tests Carriers are tested against recorded replies
        12 pattern seeded-randomness Print the seed when a property test fails
        4 reference coverage Coverage is reported but never enforced
    """,
}
UNLISTED = ("advisory-locks", "coverage")
EXPIRING = {"holiday-freeze": "2026-12-28", "canary": "2027-04-30", "sandbox-limits": "2027-07-31"}
INSTRUCTIONS = "# Shop\n\n" + "".join(
    f"## {topic}\n\n"
    + "".join(f"- Rule {n} of {topic.lower()}: a convention that every session needs.\n" for n in range(28))
    for topic in TOPICS
)
# Notes that cite the code. Each has the file, what it held when the note was written, and what it holds now.
CITING = {
    "refund-window": ("src/refunds.py", "REFUND_DAYS = 30", "REFUND_DAYS = 14"),
    "batched-backfills": ("src/backfill.py", "BATCH_ROWS = 1000", "BATCH_ROWS = 250"),
    "canary": ("src/rollout.py", "CANARY_PERCENT = 10", None),
    "idempotency": ("src/charges.py", "KEY_HOURS = 24", None),
    "webhook-retries": ("src/webhooks.py", "RETRY_DAYS = 3", None),
    "replicas": ("src/reports.py", "MAX_LAG_SECONDS = 60", None),
}
OPENED = ("deploys", "migrations", "money-in-cents", "real-database", "ledger", "factories", "rollbacks", "postgres")


def changes() -> Iterator[tuple[int, str, str]]:
    """How many days ago, the file, and the text that was added to it."""
    rng = random.Random(1)
    yield 294, "CLAUDE.md", INSTRUCTIONS
    yield from ((295, path, f"{old}\n") for path, old, _ in CITING.values())
    for rows in TOPICS.values():
        earlier: list[str] = []
        for age, kind, name, description in (row.split(maxsplit=3) for row in rows.strip().split("\n")):
            path, link = (
                f"memory/{name}.md",
                f" See [[{rng.choice(earlier)}]]." if earlier and rng.random() < 0.8 else "",
            )
            fields = kind + (f"\n  expires: {EXPIRING[name]}" if name in EXPIRING else "")
            cited = " `{}` has `{}`.".format(*CITING[name]) if name in CITING else ""
            yield int(age), path, note(name, description, f"{description}.{cited}{link}", fields)
            if name not in UNLISTED:
                yield int(age), "memory/MEMORY.md", f"- [{name}]({name}.md) — {description}\n"
            for days in rng.sample(range(1, 40), rng.randint(0, 3)):
                if days < int(age) and kind != "project":
                    yield int(age) - days, path, f"\nRevised on {TODAY - timedelta(int(age) - days)}.\n"
            earlier.append(name)


def build(box: Sandbox) -> Path:
    repo, rng = box.root / "shop", random.Random(2)
    (repo / "memory").mkdir(parents=True)
    (repo / "src").mkdir()
    box.git(repo, "init", "-q")
    for age, path, text in sorted(changes(), key=lambda change: -change[0]):
        with (repo / path).open("a", encoding="utf-8") as file:
            file.write(text)
        author = {"GIT_AUTHOR_NAME": rng.choice(AUTHORS), "GIT_AUTHOR_DATE": f"{TODAY - timedelta(age)}T12:00:00Z"}
        box.git(repo, "add", path)
        box.git(repo, "commit", "-q", "-m", f"Update {Path(path).stem}", env=author)
    for path, old, new in CITING.values():
        (repo / path).write_text(f"{new or old}\n", encoding="utf-8")
    box.git(repo, "commit", "-qam", "Tighten the limits", env={"GIT_AUTHOR_DATE": f"{TODAY}T09:00:00Z"})
    return repo


def hold_sessions(box: Sandbox, repo: Path) -> None:
    """Tell the hooks of sessions in which the agent reads some notes."""
    rng = random.Random(3)
    for session in range(12):
        reads = [{"tool_input": {"file_path": str(repo / f"memory/{name}.md")}} for name in rng.sample(OPENED, 3)]
        events = [{"hook_event_name": "PreToolUse", "tool_name": "Read", **read} for read in reads]
        for event in ({"hook_event_name": "SessionStart", "source": "startup"}, *events):
            payload = json.dumps({"session_id": f"session-{session}", "cwd": str(repo), **event})
            box.run(repo, "memlint", "hook", stdin=payload).check_returncode()


def main(picture: str) -> None:
    with sandbox() as box, sync_playwright() as playwright:
        hold_sessions(box, repo := build(box))
        box.run(repo, "memlint", "report", "--today", str(TODAY)).check_returncode()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1160, "height": 715}, device_scale_factor=1.25)
        tab.goto((repo / "memlint-report.html").as_uri())
        tab.screenshot(path=picture)


if __name__ == "__main__":
    main(sys.argv[1])
