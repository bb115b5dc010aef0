from itertools import islice

from playwright.sync_api import expect

from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import SCRIPTS, play
from engine.dice.acting.stage import Stage
from engine.dice.render import presets
from tests.support.browser import chromium, signed_in_page, write_y4m

FPS = 15


def test_a_throw_under_the_browsers_own_camera_is_scored(server, tmp_path):
    rig = presets.controlled(3, die_size=44)
    stage, frames = Stage(rig), []
    for moment in islice(play(SCRIPTS["throw"], Dealer(rig, 3, count=3, fps=FPS, loaded=0, cocked=0), 1), 500):
        frames.append(stage.draw(moment).copy())
        if moment.outcome:
            break
    clip = write_y4m(tmp_path / "throw.y4m", frames[:1] * FPS + frames + frames[-1:] * 2 * FPS, FPS)

    server.station("webcam", count=3)
    with chromium(camera=clip) as browser:
        page = signed_in_page(browser, server, "operator")
        page.goto("/stations/webcam")
        page.get_by_role("button", name="Use this device's camera").click()
        expect(page.locator(".result.large")).to_have_text(str(sum(moment.outcome.faces)))
        page.get_by_role("button", name="Stop this camera").click()
        expect(page.get_by_text("Ready")).to_be_visible()
        assert page.faults == []
    first = server.rounds("webcam")[0]
    assert (first["origin"], first["result"]["faces"]) == ("browser", sorted(moment.outcome.faces))
