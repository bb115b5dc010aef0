import shutil

import pytest

from tests.support.commands import lines_of, tablewatch
from webapp.coins.commands import write_samples

CENTS = {"penny": 1, "nickel": 5, "dime": 10, "quarter": 25}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder)
    return folder / "coins"


@pytest.fixture(scope="module")
def tray(samples):
    file, names, *_ = (samples / "labels.csv").read_text().splitlines()[1].split(",")
    return samples / file, names.split()


def test_read_prints_the_coins_and_their_total_and_goes_on_after_a_bad_file(tray, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
    done = tablewatch("read", "coins", tmp_path / "a.pdf", tray[0], "--json")
    bad, good = lines_of(done)
    assert (bad["error"], done.exit_code) == ("not a picture or a clip", 1)
    assert sorted(coin["name"] for coin in good["coins"] if coin["sure"]) == tray[1]
    assert (good["file"], good["cents"], good["sure"]) == (str(tray[0]), sum(map(CENTS.get, tray[1])), True)
    assert good["ms"] > 0


def test_read_in_words(samples):
    assert tablewatch("read", "coins", samples / "test/dime/1.jpg").stdout.endswith(": 1 dime = $0.10\n")


def test_evaluate_takes_a_table_as_people_save_it_and_counts_what_is_sure_and_wrong(samples, tray, tmp_path):
    rows = ["My coins", "File;Coins", f"{tray[0]};{', '.join(tray[1]).upper()}", "", f"{samples}/test/dime/1.jpg;Penny"]
    (tmp_path / "labels.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    done = tablewatch("evaluate", "coins", tmp_path / "labels.csv", "--json", "--sheet", tmp_path / "sheet.jpg")
    total = lines_of(done)[-1]
    assert [total[key] for key in ("pictures", "right", "total_exact", "sure_and_wrong")] == [2, 1, 1, 1]
    assert (tmp_path / "sheet.jpg").exists()


def test_vq_trains_and_tests_from_folders(samples):
    done = tablewatch("evaluate", "coins", samples / "test", "--method", "vq", "--train", samples / "train", "--json")
    assert (lines_of(done)[-1]["pictures"], lines_of(done)[-1]["right"], done.exit_code) == (20, 20, 0)


def test_a_bad_label_names_its_line(tmp_path):
    (tmp_path / "labels.csv").write_text("file,coins\na.jpg,dime\nb.jpg,dime euro\n")
    done = tablewatch("evaluate", "coins", tmp_path / "labels.csv")
    assert (done.exit_code, "line 3: can't use 'dime euro'" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "dime").rename(folder / "euro"), "euro/1.jpg: put each picture under one folder"),
        (lambda folder: (folder / "dime/2.jpg").write_bytes(b"text"), "dime/2.jpg: not a picture"),
        (lambda folder: [shutil.rmtree(folder / name) for name in CENTS], "holds no pictures"),
        (lambda folder: [shutil.rmtree(folder / name) for name in list(CENTS)[1:]], "at least two kinds"),
        (lambda folder: (folder / "labels.csv").write_text("file,coins\ndime/1.jpg,dime dime"), "line 2: dime/1.jpg"),
    ],
)
def test_a_fault_in_a_training_folder_is_named(samples, tmp_path, spoil, message):
    spoil(shutil.copytree(samples / "train", tmp_path / "train"))
    done = tablewatch("read", "coins", samples / "test/dime", "--method", "vq", "--train", tmp_path / "train")
    assert done.exit_code == 1
    assert message in done.stderr


def test_only_vq_takes_a_training_folder(samples):
    assert "needs --method vq" in tablewatch("read", "coins", samples, "--train", samples / "train").stderr
