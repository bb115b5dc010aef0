"""A kiosk's screen in Chromium, before a fake camera that shows whatever real photograph it is told to."""

import base64
import json

from engine.pictures import encode_jpeg
from tests.support.browser import new_page
from tests.support.hands import photograph

FAKE_CAMERA = """
const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
const images = Object.fromEntries(Object.entries(%s).map(([name, src]) => [name, Object.assign(new Image(), { src })]));
window.showing = "nothing";
setInterval(() => {
  const waving = showing === "wave";
  const image = images[waving ? "paper" : showing];
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0);
  if (waving) pen.drawImage(image, 80 * Math.sin(performance.now() / 150), 0);
}, 33);
navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
"""

THROW_ON_THE_BEAT = """move => new Promise((resolve) => {
  let thrownAt;
  showing = move === "rock" ? "paper" : "rock";
  const observer = new MutationObserver(() => {
    const facts = document.body.dataset.facts.split(" ");
    if (!thrownAt && facts.includes("beat-3")) [showing, thrownAt] = [move, performance.now()];
    if (thrownAt && !facts.includes("count")) {
      observer.disconnect();
      resolve(facts.includes("reveal") ? performance.now() - thrownAt : null);
    }
  });
  observer.observe(document.body, { attributes: true });
})"""


def kiosk_page(browser, server, slug, datasets=None, **options):
    """A paired screen. With `datasets` it has a camera, and `showing` names what that sees."""
    page = new_page(browser, server, **options)
    if datasets:
        shapes = {name: name for name in ("rock", "paper", "scissors", "one")} | {"nothing": None}
        jpegs = {name: base64.b64encode(encode_jpeg(photograph(datasets, shape))) for name, shape in shapes.items()}
        sources = {name: f"data:image/jpeg;base64,{jpeg.decode()}" for name, jpeg in jpegs.items()}
        page.add_init_script(FAKE_CAMERA % json.dumps(sources))
    page.goto(server.post(f"/stations/{slug}/pairings", role="screen")["link"])
    wait_for(page, "attract")
    return page


def wait_for(page, fact):
    page.wait_for_selector(f"body[data-facts~={fact}]", state="attached")


def wave_for_one_game(page):
    page.evaluate("showing = 'wave'")
    wait_for(page, "choose")
    page.evaluate("showing = 'one'")
    wait_for(page, "playing")


def throw(page, move):
    """Show the move on the next beat, again if it was unclear. Gives the milliseconds from it to the reveal."""
    for _ in range(5):
        if taken := page.evaluate(THROW_ON_THE_BEAT, move):
            return taken
    raise AssertionError(f"{move} was unclear five times")
