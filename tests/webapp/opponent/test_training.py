import numpy as np
import pytest

from engine.rps import scores, strategies
from engine.rps.people import simulated_game
from webapp.learning.jobs import job_ask
from webapp.learning.versions import active_version, version_activate, version_add, versions_of
from webapp.opponent import counting, services, training
from webapp.opponent.apps import EXPERIMENT, MIXTURE, READER, REFIT, SWEEP, UPDATE

OPENING = np.array([(0, 2), (0, 2), (0, 0), (0, 0), (0, 2), (0, 1)], np.int8)


@pytest.fixture
def locals_(monkeypatch):
    """A venue whose visitors all open alike, and unlike people elsewhere."""
    monkeypatch.setattr(training, "recent_games", lambda rounds: {str(player): OPENING for player in range(200)})


def test_the_mixture_is_updated_after_every_round_and_swept_as_the_rows_double(play, work):
    swept = []
    for rows, round in enumerate(simulated_game(12, np.random.default_rng(0)), -2):
        play("a", [round])
        ran = work()
        assert {job.status for job in ran} == {"done"}
        swept += [rows for job in ran if job.name == SWEEP]
        if rows > 0:
            assert active_version(MIXTURE).metrics["rows"] == rows
    assert swept == [1, 2, 4, 8]
    active = active_version(MIXTURE)
    assert active.metrics["k"] == np.argmin(active.metrics["bic"]) + 1
    assert services.choose("gmm", counting.history_of("a")).model == active.name


def test_rounds_played_faster_than_jobs_run_share_one(play, work):
    play("a", OPENING)
    assert [(job.name, job.requests) for job in work()] == [(UPDATE, 6), (SWEEP, 1)]


def test_a_refit_is_asked_for_as_the_rounds_grow(play, work, monkeypatch):
    monkeypatch.setattr(training, "REFIT_AFTER_ROUNDS", (3, 3))
    asked = []
    for player in range(7):
        play(str(player), OPENING[:1])
        asked += [(player, job.message[:13]) for job in work() if job.name == REFIT]
    assert asked == [(2, "Too few games"), (5, "Too few games")]
    assert not versions_of(READER)


def test_a_refit_that_does_better_on_kept_back_players_is_activated_and_an_equal_one_is_not(locals_, work):
    for _ in range(2):
        job_ask(REFIT)
        work()
    second, first = versions_of(READER)
    assert (first.active, second.active) == (True, False)
    assert first.metrics["edge"] > first.metrics["before"]["edge"] + 30
    assert services.choose("default", OPENING[:0]).model == first.name


def test_a_refit_that_does_worse_is_kept_but_not_activated(db, work, monkeypatch):
    monkeypatch.setattr(training, "_split", lambda: ([np.zeros_like(OPENING)] * 200, [OPENING] * 50))
    version_activate(READER, version_add(READER, strategies.shipped_arrays(), "", {}).number)
    job_ask(REFIT)
    assert "not activated" in work()[0].message
    assert [version.active for version in versions_of(READER)] == [False, True]


def test_the_experiment_runs_on_the_venues_games(locals_, work, monkeypatch):
    monkeypatch.setattr(scores, "SIZES", (150, 250, 10_000))
    job_ask(EXPERIMENT)
    sizes, wins, _, _ = np.transpose(work()[0].result)
    assert sizes.tolist() == [150, 250]
    assert all(wins > 0.4)
