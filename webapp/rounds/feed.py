"""Numbered events and fresh panels for sockets.

Each socket keeps a cursor on each chain and reads the database from there, so catching up and keeping up are the
same code, and a slow reader delays only itself. Sockets at the same place share one query.
"""

import asyncio
import json
import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from channels.db import database_sync_to_async

from webapp.accounts.consumers import BAD_MESSAGE, GuardedConsumer
from webapp.accounts.roles import Can
from webapp.ledger.heads import heads
from webapp.ledger.models import SYSTEM, Chain, Entry
from webapp.rounds.panels import render_panel_of

HEARTBEAT_S = 2.0
BATCH = 200
SHARED_MOST = 512
PANEL_AGES_S = 60  # A panel shows the pace, which changes with no event.

_shared: dict[tuple[Any, ...], asyncio.Future[list[str]]] = {}


async def _share(fetch: Callable[..., list[str]], *args: Any) -> list[str]:
    key = (fetch, *args)
    if key not in _shared:
        _shared[key] = asyncio.ensure_future(database_sync_to_async(fetch)(*args))
        if len(_shared) > SHARED_MOST:
            del _shared[next(iter(_shared))]
    try:
        return await asyncio.shield(_shared[key])
    except Exception:
        _shared.pop(key, None)
        raise


def _events(chain: str, after: int, last: int) -> list[str]:
    entries = Entry.objects.filter(chain=chain, number__gt=after, number__lte=last).order_by("number")
    return [json.dumps(entry.as_event()) for entry in entries]


def _panel(slug: str, panel: str, number: int, age: int) -> list[str]:
    return [json.dumps({"type": "panel", "station": slug, "number": number, "html": render_panel_of(slug, panel)})]


class EventsConsumer(GuardedConsumer):
    """`?after=SLUG:N,SLUG:N` resumes chains. `?panel=card` or `live` adds that panel of each station."""

    permission = Can.VIEW
    panels: tuple[str | None, ...] = (None, "card", "live")
    sends_events = True

    async def opened(self) -> None:
        query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        after = [re.fullmatch(r"([\w-]+):(\d{1,18})", part) for part in query.get("after", "").split(",") if part]
        self.panel = query.get("panel", self.panels[0])
        if not all(after) or self.panel not in self.panels:
            await self.close(BAD_MESSAGE, "Give after=SLUG:NUMBER, with commas between stations.")
            return
        self.start(self._follow({match[1]: int(match[2]) for match in after if match}))

    def _own(self, lengths: dict[str, int]) -> dict[str, int]:
        return {chain: length for chain, length in lengths.items() if self.slug in (None, chain) and length}

    async def _follow(self, after: dict[str, int]) -> None:
        now = self._own({name: length async for name, length in Chain.objects.values_list("name", "length")})
        cursors = {chain: min(after.get(chain, length), length) for chain, length in now.items()}
        drawn: dict[str, tuple[int, int]] = {}
        await self.send(json.dumps({"type": "hello", "numbers": cursors}))
        seen, beat_at = now, time.monotonic() + HEARTBEAT_S
        while True:
            for chain, length in self._own(seen).items():
                while self.sends_events and (cursor := cursors.get(chain, 0)) < length:
                    cursors[chain] = min(length, cursor + BATCH)
                    await self._send_all(await _share(_events, chain, cursor, cursors[chain]))
                version = (length, int(time.monotonic() // PANEL_AGES_S))
                if self.panel and chain != SYSTEM and drawn.get(chain, (0, 0)) < version:
                    drawn[chain] = version
                    await self._send_all(await _share(_panel, chain, self.panel, *version))
            # With the database away the page is not live, and silence tells it so.
            if time.monotonic() >= beat_at and not heads.are_stale:
                beat_at = time.monotonic() + HEARTBEAT_S
                await self.send('{"type": "heartbeat"}')
            await heads.wait(seen, HEARTBEAT_S)
            seen = heads.lengths

    async def _send_all(self, messages: list[str]) -> None:
        for message in messages:
            await self.send(message)


class BoardConsumer(EventsConsumer):
    """A players' screen gets its panel alone: events hold guesses and names."""

    permission = Can.SHOW
    panels = ("board",)
    sends_events = False
