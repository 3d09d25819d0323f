"""What `pull` asks of a PACS, whichever protocol it speaks."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from ..errors import CxrflowError

Level = Literal["STUDY", "SERIES", "IMAGE"]
Match = dict[str, str]
"""One result of a query, by DICOM keyword. Several values are joined by backslashes."""
Result = TypeVar("Result")

UID_OF: dict[Level, str] = {"STUDY": "StudyInstanceUID", "SERIES": "SeriesInstanceUID", "IMAGE": "SOPInstanceUID"}
RETURNED: dict[Level, tuple[str, ...]] = {
    "STUDY": (
        "StudyInstanceUID", "StudyDate", "StudyTime", "AccessionNumber", "PatientID", "IssuerOfPatientID",
        "PatientName", "ModalitiesInStudy", "StudyDescription", "NumberOfStudyRelatedInstances",
    ),
    "SERIES": (
        "SeriesInstanceUID", "Modality", "BodyPartExamined", "SeriesDescription", "ProtocolName",
        "NumberOfSeriesRelatedInstances",
    ),
    "IMAGE": ("SOPInstanceUID",),
}  # fmt: skip
SMALLEST_CAP = 5
"""A shorter answer is taken to be whole, unless the PACS says otherwise."""
_PAUSES = (1, 5)


@dataclass(repr=False)
class Answer:
    matches: list[Match]
    is_cut: bool = False
    """The PACS said that there are more."""


class Setback(CxrflowError):
    """A failure that may pass."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class TooBroad(Setback):
    """The PACS refuses a query, and may answer a narrower one."""


class Archive(Protocol):
    def find(self, level: Level, keys: Mapping[str, str], most: int | None = None) -> Answer:
        """It may stop once it has `most`."""
        ...

    def retrieve(self, study_uid: str, series_uid: str | None) -> int | None:
        """Bring a series, or the whole study, to the inbox. Return how many files came, where that is known."""
        ...

    def retrieve_together(self, study_uids: Sequence[str]) -> int | None:
        """The same for several whole studies, in one request that is tried once. None also where there is no such."""
        ...

    def close(self) -> None: ...


class Pace:
    """Spaces requests out, and repeats those that fail."""

    def __init__(self, rate: float) -> None:
        self._interval, self._next = 1 / rate, 0.0
        self.requests = 0

    def __call__(self, request: Callable[[], Result]) -> Result:
        for pause in _PAUSES:
            try:
                return self.once(request)
            except Setback as setback:
                time.sleep(max(pause, setback.wait))
        return self.once(request)

    def once(self, request: Callable[[], Result]) -> Result:
        time.sleep(max(0, self._next - time.monotonic()))
        self._next = time.monotonic() + self._interval
        self.requests += 1
        return request()


def disk_full() -> CxrflowError:
    return CxrflowError(
        "The inbox's disk is full, or under `pacs.min_free_mb`. Run `cxrflow ingest`, which empties the inbox, and "
        "then this pull again: it goes on from where it stopped."
    )
