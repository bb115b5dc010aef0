"""Prometheus metrics. Those of the floor come from the database, so any web process gives them whole."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from django.db.models import Count, Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from webapp.accounts.consumers import open_sockets
from webapp.health import Level
from webapp.ledger.models import Chain
from webapp.operations.checks import free_bytes, unread
from webapp.operations.models import Process
from webapp.operations.status import examine, worst
from webapp.rounds.models import Round
from webapp.stations.alerts import open_alerts
from webapp.stations.models import Station

registry = CollectorRegistry()
ProcessCollector(registry=registry)
request_seconds = Histogram("tablewatch_request_seconds", "Requests to this process.", ["status"], registry=registry)


def time_requests(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = respond(request)
        request_seconds.labels(response.status_code).observe(time.perf_counter() - start)
        return response

    return middleware


class Floor(Collector):
    def collect(self) -> Iterator[Metric]:
        entries = CounterMetricFamily("tablewatch_ledger_entries", "About two a round.", labels=["chain"])
        for name, length in Chain.objects.values_list("name", "length"):
            entries.add_metric([name], length)
        yield entries
        cameras = Station.objects.filter(retired=False).exclude(source="")
        yield _gauge("camera_online", "1 if live.", "station", {each.slug: bool(each.online) for each in cameras})
        yield _gauge("rounds_pending", "Waiting for a worker.", "station", _by_station(unread()))
        yield _gauge("rounds_in_review", "Waiting for a person.", "station", _by_station(Round.objects.waiting()))
        oldest = unread().aggregate(at=Min("captured_at"))["at"]
        age = (timezone.now() - oldest).total_seconds() if oldest else 0
        yield GaugeMetricFamily("tablewatch_oldest_pending_seconds", "How far scoring is behind.", age)
        alive = Process.objects.alive()
        roles = Counter(dict.fromkeys(("web", "capture", "scoring", "training"), 0))
        roles.update(role for each in alive for role in each.roles)
        yield _gauge("processes", "Running processes.", "role", roles)
        yield _gauge("rolls_spooled", "Caught, and not yet recorded.", "host", {p.host: p.spooled for p in alive})
        yield _gauge("disk_free_bytes", "Under TABLEWATCH_HOME.", "host", free_bytes())
        yield _gauge("alerts_open", "Not acknowledged.", "type", Counter(open_alerts().values_list("type", flat=True)))
        levels = {topic: list(Level).index(worst(found)) for topic, found in examine().items()}
        yield _gauge("status", "As on the status page: 0 ok, 1 warning, 2 fault.", "topic", levels)
        yield GaugeMetricFamily("tablewatch_sockets_open", "To this process.", sum(open_sockets.copy().values()))


def _by_station(rounds: QuerySet[Round]) -> dict[str, int]:
    return dict(rounds.values_list("station").annotate(Count("pk")))


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"tablewatch_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


registry.register(Floor())
