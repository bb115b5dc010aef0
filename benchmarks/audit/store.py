"""Fills an empty installation with a long history, in bulk: through the services a million rounds would take hours.

The rows are the ones that the services write, which `verify` confirms.
"""

import random
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import product
from typing import Any

import numpy as np
from django.db import connection, models, transaction
from django.utils import timezone

from engine.dice.render import layout, presets
from engine.dice.types import DiceReading, Die
from webapp.ledger.hashing import canonical, entry_hash
from webapp.ledger.models import MACHINE, Chain, Entry
from webapp.ledger.services import stamp
from webapp.rounds.images import image_of_frame
from webapp.rounds.models import Image, Round
from webapp.stations.models import Station
from webapp.stations.services import station_add

GAMES = ["craps"] * 4 + ["sic bo"] * 3 + ["totals"] * 3
PAUSE = timedelta(minutes=1)
DEALERS = [f"Dealer {number}" for number in range(1, 41)]
BOSSES = [f"boss-{number}" for number in range(1, 7)]
STINT, SET_LASTS, OUTAGE_EVERY = 40, 480, 3000
"""In rounds. The last table never changes its dice, which is the worst case for its bias page."""
WITH_IMAGE, CORRECTED, VOIDED, WAITING = 0.01, 0.01, 0.01, 0.0002


class History:
    def __init__(self) -> None:
        self.random = random.Random(4)
        self.rows: dict[type[models.Model], list[dict[str, Any]]] = defaultdict(list)
        self.stations = [
            station_add(f"table-{number}", "dice", options={"game": game, "count": 2 + (game != "craps")}, actor="test")
            for number, game in enumerate(GAMES, 1)
        ]
        self.chains = {chain.name: chain for chain in Chain.objects.all()}
        self.readings = {dice: [_reading(faces) for faces in product(range(1, 7), repeat=dice)] for dice in (2, 3)}
        rig = presets.controlled(0, die_size=48)
        self.image = image_of_frame(rig.draw(layout.scattered(rig, [2, 5], np.random.default_rng(0), gap=1)))

    def write(self, rounds: int) -> None:
        each = rounds // len(self.stations)
        start = timezone.now() - each * PAUSE
        for turn in range(each):
            for seat, station in enumerate(self.stations):
                time = start + (turn + seat / len(self.stations)) * PAUSE
                self._tend(station, turn, stamp(time))
                self._play(station, turn * len(self.stations) + seat + 1, time)
            if turn % 1000 == 999 or turn == each - 1:
                self._flush()
        for row in (*self.chains.values(), *self.stations):
            row.save()

    def _tend(self, station: Station, turn: int, at: str) -> None:
        changes = {}
        if turn % STINT == 0:
            changes["dealer"] = self.random.choice(DEALERS)
        if turn % SET_LASTS == 0 and not (turn and station is self.stations[-1]):
            changes["equipment"] = f"{station.slug}-set-{turn // SET_LASTS}"
        if changes:
            data = {field: {"from": getattr(station, field), "to": value} for field, value in changes.items()}
            self._append(station, at, "station.changed", data, self.random.choice(BOSSES))
            vars(station).update(changes)
        if turn % OUTAGE_EVERY < 2:
            self._append(station, at, "camera.online" if turn % OUTAGE_EVERY else "camera.offline", {})

    def _play(self, station: Station, id: int, time: datetime) -> None:
        at, luck = stamp(time), self.random.random()
        place = float(self.chains[station.slug].length + 1)
        facts = {"place": place, "origin": "camera", "options": station.options, "doubt": "", "captured_at": at}
        facts |= {"dealer": station.dealer, "equipment": station.equipment}
        shown: dict[str, Any] = {"status": "pending", "result": None, "summary": "", "total": None, "version": 0}
        shown |= {"model": "", "changed_by": "", "proposal": None}
        images = [self.image.facts()] if self.random.random() < WITH_IMAGE else []
        self._append(station, at, "round.opened", facts | shown | {"images": images}, subject=id)
        self.rows[Image] += [image | {"round_id": id, "expired": False, "data": self.image.data} for image in images]

        read = self.random.choice(self.readings[station.options["count"]])
        shown |= read | {"status": "review" if luck < WAITING else "scored", "model": "benchmark", "version": 1}
        self._append(station, at, "round.read", shown | {"images": []}, subject=id)
        if WAITING <= luck < CORRECTED + VOIDED:
            change = "corrected" if luck < CORRECTED else "voided"
            shown |= (
                self.random.choice(self.readings[station.options["count"]]) if luck < CORRECTED else {"status": "void"}
            )
            shown |= {"changed_by": self.random.choice(BOSSES), "version": 2}
            details = {"before": read["summary"], "reason": "Cocked or stacked"}
            self._append(station, at, f"round.{change}", shown | details, shown["changed_by"], id)

        row = facts | shown | {"id": id, "station_id": station.slug, "reading": read["result"], "attempts": 1}
        row |= {field: row[field] and canonical(row[field]) for field in ("options", "reading", "result")}
        row |= {"captured_at": connection.ops.adapt_datetimefield_value(time), "waits": luck < WAITING, "held": False}
        self.rows[Round].append(row)

    def _append(
        self, station: Station, at: str, type: str, data: Any, actor: str = MACHINE, subject: int | None = None
    ) -> None:
        chain = self.chains[station.slug]
        chain.length += 1
        entry: dict[str, Any] = {"chain": chain.name, "number": chain.length, "at": at, "type": type, "actor": actor}
        entry |= {"subject": subject, "data": canonical(data)}
        chain.head = entry_hash(chain.head, **entry)
        self.rows[Entry].append(entry | {"hash": chain.head})

    @transaction.atomic
    def _flush(self) -> None:
        with connection.cursor() as cursor:
            for model, rows in self.rows.items():
                if rows:
                    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
                    insert = (
                        f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(rows[0]))})"
                    )
                    cursor.executemany(insert, [tuple(row.values()) for row in rows])
        self.rows.clear()


def _reading(faces: tuple[int, ...]) -> dict[str, Any]:
    """As large as a real one: places, confidences and pips."""
    dice = [
        Die(101.3 * place, 212.7, 48.2, face, 0.9987, tuple((101.3 * place + pip, 205.1) for pip in range(face)))
        for place, face in enumerate(faces, 1)
    ]
    result = DiceReading(tuple(dice)).as_json() | {"ms": 3.9}
    return {"result": result, "summary": " ".join(map(str, sorted(faces))), "total": sum(faces)}
