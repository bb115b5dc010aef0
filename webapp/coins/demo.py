"""The demo's tray, which draws tokens of its own and learns them as an operator's would be learnt."""

import numpy as np

from devices.cameras.simulated_coins import TRAY
from engine.coins.render import TOKENS, WASHER, Placed, Token
from engine.coins.teaching import crop
from engine.coins.types import OTHER, Side
from engine.types import Picture
from webapp.coins import teaching
from webapp.coins.apps import RETRAIN
from webapp.coins.models import Design
from webapp.learning.jobs import job_ask
from webapp.ledger.models import MACHINE
from webapp.stations.services import station_add


def populate() -> None:
    station_add("tray", "coins", name="Token tray", source="sim:coins", actor=MACHINE)
    for token in TOKENS:
        teaching.design_add(Design(**vars(token.design), currency=teaching.DOLLAR), _examples(token), actor=MACHINE)
    teaching.examples_add(OTHER, _examples(WASHER)[:4], actor=MACHINE)
    job_ask(RETRAIN)


def _examples(token: Token) -> list[Picture]:
    turns = np.linspace(0, 2 * np.pi, 4, endpoint=False)
    sides: tuple[Side, ...] = ("heads", "tails")
    placed = [
        Placed(token, 100 + 190 * column, 150 + 250 * row, turn + row, side)
        for row, side in enumerate(sides)
        for column, turn in enumerate(turns)
    ]
    picture = TRAY.draw(placed)
    return [crop(picture, TRAY.outline(each)) for each in placed]
