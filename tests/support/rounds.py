"""Rounds made in the tests' own process, with a given reading and no picture."""

from webapp.rounds.models import Origin
from webapp.rounds.services import round_close, round_open
from webapp.stations.kinds import Reading


def rolled(station, *faces, sure=True):
    round = round_open(station, Origin.CAMERA)
    round_close(round, Reading({"faces": sorted(faces), "sure": sure, "reason": None if sure else "Cocked."}, "test"))
    return round
