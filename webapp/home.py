"""The folder that holds everything an installation stores. Needs no Django."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return (
        Path(os.environ.get("TABLEWATCH_HOME") or platformdirs.user_data_dir("tablewatch", False))
        .expanduser()
        .resolve()
    )


def weights_folder() -> Path:
    """Where the fetched hand and pose weights are."""
    return Path(os.environ.get("TABLEWATCH_MODELS") or home() / "models").expanduser()


def write_private(path: Path, data: bytes, *, flush: bool = True) -> None:
    """Write a file that only its owner can read, whole or not at all. Unflushed, it may not outlast a power cut."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
