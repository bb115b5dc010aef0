"""A network camera on loopback that can stall, drop its viewers and refuse them."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from engine.pictures import encode_jpeg


class MjpegServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Viewer)
        self.url = f"http://127.0.0.1:{self.server_port}/video.mjpg"
        self.stalled = self.refusing = False
        self.closed = threading.Event()
        self.show(np.full((120, 160, 3), 50, np.uint8))

    def show(self, picture):
        self.jpeg = encode_jpeg(picture)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()


class _Viewer(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if server.refusing:
            self.send_error(401)
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while not server.closed.wait(1 / 30) and not server.refusing:
                if not server.stalled:
                    jpeg = server.jpeg
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")

    def log_message(self, *_):
        pass
