"""Save a corrected rewrite in the pair format that `rewriter train` reads."""

import json
import os
import threading
from collections.abc import Sequence
from pathlib import Path

from rewriter import InputError
from rewriter.messages import MAX_TURNS

MAX_REWRITE_CHARACTERS = 5000
_WRITING = threading.Lock()


def save_fix(path: Path, history: Sequence[dict[str, str]], utterance: str, rewrite: str) -> None:
    if not rewrite.strip():
        raise InputError("The rewrite is empty. If the turn needs no change, repeat it.")
    if len(rewrite) > MAX_REWRITE_CHARACTERS:
        raise InputError(f"The rewrite is over {MAX_REWRITE_CHARACTERS:,} characters. Shorten it.")
    pair = {"history": history[-MAX_TURNS:], "utterance": utterance, "rewrite": rewrite.strip()}
    line = json.dumps(pair, ensure_ascii=False).encode(errors="replace") + b"\n"
    try:
        with _WRITING, open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.seek(max(0, file.tell() - 1))
            is_unterminated = file.read(1) not in (b"", b"\n")  # as an editor may leave it
            file.write(b"\n" * is_unterminated + line)
    except OSError as error:
        raise InputError(f"The fix was not saved ({error.strerror}). Start the demo with --fixes FILE.") from None
