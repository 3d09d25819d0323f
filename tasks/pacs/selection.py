"""Which studies and series may hold something of the cohort, by what a query shows. What is in doubt is fetched.

Age is not judged here: a child's film must come, so that ingest leaves out the report that goes with it.
"""

import re

from pydicom import Dataset

from ..errors import Unusable
from ..images.cohort import check_header
from ..images.settings import CohortSettings
from ..records import Exam, Patient
from .archive import Match

_REPORTS_AND_BOXES = {"SR", "PR"}
_NOT_IMAGES = {*_REPORTS_AND_BOXES, "KO", "DOC"}
_UNSTATED = {"", "OT", "SC"}


def may_hold_cohort(study: Match, cohort: CohortSettings) -> bool:
    return _may_be_radiographic(set(re.findall(r"\w+", study["ModalitiesInStudy"].upper())), cohort)


def wanted_series(study: Match, series: list[Match], cohort: CohortSettings) -> list[Match]:
    if not _may_be_radiographic({one["Modality"].upper() for one in series}, cohort):
        return []
    images = [one for one in series if one["Modality"].upper() not in _NOT_IMAGES]
    films = [one for one in images if _may_be_film(study, one, cohort)]
    # A report may be filed as a study of its own.
    if not (films if images else _may_be_film(study, {}, cohort)):
        return []
    return films + [one for one in series if one["Modality"].upper() in _REPORTS_AND_BOXES]


def _may_be_radiographic(modalities: set[str], cohort: CohortSettings) -> bool:
    """The screen captures and dose reports of a CT do not make it a candidate."""
    stated = modalities - _NOT_IMAGES - _UNSTATED
    return not stated or not stated.isdisjoint(modality.upper() for modality in cohort.modalities)


def _may_be_film(study: Match, series: Match, cohort: CohortSettings) -> bool:
    """By ingest's own rules."""
    header = Dataset()
    header.Rows, header.StudyDescription = 0, study["StudyDescription"]
    for keyword in ("Modality", "BodyPartExamined", "SeriesDescription", "ProtocolName"):
        setattr(header, keyword, series.get(keyword, ""))
    try:
        check_header(header, Exam(patient=Patient(names=(study["PatientName"],))), cohort)
    except Unusable:
        return False
    return True
