#!/usr/bin/env python3
"""Time the report on a generated store, and its page in Chromium: report.py NOTES

Needs memlint and chromium on PATH, and Playwright. A step's time is what the page's main thread spent on scripts,
styles, layout and painting, as CPU time, so other work on the machine counts little. It is the median of five loads.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright
from sandbox import sandbox
from speed import generate

LOADS = 5
STEPS: dict[str, Callable[[Page], object]] = {
    "list the notes": lambda tab: tab.keyboard.press("/"),
    "first key of a search": lambda tab: tab.keyboard.type("k"),
    "next key": lambda tab: tab.keyboard.type("a"),
    "open a note": lambda tab: (tab.keyboard.press("ArrowDown"), tab.keyboard.press("Enter")),
    "close it": lambda tab: tab.keyboard.press("Escape"),
    "show history": lambda tab: tab.evaluate("location.hash = '#history'"),
    "draw the map": lambda tab: tab.evaluate("location.hash = '#links'"),
    "choose a note on it": lambda tab: tab.locator(".map").press("ArrowRight"),
}
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 50))))"


def walk_through(browser: Browser, page: Path) -> dict[str, float]:
    tab = browser.new_page()
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    seconds, spent = {}, 0.0
    for name, step in {"load": lambda tab: tab.goto(page.as_uri()), **STEPS}.items():
        step(tab)
        tab.evaluate(TWO_FRAMES)
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        seconds[name], spent = metrics["TaskDuration"] - spent, metrics["TaskDuration"]
    tab.close()
    return seconds


def main(count: int) -> None:
    with sandbox() as box:
        repo = box.repository("store", generate(count, seed=1)[0])
        for state in ("no cache", "cached"):
            before = os.times()
            box.run(repo, "memlint", "report").check_returncode()
            after = os.times()
            used = after.children_user + after.children_system - before.children_user - before.children_system
            print(f"memlint report, {state}: {used:.1f} s of CPU")
        page = repo / "memlint-report.html"
        print(f"page: {page.stat().st_size / 1e6:.1f} MB")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            walks = [walk_through(browser, page) for _ in range(LOADS)]
        for name in walks[0]:
            print(f"{name}: {1000 * median(walk[name] for walk in walks):.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]))
