"""Nicknames, return codes and the leaderboard."""

import secrets
from typing import Any

from django.core.cache import cache
from django.db.models import Q

from engine.rps.rules import PAYOFF
from webapp.accounts.models import digest
from webapp.kiosk.models import Player
from webapp.opponent.counting import history_of

# Stars, because their names need no translation and offend nobody.
STARS = ("Altair", "Antares", "Capella", "Deneb", "Electra", "Mira", "Polaris", "Rigel", "Sirius", "Spica", "Vega")
CODE_DIGITS = 8
MOST_GUESSES_A_MINUTE = 5
LEADERS = 5


def player_keep(player_id: str) -> tuple[Player, str]:
    """Remember a visitor. Gives their return code, which is stored only as a hash."""
    numbers = 100 + Player.objects.count()
    while True:
        nickname = f"{secrets.choice(STARS)} {secrets.randbelow(numbers) + 1}"
        code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        if not Player.objects.filter(Q(nickname=nickname) | Q(code_digest=digest(code))).exists():
            player = Player.objects.create(id=player_id, nickname=nickname, code_digest=digest(code))
            player_recount(player_id)
            return player, code


def player_recall(station: str, code: str) -> Player | None:
    guesses = f"kiosk:{station}:guesses"
    if cache.get_or_set(guesses, 0, 60) == MOST_GUESSES_A_MINUTE:
        return None
    if not (player := Player.objects.filter(code_digest=digest(code)).first()):
        cache.set(guesses, cache.get(guesses, 0) + 1, 60)
    return player


def player_recount(player_id: str) -> None:
    if (player := Player.objects.filter(pk=player_id)).exists():
        player.update(wins=int((PAYOFF[*history_of(player_id).T] < 0).sum()))


def leaders() -> list[Any]:
    return list(Player.objects.filter(wins__gt=0).order_by("-wins").values("nickname", "wins")[:LEADERS])
