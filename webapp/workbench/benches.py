"""What an app declares to have its paper's method on the workbench: a `bench` in its own workbench.py."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from django.apps import apps
from django.http import Http404
from django.utils.module_loading import module_has_submodule

from engine.stages import Walkthrough
from engine.types import Picture
from webapp.errors import RefusalError
from webapp.rounds.models import Round


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    least: float
    most: float
    step: float = 1
    """With a whole step, the values are ints."""
    default: float | None = None
    """None lets the method choose, until the person moves the slider."""

    def parse(self, text: str) -> float:
        value = float(text)
        if not self.least <= value <= self.most:
            raise ValueError(text)
        return round(value) if self.step == 1 else value

    @property
    def allowed(self) -> str:
        return f"a number from {self.least:g} to {self.most:g}"


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: Mapping[str, Any]
    """Values by their words. The first is the default."""

    def parse(self, text: str) -> Any:
        return self.options[text]

    @property
    def default(self) -> Any:
        return next(iter(self.options.values()))

    @property
    def allowed(self) -> str:
        return f"one of: {', '.join(self.options)}"


@dataclass(frozen=True)
class Bench:
    kind: str
    """The kind of station whose rounds it opens."""
    label: str
    about: str
    result_template: str
    controls: Sequence[Slider | Choice]
    longest_side: int
    """An upload is shrunk to this once, so that a large one is not sent again with every change."""
    sample: Callable[[int], Picture]
    """A render, from a seed."""
    run: Callable[[Picture, dict[str, Any], Round | None], Walkthrough]
    """Gets a value for each control, and the round if the picture is one's."""

    def values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        values = {}
        for control in self.controls:
            try:
                values[control.name] = control.parse(text) if (text := given.get(control.name)) else control.default
            except (ValueError, KeyError):
                raise RefusalError(f"{control.label} must be {control.allowed}.") from None
        return values


def benches() -> dict[str, Bench]:
    owners = [app.name for app in apps.get_app_configs() if module_has_submodule(app.module, "workbench")]
    found = [import_module(f"{owner}.workbench").bench for owner in owners]
    return {bench.kind: bench for bench in found}


def bench_for(kind: str) -> Bench:
    if not (bench := benches().get(kind)):
        raise Http404("There is no such workbench.")
    return bench
