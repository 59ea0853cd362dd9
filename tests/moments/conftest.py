import pytest

from support import note

PNPM = note("pnpm", "Install with pnpm, which the lock file is for.", "feedback", commands="[npm install]")
FORCE = note("force", "Rebase, and push again.", "feedback", commands="git push --force", enforce="yes")
PORT = note("port", "Stop the old server first.", "blocker", errors="\n  - Error: listen EADDRINUSE")
CENTS = note("cents", "Money is whole cents.", "pattern", paths="[src/billing/**]")
MIGRATIONS = note(
    "migrations",
    "The schema is twelve years old, and three teams own parts of it. Most tables have a history table beside them, "
    "which the reporting jobs read at night.\n\n"
    "Never run `alembic downgrade` on staging: it drops the audit tables. Write a forward migration instead.\n\n"
    "If psql says `could not obtain lock on relation`, the nightly vacuum is running, so wait for it.",
    "feedback",
    "What alembic may do to the staging database",
)
TIMERS = note(
    "utcnow",
    "Don't call `datetime.utcnow()` in the scheduler: it is naive, and jobs fired twice. Use `clock.now()`.",
    "feedback",
    "The scheduler never uses utcnow",
)


@pytest.fixture
def shop(repo):
    repo.write({"src/billing/tax.py": "RATE = 20\n", "src/jobs.py": "", "memlint.toml": 'audience = "personal"\n'})
    return repo.store(pnpm=PNPM, force=FORCE, port=PORT, cents=CENTS, migrations=MIGRATIONS, utcnow=TIMERS)
