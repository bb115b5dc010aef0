import numpy as np
from playwright.sync_api import expect

from engine.coins.render import TOKENS, Tray
from engine.pictures import encode_jpeg

TRAY = Tray(800, 600, 0.25)
SPARK, COMET, CROWN, ORBIT = TOKENS


def picture(tokens, seed):
    rng = np.random.default_rng(seed)
    return encode_jpeg(TRAY.draw(TRAY.scatter(tokens, rng), noise=rng))


def test_teach_a_token_count_it_and_roll_back(server, page):
    server.station("teaching", "coins")
    tray = picture([CROWN] * 3, seed=1)
    assert not any(coin["sure"] and coin["cents"] for coin in server.upload("teaching", tray)["result"]["coins"])

    page.goto("/coins")
    for label, value in {"Name": "Crown", "Value in cents": "50", "Diameter in mm": "25.5"}.items():
        page.get_by_label(label, exact=True).fill(value)
    files = [{"name": f"{n}.jpg", "mimeType": "image/jpeg", "buffer": picture([CROWN] * 6, n)} for n in (2, 3)]
    page.locator("form[data-api='/api/coins'] [type=file]").set_input_files(files)
    page.get_by_role("button", name="Add it").click()
    expect(page.get_by_text("$0.50, 25.5 mm, 12 examples")).to_be_visible()
    page.get_by_role("button", name="Retrain").click()
    page.get_by_role("button", name="Activate version 1").click()
    expect(page.get_by_text("Not learnt yet")).to_be_hidden()

    counted = server.upload("teaching", tray)
    assert (counted["status"], counted["result"]["cents"], counted["model"][:8]) == ("scored", 150, "coins:1:")

    # A slip is put right by tapping the coin, and becomes an example.
    page.goto(f"/rounds/{counted['id']}")
    page.locator(".coin[role=button]").first.click()
    page.get_by_role("button", name="Not money").click()
    page.get_by_label("Reason", exact=True).first.fill("A counterfeit")
    page.get_by_role("button", name="Correct").click()
    expect(page.locator("#decide .result")).to_contain_text("$1.00")
    page.goto("/coins")
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#versions-coins")).to_contain_text("of 13 kept-back")

    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("Not learnt yet")).to_be_visible()
    assert server.upload("teaching", tray)["model"].startswith("polar")


def test_one_known_coin_sets_the_scale(server):
    server.station("scale", "coins")
    server.upload("scale", picture([COMET], seed=4))
    server.post("/stations/scale/scale", name="nickel")
    assert abs(server.get("/stations/scale")["options"]["mm_per_pixel"] - 0.25 * 21.21 / 22) < 0.01
