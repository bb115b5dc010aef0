"""Ed25519 signatures on JSON documents: checkpoints, and the manifests of bundles and backups."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from filelock import FileLock

from webapp.errors import RefusalError
from webapp.home import home, write_private
from webapp.ledger.hashing import canonical

FORMAT = 1


class EvidenceError(RefusalError):
    """A file is not the signed thing that it should be."""


@dataclass(frozen=True)
class Signed:
    content: dict[str, Any]
    signer: str
    """The fingerprint of the key."""


def key_path() -> Path:
    return Path(os.environ.get("TABLEWATCH_SIGNING_KEY") or home() / "signing.key").expanduser()


def own_key() -> Ed25519PrivateKey:
    """The installation's key, made on first use. One that the environment names must already be there."""
    path = key_path()
    if not path.exists() and not os.environ.get("TABLEWATCH_SIGNING_KEY"):
        with FileLock(home() / "signing.lock"):
            if not path.exists():
                made = Ed25519PrivateKey.generate()
                write_private(path, made.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()))
    try:
        key = pem.load_pem_private_key(path.read_bytes(), password=None)
    except (OSError, ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise RefusalError(f"{path} must be a readable Ed25519 private key in PEM form, with no password.")
    return key


def own_public_pem() -> bytes:
    return own_key().public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)


def own_fingerprint() -> str:
    return fingerprint(own_key().public_key())


def fingerprint(key: Ed25519PublicKey) -> str:
    return hashlib.sha256(key.public_bytes_raw()).hexdigest()


def named_fingerprint(name: str) -> str:
    """The fingerprint that a person gave, or that of the public key in the file that they named."""
    if re.fullmatch("[0-9a-f]{64}", digits := re.sub(r"[\s:]", "", name).lower()):
        return digits
    try:
        key = pem.load_pem_public_key(Path(name).read_bytes())
    except (OSError, ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise RefusalError("Name the key by its fingerprint of 64 digits, or by its public key file.")
    return fingerprint(key)


def sign(kind: str, content: dict[str, Any]) -> bytes:
    key = own_key()
    document = content | {"kind": kind, "format": FORMAT, "key": key.public_key().public_bytes_raw().hex()}
    return json.dumps(document | {"signature": key.sign(canonical(document).encode()).hex()}, indent=1).encode()


def unseal(data: bytes, *kinds: str) -> Signed:
    """A document of one of these kinds whose signature holds. Whether to trust the signer is the caller's to say."""
    try:
        document = json.loads(data)
        signature = bytes.fromhex(document.pop("signature"))
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(document["key"]))
        key.verify(signature, canonical(document).encode())
    except InvalidSignature:
        raise EvidenceError("it was altered after it was signed") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise EvidenceError(f"it is not a signed {' or '.join(kinds)}") from None
    if document.get("kind") not in kinds:
        raise EvidenceError(f"it is not a {' or '.join(kinds)}")
    if document.get("format") != FORMAT:
        raise EvidenceError(f"its format, {document.get('format')}, needs a newer Tablewatch")
    return Signed(document, fingerprint(key))
