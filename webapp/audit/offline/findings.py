from collections.abc import Iterable
from dataclasses import dataclass, field

MOST_NAMED = 100


@dataclass
class Findings:
    """What a check has found so far."""

    signer: str = ""
    checkpoint: str | None = None
    """The time of the newest checkpoint that the ledger was held to."""
    entries: int = 0
    rounds: int = 0
    images: int = 0
    progress: float = 0
    faults: list[str] = field(default_factory=list)
    unnamed: int = 0
    """How many more faults there were."""

    def note(self, faults: Iterable[str]) -> None:
        for fault in faults:
            if len(self.faults) < MOST_NAMED:
                self.faults.append(fault)
            else:
                self.unnamed += 1
