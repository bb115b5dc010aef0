from django.apps import AppConfig

from webapp import navigation


class RoundsConfig(AppConfig):
    name = "webapp.rounds"

    def ready(self) -> None:
        navigation.links.extend([navigation.Link(10, "Floor", "floor"), navigation.Link(20, "Review", "review")])
