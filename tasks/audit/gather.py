"""Collects an export's identifiers. It walks whole headers by itself, so it does not share ingest's blind spots."""

import datetime as dt
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import Unusable
from ..ingest import sources
from ..ingest.pool import available_cores, isolated_map
from ..privacy.keyfile import key_path
from ..progress import progress
from ..reasons import Reason
from ..records import Exam, Merge, Patient, Rejected, Report
from ..reports.read import read_document
from ..store.workspace import Workspace
from .needles import Kind, Needles, words_of

if TYPE_CHECKING:
    from pydicom import DataElement

    from .ordinary import Language

_KINDS_BY_KEYWORD = {
    Kind.NUMBER: re.compile(
        r"Patient.*IDs?$|AccessionNumber|AdmissionID|MedicalRecordLocator|OrderNumber|SerialNumber"
    ),
    Kind.CONTACT: re.compile(r"Address|Telephone|Telecom|Email"),
    Kind.INSTITUTION: re.compile(r"^InstitutionName$"),
}
_KINDS_IN_REPORTS = {
    Kind.NAME: re.compile(r"\b(?:Dr|Mr|Mrs|Ms|Miss|Prof)\.? +((?:[A-Z]\.? +)*[^\W\d_a-z][\w'’-]+)"),
    Kind.NUMBER: re.compile(r"\b(\d{7,}|\d{3}[ -]\d{3,4}[ -]\d{4})\b"),
    Kind.CONTACT: re.compile(r"\b([\w.+-]{1,64}@[\w-]+\.[\w.]+)"),
    Kind.DATE: re.compile(r"\b(\d{1,2}[/.-]\d{1,2}[/.-](?:19|20)\d\d|(?:19|20)\d\d-\d\d-\d\d)\b"),
}
_STANDARD_UID_ROOT = "1.2.840.10008."


@dataclass(repr=False)
class Header:
    values: list[tuple[Kind, str]] = field(default_factory=list)
    days: list[dt.date] = field(default_factory=list)
    exam: Exam = field(default_factory=Exam)


class Evidence:
    def __init__(self, workspace: Workspace, language: "Language") -> None:
        self._workspace = workspace
        self.language = language
        self.needles = Needles(language.is_ordinary, language.is_clinical)
        self.study_dates: dict[str, dt.date] = {}
        """The real ones, by `exam_id`."""
        self.names: dict[str, frozenset[str]] = {}
        """The words of each exam's patient's name."""
        self.files = 0
        self.unread_files = 0

    def gather(self, exports: Sequence[Path]) -> None:
        workspace = self._workspace
        skip = [workspace.store.root, key_path(), workspace.private.folder.parent]
        dicom = []
        for source, kind in self._files(sources.walk(exports, skip)):
            if kind is sources.Kind.DICOM:
                dicom.append(source)
            elif kind is sources.Kind.DOCUMENT:
                self._add_document(source)
            else:
                self.needles.add(Kind.NUMBER, source.full_path.name)
        settings = workspace.settings.ingest
        headers = isolated_map(
            read_header, dicom, workers=settings.workers or available_cores(), seconds_per_job=settings.seconds_per_film
        )
        for header in progress("Reading headers", headers, total=len(dicom), unit="files") if dicom else ():
            self.add_header(header)

    def _files(self, found: Iterable[sources.Source]) -> Iterator[tuple[sources.Source, sources.Kind]]:
        for source in found:
            try:
                if (kind := sources.kind_of(source)) is sources.Kind.ARCHIVE:
                    members = sources.members_of(source, self._workspace.settings.ingest)
                    yield from self._files([member for member, too_large in members if not too_large])
                    continue
            except Unusable:
                self.unread_files += not source.is_companion
                continue
            self.files += 1
            yield source, kind

    def add_header(self, header: Header | Unusable) -> None:
        if isinstance(header, Unusable):
            self.unread_files += 1
            return
        for kind, value in header.values:
            self.needles.add(kind, value)
        for day in header.days:
            self.needles.add_date(day)
        self._add_exam(header.exam)

    def _add_document(self, source: sources.Source) -> None:
        try:
            for record in read_document(source.content(), self._workspace.settings.reports).records:
                if isinstance(record, Report | Rejected) and record.exam:
                    self._add_exam(record.exam)
                if isinstance(record, Report):
                    for kind, value in _in_report(record.text):
                        self.needles.add(kind, value)
                if isinstance(record, Merge):
                    self._add_patient(record.retired)
                    self._add_patient(record.kept)
        except Unusable:
            self.unread_files += not source.is_companion

    def _add_exam(self, exam: Exam) -> None:
        self._add_patient(exam.patient)
        self.needles.add(Kind.NUMBER, exam.accession)
        self.needles.add(Kind.UID, exam.study_uid)
        for kind, values in ((Kind.NAME, exam.staff), (Kind.INSTITUTION, exam.institutions)):
            for value in values:
                self.needles.add(kind, value)
        if exam.date:
            self.needles.add_date(exam.date)
        if exam.accession or exam.study_uid:
            exam_id = self._workspace.pseudonyms.exam(exam, "").exam_id
            self.names[exam_id] = frozenset(words_of(" ".join(exam.patient.names))).union(self.names.get(exam_id, ()))
            if exam.date:
                self.study_dates.setdefault(exam_id, exam.date)

    def _add_patient(self, patient: Patient) -> None:
        self.needles.add(Kind.NUMBER, patient.id)
        for kind, values in ((Kind.NAME, patient.names), (Kind.CONTACT, patient.other_identifiers)):
            for value in values:
                self.needles.add(kind, value)
        if patient.birth_date:
            self.needles.add_date(patient.birth_date)


def _in_report(text: str) -> list[tuple[Kind, str]]:
    return [(kind, value) for kind, pattern in _KINDS_IN_REPORTS.items() for value in pattern.findall(text)]


def read_header(source: sources.Source) -> Header | Unusable:
    """Runs in a worker, where pydicom's warnings, which quote values, go nowhere."""
    from pydicom import Dataset, dcmread

    from ..images.identity import exam_of

    header = Header()

    def add_all(dataset: Dataset) -> None:
        for tag in list(dataset.keys()):
            # One malformed element must not hide the others.
            with suppress(Exception):
                element = dataset[tag]
                if element.VR == "SQ":
                    for item in element.value:
                        add_all(item)
                else:
                    _add_element(header, element)

    try:
        content = source.content()
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        dataset = dcmread(file, stop_before_pixels=True, force=True)
        add_all(dataset)
        header.exam = exam_of(dataset)
    except Exception:
        return header if header.values else Unusable(Reason.CORRUPT)
    return header


def _add_element(header: Header, element: "DataElement") -> None:
    kind = next((kind for kind, keyword in _KINDS_BY_KEYWORD.items() if keyword.search(element.keyword)), None)
    for value in map(str, element.value if element.VM > 1 else [element.value] * element.VM):
        if element.VR == "PN":
            header.values += [(Kind.NAME, script) for script in value.split("=")]
        elif element.VR == "UI" and not value.startswith(_STANDARD_UID_ROOT):
            header.values.append((Kind.UID, value))
        elif element.VR in ("DA", "DT"):
            header.days.append(dt.date.fromisoformat(value[:8]))
        elif kind:
            header.values.append((kind, value))
        elif element.VR in ("ST", "LT", "UT"):
            header.values += _in_report(value)
