"""The opponent's jobs. They run in the training process, on the venue's rounds as they now stand."""

import zlib
from datetime import timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from engine.rps import mixture, scores, strategies
from engine.rps.reader.arrows import Arrows
from engine.rps.reader.fitting import Examples, fit, likelihood
from engine.rps.rules import Game
from webapp.errors import RefusalError
from webapp.learning.jobs import Outcome, Report, job_ask, jobs_of
from webapp.learning.versions import (
    Arrays,
    active_model,
    active_version,
    named_model,
    version_activate,
    version_add,
    version_advance,
)
from webapp.opponent.apps import MIXTURE, READER, REFIT, SWEEP
from webapp.opponent.counting import move_counts, pattern_counts, recent_games

FITTED_ROUNDS = 50_000
ROUNDS_A_PLAYER = 300
"""So that a few devotees do not become the population."""
REFIT_AFTER_ROUNDS = 1000, 10_000
"""A refit is due when the rounds have grown by half: by at least the first of these, and at most the second."""
RETRY_AFTER = timedelta(days=1)
KEEP_BACK_ONE_IN = 4
FEWEST_PLAYERS, FEWEST_ROUNDS = 5, 150
"""On each side of the split."""
EXPERIMENT_REPEATS = 3


def update_mixture(report: Report) -> Outcome:
    """EM from the active mixture, on all rows. It also asks for the longer jobs as they fall due."""
    _ask_refit_if_due()
    rows, active = mixture.Rows(pattern_counts()), active_version(MIXTURE)
    if not rows.size:
        return Outcome("Nobody has played four rounds yet.")
    if not active or rows.size.bit_length() != active.metrics["swept_rows"].bit_length():
        job_ask(SWEEP)
    if not active or not (start := named_model(active.name, mixture.Mixture.from_arrays)):
        return Outcome("K must be chosen first.")
    metrics = active.metrics | {"rows": rows.size}
    version_advance(active.name, MIXTURE, mixture.fit(rows, start.model).arrays(), _describe(metrics), metrics)
    return Outcome(_describe(metrics))


def sweep_mixtures(report: Report) -> Outcome:
    rows = mixture.Rows(pattern_counts())
    if not rows.size:
        raise RefusalError("Nobody has played four rounds yet.")
    report(0, "Fitting a mixture for each K.")
    best, curve = mixture.sweep(rows, np.random.default_rng(rows.size), report=report)
    metrics = {"k": len(best.weights), "bic": [round(bic, 1) for bic in curve], "rows": rows.size}
    metrics["swept_rows"] = rows.size
    version = version_add(MIXTURE, best.arrays(), _describe(metrics), metrics, actor=report.job.asked_by)
    version_activate(MIXTURE, version.number)
    return Outcome(_describe(metrics))


def refit_reader(report: Report) -> Outcome:
    """Move the shipped model towards this venue's players, and activate it only if it beats the one in use."""
    rounds = int(move_counts().sum())
    training, kept_back = _split()
    if shortage := _shortage(training, kept_back):
        return Outcome(shortage, {"rounds": rounds})
    report(0.1, "Fitting.")
    shipped = _population(strategies.shipped_arrays())
    weights = fit(Examples.of(training), start=shipped)
    report(0.7, "Scoring on kept-back players.")
    active = active_model(READER, _population)
    new, old = _score(weights, kept_back), _score(active.model if active else shipped, kept_back)
    summary = (
        f"{new['edge']:+.1f} per 100 rounds against {old['edge']:+.1f} before, on {len(kept_back)} kept-back players."
    )
    metrics = new | {"before": old, "fitted_rounds": sum(map(len, training)), "kept_back_players": len(kept_back)}
    version = version_add(READER, {"population": weights}, summary, metrics, actor=report.job.asked_by)
    # The edge is what matters, but on few games it is noisy: the forecasts must be better too.
    if better := all(new[measure] > old[measure] for measure in new):
        version_activate(READER, version.number)
    verdict = "is now active" if better else "is not clearly better, so it was not activated"
    return Outcome(f"Version {version.number} {verdict}: {summary}", {"rounds": rounds})


def run_experiment(report: Report) -> Outcome:
    training, kept_back = _split()
    if shortage := _shortage(training, kept_back):
        raise RefusalError(shortage)
    report(0, "Fitting on more and more rows.")
    table = scores.size_experiment(training, kept_back, np.random.default_rng(0), EXPERIMENT_REPEATS, report)
    if not len(table):
        raise RefusalError(f"Too few games: it needs {scores.SIZES[0]} runs of four rounds to fit on.")
    return Outcome(f"The paper's method wins {table[-1, 1]:.1%} with {table[-1, 0]:,.0f} rows.", table.tolist())


def _ask_refit_if_due() -> None:
    """By the last refit's count of rounds. One that failed is tried again a day later."""
    last = jobs_of(REFIT).first()
    if last and not last.result and timezone.now() - last.asked_at < RETRY_AFTER:
        return
    before = last.result["rounds"] if last and last.result else 0
    if move_counts().sum() >= before + np.clip(before / 2, *REFIT_AFTER_ROUNDS):
        job_ask(REFIT)


def _split() -> tuple[list[Game], list[Game]]:
    """Games to fit on, and games kept back. A player stays on one side for good, so no version has seen the second."""
    training: list[Game] = []
    kept_back: list[Game] = []
    for player, game in recent_games(FITTED_ROUNDS).items():
        (training if zlib.crc32(player.encode()) % KEEP_BACK_ONE_IN else kept_back).append(game[:ROUNDS_A_PLAYER])
    return training, kept_back


def _shortage(*sides: list[Game]) -> str | None:
    if all(len(games) >= FEWEST_PLAYERS and sum(map(len, games)) >= FEWEST_ROUNDS for games in sides):
        return None
    players, rounds = FEWEST_PLAYERS * KEEP_BACK_ONE_IN, FEWEST_ROUNDS * KEEP_BACK_ONE_IN
    return f"Too few games to keep some back: it needs about {players} players and {rounds} rounds."


def _population(arrays: Arrays) -> Arrows:
    return arrays["population"]


def _score(weights: Arrows, games: list[Game]) -> dict[str, float]:
    edge, _ = scores.edge(scores.expected(strategies.reader_from({"population": weights}), games))
    return {"edge": edge, "log_likelihood": likelihood(Examples.of(games), weights)}


def _describe(metrics: dict[str, Any]) -> str:
    return f"K = {metrics['k']} on {metrics['rows']:,} row{'s' * (metrics['rows'] != 1)}."
