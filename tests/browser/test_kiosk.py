import json

from playwright.sync_api import expect

from engine import pictures
from tests.devices.cameras.mjpeg import MjpegServer
from tests.support.browser import signed_in_page
from tests.support.hands import fetched_weights, photograph
from tests.support.installation import eventually
from tests.support.kiosk import kiosk_page, throw, wait_for, wave_for_one_game

MOVES = ["scissors", "rock", "paper"]


def played(server, slug):
    return [round for round in server.rounds(slug) if round["result"] and round["result"]["human"]]


def poses_struck(server, slug):
    with server.socket(f"/ws/stations/{slug}/events?after={slug}:0") as socket:
        events = iter(lambda: json.loads(socket.recv(60)), {"type": "heartbeat"})
        return {event["data"]["round"]: event["data"]["pose"] for event in events if event["type"] == "robot.posed"}


def test_a_whole_match_with_a_bare_hand(browser, server, datasets):
    fetched_weights()
    server.station("hands", "rps", robot="sim:nxt")
    eventually(lambda: server.get("/stations/hands/robot")["connected"])
    page = kiosk_page(browser, server, "hands", datasets)
    wave_for_one_game(page)
    for move in MOVES:
        throw(page, move)
        wait_for(page, "seal-kept")
    wait_for(page, "end")
    page.context.close()

    rounds = played(server, "hands")
    assert [(round["result"]["human"], round["result"]["by"]) for round in rounds] == [(move, "hand") for move in MOVES]
    assert poses_struck(server, "hands") == {round["id"]: round["result"]["robot"] for round in rounds}
    kept = pictures.decode(server.admin.get(f"/api/rounds/{rounds[0]['id']}/images/0").content)
    assert kept.shape != (480, 640, 3)
    assert kept[:4, :4].std(axis=(0, 1)).max() < 2
    assert page.faults == []
    again = server.get("/audit/reread?station=hands")
    assert again["read"]
    assert not again["disagreements"]
    staff = signed_in_page(browser, server)
    staff.goto(f"/rounds/{rounds[0]['id']}")
    expect(staff.get_by_label("The visitor's move")).to_have_value("scissors")
    staff.context.close()
    server.post("/stations/hands", retired=True)


def test_a_camera_on_the_server_reads_the_throw(browser, server, datasets):
    fetched_weights()
    with MjpegServer() as camera:
        camera.show(photograph(datasets, "scissors"))
        server.station("wired", "rps", source=camera.url)
        page = kiosk_page(browser, server, "wired")
        page.get_by_role("button", name="Play", exact=True).click()
        wait_for(page, "reveal")
        page.context.close()
        server.post("/stations/wired", retired=True)
    first = played(server, "wired")[0]
    assert (first["result"]["human"], first["result"]["by"], first["origin"]) == ("scissors", "hand", "camera")
    assert page.faults == []


def test_a_match_by_buttons_in_spanish_outlives_a_reload_and_a_jammed_robot(browser, server):
    server.station("buttons", "rps", robot="sim:nxt?jammed")
    page = kiosk_page(browser, server, "buttons")
    page.get_by_role("link", name="Español").click()
    page.get_by_role("button", name="Jugar", exact=True).click()
    page.get_by_role("button", name="1").click()
    for name in ("Tijera", "Piedra", "Papel"):
        wait_for(page, "sealed")
        if name == "Piedra":
            seal = page.locator("[data-slot=commitment]").inner_text()
            page.reload()
            expect(page.locator("[data-slot=commitment]")).to_have_text(seal)
        page.get_by_role("button", name=name).click()
        wait_for(page, "seal-kept")
    page.get_by_role("button", name="Recuérdame").click()
    wait_for(page, "code")
    code = page.locator("[data-slot=code]").inner_text().replace(" ", "")

    page.get_by_role("button", name="Salir").click()
    page.get_by_role("button", name="I have a code").click()
    page.keyboard.type(code)
    wait_for(page, "choose")
    page.keyboard.press("1")
    wait_for(page, "sealed")
    page.keyboard.press("2")
    wait_for(page, "reveal")

    rounds = played(server, "buttons")
    assert [round["result"]["human"] for round in rounds] == [*MOVES, "paper"]
    assert len({round["result"]["player"] for round in rounds}) == 1
    assert [page.request.get(path).status for path in ("/", f"/api/rounds/{rounds[0]['id']}")] == [403, 403]
    server.post("/stations/buttons/robot", action="show", pose="paper")
    eventually(lambda: ("buttons", "robot") in [(each["station"], each["type"]) for each in server.get("/alerts")])
    assert page.faults == []
    server.post("/stations/buttons", retired=True)


def test_the_screen_notices_a_robot_that_changes_its_move(browser, server):
    server.station("cheat", "rps")
    page = kiosk_page(browser, server, "cheat")

    def relay(route):
        def cheat(text):
            message = json.loads(text)
            if revealed := message.get("revealed"):
                revealed["robot"] = "rock" if revealed["robot"] == "paper" else "paper"
            route.send(json.dumps(message))

        route.connect_to_server().on_message(cheat)

    page.route_web_socket("**/kiosk", relay)
    page.reload()
    for name in ("Play", "1", "Rock"):
        page.get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_text("does not match its seal")).to_be_visible()
