import pytest
from django.core.cache import cache

from engine.rps.rules import MOVES
from webapp.learning import jobs
from webapp.learning.models import Job
from webapp.opponent import services
from webapp.rounds.models import Origin
from webapp.rounds.services import round_close, round_open
from webapp.stations.kinds import KINDS, Kind, Options, Reading
from webapp.stations.models import Station


class Bare(Kind):
    """The least that a kind does to use the opponent."""

    name = label = "rps"
    Options = Options
    attendant = read = None

    def corrected(self, round, entered):
        return round.result | entered

    def summarise(self, result):
        return f"{result['human']} against {result['robot']}", None

    def settled(self, round):
        services.round_played(round)


@pytest.fixture
def play(db, monkeypatch):
    """Plays rounds, given as pairs of codes, the robot's first."""
    monkeypatch.setitem(KINDS, "rps", Bare())
    cache.clear()
    station = Station.objects.create(slug="kiosk", name="Kiosk", kind="rps")

    def play(player, game, strategy="default", level="full", at=None):
        rounds = []
        for robot, human in game:
            rounds.append(round_open(station, Origin.BUTTON, held=True, captured_at=at))
            moves = MOVES[robot], None if human is None else MOVES[human]
            result = services.result_of(*moves, strategy=strategy, level=level, player=player, match="m")
            round_close(rounds[-1], Reading(result, "test"))
        return rounds

    return play


@pytest.fixture
def work(db):
    """Runs jobs until none waits, and gives them as they ended."""

    def work():
        ran = []
        while job := Job.objects.filter(status="queued").order_by("id").first():
            jobs.job_run(jobs.job_claim(job.pk))
            ran.append(Job.objects.get(pk=job.pk))
        return ran

    return work
