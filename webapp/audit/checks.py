from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from webapp.audit.checkpoints import folder, latest_time
from webapp.health import Finding, Level, check

STALE = timedelta(minutes=10)


@check("The record")
def checkpoints() -> Iterator[Finding]:
    if any(folder().glob("contradicted-*.json")):
        advice = "Run `tablewatch verify` to see where. Keep the checkpoints folder as evidence."
        yield Finding("Checkpoints", "The ledger contradicts a signed checkpoint.", Level.FAULT, advice)
    elif not (latest := latest_time()):
        yield Finding("Checkpoints", "None has been signed on this machine yet.")
    elif timezone.now() - latest > STALE:
        advice = f"A running server signs one every minute. Start it, or see that it can write to {folder()}."
        yield Finding("Checkpoints", f"The last is of {latest:%Y-%m-%d %H:%M} UTC.", Level.WARNING, advice)
    else:
        yield Finding("Checkpoints", f"Last signed at {latest:%H:%M:%S} UTC.")
