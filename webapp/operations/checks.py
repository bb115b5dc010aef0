"""The checks of the common floor. They read the database alone, so every process gives the same answer."""

import hashlib
import shutil
import socket
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Count, Min
from django.template.defaultfilters import filesizeformat, pluralize
from django.utils import timezone

from engine.dice import reader
from webapp.background import redis
from webapp.health import Finding, Level, check
from webapp.learning.models import Job, Version
from webapp.learning.registry import TRAINERS
from webapp.ledger.models import Entry
from webapp.operations.models import Process
from webapp.rounds.capture import is_plugged_in
from webapp.rounds.models import Round, RoundQuerySet, Status
from webapp.rounds.spool import spool
from webapp.stations import leases
from webapp.stations.models import Station

CAMERAS_LISTED = 12
SLOW = timedelta(seconds=10)
MOST_SKEW = timedelta(seconds=1)
ROLES = {
    "web": ("Web", "tablewatch serve"),
    "scoring": ("Scoring", "tablewatch worker"),
    "training": ("Training", "tablewatch worker --queue training"),
}


def unread() -> RoundQuerySet:
    return Round.objects.filter(status=Status.PENDING, held=False)


@check("Cameras")
def cameras() -> Iterator[Finding]:
    stations = Station.objects.filter(retired=False).exclude(source="")
    owners = dict(leases.held().values_list("station", "owner"))
    found = [_camera(station, owners.get(station.slug)) for station in stations]
    if 0 < len(found) <= CAMERAS_LISTED:
        yield from found
    else:
        troubled = [each for each in found if each.level != Level.OK]
        yield from troubled
        yield Finding("Cameras", f"{len(found) - len(troubled)} are live." if found else "No station has a camera.")


def _camera(station: Station, owner: str | None) -> Finding:
    if owner is None:
        command = f"capture --station {station.slug}" if settings.REDIS_URL else "serve"
        where = (
            " on the machine that it is plugged into" if settings.REDIS_URL and is_plugged_in(station.source) else ""
        )
        return Finding(station.name, "No process runs this camera.", Level.FAULT, f"Run `tablewatch {command}`{where}.")
    host, pid, _ = owner.rsplit(":", 2)
    if station.online:
        return Finding(station.name, f"Live, in process {pid} on {host}.")
    outages = Entry.objects.filter(chain=station.slug, subject=None, type="camera.offline").order_by("-at")
    why = entry.details.get("why", "") if (entry := outages.first()) else "It is being opened."
    advice = f"Check its power, its cable and its source, {station.shown_source}. Meanwhile, enter rounds by hand."
    return Finding(station.name, f"Offline. {why}", Level.FAULT, advice)


@check("Processes")
def processes() -> Iterator[Finding]:
    alive = list(Process.objects.alive())
    if not settings.REDIS_URL:
        if alive:
            yield Finding("Server", f"{alive[0]} is running, in {filesizeformat(alive[0].memory_bytes)}.")
        else:
            yield Finding("Server", "It is not running.", Level.FAULT, "Run `tablewatch serve`.")
        return
    for role, (name, command) in ROLES.items():
        if places := [f"{each.pid} on {each.host}" for each in alive if role in each.roles]:
            yield Finding(name, f"Process{pluralize(places, 'es')} {', '.join(places)}.")
        else:
            level = Level.WARNING if role == "training" else Level.FAULT
            yield Finding(name, "No process does this.", level, f"Run `{command}`.")
    if len({each.secret_mark for each in alive if "web" in each.roles}) > 1:
        advice = "Give them one TABLEWATCH_HOME, or one TABLEWATCH_SECRET_KEY."
        yield Finding("Secret key", "The web processes have different keys, so sign-ins fail.", Level.FAULT, advice)
    for each in alive:
        if (skew := abs(each.own_time - each.heard_at)) > MOST_SKEW:
            detail = f"{each} is {skew.total_seconds():.0f} s off the database's clock."
            yield Finding("Clock", detail, Level.WARNING, "Run NTP on every machine.")


@check("Queues")
def queues() -> Iterator[Finding]:
    waiting = unread().aggregate(count=Count("pk"), oldest=Min("captured_at"))
    detail = f"{waiting['count']} round{pluralize(waiting['count'])} to read."
    if waiting["count"] and (age := timezone.now() - waiting["oldest"]) > SLOW:
        advice = "Run another `tablewatch worker`." if settings.REDIS_URL else "Restart the server, or scale out."
        yield Finding("Scoring", f"{detail} The oldest is {age.total_seconds():.0f} s old.", Level.FAULT, advice)
    else:
        yield Finding("Scoring", detail)
    jobs = Job.objects.filter(finished_at=None).count()
    yield Finding("Training", f"{jobs} job{pluralize(jobs)} to finish.")
    if spooled := max([len(spool.waiting()), *Process.objects.alive().values_list("spooled", flat=True)]):
        advice = "They are recorded once the camera's process runs and reaches the database."
        yield Finding("Spool", f"{spooled} caught roll{pluralize(spooled)} to record.", Level.WARNING, advice)


@check("Storage")
def storage() -> Iterator[Finding]:
    yield Finding("Database", f"{connection.display_name} answers.")
    if settings.REDIS_URL:
        try:
            redis().ping()
            yield Finding("Redis", "It answers.")
        except Exception:
            yield Finding(
                "Redis", "It does not answer, so nothing is scored.", Level.FAULT, "Start it; check REDIS_URL."
            )
    for host, free in free_bytes().items():
        subject, detail = f"Disk of {host}", f"{filesizeformat(free)} free."
        if free < settings.LEAST_FREE_BYTES:
            yield Finding(subject, detail, Level.FAULT, "Free some space, or keep images for fewer days in Settings.")
        else:
            yield Finding(subject, detail)


def free_bytes() -> dict[str, int]:
    here = {socket.gethostname(): shutil.disk_usage(settings.HOME).free}
    return here | dict(Process.objects.alive().order_by("-free_bytes").values_list("host", "free_bytes"))


@check("Models")
def models() -> Iterator[Finding]:
    for method in reader.METHODS:
        yield Finding(f"Dice reader, {method}", reader.version(method))
    for version in Version.objects.filter(active=True):
        if hashlib.sha256(version.data).hexdigest() == version.sha256:
            yield Finding(version.name, version.summary)
        else:
            yield Finding(version.name, "It is damaged.", Level.FAULT, "Activate another version, or restore a backup.")
    for name in TRAINERS:
        last = Job.objects.filter(name=name).exclude(finished_at=None).order_by("-id").first()
        if last and last.status == Job.Status.FAILED:
            advice = "The model in use is unchanged. Mend the cause and train again."
            yield Finding(last.label, f"The last training failed. {last.message}", Level.WARNING, advice)
