"""The game on a clock of the test's own."""

import gettext
import hashlib
import json
import re
from datetime import timedelta
from importlib.resources import files

import pytest
from django.utils import timezone

from engine.hands.types import Throw
from engine.rps.habits import SENTENCES
from webapp.kiosk import players
from webapp.kiosk.eyes import Seen
from webapp.kiosk.host import Host
from webapp.kiosk.models import Seat
from webapp.kiosk.presses import Press
from webapp.kiosk.services import SeatTakenError
from webapp.kiosk.tasks import clear_deserted_seats
from webapp.kiosk.visits import Visit
from webapp.ledger.models import Entry
from webapp.rounds.models import Round
from webapp.stations.services import station_add

HAND = [[[0.5, 0.5]]]


class Visitor:
    def __init__(self, station):
        self.host = Host(station, 0)

    def waits(self, seconds):
        for _ in range(round(seconds * 2)):
            self.host.step(self.host.now + 0.5)
        return self.host.view()

    def is_seen(self, **seen):
        self.host.step(self.host.now + 0.5, Seen(self.host.cue.id, HAND, **seen))
        return self.host.view()

    def presses(self, do, **more):
        self.host.step(self.host.now, press=Press(do=do, **more))
        return self.host.view()


@pytest.fixture
def kiosk(db):
    return station_add("kiosk", "rps", actor="test")


@pytest.fixture
def visitor(kiosk):
    """One who has waved, and let the choice run out."""
    visitor = Visitor(kiosk)
    visitor.is_seen(waved=True)
    assert visitor.waits(5)["games"] == 1
    return visitor


def test_the_move_is_sealed_before_the_throw_and_shown_nowhere_until_after(visitor, client_of):
    view, sealed = visitor.is_seen(), visitor.host.visit.sealed
    assert Entry.objects.get(type="round.opened").details["commitment"] == view["commitment"]
    auditor = client_of("auditor")
    paths = [f"/api/rounds/{view['round']}", f"/api/rounds/{view['round']}/history"]
    public = json.dumps(view) + "".join(auditor.get(path).text for path in paths)
    assert sealed.nonce not in public
    assert sealed.move not in public

    shown = visitor.is_seen(throw=Throw("paper"))["revealed"]
    assert hashlib.sha256("{turn}:{robot}:{nonce}".format(**shown).encode()).hexdigest() == view["commitment"]
    assert Round.objects.get().summary == f"paper against {sealed.move}"


def test_an_unclear_throw_replays_with_a_fresh_seal_and_two_light_the_buttons(visitor):
    seals, lit = set(), []
    for _ in range(2):
        seals.add(visitor.is_seen()["commitment"])
        lit.append(visitor.is_seen(throw=Throw(None))["buttons"])
        view = visitor.waits(2)
    assert (len(seals | {view["commitment"]}), lit, view["outcomes"]) == (3, [False, True], [])
    assert not Round.objects.waiting()


def test_a_late_press_does_not_land_in_the_next_round(visitor):
    first = visitor.waits(0)["round"]
    visitor.presses("throw", round=first)
    visitor.waits(3)
    assert len(visitor.presses("throw", round=first)["outcomes"]) == 1


def test_left_alone_it_asks_then_resets_and_reveals_the_open_round(visitor):
    assert visitor.waits(30)["warning"]
    assert not visitor.presses("stay")["warning"]
    assert visitor.waits(45)["stage"] == "pick"
    assert visitor.waits(6)["stage"] == "attract"
    assert (Round.objects.get().result["by"], Round.objects.get().held) == ("abandoned", False)


def test_a_round_whose_screen_vanished_is_revealed(visitor):
    clear_deserted_seats()
    assert Round.objects.get().held
    Seat.objects.update(saved_at=timezone.now() - timedelta(minutes=3))
    clear_deserted_seats()
    assert Round.objects.get().result["by"] == "abandoned"


def test_only_the_newest_screen_can_play(visitor, kiosk):
    round = visitor.waits(0)["round"]
    newer = Visitor(kiosk)
    with pytest.raises(SeatTakenError):
        visitor.presses("throw", round=round, move="rock")
    assert newer.presses("throw", round=round, move="paper")["revealed"]["human"] == "paper"
    assert Round.objects.get().result["human"] == "paper"


def test_three_games_of_rock_end_with_that_habit(kiosk):
    visitor = Visitor(kiosk)
    visitor.presses("start")
    view = visitor.is_seen(games=3)
    while view["stage"] != "end":
        visitor.presses("throw", round=view["round"], move="rock")
        view = visitor.waits(3)
    assert view["habit"] == {"key": "rock", "times": 9, "out_of": 9}


@pytest.mark.parametrize(
    ("outcomes", "winner"), [("hdd", "human"), ("rrrhddhdd", "human"), ("hddrrd", "robot"), ("hrd", "draw")]
)
def test_games_decide_a_match_and_then_rounds(outcomes, winner):
    names = {"h": "human", "r": "robot", "d": "draw"}
    assert Visit(strategy="random", level="full", outcomes=[names[each] for each in outcomes]).winner == winner


def test_guessing_at_return_codes_is_stopped(db):
    player, code = players.player_keep("someone")
    assert players.player_recall("guessed", code) == player
    for _ in range(players.MOST_GUESSES_A_MINUTE):
        players.player_recall("guessed", "1")
    assert players.player_recall("guessed", code) is None


def test_every_text_on_the_screen_is_in_the_compiled_spanish():
    frontend = files("frontend")
    templates = "".join(each.read_text() for each in (frontend / "templates/kiosk").iterdir())
    texts = {text for _, text in re.findall(r"""{% translate (["'])(.+?)\1 %}""", templates)} | {*SENTENCES.values()}
    spanish = gettext.translation("django", frontend / "locale", ["es"])
    assert {text for text in texts if spanish.gettext(text) == text} == {"Robot"}
