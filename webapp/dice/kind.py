"""What a dice station adds to the floor."""

import time
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field

from engine import pictures
from engine.dice import reader
from engine.dice.watcher import DiceWatcher
from webapp.dice.calls import called
from webapp.dice.options import MOST_DICE, DiceOptions
from webapp.errors import RefusalError
from webapp.rounds.lookout import Lookout
from webapp.rounds.models import Round
from webapp.stations.kinds import Kind, Reading, Result
from webapp.stations.models import Station


class Faces(BaseModel):
    faces: list[Annotated[int, Field(ge=1, le=6, strict=True)]] = Field(min_length=1, max_length=MOST_DICE)


class DiceKind(Kind):
    name = "dice"
    label = "Dice table"
    Options = DiceOptions
    void_reasons = ("Cocked or stacked", "Die off the table", "No roll", "Not a throw")

    def attendant(self) -> Lookout:
        return Lookout(_watcher)

    def read(self, round: Round, frames: Sequence[bytes]) -> Reading:
        options = DiceOptions(**round.options)
        decoded = [pictures.decode(frame) for frame in frames]
        # A picture of another size, such as a phone's, has its own view of the table.
        same_view = options.frame_size in (None, decoded[-1].shape[1::-1])
        rig: dict[str, Any] = {"region": options.region, "die_size": options.die_size} if same_view else {}
        start = time.perf_counter()
        reading = reader.read(decoded, method=options.method, count=options.dice, **rig)
        ms = float(f"{1000 * (time.perf_counter() - start):.1f}")
        return Reading(reading.as_json() | {"ms": ms}, reader.version(options.method))

    def corrected(self, round: Round, entered: dict[str, Any]) -> Result:
        faces, count = sorted(Faces.model_validate(entered).faces), DiceOptions(**round.options).dice
        if count not in (None, len(faces)):
            raise RefusalError(f"This table plays with {count} dice, not {len(faces)}. Correct the round, or void it.")
        return {"faces": faces}

    def summarise(self, result: Result) -> tuple[str, int | None]:
        faces = result.get("faces", [])
        return " ".join(map(str, faces))[:200], sum(faces) or None

    def context(self, station: Station, rounds: Sequence[Round]) -> dict[str, Any]:
        calls = called(rounds)
        return {"calls": calls, "latest": calls[0] if calls else None}

    def round_context(self, round: Round) -> dict[str, Any]:
        return {"latest": called([round])[0]}

    def withholds(self, options: DiceOptions) -> bool:
        return options.withhold


def _watcher(options: DiceOptions) -> DiceWatcher:
    return DiceWatcher(
        count=options.dice,
        method=options.method,
        trigger="craps" if (options.game, options.trigger) == ("craps", "throw") else options.trigger,
        settle=options.settle,
        region=options.region,
        die_size=options.die_size,
    )
