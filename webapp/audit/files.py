import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from webapp.errors import RefusalError


def write_new(path: Path, chunks: Iterable[bytes]) -> None:
    """Stream into a file that only its owner can read, whole or not at all, and never over another."""
    if path.exists():
        raise RefusalError(f"{path} exists already. Name a new file.")
    try:
        handle, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise RefusalError(f"Cannot write {path}: {error.strerror}.") from None
