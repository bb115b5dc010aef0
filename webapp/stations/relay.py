"""Carries video between processes, over Redis pub/sub. A camera that nobody watches sends nothing.

A web process subscribes once to a camera, however many of its viewers watch, and keeps only the newest frame.
"""

import logging
import threading
import time
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from engine.pictures import decode, encode_jpeg
from engine.types import Picture
from webapp.background import redis
from webapp.stations import video

log = logging.getLogger(__name__)

SURVEY_S = 0.25
RETRY_S = 1.0
LIVE, WHOLE = "live", "whole"


def snapshot(slug: str) -> Picture | None:
    """A camera's present picture at full size, wherever the camera is."""
    if still := video.own(slug):
        return still.pixels
    if not settings.REDIS_URL:
        return None
    with _listener() as listener:
        listener.subscribe(_channel(WHOLE, slug))
        deadline = time.monotonic() + video.FRESH_S
        while (left := deadline - time.monotonic()) > 0:
            if message := listener.get_message(timeout=left):
                return decode(message["data"])
    return None


def run_relay(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            with _listener() as listener:
                _relay(listener, stopping)
        except Exception:
            log.exception("Video cannot pass between processes")
            stopping.wait(RETRY_S)


def _relay(listener: Any, stopping: threading.Event) -> None:
    client: Any = redis()
    subscribed: set[str] = set()
    sent: dict[str, video.Still] = {}
    survey_at = 0.0
    while not stopping.is_set():
        started = time.monotonic()
        if started >= survey_at:
            survey_at = started + SURVEY_S
            watched = [channel.decode() for channel in client.pubsub_channels(_channel("*", "*"))]
            wanted = {_channel(LIVE, slug) for slug in video.wanted_from_elsewhere()}
            for channel in wanted - subscribed:
                listener.subscribe(channel)
            for channel in subscribed - wanted:
                listener.unsubscribe(channel)
            subscribed = wanted
        for channel in watched:
            *_, size, slug = channel.split(":")
            if (still := video.own(slug)) and still is not sent.get(channel):
                sent[channel] = still
                client.publish(channel, still.jpeg if size == LIVE else encode_jpeg(still.pixels))
        while (left := started + video.FRAME_S - time.monotonic()) > 0:
            if not listener.subscribed:
                time.sleep(left)
            elif message := listener.get_message(timeout=left):
                video.show(message["channel"].decode().rpartition(":")[2], message["data"])


def _listener() -> Any:
    return redis().pubsub(ignore_subscribe_messages=True)  # type: ignore[no-untyped-call,unused-ignore]


def _channel(size: str, slug: str) -> str:
    # Pub/sub ignores the database number, and another installation may be on the next one.
    return f"video:{urlsplit(settings.REDIS_URL).path.strip('/') or 0}:{size}:{slug}"
