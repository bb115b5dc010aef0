"""Simulated tables and those who watch them: the load of the floor and soak benchmarks."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

import psutil
from websockets.asyncio.client import connect

from benchmarks.support.site import Site

TABLES = 8
SOCKETS = 200


def slugs() -> list[str]:
    return [f"table-{number}" for number in range(TABLES)]


def open_tables(site: Site) -> None:
    """Each is 640x480 at 30 frames a second, with the default reader, and throws about every six seconds."""
    for seed, slug in enumerate(slugs()):
        site.station(slug, source=f"sim:dice?count=3&seed={seed}", count=3)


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
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(crowd.follow_events()) for _ in range(SOCKETS)]
        tasks += [group.create_task(crowd.watch_video(slug)) for slug in slugs()]
        yield crowd
        for task in tasks:
            task.cancel()
