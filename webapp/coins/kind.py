"""What a coin station adds to the floor."""

import time
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PositiveInt

from engine import pictures
from engine.coins import reader
from engine.coins.types import OTHER
from engine.coins.watcher import DEFAULT_SETTLE, TrayWatcher
from webapp.coins import counts, jars, teaching
from webapp.errors import RefusalError
from webapp.rounds.lookout import Lookout
from webapp.rounds.models import Image, Round
from webapp.schemas import Label
from webapp.stations.kinds import Kind, Options, Reading, Result
from webapp.stations.models import Station

Currency = Annotated[str, Field(pattern=r"^[^\s\x00-\x1f]{1,4}$")]


class CoinOptions(Options):
    currency: Currency = Field(
        teaching.DOLLAR, title="Currency", description="Its sign. Coins of any other are named, but not counted."
    )
    settle: Annotated[float, Field(ge=0.2, le=5)] = Field(
        DEFAULT_SETTLE, title="Settle time", description="Seconds for which the tray must lie still."
    )
    method: Literal["polar", "vq"] = "polar"
    mm_per_pixel: Annotated[float, Field(gt=0, le=100)] | None = None
    frame_size: tuple[PositiveInt, PositiveInt] | None = None
    """Of the picture on which the scale was set."""


class Naming(BaseModel):
    names: dict[int, Label] = Field({}, description="New names, by each coin's place in the result.")
    missed: dict[Label, Annotated[int, Field(ge=0, le=500)] | None] = Field({}, description="Coins it did not find.")


class CoinKind(Kind):
    name = "coins"
    label = "Coin tray"
    Options = CoinOptions
    void_reasons = ("Coins overlap", "Something is in the way", "Counted twice")

    def attendant(self) -> Lookout:
        return Lookout(lambda options: TrayWatcher(options.settle))

    def read(self, round: Round, frames: Sequence[bytes]) -> Reading:
        options, active = CoinOptions(**round.options), teaching.active()
        decoded = [pictures.decode(frame) for frame in frames]
        scale = options.mm_per_pixel if options.frame_size in (None, decoded[-1].shape[1::-1]) else None
        start = time.perf_counter()
        result = reader.read(decoded, method=options.method, model=active.model.model, mm_per_pixel=scale).as_json()
        result["ms"] = float(f"{1000 * (time.perf_counter() - start):.1f}")
        for coin in result["coins"]:
            if active.model.currencies.get(coin["name"], teaching.DOLLAR) != options.currency:
                coin["cents"] = 0
        model = active.name if options.method == reader.DEFAULT_METHOD else reader.version(options.method)
        return Reading(result | _totalled(result["coins"], options), model)

    def corrected(self, round: Round, entered: dict[str, Any]) -> Result:
        options, known = CoinOptions(**round.options), teaching.designs()
        coins = list((round.result or {}).get("coins", []))

        def named(name: str) -> dict[str, Any]:
            if name not in (*known, OTHER):
                raise RefusalError(f"There is no coin called {name}.")
            cents = known[name].cents if name in known and known[name].currency == options.currency else 0
            return {"name": name, "cents": cents, "side": None, "sure": True, "reason": None, "named": True}

        naming = Naming.model_validate(entered, extra="forbid")
        for place, name in naming.names.items():
            if not 0 <= place < len(coins):
                raise RefusalError(f"The tray has no coin {place}.")
            coins[place] = coins[place] | named(name)
        if left := sum(not coin["sure"] for coin in coins):
            raise RefusalError(f"{left} still to check. Tap each amber coin to name it.")
        coins += [named(name) for name, number in naming.missed.items() for _ in range(number or 0)]
        return _totalled(coins, options)

    def confirmed(self, round: Round, result: Result) -> Result:
        if "coins" not in result:
            raise RefusalError("Nothing was read. Add the coins, or void the round.")
        return result | {"coins": [coin | {"sure": True, "reason": None} for coin in result["coins"]], "doubt": None}

    def summarise(self, result: Result) -> tuple[str, int | None]:
        if "coins" not in result:
            return "", None
        return counts.to_summary(counts.counts_of(result["coins"])), counts.sure_cents(result["coins"])

    def context(self, station: Station, rounds: Sequence[Round]) -> dict[str, Any]:
        def picture() -> dict[str, Any] | None:
            frames = list(rounds[0].images.filter(role=Image.Role.FRAME).defer("data")) if rounds else []
            return {"index": len(frames) - 1, "image": frames[-1]} if frames and not frames[-1].expired else None

        return {"jar": jars.jar_of(station), "picture": picture}

    def settled(self, round: Round) -> None:
        jars.end_if_endless(round)


def _totalled(coins: list[dict[str, Any]], options: CoinOptions) -> Result:
    return {"coins": coins, "cents": sum(coin["cents"] for coin in coins), "currency": options.currency}
