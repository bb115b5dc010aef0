"""The demo's dice tables."""

from typing import Any

from webapp.ledger.models import MACHINE
from webapp.stations.services import station_add, station_change

TABLES: list[tuple[str, str, str, dict[str, Any]]] = [
    ("dice", "Dice table", "count=3&seed=1&cocked=0.08", {"count": 3}),
    ("paper", "The paper's method", "rig=paper&count=4&seed=2", {"count": 4, "method": "grey"}),
]


def populate() -> None:
    for slug, name, script, options in TABLES:
        station_add(slug, "dice", name=name, source=f"sim:dice?{script}", options=options, actor=MACHINE)
        station_change(slug, equipment=f"{slug}-1", actor=MACHINE)
    station_add("your-dice", "dice", name="Your own dice", actor=MACHINE)
