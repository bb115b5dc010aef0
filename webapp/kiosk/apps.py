from django.apps import AppConfig


class KioskConfig(AppConfig):
    name = "webapp.kiosk"

    def ready(self) -> None:
        from webapp.kiosk.kind import KioskKind
        from webapp.stations.kinds import KINDS

        KINDS[KioskKind.name] = KioskKind()
