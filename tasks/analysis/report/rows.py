"""Query results, as the page's template reads them."""

from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


def rows(database: DuckDBPyConnection, query: str, *parameters: Any) -> list[Row]:
    answer = database.execute(query, parameters)
    names = [column[0] for column in answer.description]
    return [dict(zip(names, values, strict=True)) for values in answer.fetchall()]
