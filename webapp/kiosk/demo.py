from importlib.util import find_spec

from webapp.ledger.models import MACHINE
from webapp.stations.services import station_add


def populate() -> None:
    # The simulated brick is driven by the real driver, which is an optional extra.
    robot = "sim:nxt" if find_spec("nxt") else ""
    station_add("kiosk", "rps", name="Play the robot", options={"robot": robot}, actor=MACHINE)
