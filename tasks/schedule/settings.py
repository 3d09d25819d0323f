"""The `[schedule]` settings."""

from ..section import Section


class ScheduleSettings(Section):
    pass
