"""Real Chromium. Set TABLEWATCH_CHROMIUM if it is not on the PATH."""

import os
import secrets
import shutil
from contextlib import contextmanager

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

PASSWORD = "three dice in a bowl"
PATIENCE_MS = 45_000
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(camera=None):
    """A browser, with the .y4m file `camera` as its webcam."""
    names = (os.environ.get("TABLEWATCH_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    arguments = [*QUIET, *fake, f"--use-file-for-fake-video-capture={camera}"] if camera else QUIET
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=arguments)
        yield browser
        browser.close()


def new_page(browser, server, **options):
    """A page in a fresh profile. `page.faults` gathers its script errors and broken security rules."""
    context = browser.new_context(base_url=server.url, **{"viewport": {"width": 1280, "height": 800}} | options)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("console", lambda message: "Security Policy" in message.text and page.faults.append(message.text))
    return page


def signed_in_page(browser, server, role="administrator", **options):
    """A page of a new person in this role, on the floor. `page.person` is their name."""
    page = new_page(browser, server, **options)
    page.person = f"{role}-{secrets.token_hex(2)}"
    page.goto(server.post("/people", name=page.person, role=role)["link"])
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    expect(page.get_by_role("heading", name="Floor")).to_be_visible()
    return page


def write_y4m(path, frames, fps=15):
    """A file for Chromium's fake camera, which plays it in a loop."""
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{frames[0].shape[1]} H{frames[0].shape[0]} F{fps}:1 Ip A1:1 C420jpeg\n".encode())
        for frame in frames:
            file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path
