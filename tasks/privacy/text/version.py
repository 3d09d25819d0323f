"""Raise the version with any change that removes more, so that the next ingest scrubs the stored reports again."""

SCRUBBING_VERSION: int = 2
