from django.apps import AppConfig

from webapp import navigation


class WorkbenchConfig(AppConfig):
    name = "webapp.workbench"

    def ready(self) -> None:
        navigation.links.append(navigation.Link(60, "Workbench", "workbench"))
        navigation.round_actions.append("workbench/action.html")
