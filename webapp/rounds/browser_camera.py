"""A browser as a station's camera: it sends a JPEG, is answered, and sends the next."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from django.db import connections
from django.utils import timezone

from devices.cameras.owner import Frame
from engine import pictures
from engine.types import Picture
from webapp.accounts.consumers import BAD_MESSAGE, IN_USE, GuardedConsumer
from webapp.accounts.roles import Can
from webapp.errors import ConflictError
from webapp.rounds.capture import POLL_S, attend
from webapp.stations import leases
from webapp.stations.models import Station

SILENT_S = 2.5
MOST_PIXELS = 1920 * 1920


def decode_live_frame(jpeg: bytes) -> Picture:
    info = pictures.inspect(jpeg)
    if info.width * info.height > MOST_PIXELS:
        raise pictures.PictureError("A live frame may be at most 1920 by 1920 pixels.")
    return pictures.decode(jpeg)


class BrowserCamera:
    """Holds the station's lease as a camera's process would, so that two browsers cannot double a throw."""

    def __init__(self, slug: str) -> None:
        station = Station.objects.filter(slug=slug, source="", retired=False).first()
        if not (station and station.behaviour.takes_pictures):
            raise ConflictError("This station takes no browser camera.")
        if not (tenure := leases.lease_take(slug)):
            raise ConflictError("Another browser is already this station's camera.")
        self.station, self.tenure = station, tenure
        leases.owner_report(tenure, online=True)
        self.attendant = station.behaviour.attendant()
        self.number, self.refresh_at = 0, 0.0

    def see(self, jpeg: bytes) -> None:
        at, captured_at = time.monotonic(), timezone.now()
        if at > self.refresh_at:
            self.refresh_at = at + 2 * POLL_S
            self.station.refresh_from_db()
            if self.station.source or not leases.lease_renew([self.tenure]):
                raise ConflictError("The station has another camera now.")
            if not self.station.online:
                leases.owner_report(self.tenure, online=True)
        self.number += 1
        frame = Frame(decode_live_frame(jpeg), None, self.number, at, captured_at, connection=0)
        attend(self.attendant, frame, self.station)

    def close(self) -> None:
        self.attendant.close()
        leases.lease_release(self.tenure)


class BrowserCameraConsumer(GuardedConsumer):
    permission = Can.OPERATE

    async def opened(self) -> None:
        self.frames: asyncio.Queue[bytes] = asyncio.Queue(1)
        self.start(self._watch())

    async def received(self, message: str | bytes) -> None:
        if isinstance(message, bytes) and self.frames.empty():
            self.frames.put_nowait(message)

    async def _watch(self) -> None:
        thread = ThreadPoolExecutor(1)
        opening = thread.submit(BrowserCamera, self.slug)
        try:
            camera = await asyncio.wrap_future(opening)
            while True:
                await self.send("next")
                await asyncio.wrap_future(
                    thread.submit(camera.see, await asyncio.wait_for(self.frames.get(), SILENT_S))
                )
        except TimeoutError:
            await self.close(reason="The browser stopped sending frames.")
        except ConflictError as refusal:
            await self.close(IN_USE, refusal.message)
        except pictures.PictureError as error:
            await self.close(BAD_MESSAGE, str(error)[:100])
        finally:
            thread.submit(lambda: opening.result().close())
            thread.submit(connections.close_all)
            thread.shutdown(wait=False)
