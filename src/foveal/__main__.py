"""The `foveal` command, and `python -m foveal`."""

import sys


def run() -> None:
    """Load the command line and run it. Ctrl-C is quiet during the loading too."""
    try:
        from foveal.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    run()
