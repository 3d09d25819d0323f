"""The `[cluster]` settings."""

from ..section import Section


class ClusterSettings(Section):
    pass
