"""Views whose columns come from data, and so cannot be written out in sql/views.sql."""

from collections.abc import Sequence
from typing import NamedTuple

from ..store.layout import sql_name, sql_text


class View(NamedTuple):
    name: str
    comment: str
    columns: Sequence[tuple[str, str, str]]
    """Name, expression and comment."""
    source: str

    def script(self) -> str:
        selected = ", ".join(f"{expression} AS {sql_name(name)}" for name, expression, _ in self.columns)
        return "; ".join(
            [
                # Each comment copies the view's query, so a long one is kept in a macro.
                f"CREATE MACRO {self.name}_rows() AS TABLE SELECT {selected} FROM {self.source}",
                f"CREATE VIEW {self.name} AS FROM {self.name}_rows()",
                f"COMMENT ON VIEW {self.name} IS {sql_text(self.comment)}",
                *(
                    f"COMMENT ON COLUMN {self.name}.{sql_name(name)} IS {sql_text(text)}"
                    for name, _, text in self.columns
                ),
            ]
        )


def wide_view(labels: Sequence[tuple[int, str]]) -> View:
    """A query pays only for the columns that it names."""
    meaning = "True if the exam has this label, even as uncertain. False if it is absent or not mentioned."
    return View(
        "fine_labels_wide",
        "One row for each labelled exam, with a column named for each label of `label_catalogue`.",
        [
            ("exam_id", "exam_id", "The exam's pseudonym, as in `exams`."),
            *((label, f"list_contains(ids, {label_id})", meaning) for label_id, label in labels),
        ],
        "(SELECT exam_id, coalesce(ids, []) AS ids FROM exam_labels "
        "LEFT JOIN (SELECT exam_id, list(label_id) AS ids FROM fine_labels GROUP BY exam_id) USING (exam_id))",
    )
