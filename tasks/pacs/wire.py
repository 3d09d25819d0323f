"""What `receive` and `pull` share of the DICOM network protocol: its settings, and the handling of a C-STORE."""

from pydicom import Dataset, uid
from pynetdicom import AE, _config, evt
from pynetdicom.association import Association
from pynetdicom.events import Event, EventHandlerType

from ..progress import say
from .inbox import Letterbox
from .pdu_reader import PduReader

SUCCESS, OUT_OF_RESOURCES, CANNOT_UNDERSTAND, PROCESSING_FAILURE = 0x0000, 0xA700, 0xC000, 0x0110
READABLE_SYNTAXES = (
    uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian, uid.ExplicitVRBigEndian,
    uid.DeflatedExplicitVRLittleEndian, uid.RLELossless, uid.JPEGLosslessSV1, uid.JPEGLossless, uid.JPEGLSLossless,
    uid.JPEG2000Lossless, uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.UID("1.2.840.10008.1.2.1.98"),
    uid.UID("1.2.840.10008.1.2.8.1"), uid.JPEGLSNearLossless, uid.JPEG2000, uid.HTJ2K, uid.JPEGExtended12Bit,
    uid.JPEGBaseline8Bit,
)  # fmt: skip
"""The two by number are Encapsulated Uncompressed and Deflated Image Frame."""
_LARGEST_PDU = 1 << 20


def application_entity(title: str, timeout: float) -> AE:
    _config.LOG_HANDLER_LEVEL = "none"
    _config.LOG_REQUEST_IDENTIFIERS = _config.LOG_RESPONSE_IDENTIFIERS = False
    entity = AE(title)
    entity.maximum_pdu_size = _LARGEST_PDU
    entity.connection_timeout = entity.acse_timeout = entity.dimse_timeout = entity.network_timeout = timeout
    return entity


def leave_responses_to_the_caller(association: Association) -> None:
    """On a busy machine pynetdicom's own thread, which looks for requests, can take a response and drop it.

    It is the one that looks without blocking. A C-GET's files are not its to take either: they come as responses do.
    """
    get_message = association.dimse.get_msg
    association.dimse.get_msg = lambda block=False: get_message(block) if block else (None, None)


class Intake:
    """Stores what one association sends."""

    def __init__(self, letterbox: Letterbox) -> None:
        self._letterbox = letterbox
        self.stored = 0

    @property
    def handlers(self) -> list[EventHandlerType]:
        return [(evt.EVT_CONN_OPEN, self._open), (evt.EVT_C_STORE, self._store)]

    def _open(self, event: Event) -> None:
        self._reader = PduReader(event.assoc, self._letterbox.largest)

    def _store(self, event: Event) -> int | Dataset:
        is_too_large, self._reader.has_overflowed = self._reader.has_overflowed, False
        content = event.encoded_dataset()
        if is_too_large or len(content) > self._letterbox.largest:
            return _refusal(CANNOT_UNDERSTAND, "The file is larger than limits.max_file_bytes.")
        try:
            self._letterbox.put(content)
        except OSError as error:
            if self._letterbox.is_full:
                return _refusal(OUT_OF_RESOURCES, "The inbox's disk is full, or under pacs.min_free_mb.")
            return _refusal(PROCESSING_FAILURE, f"The file cannot be written: {error.strerror}.")
        self.stored += 1
        return SUCCESS


def _refusal(code: int, why: str) -> Dataset:
    say(f"Refused a file. {why}")
    status = Dataset()
    status.Status, status.ErrorComment = code, why[:64]
    return status
