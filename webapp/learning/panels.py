"""What the template parts `learning/versions.html` and `learning/jobs.html` are given."""

from typing import Any

from webapp.learning.jobs import jobs_of
from webapp.learning.models import Job
from webapp.learning.registry import FAMILIES
from webapp.learning.versions import active_version, versions_of


def versions_panel(family: str, most: int = 6) -> dict[str, Any]:
    """The newest versions, and the active one even if it is older."""
    newest, active = list(versions_of(family)[:most]), active_version(family)
    older = [active] if active and active not in newest else []
    return {"family": FAMILIES[family], "versions": newest + older, "active": active}


def jobs_panel(*names: str, each: int = 3) -> list[Job]:
    """The newest jobs of each name, so that a frequent one does not hide the rest."""
    return sorted((job for name in names for job in jobs_of(name)[:each]), key=lambda job: -job.pk)
