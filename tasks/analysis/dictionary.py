"""The data dictionary, as Markdown, from the comments in a published database."""

from itertools import groupby

import duckdb

_INTRODUCTION = """\
# Data dictionary

`cxrflow sql --dictionary` prints this page from the comments in `labels.duckdb`, which any SQL client can show too.

## Absent is not the same as not mentioned

| The report says | The finding is | `findings`, `exam_findings` | `fine_labels` | `chexpert_labels` | `nih_labels` |
|---|---|---|---|---|---|
| "Small pneumothorax." | present | a row, `present` | a row | 1 | 1 |
| "Possible pneumothorax." | uncertain | a row, `uncertain` | a row, marked `uncertain` | -1 | 0 |
| "Lungs clear. No pneumothorax." | absent | a row, `absent` | no row | 0 | 0 |
| "Lungs clear." | not mentioned | no row | no row | NULL | 0 |

Only an absent finding was ruled out by the radiologist. An exam without a report has no labels at all, and is in no
denominator.
"""
_OBJECTS = """
SELECT table_name, comment, 'Table' FROM duckdb_tables() WHERE database_name = current_database()
UNION ALL
SELECT view_name, comment, 'View' FROM duckdb_views() WHERE database_name = current_database() AND NOT internal
ORDER BY 1
"""
_COLUMNS = """
SELECT table_name, column_name, data_type, comment FROM duckdb_columns()
WHERE database_name = current_database() AND NOT internal ORDER BY table_name, column_index
"""
_MOST_ALIKE = 20


def data_dictionary(database: duckdb.DuckDBPyConnection) -> str:
    objects = database.execute(_OBJECTS).fetchall()
    columns = {name: list(rows) for name, rows in groupby(database.execute(_COLUMNS).fetchall(), lambda row: row[0])}
    lines = [_INTRODUCTION, "## Tables and views", "", ", ".join(f"[`{name}`](#{name})" for name, _, _ in objects)]
    for name, comment, kind in objects:
        lines += ["", f"### {name}", "", f"{kind}. {comment}", "", "| Column | Type | Meaning |", "|---|---|---|"]
        for (data_type, meaning), alike in groupby(columns[name], lambda row: row[2:]):
            names = [f"`{row[1]}`" for row in alike]
            shown = f"{names[0]} and {len(names) - 1} more" if len(names) > _MOST_ALIKE else ", ".join(names)
            lines.append(
                "| " + " | ".join(str(cell).replace("|", r"\|") for cell in (shown, data_type, meaning)) + " |"
            )
    return "\n".join(lines) + "\n"
