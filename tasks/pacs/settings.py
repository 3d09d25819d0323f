"""The `[pacs]` section. Where the PACS is, and who may call, is private and is not here."""

from pydantic import NonNegativeFloat, NonNegativeInt

from ..section import Section


class PacsSettings(Section):
    keep_left_out_days: NonNegativeFloat = 14
    """Days for which a file stays in the inbox after an ingest has left it out, to be looked at or read again."""
    audit_films: NonNegativeInt = 10
    """New films that OCR reads before their files are deleted, drawn at random with masked ones as up to half. Each
    takes half a second. All new text is searched in any case."""
    overlap_days: NonNegativeInt = 7
    """Each nightly pull asks for the days since the last one, and for this many before."""
    look_back_days: NonNegativeInt | None = None
    """Older days that have been pulled are asked for again, ever more rarely, for late films and reports. This ends
    that for a day once it has been asked for at this age."""
    min_free_mb: NonNegativeInt = 1000
    """Files are refused when the inbox's disk has less than this free."""
