"""Every page at three sizes, empty and busy: axe-core's findings, console errors, and what spills off the side.

Set TABLEWATCH_SCREENSHOTS to a folder to keep a picture of each. It needs `npm ci`, for axe-core.
"""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from benchmarks.figures import Figure
from tests.support.browser import chromium, new_page, signed_in_page
from tests.support.dice import roll_jpeg
from tests.support.installation import Installation, eventually, free_port

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
SIZES = ((1920, 1080), (1280, 800), (390, 844))
ANYWHERE = [
    *("/", "/review", "/new-station", "/people", "/settings", "/status", "/robot", "/coins", "/workbench/dice"),
    *("/workbench/coins", "/audit", "/audit/events", "/audit/report", "/audit/reread", "/audit/verify", "/audit/holds"),
]
IN_THE_DEMO = [
    *(f"/stations/{slug}{page}" for slug in ("craps", "sic-bo", "tray", "kiosk") for page in ("", "/screen")),
    *("/stations/loaded/bias", "/stations/craps/setup", "/stations/craps/settings", "/stations/kiosk/robot"),
    *("/stations/your-dice", "/stations/your-dice/send", "/stations/unplugged"),
]


def run() -> Iterator[Figure]:
    faults: Counter[str] = Counter()
    with chromium() as browser:
        with tempfile.TemporaryDirectory() as home, Installation(home) as server:
            faults += _tour(new_page(browser, server), "empty", ["/sign-in", server.printed_link])
            faults += _tour(signed_in_page(browser, server), "empty", ANYWHERE)
        with tempfile.TemporaryDirectory() as home:
            server = Installation(home).start("demo")
            try:
                page = new_page(browser, server)
                page.goto(server.printed_link)
                faults += _tour(page, "busy", ANYWHERE + IN_THE_DEMO + _rounds_of_each_kind(server, page))
            finally:
                server.stop()
    yield Figure("pages seen", faults["pages"], "")
    for name in ("axe-core violations", "console errors", "pages wider than the window"):
        yield Figure(name, faults[name], "", at_most=0)


def _rounds_of_each_kind(server: Any, page: Any) -> list[str]:
    [server.env["TABLEWATCH_HOME"]] = map(str, server.home.glob("demo-*"))
    page.goto("about:blank")  # Or the floor would reload for the new station.
    server.station("unplugged", source=f"http://127.0.0.1:{free_port()}/video.mjpg")
    doubtful = server.upload("craps", roll_jpeg([1, 2, 6]))
    page.goto("/stations/kiosk/screen")
    for name in ("Play", "1", "Rock"):
        page.get_by_role("button", name=name, exact=True).click()
    rounds = [eventually(lambda slug=slug: server.rounds(slug))[0] for slug in ("sic-bo", "tray", "kiosk")]
    return [f"/rounds/{each['id']}" for each in (doubtful, *rounds)]


def _tour(page: Any, state: str, paths: list[str]) -> Counter[str]:
    faults: Counter[str] = Counter()
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    for path in paths:
        page.goto(path)
        page.wait_for_selector("h1:visible")
        page.evaluate(AXE.read_text())
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_timeout(300)
            violations = page.evaluate("axe.run().then((found) => found.violations)")
            found = {
                "axe-core violations": [f"{each['id']} at {each['nodes'][0]['target']}" for each in violations],
                "console errors": page.faults,
                "pages wider than the window": [width] * page.evaluate("document.body.scrollWidth > innerWidth"),
            }
            for name, each in found.items():
                faults[name] += len(each)
                if each:
                    click.echo(f"  {state} {path} at {width}: {name}: {each}")
            page.faults, faults["pages"] = [], faults["pages"] + 1
            if folder := os.environ.get("TABLEWATCH_SCREENSHOTS"):
                name = "-".join(path.strip("/").split("/")[-3:])[:40] or "floor"
                page.screenshot(path=Path(folder) / f"{state}-{name}-{width}.png", full_page=True)
    page.context.close()
    return faults
