"""What a pull did, in counts."""

from dataclasses import dataclass, field


@dataclass
class PullSummary:
    studies: int = 0
    """Listed. Each is one of the next five."""
    fetched: int = 0
    unchanged: int = 0
    out_of_cohort: int = 0
    opted_out: int = 0
    failed: int = 0
    files: int = 0
    not_found: int = 0
    """Accession numbers."""
    unlisted: int = 0
    """Days, parts of a day or accession numbers of which the PACS would not list every study."""
    requests: int = 0
    problems: dict[str, int] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return not (self.failed or self.unlisted)

    def note_problem(self, problem: Exception) -> None:
        self.problems[str(problem)] = self.problems.get(str(problem), 0) + 1
