"""The steps that need Django, in a process of their own, since its settings are fixed once it has started."""

import json
import sys

from django.db import connection

from webapp.store import open_store


def build(rounds: str) -> None:
    from benchmarks.audit.store import History

    History().write(int(rounds))


def queries(*paths: str) -> None:
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from webapp.accounts.roles import Role
    from webapp.accounts.services import token_add

    token = token_add("benchmark", Role.ADMINISTRATOR, actor="benchmark")
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    counts = {}
    for path in paths:
        with CaptureQueriesContext(connection) as made:
            client.get(path)
        counts[path] = len(made)
    print(json.dumps(counts))


if __name__ == "__main__":
    open_store()
    step, *arguments = sys.argv[1:]
    globals()[step](*arguments)
