"""The entry point."""

import atexit
import gc


def main() -> None:
    # Loading tables makes many objects and no cycles, and each collection would walk them all.
    gc.set_threshold(1_000_000)
    from memlint.cli.main import run

    atexit.register(gc.freeze)  # and the process is about to give all its memory back anyway
    run()


if __name__ == "__main__":
    main()
