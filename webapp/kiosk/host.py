"""The game: what happens next, given the time, what the camera saw and what was pressed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.db import transaction

from engine.hands.throws import WINDOW_S
from engine.hands.types import Throw
from engine.rps.habits import habit_of
from engine.rps.rules import Move
from webapp.kiosk import players, robots, services
from webapp.kiosk.eyes import Cue, Seen
from webapp.kiosk.presses import Press
from webapp.kiosk.visits import Stage, Visit, new_id
from webapp.ledger import services as ledger
from webapp.opponent.counting import history_of
from webapp.opponent.services import assign
from webapp.rounds.models import Origin
from webapp.stations.models import Station

BEAT_S = 2.4
"""From the start of the count: rock, paper and scissors take 0.8 s each."""
LASTS_S = {"choose": 5.0, "count": BEAT_S + WINDOW_S + 1, "reveal": 3.0, "unclear": 2.0}
SHORTEST_PICK_S = 0.5
"""The sealed move is on show for this long before the count."""
SHORTEST_END_S = 4.0
IDLE_S, WARNING_S = 30.0, 20.0
UNCLEAR_BEFORE_BUTTONS = 2


class Host:
    """Runs one screen's game. Times are seconds on a steady clock. `fresh` is set when the view has changed."""

    def __init__(self, station: Station, now: float) -> None:
        self.station, self.screen = station, new_id()
        self.visit = services.seat_take(station, self.screen)
        self.now = self._active_at = now
        self._warning = self._has_eyes = False
        self._notes: dict[str, Any] = {}
        if self.visit and self.visit.stage == "count":
            self.visit.stage = "pick"
        self._entered()

    def step(self, now: float, seen: Seen | None = None, press: Press | None = None) -> None:
        self.now, self._has_eyes = now, self._has_eyes or seen is not None
        if press:
            self._stay()
            self._pressed(press)
        elif seen and seen.cue == self.cue.id:
            self._saw(seen)
        if self.visit:
            self._wait(self.visit)

    def view(self) -> dict[str, Any]:
        """All that the screen may know. The sealed move is not in it."""
        self.fresh, notes, self._notes = False, self._notes, {}
        if not (visit := self.visit):
            return {"stage": "attract", "leaders": players.leaders()} | notes
        view = visit.model_dump(include={"stage", "games", "outcomes", "nickname", "revealed"}) | notes
        view |= {"warning": self._warning, "buttons": visit.unclear >= UNCLEAR_BEFORE_BUTTONS}
        if visit.sealed:
            view |= {"round": visit.sealed.round, "commitment": visit.sealed.commitment}
        if visit.stage == "end":
            habit = habit_of(history_of(visit.player))
            view |= {"winner": visit.winner, "habit": habit and asdict(habit), "leaders": players.leaders()}
        return view

    def _pressed(self, press: Press) -> None:
        visit = self.visit
        match press.do, visit and visit.stage:
            case "start", None:
                self._welcome()
            case "return", None:
                player = players.player_recall(self.station.slug, press.code)
                if player:
                    self._welcome(player=player.pk, nickname=player.nickname)
                else:
                    self._note(wrong_code=True)
            case "games", "choose":
                self._begin(press.games)
            case "throw", "pick" | "count" if visit and visit.sealed and visit.sealed.round == press.round:
                self._take(visit, press.move, "button")
            case "again", "end" if visit:
                self._welcome(**visit.model_dump(include={"player", "nickname", "strategy", "level"}))
            case "keep", "end" if visit and not visit.nickname:
                with self._saving():
                    player, code = players.player_keep(visit.player)
                    visit.nickname = player.nickname
                self._note(code=code)
            case "leave", _:
                self._leave()

    def _saw(self, seen: Seen) -> None:
        visit, waited = self.visit, self.now - self._entered_at
        if self._warning and visit and visit.stage != "end":
            if seen.waved:
                self._stay()
        elif not visit or visit.stage == "end":
            # At the end a wave may be the next visitor's, so it does not carry this one's name on.
            if seen.waved and visit and waited < SHORTEST_END_S:
                self.cue = Cue("wave")
            elif seen.waved:
                self._welcome()
        elif visit.stage == "choose" and seen.games:
            self._begin(seen.games)
        elif visit.stage == "pick" and seen.lines and waited >= SHORTEST_PICK_S:
            visit.stage = "count"
            self._entered()
        elif visit.stage == "count" and seen.throw:
            self._take(visit, seen.throw.move, "hand", seen.throw, seen.reader)

    def _wait(self, visit: Visit) -> None:
        idle = self.now - self._active_at
        if idle > IDLE_S + WARNING_S:
            self._leave()
        elif idle > IDLE_S and not self._warning and visit.stage in ("pick", "end"):
            self._warning = True
            self._entered()
        elif visit.stage in LASTS_S and self.now - self._entered_at >= LASTS_S[visit.stage]:
            if visit.stage == "choose":
                self._begin(1)
            elif visit.stage == "count":
                self._take(visit, None, "hand")
            else:
                robots.order(self.station, "show", "rock")
                self._go_on(visit)

    def _welcome(self, **known: Any) -> None:
        strategy, level = assign(self.station.settings.strategy, self.station.settings.level)
        self._active_at, self._warning = self.now, False
        with self._saving():
            self.visit = Visit.model_validate({"strategy": strategy, "level": level} | known)
        self._entered()

    def _begin(self, games: int) -> None:
        assert self.visit
        self.visit.games = games
        self._go_on(self.visit)

    def _go_on(self, visit: Visit) -> None:
        origin = Origin.CAMERA if self.station.source else Origin.BROWSER if self._has_eyes else Origin.BUTTON
        with self._saving():
            visit.stage = "end" if visit.is_over else "pick"
            if not visit.is_over:
                services.commit(self.station, visit, origin)
        self._entered()

    def _take(self, visit: Visit, move: Move | None, by: str, throw: Throw | None = None, reader: str = "") -> None:
        stage: Stage = "reveal" if move else "unclear"
        with self._saving():
            services.reveal(visit, move, by, throw.image if throw else None, reader)
            visit.stage = stage
        if move and visit.revealed:
            self._active_at = self.now
            robots.order(self.station, "show", visit.revealed["robot"], round=visit.revealed["round"])
        self._entered()

    def _leave(self) -> None:
        with self._saving():
            if self.visit and self.visit.sealed:
                services.reveal(self.visit, None, "abandoned")
            self.visit, self._warning = None, False
        robots.order(self.station, "show", "rock")
        self._entered()

    def _stay(self) -> None:
        self._active_at = self.now
        if self._warning:
            self._warning = False
            self._entered()

    def _note(self, **notes: Any) -> None:
        self._notes, self.fresh = notes, True

    def _entered(self) -> None:
        stage = self.visit.stage if self.visit else None
        self._entered_at, self.fresh = self.now, True
        if self._warning or stage in (None, "end"):
            self.cue = Cue("wave")
        else:
            self.cue = Cue("throw", BEAT_S) if stage == "count" else Cue("choice" if stage == "choose" else "nothing")

    @contextmanager
    def _saving(self) -> Iterator[None]:
        """The visit commits together with its rounds, or neither does. After a failure, make a new Host."""
        with transaction.atomic():
            ledger.lock(self.station.slug)
            yield
            services.seat_save(self.station, self.screen, self.visit)
