from django.apps import AppConfig

from webapp import navigation
from webapp.learning.registry import Family, Trainer, register

FAMILY, RETRAIN = "coins", "coins.retrain"


class CoinsConfig(AppConfig):
    name = "webapp.coins"

    def ready(self) -> None:
        from webapp.coins.kind import CoinKind
        from webapp.stations.kinds import KINDS

        KINDS[CoinKind.name] = CoinKind()
        register(
            Family(FAMILY, "the coin reader"), Trainer(RETRAIN, "Learn the coins", "webapp.coins.teaching:retrain")
        )
        navigation.links.append(navigation.Link(40, "Coins", "coins"))
