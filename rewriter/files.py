"""Write files and folders so that a failed run leaves the earlier ones intact."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rewriter.errors import InputError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder. It takes the place of `target` if the block succeeds."""
    target = target.resolve()
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist. Create it or choose another path.")
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # a device or a pipe, which must not be renamed over
        return
    draft = target.with_name(f".{target.name}.{os.getpid()}.new")
    try:
        yield draft
        if target.is_dir() and draft.is_dir():
            earlier = target.rename(draft.with_suffix(".old"))
            draft.rename(target)
            shutil.rmtree(earlier)
        elif target.is_dir():
            raise InputError(f"{target} is a folder. Give the name of a file.")
        else:
            draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
