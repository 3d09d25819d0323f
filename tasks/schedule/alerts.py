"""What can be wrong."""

from dataclasses import dataclass
from enum import IntEnum


class Level(IntEnum):
    """The exit codes of a Nagios plugin."""

    OK = 0
    WARNING = 1
    CRITICAL = 2
    UNKNOWN = 3


LEVELS = {
    "night_failed": Level.CRITICAL,
    "night_killed": Level.CRITICAL,
    "night_missed": Level.CRITICAL,
    "store_unusable": Level.CRITICAL,
    "audit_failed": Level.CRITICAL,
    "night_stuck": Level.WARNING,
    "pull_failed": Level.WARNING,
    "scoring_failed": Level.WARNING,
    "retraining_failed": Level.WARNING,
    "retraining_stuck": Level.WARNING,
    "retraining_waiting": Level.WARNING,
    "no_data": Level.WARNING,
    "quarantine_jump": Level.WARNING,
    "new_device": Level.WARNING,
    "label_shift": Level.WARNING,
    "webhook_failed": Level.WARNING,
}


@dataclass(frozen=True)
class Alert:
    kind: str
    message: str
    subject: str = ""
    """Tells alerts of one kind apart, so that each is sent once."""

    @property
    def level(self) -> Level:
        return LEVELS[self.kind]

    @property
    def key(self) -> str:
        return f"{self.kind} {self.subject}".strip()

    def as_json(self) -> dict[str, str]:
        return {"kind": self.kind, "level": self.level.name.lower(), "subject": self.subject, "message": self.message}
