from django.apps import AppConfig

from webapp import navigation


class StationsConfig(AppConfig):
    name = "webapp.stations"

    def ready(self) -> None:
        navigation.links.append(navigation.Link(90, "Settings", "venue", "administer"))
