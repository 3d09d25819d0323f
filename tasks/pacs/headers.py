"""Reads who and what the inbox's files are, in workers that have neither the key nor the store."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ..audit.gather import Header, read_header
from ..errors import Unusable
from ..images.settings import ImageLimits
from ..ingest.identities import owners_of
from ..ingest.ledger import source_id_of
from ..ingest.pool import available_cores, isolated_map
from ..ingest.sources import Source
from ..store.workspace import Workspace
from .register import Passage

# A worker takes as long to start as this many headers take to read.
_FILES_PER_WORKER = 500


@dataclass(repr=False)
class Parcel:
    source: Source
    header: Header = field(default_factory=Header)
    instance_uid: str = ""
    series_uid: str = ""
    is_read: bool = False


def read_parcels(workspace: Workspace, sources: Sequence[Source]) -> list[Parcel]:
    if not sources:
        return []
    settings = workspace.settings
    results = isolated_map(
        partial(_read, limits=settings.limits),
        sources,
        workers=min(settings.ingest.workers or available_cores(), 1 + len(sources) // _FILES_PER_WORKER),
        seconds_per_job=settings.ingest.seconds_per_film,
    )
    pairs = zip(sources, results, strict=True)
    return [Parcel(source) if isinstance(result, Unusable) else result for source, result in pairs]


def _read(source: Source, limits: ImageLimits) -> Parcel:
    from ..images import dicom, identity, values

    header = read_header(source)
    parcel = Parcel(source) if isinstance(header, Unusable) else Parcel(source, header, is_read=True)
    # Ingest also reads files that pydicom alone does not, and its reading says whose they are in the store.
    with suppress(Exception):
        file = dicom.open_dicom(source.content(), limits)
        parcel.header.exam, parcel.is_read = identity.exam_of(file.dataset), True
        parcel.instance_uid, parcel.series_uid = file.sop_instance_uid, values.text(file.dataset, "SeriesInstanceUID")
    return parcel


def passage_of(workspace: Workspace, parcel: Parcel) -> Passage:
    source, exam = parcel.source, parcel.header.exam
    owners = owners_of(workspace.pseudonyms.exam(exam, ""))
    source_id = source_id_of(workspace, source)
    return Passage(
        source.full_path.name, source.version, source_id, None, None, exam.study_uid, parcel.series_uid, *owners
    )
