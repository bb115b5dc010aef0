import signal

from playwright.sync_api import expect

from tests.support.browser import PASSWORD, new_page
from tests.support.dice import roll_jpeg
from tests.support.installation import Installation


def test_from_first_start_to_a_live_roll_and_its_image(browser, tmp_path):
    with Installation(tmp_path) as server:
        page = new_page(browser, server)
        link = server.printed_link
        page.goto(link)
        page.get_by_label("Name").fill("boss")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Save and sign in").click()
        page.get_by_role("button", name="Sign out").click()
        assert server.client().get(link).status_code == 404

        page.get_by_label("Name").fill("Boss")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Add the first station").click()
        page.get_by_label("Name", exact=True).fill("Table <1>")
        page.get_by_label("Number of dice").fill("3")
        page.get_by_label("Camera").fill("sim:dice")
        page.get_by_role("button", name="Try the camera").click()
        expect(page.get_by_alt_text("What the camera sees")).to_be_visible()
        page.get_by_label("Camera").fill("")
        page.get_by_role("button", name="Add station").click()
        expect(page.get_by_role("heading", name="Table <1>")).to_be_visible()

        last = page.locator(".result.large")
        server.upload("table-1", roll_jpeg([2, 3, 5]))
        expect(last).to_have_text("10")

        # While the page cannot reach the server it says so, and then it shows what it missed.
        server.stop(signal.SIGKILL)
        expect(page.get_by_text("Connection lost")).to_be_visible()
        server.start()
        server.upload("table-1", roll_jpeg([6, 6, 1]))
        expect(last).to_have_text("13")
        expect(page.get_by_text("Connection lost")).to_be_hidden()

        with page.expect_response("**/images/0?view=true") as image:
            last.click()
        assert image.value.body() == roll_jpeg([6, 6, 1])
        expect(page.locator(".overlay text")).to_have_text(["1", "6", "6"])
        assert page.faults == []


def test_a_paired_phone_can_send_pictures_and_nothing_else(browser, server, page):
    server.station("phone", count=2)
    page.goto("/stations/phone")
    page.get_by_role("button", name="Pair a phone").click()
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    link = page.locator("#pairing input").input_value()

    phone = new_page(browser, server, viewport={"width": 390, "height": 800})
    phone.goto(link)
    photograph = {"name": "roll.jpg", "mimeType": "image/jpeg", "buffer": roll_jpeg([4, 5])}
    phone.get_by_label("Take a photograph").set_input_files(photograph)
    expect(page.locator(".result.large")).to_have_text("9")
    assert [phone.request.get(path).status for path in ("/", "/api/stations/phone/rounds", link)] == [403, 403, 404]
