from playwright.sync_api import expect

from tests.support.dice import roll_jpeg


def test_setting_a_table_up_keeps_its_region_and_die_size_and_voids_the_test_throws(server, page):
    server.station("setting-up", count=2)
    page.goto("/stations/setting-up/setup")
    page.wait_for_selector("body[data-connected]")
    for seed in range(3):
        server.upload("setting-up", roll_jpeg([2, 5], seed))
    expect(page.locator("#throws .result")).to_have_count(3)

    page.get_by_role("button", name="Corner 1").press("ArrowRight")
    page.get_by_role("button", name="Get advice").click()
    expect(page.locator("#advice")).not_to_be_empty()
    with page.expect_navigation():
        page.get_by_role("button", name="Finish").click()

    options = server.get("/stations/setting-up")["options"]
    assert 40 < options["die_size"] < 56
    assert len(options["region"]) == 4
    assert [round["status"] for round in server.rounds("setting-up")] == ["void"] * 3
