"""How a shell script that git runs finds memlint."""

import shlex
import sys
from pathlib import Path

# It leaves the command in "$@".
FIND_MEMLINT = 'python={python}; if [ -x "$python" ]; then set -- "$python" -P -m memlint; else set -- memlint; fi'


def python_path() -> str:
    """Return the Python that runs memlint, as a word of a shell script."""
    return shlex.quote(Path(sys.executable).as_posix())
