"""The `[pacs]` section. Where the PACS is, and who may call, is private and is not here."""

from pydantic import NonNegativeFloat, NonNegativeInt

from ..section import Section


class PacsSettings(Section):
    keep_left_out_days: NonNegativeFloat = 14
    """Days from its arrival for which a file that was left out stays in the inbox, to be looked at or read again."""
    audit_films: NonNegativeInt = 10
    """New films that OCR reads before their files are deleted, drawn at random with masked ones as up to half. Each
    takes half a second. All new text is searched in any case."""
    overlap_days: NonNegativeInt = 7
    """The nightly pull looks back this far before its last complete run, for late films and reports."""
    min_free_mb: NonNegativeInt = 1000
    """Files are refused when the inbox's disk has less than this free."""
