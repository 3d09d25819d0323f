"""From the files received to the training set. Each stage, less its losses, is the next."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from ...reasons import Outcome, Reason
from .rows import rows

_FATES = {
    "document": "Files of reports or boxes, which are used for the labels",
    "gone": "Erased on request, or replaced by a later file",
    Reason.DUPLICATE: "Copies of a stored film",
    Reason.LATERAL: "Lateral views",
    Reason.CHILD: "Children's films",
    Reason.NOT_CHEST: "Not a frontal chest, going by the picture",
    Reason.OTHER_BODY_PART: "Other parts of the body",
    Reason.OTHER_MODALITY: "Other modalities",
    Reason.UNKNOWN_FORMAT: "Viewers and other files that come with an export",
}
_UNUSABLE = "Damaged, unreadable or held back"
_FILMS = """
SELECT count(*) AS stored, count(*) FILTER (class IS NULL) AS unreported,
       count(*) FILTER (class = 'unclassified') AS unclassified,
       count(*) FILTER (class <> 'unclassified' AND split = 'test') AS test,
       count(*) FILTER (class <> 'unclassified' AND split = 'validation') AS validation,
       count(*) FILTER (class <> 'unclassified' AND split = 'train') AS train
FROM images JOIN exams USING (exam_id) LEFT JOIN exam_labels USING (exam_id)
"""


@dataclass(frozen=True)
class Stage:
    name: str
    count: int
    losses: list[tuple[str, int]]


def funnel(database: DuckDBPyConnection) -> list[Stage]:
    fates = dict(database.execute("SELECT fate, files FROM file_fates ORDER BY files DESC, fate").fetchall())
    (films,) = rows(database, _FILMS)
    not_films: dict[str, int] = {}
    for fate, files in fates.items():
        if fate != "film":
            not_films[_in_words(fate)] = not_films.get(_in_words(fate), 0) + files
    stages = {
        "Files received": (sum(fates.values()), not_films),
        "Frontal chest films": (
            films["stored"],
            {
                "No report yet": films["unreported"],
                "The report settles nothing, as in “No change”": films["unclassified"],
            },
        ),
        "Labelled films": (
            films["train"] + films["validation"] + films["test"],
            {"Set aside for tuning the models": films["validation"], "Set aside for testing them": films["test"]},
        ),
        "Training set": (films["train"], {}),
    }
    return [
        Stage(name, count, [loss for loss in losses.items() if loss[1]]) for name, (count, losses) in stages.items()
    ]


def _in_words(fate: str) -> str:
    if fate in _FATES:
        return _FATES[fate]
    reason = Reason(fate)
    return _UNUSABLE if reason.outcome is Outcome.QUARANTINED else reason.meaning.removesuffix(".").replace("`", "")
