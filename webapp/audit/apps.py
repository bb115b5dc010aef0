from django.apps import AppConfig

from webapp import navigation


class AuditConfig(AppConfig):
    name = "webapp.audit"

    def ready(self) -> None:
        navigation.links.append(navigation.Link(30, "Audit", "audit"))
        navigation.round_actions.append("audit/round_actions.html")
