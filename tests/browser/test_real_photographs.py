"""Real photographs, through the API and played as a camera."""

import csv

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import signed_in_page
from tests.support.installation import Installation, eventually

FPS = 20


@pytest.fixture
def labels(datasets):
    with (datasets / "dice" / "labels.csv").open() as file:
        return {datasets / "dice" / row["file"]: [*map(int, row["faces"].split())] for row in csv.DictReader(file)}


def write_slide_show(path, photographs):
    """Each photograph lies still for a second and a half, after an empty table."""
    height, width = photographs[0].shape[:2]
    empty = np.median(photographs, axis=0).astype(np.uint8)
    clip = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), FPS, (width, height))
    for photograph in photographs:
        for frame in [empty] * FPS + [photograph] * (3 * FPS // 2):
            clip.write(frame)
    clip.release()


def test_photographs_reach_the_floor_and_outlive_a_restart(browser, labels, tmp_path):
    pairs = [path for path, faces in labels.items() if path.parent.name == "burak-cctv" and len(faces) == 2][:3]
    wood = next(path for path, faces in labels.items() if path.parent.name == "thompson-wood" and len(faces) == 2)
    write_slide_show(tmp_path / "show.avi", [cv2.imread(str(path)) for path in pairs])

    with Installation(tmp_path) as server:
        server.station("sent", count=2, method="grey")
        page = signed_in_page(browser, server)
        for path in [*pairs, wood]:
            assert server.upload("sent", path.read_bytes())["result"]["faces"] == labels[path]
            expect(page.locator("[data-panel=sent] .result")).to_have_text(str(sum(labels[path])))

        server.run("station", "add", "played", "--kind", "dice", "--count", 2, "--source", tmp_path / "show.avi")
        played = eventually(lambda: (read := [each for each in server.rounds("played") if each["result"]])[2:] and read)
        server.run("station", "change", "played", "--source", "")
        assert [round["result"]["faces"] for round in played[:3]] == [labels[path] for path in pairs]

        server.stop()
        server.start()
        page.goto("/stations/played")
        expect(page.locator(f"table a[href='/rounds/{played[2]['id']}']")).to_have_text(str(sum(labels[pairs[2]])))
        assert len(server.rounds("sent")) == 4
