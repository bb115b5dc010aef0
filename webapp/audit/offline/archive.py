"""A ZIP file whose signed manifest holds the SHA-256 of every other file in it. Bundles and backups are these."""

import hashlib
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from webapp.audit.offline.signing import EvidenceError, sign, unseal

MANIFEST = "manifest.json"
MANIFEST_MOST_BYTES = 2**29
LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
"""What file managers leave in a folder that was only looked at."""
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class Writer:
    """Each method gives the next bytes of the file. Only the files' names and hashes stay in memory."""

    def __init__(self) -> None:
        self.hashes: dict[str, str] = {}
        self._written = _Pipe()
        self._zip = zipfile.ZipFile(self._written, "w", zipfile.ZIP_DEFLATED, compresslevel=1)  # type: ignore[call-overload]

    def add(self, name: str, data: bytes, *, compress: bool = True) -> bytes:
        self.hashes[name] = hashlib.sha256(data).hexdigest()
        method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        self._zip.writestr(zipfile.ZipInfo(name, time.localtime()[:6]), data, method, compresslevel=1)
        return self._written.take()

    def stream(self, name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        with self._zip.open(name, "w", force_zip64=True) as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
                yield self._written.take()
        self.hashes[name] = digest.hexdigest()

    def seal(self, kind: str, content: dict[str, Any]) -> bytes:
        manifest = self.add(MANIFEST, sign(kind, content | {"files": self.hashes}))
        self._zip.close()
        return manifest + self._written.take()


class _Pipe:
    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._parts.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


class Archive:
    def __init__(self, members: list[tuple[str, Callable[[], IO[bytes]]]], kinds: tuple[str, ...]) -> None:
        members = [member for member in members if LITTER.isdisjoint(member[0].split("/"))]
        manifests = [name for name, _ in members if PurePosixPath(name).name == MANIFEST]
        if not manifests:
            raise EvidenceError(f"{MANIFEST} is missing.")
        # Someone who unpacks it and packs it again puts a folder around it.
        top = min(manifests, key=len).removesuffix(MANIFEST)
        self._copies = Counter(name.removeprefix(top) for name, _ in members)
        self._openers = {name.removeprefix(top): opener for name, opener in members}
        try:
            with self.open(MANIFEST) as file:
                signed = unseal(file.read(MANIFEST_MOST_BYTES), *kinds)
        except (EvidenceError, *UNREADABLE) as error:
            raise EvidenceError(f"{MANIFEST} cannot be used: {error}.") from None
        self.manifest, self.signer = signed.content, signed.signer
        self.hashes: dict[str, str] = self.manifest.get("files", {})

    def open(self, name: str) -> IO[bytes]:
        return self._openers[name]()

    def faults(self) -> Iterator[str]:
        for name, copies in self._copies.items():
            if copies > 1 or not (name in self.hashes or name == MANIFEST):
                yield f"{name} was added."
        for name, sha256 in self.hashes.items():
            if name not in self._openers:
                yield f"{name} is missing."
            elif self._hash(name) != sha256:
                yield f"{name} was altered."

    def _hash(self, name: str) -> str | None:
        try:
            with self.open(name) as file:
                return hashlib.file_digest(cast("BufferedIOBase", file), "sha256").hexdigest()
        except UNREADABLE:
            return None


@contextmanager
def open_archive(path: Path, *kinds: str) -> Iterator[Archive]:
    """The ZIP file, or the folder that it was unpacked into."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        yield Archive([(file.relative_to(path).as_posix(), partial(_open_file, file)) for file in files], kinds)
        return
    try:
        packed = zipfile.ZipFile(path)
    except UNREADABLE:
        raise EvidenceError(f"{path.name} is not a {' or '.join(kinds)}, or it was cut short.") from None
    with packed:
        members = (member for member in packed.infolist() if not member.is_dir())
        yield Archive([(member.filename, partial(packed.open, member)) for member in members], kinds)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")
