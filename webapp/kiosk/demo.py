from webapp.ledger.models import MACHINE
from webapp.stations.services import station_add


def populate() -> None:
    station_add("kiosk", "rps", name="Play the robot", options={"robot": "sim:nxt"}, actor=MACHINE)
