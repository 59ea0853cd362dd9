"""One line of `doctor`'s report."""

import shutil
import subprocess
from typing import NamedTuple

OK, WARN, FAIL = "ok", "warn", "fail"


class Diagnosis(NamedTuple):
    subject: str
    state: str
    message: str


def is_healthy(diagnoses: list[Diagnosis]) -> bool:
    return all(diagnosis.state != FAIL for diagnosis in diagnoses)


def version_of(command: list[str]) -> str | None:
    """Return what `--version` prints, or None if the command doesn't start memlint."""
    done = shutil.which(command[0]) and subprocess.run([*command, "--version"], capture_output=True, check=False)
    return done.stdout.decode().strip() if done and done.returncode == 0 else None
