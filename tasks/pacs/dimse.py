"""A PACS over the DICOM network protocol: C-FIND, and C-GET or C-MOVE."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from pydicom import Dataset, uid
from pynetdicom import build_context, build_role
from pynetdicom.association import Association
from pynetdicom.presentation import PresentationContext

from ..errors import CxrflowError
from ..images import values
from .address import Pacs, host_and_port
from .archive import RETURNED, Answer, Level, Pace, Setback, TooBroad, disk_full
from .callers import callers_from
from .inbox import Letterbox
from .receiver import receiving
from .wire import (
    OUT_OF_RESOURCES,
    READABLE_SYNTAXES,
    SUCCESS,
    Intake,
    application_entity,
    leave_responses_to_the_caller,
)

# Study Root Query/Retrieve.
_FIND, _MOVE, _GET = (f"1.2.840.10008.5.1.4.1.2.2.{number}" for number in (1, 2, 3))
_PENDING = (0xFF00, 0xFF01)
_CANCELLED, _UNKNOWN_DESTINATION = 0xFE00, 0xA801
_PLAIN = [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian]
# An association has room for 128 contexts, so only the classes that films come in get one for each syntax.
_FILM_CLASSES = (
    uid.ComputedRadiographyImageStorage, uid.DigitalXRayImageStorageForPresentation,
    uid.DigitalXRayImageStorageForProcessing, uid.SecondaryCaptureImageStorage,
)  # fmt: skip
_OTHER_CLASSES = (
    uid.BasicTextSRStorage, uid.EnhancedSRStorage, uid.ComprehensiveSRStorage, uid.Comprehensive3DSRStorage,
    uid.ExtensibleSRStorage, uid.XRayRadiationDoseSRStorage, uid.ChestCADSRStorage,
    uid.KeyObjectSelectionDocumentStorage, uid.GrayscaleSoftcopyPresentationStateStorage,
    uid.ColorSoftcopyPresentationStateStorage, uid.EncapsulatedPDFStorage,
    uid.MultiFrameGrayscaleByteSecondaryCaptureImageStorage, uid.MultiFrameGrayscaleWordSecondaryCaptureImageStorage,
    uid.MultiFrameTrueColorSecondaryCaptureImageStorage, uid.XRayRadiofluoroscopicImageStorage,
    uid.XRayAngiographicImageStorage, uid.DigitalMammographyXRayImageStorageForPresentation, uid.CTImageStorage,
)  # fmt: skip
_SILENCE = "The PACS closed the connection, or did not answer within --timeout."


class DimseArchive:
    def __init__(self, pacs: Pacs, letterbox: Letterbox, pace: Pace) -> None:
        self._pacs, self._letterbox, self._pace = pacs, letterbox, pace
        self._entity = application_entity(pacs.ae_title, pacs.timeout)
        self._host = str(pacs.parts.hostname)
        self._tls = (pacs.tls.for_client(), self._host) if pacs.uses_tls else None
        self._association: Association | None = None
        self._inbox_at_start = letterbox.last_change()
        self._listener = ExitStack()
        if pacs.listen:
            callers = callers_from([f"{pacs.called_title}@{self._host}", *pacs.allow])
            tls = pacs.tls.for_server() if pacs.uses_tls else None
            self._listener.enter_context(
                receiving(letterbox, host_and_port(pacs.listen), pacs.ae_title, callers, tls, quiet=True)
            )

    def close(self) -> None:
        with self._listener:
            if self._association:
                self._association.release()

    def find(self, level: Level, keys: Mapping[str, str], most: int | None = None) -> Answer:
        return self._pace(lambda: self._find(level, keys, most))

    def retrieve(self, study_uid: str, series_uid: str | None) -> int | None:
        keys = {"StudyInstanceUID": study_uid} | ({"SeriesInstanceUID": series_uid} if series_uid else {})
        identifier = _identifier("SERIES" if series_uid else "STUDY", keys)
        return self._pace(lambda: self._retrieve(identifier))

    def retrieve_together(self, study_uids: Sequence[str]) -> int | None:
        identifier = _identifier("STUDY", {"StudyInstanceUID": "\\".join(study_uids)})
        return self._pace.once(lambda: self._retrieve(identifier))

    def _find(self, level: Level, keys: Mapping[str, str], most: int | None) -> Answer:
        association, answer, code = self._associate(), Answer([]), None
        query = _identifier(level, dict.fromkeys(RETURNED[level], "") | dict(keys))
        for status, found in association.send_c_find(query, _FIND):
            code = status.get("Status")
            if code in _PENDING and found is not None:
                answer.matches.append({keyword: values.text(found, keyword) for keyword in RETURNED[level]})
                if len(answer.matches) == most:
                    association.send_c_cancel(1, query_model=_FIND)
        # The cancel may have crossed the last response, and a PACS may then hang up, or answer once more.
        if most and len(answer.matches) >= most:
            association.release()
        # A PACS that admits to its cap says "cancelled", "out of resources" or "unable to process" after the matches.
        answer.is_cut = code != SUCCESS
        if code is None:
            raise Setback(f"{_SILENCE} Check that it lets this AE title query.")
        if answer.is_cut and not answer.matches and code != _CANCELLED:
            refusal = TooBroad if code == OUT_OF_RESOURCES else Setback
            raise refusal(f"The PACS refused a query with status {code:04X}. Check that it lets this AE title query.")
        return answer

    def _retrieve(self, identifier: Dataset) -> int | None:
        association, before = self._associate(), self._letterbox.files
        if self._pacs.method == "get":
            responses = association.send_c_get(identifier, _GET)
        else:
            responses = association.send_c_move(identifier, self._pacs.ae_title, _MOVE)
        final = [status for status, _ in responses][-1]
        code = final.get("Status")
        if self._letterbox.is_full:
            raise disk_full()
        if code is None:
            raise Setback(_SILENCE)
        if code == _UNKNOWN_DESTINATION:
            raise CxrflowError("The PACS does not know this AE title as a destination. Have it added, or use C-GET.")
        if code != SUCCESS or final.get("NumberOfFailedSuboperations"):
            advice = " Check that it can reach --listen, or `cxrflow receive`." if self._pacs.method == "move" else ""
            raise Setback(f"The PACS could not send every file, and gave status {code:04X}.{advice}")
        if self._pacs.method == "get" or self._pacs.listen:
            return self._letterbox.files - before
        files = final.get("NumberOfCompletedSuboperations")
        if files != 0 and self._letterbox.last_change() == self._inbox_at_start:
            raise Setback(
                "The PACS sent the files elsewhere. It must send --ae-title's to this store's `cxrflow receive`."
            )
        return files

    def _associate(self) -> Association:
        if self._association and self._association.is_established:
            return self._association
        is_get = self._pacs.method == "get"
        services = [_FIND, _GET if is_get else _MOVE]
        roles = [build_role(sop_class, scp_role=True) for sop_class in (*_FILM_CLASSES, *_OTHER_CLASSES)]
        try:
            association = self._entity.associate(
                self._host,
                self._pacs.parts.port or 0,
                [build_context(service, list(_PLAIN)) for service in services] + (_storage() if is_get else []),
                self._pacs.called_title,
                self._entity.maximum_pdu_size,
                list(roles) if is_get else None,
                tls_args=self._tls,
                evt_handlers=Intake(self._letterbox).handlers,
            )
        except OSError:
            raise Setback("The PACS's host name is not known. Check it.") from None
        if association.is_rejected:
            raise Setback("The PACS rejected the call. Check both AE titles, and that it knows this machine.")
        if not (association.is_established or association.rejected_contexts):
            certificates = ", and both sides' certificates" if self._tls else ", and whether it needs dicoms://"
            raise Setback(f"The PACS cannot be reached. Check its host and port{certificates}.")
        if set(services) - {context.abstract_syntax for context in association.accepted_contexts}:
            association.release()
            other = "move" if is_get else "get"
            raise CxrflowError(
                f"The PACS does not offer C-FIND with C-{self._pacs.method.upper()}. Try --method {other}."
            )
        leave_responses_to_the_caller(association)
        self._association = association
        return association


def _storage() -> list[PresentationContext]:
    """One syntax in a context, so that the PACS sends each film as it holds it."""
    films = [build_context(sop_class, syntax) for sop_class in _FILM_CLASSES for syntax in READABLE_SYNTAXES]
    others = (*_PLAIN, uid.JPEGLosslessSV1)
    return films + [build_context(sop_class, syntax) for sop_class in _OTHER_CLASSES for syntax in others]


def _identifier(level: Level, keys: Mapping[str, str]) -> Dataset:
    identifier = Dataset()
    identifier.QueryRetrieveLevel = level
    if not all(value.isascii() for value in keys.values()):
        identifier.SpecificCharacterSet = "ISO_IR 192"
    for keyword, value in keys.items():
        setattr(identifier, keyword, value or None)
    return identifier
