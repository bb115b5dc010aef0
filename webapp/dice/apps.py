from django.apps import AppConfig


class DiceConfig(AppConfig):
    name = "webapp.dice"

    def ready(self) -> None:
        from webapp.dice.kind import DiceKind
        from webapp.stations.kinds import KINDS

        KINDS[DiceKind.name] = DiceKind()
