"""What every command of the project does around its own work."""

import argparse
import os
import sys
from collections.abc import Sequence

from rewriter.errors import RewriterError


def run_command(parser: argparse.ArgumentParser, argv: Sequence[str] | None = None) -> int:
    """Call the `run` default of the parsed command, and turn expected failures into a message."""
    arguments = parser.parse_args(argv)
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:
        # Python flushes stdout at exit, which would report the closed pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except RewriterError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}. Check the path." if error.filename else str(error)
    except KeyboardInterrupt:
        return 130
    print(f"{parser.prog}: error: {message}", file=sys.stderr)
    return 1


def positive_int(text: str) -> int:
    """An argparse type."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def probability(text: str) -> float:
    """An argparse type."""
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return float(text)
