"""What a kind of station adds to the common floor. Each use registers one as its app starts.

A kind also supplies templates in a folder of its name:

    station.html   its page; extends rounds/station.html
    live.html      the part of that page which is pushed on each event
    result.html    `result`, drawn small enough for a list
    overlay.html   `reading`, as SVG in the picture's pixels
    correct.html   the form fields that give `corrected` its input
    caption.html   optional: a few words under the result on the floor page
    about.html     optional: a card on a round's page
    board.html     optional: what a paired screen shows
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from devices.cameras.owner import Frame
    from webapp.rounds.models import Round
    from webapp.stations.models import Station

Result = dict[str, Any]
"""The keys of `read --json`. `sure` and `reason` are common to all kinds."""


class Options(BaseModel):
    """A kind's settings. A field with a title appears in the station's form."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Reading:
    result: Result
    model: str
    """Names the method and the version of its weights."""


class Attendant(Protocol):
    """Is shown each frame of a station's camera, on that camera's own thread."""

    def see(self, frame: "Frame", station: "Station") -> None:
        """`station` is at most half a second old."""

    def close(self) -> None: ...


class Kind(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    Options: ClassVar[type[Options]]
    takes_pictures: ClassVar[bool] = True
    """Whether an upload, a phone or a staff browser's camera can make a round."""
    void_reasons: ClassVar[tuple[str, ...]] = ("Not a round",)
    """Offered for one key each."""

    @abstractmethod
    def attendant(self) -> Attendant: ...

    @abstractmethod
    def read(self, round: "Round", frames: Sequence[bytes]) -> Reading:
        """Read a round's stored frames under the options that it was captured with. Stores nothing."""

    @abstractmethod
    def corrected(self, round: "Round", entered: dict[str, Any]) -> Result:
        """The result that a person entered. Raises pydantic's ValidationError or a RefusalError."""

    def confirmed(self, round: "Round", result: Result) -> Result:
        """The machine's guess, once a person has agreed with it."""
        return result | self.corrected(round, result)

    @abstractmethod
    def summarise(self, result: Result) -> tuple[str, int | None]:
        """A result as the short text and the number by which it is searched."""

    def context(self, station: "Station", rounds: Sequence["Round"]) -> dict[str, Any]:
        """What its templates need beside the station and its latest rounds, newest first."""
        return {}

    def round_context(self, round: "Round") -> dict[str, Any]:
        """What an optional `about.html` needs, on a round's page."""
        return {}

    def withholds(self, options: Any) -> bool:
        """Whether a round stays unread and unseen, and the video dark, until the dealer releases it."""
        return False

    def screen(self, request: HttpRequest, station: "Station") -> HttpResponse:
        """The page of a paired screen."""
        return render(request, "rounds/board.html", {"station": station})

    def settled(self, round: "Round") -> None:  # noqa: B027
        """Called in the transaction that scores or changes a round."""


KINDS: dict[str, Kind] = {}
