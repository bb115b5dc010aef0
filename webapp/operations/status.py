"""Runs every app's checks."""

import logging

from django.utils.module_loading import autodiscover_modules

from webapp import health
from webapp.health import Finding, Level

log = logging.getLogger(__name__)

FIRST = ("Cameras", "Processes", "Queues", "Storage")


def examine() -> dict[str, list[Finding]]:
    """The findings by topic. A check that breaks is a fault, and hides no other."""
    autodiscover_modules("checks")
    topics: dict[str, list[Finding]] = {topic: [] for topic in FIRST}
    for topic, check in health.checks:
        found = topics.setdefault(topic, [])
        try:
            found += check()
        except Exception as error:
            log.exception("The check %s failed", check.__name__)
            found.append(Finding(topic, f"The check failed: {type(error).__name__}.", Level.FAULT, "The log says why."))
    return {topic: found for topic, found in topics.items() if found}


def worst(findings: list[Finding]) -> Level:
    return max((each.level for each in findings), key=list(Level).index, default=Level.OK)
