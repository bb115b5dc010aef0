import cv2
from playwright.sync_api import expect

from benchmarks.grey import rendered_roll
from engine import pictures


def expect_faces(page, faces):
    expect(page.locator("#summary .die")).to_have_class([f"die die-{face}" for face in faces])


def test_the_workbench_follows_its_picture_and_parameters(page, server):
    picture, faces = rendered_roll(1)
    server.station("bench", count=len(faces), method="grey")
    page.goto(f"/rounds/{server.upload('bench', pictures.encode_jpeg(picture))['id']}")
    page.get_by_label("This round").get_by_role("link", name="Workbench").click()
    expect_faces(page, faces)
    expect(page.locator("#stages img")).to_have_count(9)

    page.get_by_role("slider", name="Threshold").fill("254")
    expect(page.get_by_label("Result")).to_contain_text("No die stands out")
    page.get_by_role("button", name="Reset").click()
    expect_faces(page, faces)

    picture, faces = rendered_roll(2)
    tiff = cv2.imencode(".tiff", cv2.resize(picture, None, fx=2, fy=2))[1].tobytes()
    page.get_by_label("Open picture").set_input_files({"name": "roll.tif", "mimeType": "image/tiff", "buffer": tiff})
    expect_faces(page, faces)
    page.get_by_label("Open picture").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"hello"})
    expect(page.locator("#toast")).to_contain_text("not a picture")
