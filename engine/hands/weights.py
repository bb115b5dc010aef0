"""The four MediaPipe models (Apache-2.0) that find hands and bodies. They are fetched, never shipped."""

import hashlib
from pathlib import Path

PALMS = "palm_detection_full.tflite"
HAND_LANDMARKS = "hand_landmark_full.tflite"
BODIES = "pose_detection.tflite"
BODY_LANDMARKS = "pose_landmark_full.tflite"

SHA256 = {
    PALMS: "1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54",
    HAND_LANDMARKS: "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
    BODIES: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    BODY_LANDMARKS: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
}


class WeightsError(Exception):
    """The message tells an operator what to do."""


def is_genuine(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == SHA256[name]


def load(folder: Path, name: str) -> bytes:
    try:
        data = (folder / name).read_bytes()
    except OSError as error:
        raise WeightsError(
            f"The hand weights are not in {folder} ({name}: {error.strerror}). Run: tablewatch models fetch"
        ) from None
    if not is_genuine(name, data):
        raise WeightsError(f"{folder / name} is damaged. Run: tablewatch models fetch")
    return data


def problem(folder: Path) -> str | None:
    """Why the weights in `folder` can't be used, if so."""
    try:
        for name in SHA256:
            load(folder, name)
    except WeightsError as error:
        return str(error)
    return None
