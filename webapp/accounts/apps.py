from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.http import HttpRequest

from webapp import navigation


class AccountsConfig(AppConfig):
    name = "webapp.accounts"

    def ready(self) -> None:
        navigation.links.append(navigation.Link(80, "People", "people", "administer"))
        user_logged_in.connect(_record_session)
        user_logged_out.connect(_record_session)


def _record_session(signal: object, request: HttpRequest, user: Any, **kwargs: object) -> None:
    from webapp.ledger import services as ledger
    from webapp.ledger.models import SYSTEM

    if user:
        event = "user.signed_in" if signal is user_logged_in else "user.signed_out"
        if signal is user_logged_out:
            # Open sockets check their session when this entry appears, so it must be gone by then.
            request.session.delete()
        ledger.append(SYSTEM, event, {"address": request.META.get("REMOTE_ADDR")}, actor=user.username)
