"""Tell one model from another, so that saved results are never mixed with a later model's."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from rewriter.model_folder import locate_model, read_manifest


def model_fingerprint(model: str | Path | None) -> str:
    folder = locate_model(model)
    manifest = read_manifest(folder)
    # A plain Hugging Face folder has no checksums.
    contents = (
        manifest
        if "checksums" in manifest
        else [(path.name, path.stat().st_mtime_ns) for path in sorted(folder.iterdir())]
    )
    return hashlib.sha256(ascii((version("utterance-rewriter"), contents)).encode()).hexdigest()[:16]
