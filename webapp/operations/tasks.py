from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from webapp.background import every
from webapp.operations.models import Process
from webapp.operations.outages import process_lose


@every(2)
def find_lost_processes() -> None:
    if settings.REDIS_URL:
        for process in Process.objects.silent():
            process_lose(process)


@every(3600)
def clear_sessions() -> None:
    SessionStore.clear_expired()
