import shutil

from playwright.sync_api import expect

from tests.support.browser import signed_in_page
from tests.support.dice import roll_jpeg
from tests.support.installation import Installation


def test_an_auditor_finds_inspects_exports_and_verifies_a_disputed_round(browser, server, tmp_path):
    server.station("disputed", count=2)
    server.post("/stations/disputed/shift", dealer="Ann")
    _, round = (server.upload("disputed", roll_jpeg(faces)) for faces in ([1, 2], [3, 4]))
    server.post(f"/rounds/{round['id']}/correct", version=round["version"], result={"faces": [4, 4]}, reason="Hard way")
    page = signed_in_page(browser, server, "auditor")

    page.get_by_role("link", name="Audit", exact=True).click()
    page.get_by_label("Station").select_option("disputed")
    page.get_by_label("Result").fill("4 4")
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("heading", name="1 round", exact=True)).to_be_visible()
    page.get_by_role("link", name="Read again").click()
    page.get_by_role("button", name="Read again").click()
    expect(page.get_by_text("Finished. Read 1 of 1")).to_be_visible()
    expect(page.locator("#disagreements td").nth(2)).to_have_text("4 4")
    expect(page.locator("#disagreements td").nth(4)).to_have_text("3 4")

    page.locator("#disagreements a").click()
    expect(page.get_by_text("3 4 → 4 4")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export evidence").click()
    download.value.save_as(bundle := tmp_path / download.value.suggested_filename)

    page.goto("/audit/verify")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a checkpoint").click()
    page.get_by_label("A checkpoint that you kept").set_input_files(kept := download.value.path())
    page.get_by_role("button", name="Verify the record").click()
    expect(page.get_by_text("The record is whole")).to_be_visible()
    forged = {
        "name": "kept.json",
        "mimeType": "text/plain",
        "buffer": kept.read_bytes().replace(b'"at": "2', b'"at": "1'),
    }
    page.get_by_label("A checkpoint that you kept").set_input_files(forged)
    page.get_by_role("button", name="Verify the record").click()
    expect(page.locator("#faults")).to_contain_text("altered after it was signed")

    fingerprint = page.locator("#fingerprint").inner_text()
    assert "Whole" in Installation(tmp_path / "elsewhere").run("verify", bundle, "--key", fingerprint).stdout
    shutil.unpack_archive(bundle, tmp_path / "unpacked")
    with page.expect_response("**/images/*") as image:
        page.goto((tmp_path / "unpacked/index.html").as_uri())
    assert image.value.body() == roll_jpeg([3, 4])
    expect(page.get_by_text("Hard way")).to_be_visible()
    expect(page.locator(".overlay text")).to_have_text(["3", "4"])
    assert page.faults == []
    page.context.close()
