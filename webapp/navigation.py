"""The links that apps add to the common pages, each as it starts."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Link:
    order: int
    label: str
    url_name: str
    permission: str = "view"


links: list[Link] = []

round_actions: list[str] = []
"""Templates to include among the buttons at the top of a round's page."""
