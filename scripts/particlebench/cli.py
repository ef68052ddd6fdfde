"""What every script does around its main function."""

import io
import os
import sys
from collections.abc import Callable, Sequence

EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


class InputError(Exception):
    """Bad usage or input. The message is one line that names the cause."""


class Reported(Exception):
    """Another program has said why the command ends here."""

    def __init__(self, status: int) -> None:
        self.status = status


def run(main: Callable[[Sequence[str]], int]) -> None:
    """Exits with main's status, or with one line in place of a traceback."""
    # Windows would write a pipe in its legacy code page, which lacks most of users' letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # Python would otherwise try the closed pipe once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        status = EXIT_USAGE
    except Reported as ending:
        status = ending.status
    except MemoryError:
        print("error: there is not enough memory for this input", file=sys.stderr)
        status = EXIT_USAGE
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    sys.exit(status)
