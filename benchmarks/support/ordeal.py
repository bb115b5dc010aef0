"""Keeps a site busy while faults are dealt to it, and then holds its record to what was acknowledged."""

import json
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count, pairwise
from typing import Any

import httpx
import numpy as np
from websockets.exceptions import WebSocketException

from benchmarks.support.camera import DICE, TableCamera
from benchmarks.support.site import Site
from engine.dice.render import layout, presets
from engine.pictures import encode_jpeg
from tests.support.installation import PATIENCE_S, eventually

SENDERS = 3
RETRY_S = 0.2
UPLOADS, TABLE = "uploads", "table"


def small_roll(faces: list[int]) -> bytes:
    rig = presets.controlled(sum(faces), width=240, height=180, die_size=32)
    return encode_jpeg(rig.draw(layout.scattered(rig, faces, np.random.default_rng(sum(faces)), gap=1)))


class Browser(threading.Thread):
    """Follows every chain from its start, and resumes by number after a break, as the pages do."""

    def __init__(self, site: Site) -> None:
        super().__init__(daemon=True)
        self.site, self.closed = site, False
        self.events: list[dict[str, Any]] = []
        self.readings: Counter[int] = Counter()
        self.numbers = dict.fromkeys(("_system", UPLOADS, TABLE), 0)
        self.out_of_turn = 0

    def run(self) -> None:
        while not self.closed:
            after = ",".join(f"{chain}:{number}" for chain, number in self.numbers.items())
            with suppress(OSError, WebSocketException), self.site.socket(f"/ws/events?after={after}") as socket:
                while not self.closed:
                    self._note(json.loads(socket.recv(5)))
            time.sleep(RETRY_S)

    def seen(self, type: str, since: int = 0) -> list[dict[str, Any]]:
        return [event for event in self.events[since:] if event["type"].startswith(type)]

    def _note(self, event: dict[str, Any]) -> None:
        if "hash" in event:
            chain = event["station"] or "_system"
            self.out_of_turn += event["number"] != self.numbers.get(chain, 0) + 1
            self.numbers[chain] = event["number"]
            self.events.append(event)
            if event["type"] == "round.read":
                self.readings[event["round"]] += 1


@dataclass(frozen=True)
class Verdict:
    """All zero if the record held."""

    lost: int = 0
    doubled: int = 0
    misread: int = 0
    events_out_of_turn: int = 0
    ledger_broken: int = 0
    server_errors: int = 0


class Ordeal:
    def __init__(self, site: Site, camera: TableCamera) -> None:
        self.site, self.camera, self.browser = site, camera, Browser(site)
        self.acknowledged: dict[int, list[int]] = {}
        self.answers: Counter[int] = Counter()
        self.senders = ThreadPoolExecutor(SENDERS)
        self._keys = count()
        self._rolls = [(faces, small_roll(faces)) for faces in ([1, 2], [3, 3], [4, 6], [2, 5])]

    def send(self) -> "Future[int]":
        """Send a roll as a careful client would: again, under the same key, until it is acknowledged."""
        return self.senders.submit(self._send, next(self._keys))

    def kill_under_load(self, part: str, rounds: int, rng: random.Random) -> float:
        """Kill it at a random moment of a burst, and start it again. Gives the seconds from its return to recovery."""
        sent = [self.send() for _ in range(rounds)]
        sent[rng.randrange(rounds // 2)].result()
        time.sleep(rng.uniform(0, 0.05))
        before = len(self.browser.events)
        self.site.kill(part)
        self.site.bring_up(part)
        back_at = time.monotonic()
        self.await_readings([each.result() for each in (*sent, self.send())])
        if part == "capture" or not self.site.services:
            self.await_camera(before)
        return time.monotonic() - back_at

    def await_readings(self, round_ids: list[int]) -> None:
        eventually(lambda: all(self.browser.readings[each] for each in round_ids))

    def await_camera(self, since: int) -> None:
        """Until a new owner has it live."""

        def is_live() -> bool:
            types = [event["type"] for event in self.browser.seen("camera.", since)]
            return "camera.taken" in types and types[-1] == "camera.online"

        eventually(is_live)

    def rounds(self, slug: str) -> list[dict[str, Any]]:
        """Oldest first."""
        rounds: list[dict[str, Any]] = []
        while page := self.site.get(f"/stations/{slug}/rounds?limit=1000&offset={len(rounds)}")["items"]:
            rounds += page
        return rounds[::-1]

    def caught(self) -> list[list[int]]:
        """The faces of the camera's rounds that have been read."""
        return [round["result"].get("faces") for round in self.rounds(TABLE) if round["result"]]

    def verdict(self) -> Verdict:
        self.await_readings([self.send().result()])
        stored = {round["id"]: round["result"] for round in self.rounds(UPLOADS) if round["result"]}
        openings = [event for event in self.browser.seen("round.opened") if event["station"] == UPLOADS]
        # The camera never shows one roll twice running, and takes longer than this to come round to it again.
        repeats = sum(
            first["result"].get("faces") == second["result"].get("faces") and _seconds(second) - _seconds(first) < 15
            for first, second in pairwise(each for each in self.rounds(TABLE) if each["result"])
        )
        return Verdict(
            lost=sum(not (each in stored and self.browser.readings[each]) for each in self.acknowledged),
            doubled=sum(event["round"] not in self.acknowledged for event in openings)
            + sum(times > 1 for times in self.browser.readings.copy().values())
            + repeats,
            misread=sum(result.get("faces") != self.acknowledged.get(each) for each, result in stored.items()),
            events_out_of_turn=self.browser.out_of_turn,
            ledger_broken=self.site.run("verify", check=False).returncode,
            server_errors=self.answers[500],
        )

    def _send(self, key: int) -> int:
        faces, picture = self._rolls[key % len(self._rolls)]

        def attempt() -> int | None:
            with suppress(httpx.TransportError):
                answer = self.site.admin.post(
                    f"/api/stations/{UPLOADS}/rounds", files={"image": picture}, headers={"Idempotency-Key": str(key)}
                )
                self.answers[answer.status_code] += 1
                if answer.status_code == 202:
                    return int(answer.json()["id"])
            return None

        round_id: int = eventually(attempt, 2 * PATIENCE_S, RETRY_S)
        assert round_id not in self.acknowledged, "one id was given to two rolls"
        self.acknowledged[round_id] = faces
        return round_id


def _seconds(round: dict[str, Any]) -> float:
    return datetime.fromisoformat(round["captured_at"]).timestamp()


@contextmanager
def ordeal_of(site: Site) -> Iterator[Ordeal]:
    """One station takes uploads, another has a camera, and a browser follows both."""
    with TableCamera() as camera:
        # The cheapest reader, since it is the record that is on trial.
        site.station(UPLOADS, count=DICE, method="grey")
        site.station(TABLE, source=camera.url, count=DICE, method="grey")
        ordeal = Ordeal(site, camera)
        ordeal.browser.start()
        try:
            ordeal.await_camera(0)
            yield ordeal
        finally:
            ordeal.browser.closed = True
            ordeal.senders.shutdown(cancel_futures=True)
