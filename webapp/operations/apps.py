from django.apps import AppConfig

from webapp import navigation


class OperationsConfig(AppConfig):
    name = "webapp.operations"

    def ready(self) -> None:
        navigation.links.append(navigation.Link(70, "Status", "status"))
