"""What an audit found. It says of what kind each identifier is and where it lies, and never what it is."""

from dataclasses import dataclass, field

_MOST_EXAMPLES = 5


@dataclass
class Leak:
    kind: str
    place: str
    count: int = 0
    examples: list[str] = field(default_factory=list)
    """The first few `exam_id`s."""


def note_leak(leaks: list[Leak], kind: str, place: str, exam_id: str | None = None) -> None:
    leak = next((leak for leak in reversed(leaks) if (leak.kind, leak.place) == (kind, place)), None)
    if leak is None:
        leaks.append(leak := Leak(kind, place))
    leak.count += 1
    if exam_id and len(leak.examples) < _MOST_EXAMPLES:
        leak.examples.append(exam_id)


@dataclass
class AuditResult:
    export_files: int = 0
    unread_export_files: int = 0
    identifiers: dict[str, int] = field(default_factory=dict)
    too_common: int = 0
    store_files: int = 0
    dates_checked: int = 0
    films: int = 0
    films_read: int = 0
    masked_films: int = 0
    leaks: list[Leak] = field(default_factory=list)
    unsearched: list[str] = field(default_factory=list)
    """Places that could not be searched."""
    films_with_other_text: list[str] = field(default_factory=list)
    """`image_id`s of films with legible text that is no known identifier."""
    report: str = ""

    @property
    def passed(self) -> bool:
        return not self.leaks and not self.unsearched
