"""Who may do what."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    ADMINISTRATOR = "administrator"
    OPERATOR = "operator"
    AUDITOR = "auditor"
    SCREEN = "screen"
    PHONE = "phone"


class Can(StrEnum):
    ADMINISTER = "administer"
    """Stations, cameras, people, tokens and the venue's settings."""
    OPERATE = "operate"
    """Change rounds and run a table."""
    VIEW = "view"
    """Read the record: staff pages, images, events and exports."""
    SEND = "send"
    """Send a station a picture."""
    SHOW = "show"
    """Show a station's public board."""
    PLAY = "play"
    """Play a station's game."""


GRANTS = {
    Role.ADMINISTRATOR: set(Can),
    Role.OPERATOR: set(Can) - {Can.ADMINISTER},
    Role.AUDITOR: {Can.VIEW, Can.SHOW},
    Role.SCREEN: {Can.SHOW, Can.PLAY},
    Role.PHONE: {Can.SEND},
}
STAFF = (Role.ADMINISTRATOR, Role.OPERATOR, Role.AUDITOR)


@dataclass(frozen=True)
class Principal:
    """A person or a token, as far as rights go."""

    name: str
    """As the ledger records it."""
    role: Role
    station: str = ""
    """The one station that it is confined to, if any."""

    def may(self, permission: Can, station: str | None = None) -> bool:
        """With no station, the question is about the whole floor."""
        return permission in GRANTS[self.role] and self.station in ("", station)
