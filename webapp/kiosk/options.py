"""A kiosk's settings."""

from typing import Literal

from pydantic import Field, field_validator

from devices.robot.poses import parse_targets
from devices.robot.sources import EXAMPLES, check_source
from webapp.stations import kinds


class KioskOptions(kinds.Options):
    strategy: Literal["default", "gmm", "frequency", "random", "compare"] = Field(
        "default", title="Strategy", description="Gmm is the paper's. Compare gives each visitor one at random."
    )
    level: Literal["match", "full"] = Field(
        "match", title="Level", description="Match keeps games close. Full always plays to win."
    )
    robot: str = Field("", title="LEGO robot", description=f"Empty for none, or {EXAMPLES}.")
    targets: dict[str, list[int]] | None = None

    @field_validator("robot", mode="before")
    @classmethod
    def names_a_robot(cls, source: object) -> str:
        if source:
            check_source(str(source))
        return str(source or "").strip()

    @field_validator("targets")
    @classmethod
    def are_poses(cls, targets: dict[str, list[int]] | None) -> dict[str, list[int]] | None:
        parse_targets(targets)
        return targets
