"""What a kiosk adds to the floor."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel

from engine import pictures
from engine.rps.rules import Move, outcome
from webapp.errors import RefusalError
from webapp.kiosk import players, robots, views
from webapp.kiosk.eyes import ServerEye, hand_reader
from webapp.kiosk.options import KioskOptions
from webapp.opponent.services import round_played
from webapp.rounds.models import Round
from webapp.stations.kinds import Kind, Reading, Result
from webapp.stations.models import Station

POINTS = {"human": 1, "draw": 0, "robot": -1}


class Thrown(BaseModel):
    human: Move


class KioskKind(Kind):
    name = "rps"
    label = "Rock-paper-scissors kiosk"
    Options = KioskOptions
    takes_pictures = False
    void_reasons = ("The hand was misread", "A test")

    def attendant(self) -> ServerEye:
        return ServerEye()

    def read(self, round: Round, frames: Sequence[bytes]) -> Reading:
        """For an auditor: a round is first read live, over several frames that are not kept."""
        hand, model = hand_reader().read(pictures.decode(frames[-1])), hand_reader().version
        if not hand or hand.gesture == "none":
            return Reading((round.reading or {}) | {"sure": False, "reason": "no move can be seen"}, model)
        return Reading(self.corrected(round, {"human": hand.gesture}), model)

    def corrected(self, round: Round, entered: dict[str, Any]) -> Result:
        if not round.reading:
            raise RefusalError("A kiosk's rounds are played, not entered.")
        human = Thrown.model_validate(entered).human
        return dict(round.reading) | {"human": human, "outcome": outcome(round.reading["robot"], human)}

    def summarise(self, result: Result) -> tuple[str, int | None]:
        if not result.get("human"):
            return "no throw", None
        return f"{result['human']} against {result['robot']}", POINTS[result["outcome"]]

    def context(self, station: Station, rounds: Sequence[Round]) -> dict[str, Any]:
        return {"robot": lambda: station.options["robot"] and robots.status_of(station)}

    def screen(self, request: HttpRequest, station: Station) -> HttpResponse:
        return views.screen(request, station)

    def settled(self, round: Round) -> None:
        round_played(round)
        players.player_recount((round.result or {}).get("player", ""))
