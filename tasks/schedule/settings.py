"""The `[schedule]` settings."""

import re
from typing import Literal

from pydantic import Field, field_validator

from ...models.names import MODEL_NAMES
from ..section import Section
from .timetable import check_cron, check_timezone


def check_pool_name(name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"(?!prefect)[\w-]+", name, re.IGNORECASE):
        raise ValueError("a work pool's name is letters, digits, - and _, and does not start with `prefect`")
    return name


class ScheduleSettings(Section):
    cron: str | None = None
    """When a night starts, such as "0 2 * * 1-5". Without it `serve` uses "0 2 * * *", and `status` expects an ingest
    every 26 hours."""
    timezone: str | None = None
    """Of `cron`, such as "Europe/London". Without it: this machine's."""
    retries: int = Field(default=2, ge=0)
    """How often a night tries a failed pull, ingest or scoring again."""
    retry_minutes: float = Field(default=5, ge=0)
    """The wait before each new try."""
    score: bool = False
    """Whether each night scores its new films with the champions."""
    most_films_scored: int = Field(default=2000, ge=1)
    """By each champion in one night, newest first."""
    retrain_after: int = Field(default=0, ge=0)
    """Retrain a model once the store has gained this many labelled films. 0 leaves it to you."""
    models: tuple[str, ...] = Field(default=("conaf", "ramaf", "finegrained"), min_length=1)
    """What a retraining trains, with the recipes of [train]."""
    gpu_pool: str | None = None
    """The Prefect work pool that retraining goes to. Without it: the machine that runs `serve`."""
    patience_hours: float = Field(default=24, gt=0)
    """A night that runs longer than this is reported, and so is a retraining that waits longer for a worker."""
    webhook_format: Literal["text", "teams"] = "text"
    """text: JSON with a `text` field, for Slack, Mattermost or your own service. teams: an Adaptive Card.
    The address is a secret, and is not a setting: see `cxrflow status --help`."""
    remind_days: float = Field(default=7, gt=0)
    """The webhook repeats an alert no sooner than this."""

    _cron = field_validator("cron")(check_cron)
    _timezone = field_validator("timezone")(check_timezone)
    _gpu_pool = field_validator("gpu_pool")(check_pool_name)

    @field_validator("models")
    @classmethod
    def _known_models(cls, models: tuple[str, ...]) -> tuple[str, ...]:
        if not set(models) <= set(MODEL_NAMES):
            raise ValueError(f"the choices are {', '.join(MODEL_NAMES)}")
        return models
