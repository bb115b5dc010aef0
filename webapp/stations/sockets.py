"""Live video: one binary JPEG for each message from the browser, so that a slow viewer skips frames."""

import asyncio

from webapp.accounts.consumers import GuardedConsumer
from webapp.accounts.roles import Can
from webapp.stations import video


class VideoConsumer(GuardedConsumer):
    permission = Can.VIEW

    async def opened(self) -> None:
        self.wanted = asyncio.Event()
        self.wanted.set()
        self.start(self._stream())

    async def received(self, message: str | bytes) -> None:
        self.wanted.set()

    async def _stream(self) -> None:
        sent = None
        while await self.wanted.wait():
            if (still := video.newest(self.slug)) and still is not sent:
                self.wanted.clear()
                jpeg = still.jpeg if still.relayed else await asyncio.to_thread(getattr, still, "jpeg")
                await self.send(bytes_data=jpeg)
                sent = still
            await asyncio.sleep(video.FRAME_S)


consumers = {"ws/stations/<slug:slug>/video": VideoConsumer}
