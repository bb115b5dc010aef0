"""The text that names a robot."""

import re

SIMULATED = ("sim:nxt", "sim:nxt?jammed")
EXAMPLES = "nxt:usb, nxt:bluetooth, nxt:/dev/rfcomm0 or sim:nxt"

# Only the ports that Linux and macOS make for Bluetooth: any other file is not ours to write to.
_REAL = r"nxt:(usb|bluetooth(:[0-9A-Fa-f]{2}){6}|bluetooth|/dev/rfcomm[0-9]+|/dev/(tty|cu)\.[\w-]+)"


def check_source(source: str) -> None:
    """Raise ValueError, in plain words, unless `source` could name a robot."""
    if source.strip() not in SIMULATED and not re.fullmatch(_REAL, source.strip()):
        raise ValueError(f"That is not a kind of robot. Use one like {EXAMPLES}.")
