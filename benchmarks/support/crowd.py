"""Simulated tables and those who watch them: the load of the floor and soak benchmarks."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from datetime import datetime
from functools import cache, partial
from itertools import cycle

import numpy as np
import psutil
from websockets.asyncio.client import connect

from benchmarks.support.camera import NetworkCamera
from benchmarks.support.site import Site
from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import play, throw
from engine.dice.acting.stage import Stage
from engine.dice.render import presets
from engine.dice.render.sensor import add_noise
from engine.pictures import encode_jpeg

TABLES = 8
SOCKETS = 200
FPS = 30
THROWS = 4


def slugs() -> list[str]:
    return [f"table-{number}" for number in range(TABLES)]


@cache
def _film(seed: int) -> list[bytes]:
    """Drawn beforehand, since a real floor's cores decode its pictures and do not render them."""
    rig, rng = presets.felt(seed), np.random.default_rng(seed)
    stage, moments = Stage(rig), play(throw, Dealer(rig, seed, count=3, fps=FPS), pause=2.5, rounds=THROWS)
    film = [encode_jpeg(add_noise(stage.draw(moment), rig.grain, rng), 80) for moment in moments]
    start = rng.integers(len(film))  # Dealers do not begin in step.
    return film[start:] + film[:start]


@contextmanager
def _open_tables(site: Site) -> Iterator[None]:
    """Each has an MJPEG camera of 640x480 with a sensor's noise, and throws about every six seconds."""
    with ExitStack() as cameras:
        films = [_film(seed) for seed in range(TABLES)]
        for slug, film in zip(slugs(), films, strict=True):
            site.station(slug, source=cameras.enter_context(NetworkCamera(partial(cycle, film), FPS)).url, count=3)
        yield


def family(site: Site, name: str) -> list[psutil.Process]:
    if name in site.services:
        parent = psutil.Process(site.services[name].process.pid)
    else:
        parent = psutil.Process((site.process if name == "serve" else site.others[name]).pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(site: Site) -> dict[str, float]:
    return {name: sum(sum(each.cpu_times()[:4]) for each in family(site, name)) for name in site.parts}


class Crowd:
    """Every socket follows the whole floor and is sent its cards, as the floor page is: the heaviest page there is."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.delays_ms: list[float] = []
        """From a round's capture to the arrival of the card that shows its reading, for each socket."""
        self.rounds: set[int] = set()
        self.received: Counter[str] = Counter()

    def forget(self) -> None:
        self.delays_ms, self.rounds, self.received = [], set(), Counter()

    def _connect(self, path: str) -> connect:
        headers = {"Authorization": self.site.admin.headers["Authorization"]}
        url = self.site.url.replace("http", "ws") + path
        return connect(url, additional_headers=headers, proxy=None, open_timeout=None, ping_interval=None)

    async def follow_events(self) -> None:
        captured: dict[int, float] = {}
        to_show: dict[str, list[float]] = {}
        async with self._connect("/ws/events?panel=card") as socket:
            async for message in socket:
                self.received["event bytes"] += len(message)
                match json.loads(message):
                    case {"type": "round.opened", "round": round, "data": data}:
                        captured[round] = datetime.fromisoformat(data["captured_at"]).timestamp()
                    case {"type": "round.read", "round": round, "station": slug} if round in captured:
                        to_show.setdefault(slug, []).append(captured.pop(round))
                        self.rounds.add(round)
                    case {"type": "panel", "station": slug}:
                        self.delays_ms += [1000 * (time.time() - at) for at in to_show.pop(slug, [])]
        raise ConnectionError("the server closed an event socket")

    async def watch_video(self, slug: str) -> None:
        async with self._connect(f"/ws/stations/{slug}/video") as socket:
            async for frame in socket:
                self.received.update({"frames": 1, "video bytes": len(frame)})
                await socket.send("next")
        raise ConnectionError("the server closed a video socket")


@asynccontextmanager
async def crowd_at(site: Site) -> AsyncIterator[Crowd]:
    crowd = Crowd(site)
    with _open_tables(site):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(crowd.follow_events()) for _ in range(SOCKETS)]
            tasks += [group.create_task(crowd.watch_video(slug)) for slug in slugs()]
            yield crowd
            for task in tasks:
                task.cancel()
