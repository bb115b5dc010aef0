"""The checks behind the status page, `doctor` and the metrics. An app declares its own in a `checks.py`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    subject: str
    detail: str
    level: Level = Level.OK
    advice: str = ""
    """What to do about it, unless all is well. A command goes in backticks."""

    @property
    def advice_parts(self) -> list[tuple[str, bool]]:
        """Each with whether it is a command."""
        return [(part, index % 2 == 1) for index, part in enumerate(self.advice.split("`"))]


Check = Callable[[], Iterable[Finding]]

checks: list[tuple[str, Check]] = []


def check(topic: str) -> Callable[[Check], Check]:
    """Add a check under a heading such as "Models". It may run in any process, so it must touch no device."""

    def register(function: Check) -> Check:
        checks.append((topic, function))
        return function

    return register
