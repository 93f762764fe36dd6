"""A rewriter whose results do not depend on trained weights. Run as a module, it is `rewriter-chat` with that."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from rewriter import Edit, Result, Rewriter, Source
from rewriter.result import apply_edits
from tests.commands import wait_for

ROOT = Path(__file__).parents[2]
STUB_CHAT = [sys.executable, "-m", "tests.chatbot.stubs"]
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Ii]t)\b|[他它]")
_NAME = re.compile(r"Messi|Ronaldo|Aurora kettle|Breeze fan|梅西|清风风扇")


class LatestName:
    """Puts the latest of a few known names in the place of the first pronoun."""

    name = "stub"

    def __init__(self):
        self.calls = []

    def rewrite(self, utterance, history):
        self.calls.append((utterance, history))
        pronoun = _PRONOUN.search(utterance)
        names = [(turn, name) for turn in history for name in _NAME.finditer(turn.text)]
        if not pronoun or not names:
            return Result(utterance, False, 0.9)
        turn, name = names[-1]
        edits = (Edit(*pronoun.span(), name[0], (Source(turn.position, *name.span()),)),)
        return Result(apply_edits(utterance, edits), True, 0.8, edits)


@contextmanager
def serving(command, folder, **variables):
    """The address that a server prints. It must stop cleanly when asked to."""
    log = folder / "server.log"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder)} | variables
    with (
        log.open("w") as output,
        subprocess.Popen([*command, "--port", "0"], stderr=output, cwd=folder, env=environment) as process,
    ):
        try:
            found = wait_for(lambda: re.search(r"http://\S+", log.read_text()) or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield found[0]
            process.terminate()
            assert process.wait(60) == 0
            assert "Traceback" not in log.read_text()
        finally:
            process.kill()


if __name__ == "__main__":
    from chatbot.cli import main

    Rewriter.load = lambda model: Rewriter(LatestName())
    sys.exit(main())
