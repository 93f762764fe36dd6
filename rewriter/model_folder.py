"""Find a model folder, and read and write its manifest."""

import json
import zlib
from pathlib import Path
from typing import Any

import regex

from rewriter.errors import InputError, ModelError

BUNDLED = Path(__file__).parent / "model"
FORMAT_VERSION = 1
MANIFEST = "rewriter.json"
CARD = "README.md"
_WEIGHT_SUFFIXES = (".onnx", ".npz", ".safetensors")
_HUB_ID = regex.compile(r"\w[\w.\-]*/\w[\w.\-]*")


def locate_model(model: str | Path | None) -> Path:
    """The bundled model, a local folder, or a Hub id, which is downloaded."""
    if model is None:
        return BUNDLED
    if not isinstance(model, str | Path):
        raise InputError(f"model must be a folder or a Hugging Face id, not {type(model).__name__}.")
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder
    # A mistyped path under a local folder must not be sent to the Hub.
    if isinstance(model, Path) or not _HUB_ID.fullmatch(model) or folder.parent.is_dir():
        raise ModelError(
            f"There is no model folder at {model}. Check the path, or give a Hugging Face id (owner/name)."
        )
    return _download(model)


def _download(hub_id: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        patterns = [
            "*.json",
            "*.safetensors",
            "*.model",
            "*.spm",
            "*.txt",
            "encoder.onnx",
            "decoder.onnx",
            "*.npz",
        ]
        return Path(snapshot_download(hub_id, allow_patterns=patterns))
    except Exception as error:  # the Hub's client and its HTTP library share no base class
        raise ModelError(
            f"{hub_id} is not a local folder, and could not be fetched from Hugging Face "
            f"({type(error).__name__}). Check the name and the connection."
        ) from error


def read_manifest(folder: Path) -> dict[str, Any]:
    """Checks the format version and every file. A plain Hugging Face model has no manifest and gets a bare one."""
    path = folder / MANIFEST
    if not path.exists():
        if (folder / "config.json").exists():
            return {"kind": "seq2seq"}
        raise ModelError(f"{folder} has no {MANIFEST}. Give a folder that `rewriter train` wrote.")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has format version {manifest['format_version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade utterance-rewriter."
            )
        checksums = dict(manifest["checksums"])
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, error) from error
    for name, checksum in checksums.items():
        if not (folder / name).is_file():
            raise damaged(folder / name, "missing")
        if _checksum(folder / name) != checksum:
            raise damaged(folder / name, "its checksum differs")
    return manifest


def write_manifest(folder: Path, fields: dict[str, Any]) -> None:
    """Call it last: it lists the files. Text has no checksum, since people or git may reformat it."""
    paths = sorted(folder.iterdir())
    manifest = {
        "format_version": FORMAT_VERSION,
        **fields,
        "files": sorted({MANIFEST, CARD, *(path.name for path in paths)}),
        "checksums": {path.name: _checksum(path) for path in paths if path.suffix in _WEIGHT_SUFFIXES},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def check_replaceable(folder: Path) -> None:
    """A new model may take the place of an empty folder or of another model, and of nothing else."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a new folder for the model.")
    try:
        ours = set(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        ours = set()
    if others := sorted({path.name for path in folder.iterdir()} - ours):
        raise InputError(f"{folder} holds {others[0]}, which is not part of a model. Give a new or empty folder.")


def damaged(path: Path, cause: object) -> ModelError:
    cause = f"{type(cause).__name__}: {cause}" if isinstance(cause, Exception) else cause
    return ModelError(f"{path} is damaged ({cause}). Copy the model folder again, or reinstall or retrain it.")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
