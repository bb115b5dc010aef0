"""schemathesis against the API of a server that has a station of each kind, in both modes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from benchmarks.figures import Figure
from benchmarks.support.site import Site, running_site
from tests.support.dice import roll_jpeg

EXAMPLES = 30
KINDS = ("dice", "coins", "rps")
REAL: dict[str, list[Any]] = {
    "slug": [*KINDS],
    "id": [2, 3, 4],
    "index": [0],
    "kind": ["dice", "coins"],
    "family": ["coins", "opponent", "gmm"],
}
"""Random names would nearly all end at a 404, so most requests are given these."""


def run() -> Iterator[Figure]:
    for mode, scaled in (("SQLite", False), ("PostgreSQL", True)):
        with running_site(scaled=scaled) as site:
            statuses = _fuzz(site)
        yield Figure(f"{mode}: requests", statuses.total(), "")
        yield Figure(f"{mode}: of those, accepted", statuses[2], "")
        yield Figure(f"{mode}: server errors", statuses[5], "", at_most=0)


def _fuzz(site: Site) -> Counter[int]:
    for kind in KINDS:
        site.station(kind, kind)
    for slug in ("dice", "dice", "dice", "coins"):
        site.upload(slug, roll_jpeg([2, 5]))
    statuses: Counter[int] = Counter()
    for operation in schemathesis.openapi.from_dict(site.get("/openapi.json")).get_all_operations():
        for mode in schemathesis.GenerationMode:
            statuses += _try(site, operation.ok().as_strategy(generation_mode=mode))  # type: ignore[union-attr]
    site.get("/stations")  # Had the token been lost on the way, nothing after would have been tried.
    return statuses


def _try(site: Site, cases: st.SearchStrategy[Any]) -> Counter[int]:
    statuses: Counter[int] = Counter()

    @seed(0)
    @settings(max_examples=EXAMPLES, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases, st.randoms(use_true_random=True))
    def send(case: Any, random: Any) -> None:
        names = case.path_parameters or {}
        for name in names.keys() & REAL.keys():
            if random.random() < 0.8 or "tokens" in case.path:
                names[name] = random.choice(REAL[name])
        # A made-up address must never be dialled.
        if isinstance(case.body, dict) and "://" in str(case.body.get("source")):
            case.body["source"] = ""
        answer = case.call(base_url=site.url, headers={"Authorization": site.admin.headers["Authorization"]})
        statuses[answer.status_code // 100] += 1
        if answer.status_code >= 500:
            click.echo(f"  {answer.status_code}: {case.method} {case.formatted_path} {case.query} {case.body!r:.300}")

    with suppress(Unsatisfiable):  # A call with no input has no wrong input.
        send()
    return statuses
