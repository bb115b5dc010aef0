"""The demo's dice tables."""

from typing import Any

from webapp.ledger.models import MACHINE
from webapp.stations.services import station_add, station_change

TABLES: list[tuple[str, str, str, dict[str, Any]]] = [
    ("craps", "Craps", "trigger=craps&seed=1&cocked=0.05", {"game": "craps"}),
    ("sic-bo", "Sic bo", "trigger=shaker&seed=2", {"game": "sic bo", "trigger": "shaker"}),
    ("loaded", "A loaded die", "count=2&seed=3&loaded=6&pause=1", {"count": 2}),
    ("paper", "The paper's method", "rig=paper&count=4&seed=2", {"count": 4, "method": "grey"}),
]


def populate() -> None:
    for slug, name, script, options in TABLES:
        station_add(slug, "dice", name=name, source=f"sim:dice?{script}", options=options, actor=MACHINE)
        station_change(slug, equipment=f"{slug}-1", actor=MACHINE)
    station_add("your-dice", "dice", name="Your own dice", actor=MACHINE)
