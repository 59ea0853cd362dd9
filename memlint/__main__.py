"""The entry point."""

import atexit
import gc
import os
import sys


def main() -> None:
    if __name__ == "__main__" and not sys.flags.safe_path:
        del sys.path[0]  # `python -m` puts the current folder first, and that is the repository to check
    if sys.getfilesystemencoding() != "utf-8":  # notes and their names are UTF-8, whatever the locale
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "memlint", *sys.argv[1:]])
    # Loading tables makes many objects and no cycles, and each collection would walk them all.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # and the process is about to give all its memory back anyway
    # Click is slow to import, and its exit status for a usage error is the one that blocks an agent.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv) and not os.isatty(0):
        from memlint.agent.hooks.entry import run_hook

        run_hook(sys.argv[2:])
        os._exit(0)  # at once: the agent waits while the interpreter is taken down
    else:
        try:
            if sys.argv[1:] in (["check"], ["check", "--staged"]):
                from memlint.cli.process import run_check

                run_check(staged="--staged" in sys.argv)
            from memlint.cli.main import run

            run()
        except KeyboardInterrupt:  # while click was still loading
            sys.exit(130)


if __name__ == "__main__":
    main()
