from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from ninja.pagination import paginate
from pydantic import Field

from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.errors import RefusalError
from webapp.learning import jobs, versions
from webapp.learning.models import Job, Version
from webapp.learning.registry import FAMILIES, TRAINERS
from webapp.rounds.api import Pages
from webapp.schemas import Done, Given, Id, Name, Slug

router = Router(tags=["learning"])


class VersionOut(Schema):
    family: str
    number: int
    name: str
    created_at: datetime
    summary: str
    metrics: dict[str, Any]
    active: bool
    sha256: str


class JobOut(Schema):
    id: int
    name: str
    status: Job.Status
    progress: float
    message: str
    result: Any
    requests: int
    attempts: int
    asked_by: str
    asked_at: datetime
    finished_at: datetime | None


class Chosen(Given):
    number: Annotated[int, Field(ge=0, lt=2**31, description="0 is the shipped model.")]


class Asked(Given):
    name: Name


def _known(family: str) -> str:
    if family not in FAMILIES:
        raise Http404(f"There is no model {family}.")
    return family


@router.get("/models/{family}/versions", response=list[VersionOut])
@paginate(Pages)
def list_versions(request: HttpRequest, family: Slug) -> QuerySet[Version]:
    """A model's versions, newest first. If none is active, the shipped model is in use."""
    authorise(request, Can.VIEW)
    return versions.versions_of(_known(family))


@router.post("/models/{family}/activate", response=Done)
def activate_version(request: HttpRequest, family: Slug, chosen: Chosen) -> Done:
    actor = authorise(request, Can.OPERATE).name
    versions.version_activate(_known(family), chosen.number, actor=actor)
    return Done()


@router.post("/models/{family}/rollback", response=Done)
def roll_back_version(request: HttpRequest, family: Slug) -> Done:
    """Go back to the version that the active one replaced."""
    actor = authorise(request, Can.OPERATE).name
    versions.version_roll_back(_known(family), actor=actor)
    return Done()


@router.get("/jobs", response=list[JobOut])
@paginate(Pages)
def list_jobs(request: HttpRequest, name: Name | None = None) -> QuerySet[Job]:
    """Recent training jobs, newest first."""
    authorise(request, Can.VIEW)
    return jobs.jobs_of(*([name] if name else TRAINERS))


@router.post("/jobs", response={202: JobOut})
def ask_job(request: HttpRequest, asked: Asked) -> Job:
    """Queue a training job. If one of that name already waits, the answer is that one."""
    actor = authorise(request, Can.OPERATE).name
    if asked.name not in TRAINERS:
        raise RefusalError(f"There is no such job. Choose from {', '.join(TRAINERS)}.")
    return jobs.job_ask(asked.name, actor=actor)


@router.get("/jobs/{id}", response=JobOut)
def get_job(request: HttpRequest, id: Id) -> Job:
    authorise(request, Can.VIEW)
    return get_object_or_404(Job, pk=id)
