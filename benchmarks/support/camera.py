"""Network cameras over rendered tables."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, takewhile
from typing import Self

from devices.cameras.camera import Pacer
from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import play, throw
from engine.dice.acting.stage import Stage
from engine.dice.render import presets
from engine.pictures import encode_jpeg

FPS = 15
DICE = 2
THROWS = 5
LIES_S = 1.5


@cache
def film() -> list[tuple[list[bytes], list[int]]]:
    """For each throw, the frames from the rest before it to its own, and its faces. No two show the same."""
    rig = presets.controlled(3, width=320, height=240, die_size=32)
    stage, frames = Stage(rig), []
    throws: list[tuple[list[bytes], list[int]]] = []
    for moment in play(throw, Dealer(rig, 3, count=DICE, fps=FPS), pause=0, rounds=THROWS):
        frames.append(encode_jpeg(stage.draw(moment), 85))
        if moment.outcome:
            throws.append((frames, list(moment.outcome.faces)))
            frames = []
    assert len({tuple(faces) for _, faces in throws}) == THROWS
    return throws


class NetworkCamera(ThreadingHTTPServer):
    """Sends each viewer the frames that `shots` gives, as MJPEG. An empty one is not sent."""

    def __init__(self, shots: Callable[[], Iterable[bytes]], fps: int) -> None:
        super().__init__(("127.0.0.1", 0), _Viewer)
        self.url = f"http://127.0.0.1:{self.server_port}/video.mjpg"
        self.shots, self.fps = shots, fps
        self.vanished = self.closed = False

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed = True
        self.shutdown()
        self.server_close()


class TableCamera(NetworkCamera):
    """Everyone who connects sees the same throws, as with a real one."""

    def __init__(self) -> None:
        super().__init__(lambda: (b"" if self.stalled else self.jpeg for _ in count()), FPS)
        self.jpeg = film()[0][0][0]
        self.thrown: list[list[int]] = []
        self.stalled = False

    def throw(self) -> list[int]:
        """Return as the dice come to rest, and leave them lying."""
        frames, faces = film()[len(self.thrown) % THROWS]
        pacer = Pacer(FPS)
        for self.jpeg in frames:
            pacer.wait()
        self.thrown.append(faces)
        return faces

    def keep_throwing(self, stopping: threading.Event) -> None:
        while not stopping.wait(LIES_S):
            self.throw()


class _Viewer(BaseHTTPRequestHandler):
    server: NetworkCamera

    def do_GET(self) -> None:
        camera, pacer = self.server, Pacer(self.server.fps)
        with suppress(OSError):
            self.send_response(404 if camera.vanished else 200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for jpeg in takewhile(lambda _: not (camera.closed or camera.vanished), camera.shots()):
                if jpeg:
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                pacer.wait()

    def log_message(self, *_: object) -> None:
        pass
