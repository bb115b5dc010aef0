from playwright.sync_api import expect

from tests.support.browser import new_page, signed_in_page
from tests.support.dice import roll_jpeg


def test_a_shift_at_craps_by_keyboard(browser, server):
    server.station("shift", game="craps")
    page = signed_in_page(browser, server, "operator")
    board = new_page(browser, server)
    board.goto(server.post("/stations/shift/pairings", role="screen")["link"])

    def open_page(path):
        page.goto(path)
        page.wait_for_selector("body[data-connected]")

    def press_and_wait(*keys):
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)
        page.wait_for_selector("body[data-connected]")

    open_page("/stations/shift")
    page.keyboard.press("d")
    page.get_by_label("Dealer", exact=True).fill("Dealer 7")
    page.get_by_label("Dice set").fill("red-12")
    press_and_wait("Enter")

    server.upload("shift", roll_jpeg([4, 4]))
    expect(board.get_by_text("Hard 8: the point is 8")).to_be_visible()

    short, crowded = server.upload("shift", roll_jpeg([3])), server.upload("shift", roll_jpeg([1, 2, 6]))
    expect(board.get_by_text("This roll is being checked")).to_be_visible()
    server.upload("shift", roll_jpeg([3, 4]))
    expect(page.get_by_text("Provisional: a roll is not settled")).to_be_visible()

    open_page("/review?station=shift")
    expect(page.get_by_text("2 waiting")).to_be_visible()
    press_and_wait("3", "5", "Enter")
    press_and_wait("v", "3")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    expect(board.get_by_text("7, a natural")).to_be_visible()

    open_page("/stations/shift")
    page.keyboard.press("h")
    page.get_by_label("Faces").fill("6 6")
    page.keyboard.press("Enter")
    expect(board.get_by_text("12, craps")).to_be_visible()
    expect(page.get_by_text("By hand", exact=True)).to_be_visible()

    open_page("/stations/shift")
    page.get_by_role("link", name="Report").click()
    for line in ("All", "Dealer 7", "red-12"):
        cells = page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=line)).get_by_role("cell")
        rolls, _pace, *handled = cells.all_inner_texts()
        assert (rolls, handled) == ("5", ["1", "1", "1", "–"])

    rounds = {round["id"]: round for round in server.rounds("shift")}
    assert (rounds[short["id"]]["result"]["faces"], rounds[crowded["id"]]["status"]) == ([3, 5], "void")
    assert {(round["dealer"], round["equipment"]) for round in rounds.values()} == {("Dealer 7", "red-12")}
    assert page.faults + board.faults == []
