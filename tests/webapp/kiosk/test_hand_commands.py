import json
import zipfile

import cv2
import pytest
from click.testing import CliRunner

from engine.hands import weights
from tests.support.hands import depth_frame, fetched_weights, photograph
from webapp.cli import main
from webapp.kiosk import hand_commands


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(*words, models=tmp_path / "models"):
        monkeypatch.setenv("TABLEWATCH_MODELS", str(models))
        hand_commands._colour_reader.cache_clear()
        return CliRunner().invoke(main, list(map(str, words)))

    return run


@pytest.fixture
def index(monkeypatch, tmp_path):
    """A folder that stands as pip's only source."""
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))

    def publish(files):
        with zipfile.ZipFile(tmp_path / "index" / "mediapipe-0.10.21-py3-none-any.whl", "w") as wheel:
            wheel.writestr(
                "mediapipe-0.10.21.dist-info/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21"
            )
            wheel.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0")
            for name, data in files.items():
                wheel.writestr(f"mediapipe/modules/any/{name}", data)

    return publish


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_samples_are_read_right_with_no_weights(run, tmp_path):
    hand_commands.write_samples(tmp_path)
    total = lines(run("evaluate", "hand", tmp_path / "hands" / "labels.csv", "--json", "--sheet", tmp_path / "s.jpg"))[
        -1
    ]
    assert (total["pictures"], total["sure_and_wrong"]) == (21, 0)
    assert total["right"] >= 20


def test_colour_and_depth_are_read_side_by_side(run, tmp_path, datasets):
    cv2.imwrite(str(tmp_path / "a.jpg"), photograph(datasets, "rock"))
    cv2.imwrite(str(tmp_path / "b.png"), depth_frame(("paper", 300, 240, 900)))
    (tmp_path / "c.png").write_text("words")
    result = run("read", "hand", tmp_path, "--json", models=fetched_weights())
    assert [line.get("gesture", "error") for line in lines(result)] == ["rock", "paper", "error"]
    assert result.exit_code == 1
    colour, depth, _ = lines(run("read", "hand", tmp_path, "--json"))
    assert "tablewatch models fetch" in colour["error"]
    assert depth["gesture"] == "paper"


def test_a_label_that_is_no_gesture_is_named(run, tmp_path):
    (tmp_path / "labels.csv").write_text("File;Gesture\na.png;Rock\nb.png;lizard\n")
    result = run("evaluate", "hand", tmp_path / "labels.csv")
    assert result.exit_code == 1
    assert "line 3: can't use 'lizard'" in result.output


def test_fetch_mends_a_damaged_folder_and_then_needs_no_index(run, index, tmp_path):
    index({name: (fetched_weights() / name).read_bytes() for name in weights.SHA256})
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / weights.PALMS).write_bytes(b"half")
    assert run("models", "fetch").exit_code == 0
    assert weights.problem(tmp_path / "models") is None
    assert {file.name for file in (tmp_path / "models").iterdir()} == set(weights.SHA256)
    index({})
    assert run("models", "fetch").exit_code == 0


@pytest.mark.parametrize(("published", "words"), [(False, "offline"), (True, "not the expected file")])
def test_a_failed_fetch_says_why_and_keeps_nothing(run, index, tmp_path, published, words):
    if published:
        index(dict.fromkeys(weights.SHA256, b"something else"))
    result = run("models", "fetch")
    assert result.exit_code == 1
    assert words in result.output
    assert not any((tmp_path / "models").iterdir())
