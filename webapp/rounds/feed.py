"""Numbered events and fresh panels for sockets.

Each socket keeps a cursor on each chain and reads the database from there, so catching up and keeping up are the
same code, and a slow reader delays only itself. Sockets at the same place share one query.
"""

import asyncio
import json
import re
import time
from dataclasses import dataclass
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


@dataclass(frozen=True)
class News:
    """What a socket lacks of one chain: some events, and then perhaps a panel."""

    chain: str
    after: int
    last: int
    panel: str | None
    age: int

    def messages(self) -> list[str]:
        entries = Entry.objects.filter(chain=self.chain, number__gt=self.after, number__lte=self.last)
        messages = [entry.as_event() for entry in entries.order_by("number")] if self.after < self.last else []
        if self.panel:
            html = render_panel_of(self.chain, self.panel)
            messages.append({"type": "panel", "station": self.chain, "number": self.last, "html": html})
        return list(map(json.dumps, messages))


_shared: dict[News, asyncio.Future[list[str]]] = {}


async def _share(news: News) -> list[str]:
    if news not in _shared:
        _shared[news] = asyncio.ensure_future(database_sync_to_async(news.messages)())
        if len(_shared) > SHARED_MOST:
            del _shared[next(iter(_shared))]
    try:
        return await asyncio.shield(_shared[news])
    except Exception:
        _shared.pop(news, None)
        raise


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
        drawn: dict[str, int] = {}
        await self.send(json.dumps({"type": "hello", "numbers": cursors}))
        seen, beat_at = now, time.monotonic() + HEARTBEAT_S
        while True:
            for chain, length in self._own(seen).items():
                # Each station's falls due at its own time, or all together would hold up a round.
                age = (int(time.monotonic()) + hash(chain)) // PANEL_AGES_S
                while (cursor := cursors.get(chain, 0)) < length or (self.panel and drawn.get(chain) != age):
                    last = max(cursor, min(length, cursor + BATCH) if self.sends_events else length)
                    panel = self.panel if last >= length and chain != SYSTEM else None
                    cursors[chain], drawn[chain] = last, age
                    for message in await _share(News(chain, cursor if self.sends_events else last, last, panel, age)):
                        await self.send(message)
            # With the database away the page is not live, and silence tells it so.
            if time.monotonic() >= beat_at and not heads.are_stale:
                beat_at = time.monotonic() + HEARTBEAT_S
                await self.send('{"type": "heartbeat"}')
            await heads.wait(seen, HEARTBEAT_S)
            seen = heads.lengths


class BoardConsumer(EventsConsumer):
    """A players' screen gets its panel alone: events hold guesses and names."""

    permission = Can.SHOW
    panels = ("board",)
    sends_events = False
