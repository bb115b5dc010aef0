import json

import pytest
from click.testing import CliRunner

from webapp.opponent.commands import replay, write_samples

HEADER = "player,round,human,opponent\n"
ROWS = [f"{player},{round},rock,paper\n" for round in range(1, 13) for player in ("7", "Zoë")]


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        (tmp_path / "games.csv").write_text(text, encoding="utf-8", newline="")
        return CliRunner().invoke(replay, [str(tmp_path / "games.csv"), *options])

    return run


def moves(run, text, *options):
    return [json.loads(line) for line in run(text, "--json", *options).stdout.splitlines()]


def test_json_has_a_line_for_each_row_in_order(run):
    lines = moves(run, HEADER + "".join(ROWS))
    assert [f"{line['player']},{line['round']},rock,paper\n" for line in lines] == ROWS
    assert lines[-1] == {"player": "Zoë", "round": 12, "robot": "paper"}


@pytest.mark.parametrize("strategy", ["default", "gmm", "random"])
def test_a_move_depends_only_on_the_seed_and_that_players_earlier_rounds(run, strategy):
    def played(rows, seed="3"):
        lines = moves(run, HEADER + "".join(rows), "--strategy", strategy, "--seed", seed)
        return {line["round"]: line["robot"] for line in lines if line["player"] == "Zoë"}

    whole = played(ROWS)
    assert played(ROWS[::-1]) == played(ROWS[1::2]) == whole
    assert played([*ROWS[:17], "Zoë,9,scissors,rock\n"]).items() <= whole.items()
    assert strategy == "default" or played(ROWS, "4") != whole


def test_a_spreadsheets_file_reads_like_a_clean_one(run):
    clean = HEADER + "".join(ROWS)
    saved = (
        "\ufeffGames;;;\r\n\r\n" + clean.replace(",", ";").replace("\n", "\r\n").replace("rock", " Rock") + ";;;\r\n"
    )
    assert moves(run, saved.replace("player", "PLAYER")) == moves(run, clean) != []
    assert moves(run, clean.replace("7,", "7.0,")) == moves(run, clean)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("7,2,lizard,rock", "line 3: can't use 'lizard' as human: write rock, paper or scissors"),
        ("7,2,rock,", "line 3: can't use '' as opponent"),
        ("7,two,rock,rock", "line 3: can't use 'two' as round"),
        (",2,rock,rock", "line 3: can't use '' as player"),
        ("7,1,rock,rock", "line 3: player 7 already has a round 1, on line 2"),
    ],
)
def test_a_bad_row_is_named(run, row, said):
    result = run(HEADER + ROWS[0] + row)
    assert (result.exit_code, result.stdout) == (1, "")
    assert said in result.stderr


def test_the_table_compares_the_strategies_on_the_samples(run, tmp_path):
    write_samples(tmp_path)
    lines = [line.split() for line in run((tmp_path / "rps" / "games.csv").read_text()).stdout.splitlines()]
    edges = {line[0]: float(line[-2]) for line in lines[3:7]}
    assert list(edges) == ["default", "gmm", "frequency", "random"]
    assert edges["default"] > 15 > 5 > abs(edges["random"])
