"""`cxrflow sql`."""

import difflib
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..tasks.analysis.examples import example_queries, question_of
from ..tasks.errors import CxrflowError
from .options import print_json, store_option

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from ..tasks.store.layout import Store

_FORMATS = ("csv", "parquet", "json", "jsonl")
_MOST_ROWS_SHOWN = 1000
_ADVICE = '`cxrflow sql "SHOW TABLES"` lists the tables, which are read-only.'


@click.command()
@click.argument("query", required=False)
@store_option
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a .csv, .parquet, .json or .jsonl file.",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="Write this format, to standard output unless --output is given.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one object of columns and rows; with --output, a summary.")
@click.option("--examples", is_flag=True, help="List the example queries, or print the SQL of the one that is named.")
@click.option("--dictionary", is_flag=True, help="Print what every table and column means.")
def sql(
    query: str | None,
    store: Path,
    output: Path | None,
    file_format: str | None,
    as_json: bool,
    examples: bool,
    dictionary: bool,
) -> None:
    """Query the published database.

    QUERY is SQL, the name of an example, a .sql file, or - for standard input.
    """
    if examples:
        return _print_examples(query, as_json)

    import duckdb

    from ..tasks.analysis.access import OUTDATED, is_outdated
    from ..tasks.analysis.dictionary import data_dictionary
    from ..tasks.store.layout import Store

    if dictionary:
        with Store(store).read() as database:
            if is_outdated(database):
                raise CxrflowError(OUTDATED)
            return click.echo(data_dictionary(database), nl=False)
    statements, file_format = _statements(query), _format(file_format, output, as_json)
    with Store(store).read() as database:
        # DuckDB would draw it on standard output, in the midst of the answer.
        database.execute("SET enable_progress_bar = false")
        try:
            _answer(Store(store), database, statements, output, file_format, as_json)
        except duckdb.Error as error:
            is_missing = isinstance(error, duckdb.CatalogException | duckdb.BinderException)
            raise CxrflowError(f"{error}\n{OUTDATED if is_missing and is_outdated(database) else _ADVICE}") from None


def _print_examples(name: str | None, as_json: bool) -> None:
    questions = {name: question_of(query) for name, query in example_queries().items()}
    if name:
        click.echo(_example(name), nl=False)
    elif as_json:
        print_json(questions)
    else:
        for name, question in questions.items():
            click.echo(f"{name:<{max(map(len, questions))}}  {question}")


def _example(name: str) -> str:
    examples = example_queries()
    if name not in examples:
        guesses = "".join(f" Did you mean {guess}?" for guess in difflib.get_close_matches(name, examples, 1))
        raise CxrflowError(
            f"No example is named {name}.{guesses} `cxrflow sql --examples` lists them, and "
            f'`cxrflow sql "FROM {name}"` shows a table of that name.'
        )
    return examples[name]


def _statements(query: str | None) -> str:
    if not query:
        raise CxrflowError("Give a query in quotes, or the name of one that `cxrflow sql --examples` lists.")
    if query == "-":
        return sys.stdin.read().removeprefix("\ufeff")
    if re.fullmatch(r"\w+", query) and query.upper() not in ("SHOW", "DESCRIBE"):
        return _example(query)
    if not query.lower().endswith(".sql") or "\n" in query:
        return query
    from ..tasks.reports.source import read_lines

    try:
        return "\n".join(read_lines(Path(query)))
    except OSError as error:
        raise CxrflowError(f"Cannot read {query}: {error.strerror}. Check the path.") from None


def _format(file_format: str | None, output: Path | None, as_json: bool) -> str | None:
    if not output:
        if file_format and as_json:
            raise CxrflowError("--json and --format would both print. Give one of them, or add --output.")
        if file_format == "parquet" and sys.stdout.isatty():
            raise CxrflowError("Parquet is not text. Name a file with --output.")
        return file_format
    if (chosen := file_format or output.suffix[1:].lower()) not in _FORMATS:
        raise CxrflowError(f"End the file's name in .{', .'.join(_FORMATS)}, or give --format.")
    return chosen


def _answer(
    store: "Store",
    database: "DuckDBPyConnection",
    query: str,
    output: Path | None,
    file_format: str | None,
    as_json: bool,
) -> None:
    from ..tasks.analysis.access import writing_output
    from ..tasks.analysis.export import export, write_columns_and_rows

    if file_format:
        if (answer := database.sql(query)) is None:
            raise CxrflowError("That statement gives no table to write. End with a SELECT.")
        with writing_output(store, output) if output else _printing() as path:
            rows = export(database, answer, path, file_format)
        if as_json:
            print_json({"output": output, "format": file_format, "columns": answer.columns, "rows": rows})
        elif output:
            click.echo(f"Wrote {rows:,} rows to {output}.", err=True)
    elif as_json:
        with _printing() as path:
            write_columns_and_rows(database, query, path)
    elif (answer := database.sql(query)) is not None:
        width = shutil.get_terminal_size(fallback=(10_000, 0)).columns
        answer.show(max_rows=_MOST_ROWS_SHOWN, max_width=width, max_col_width=width)


@contextmanager
def _printing() -> Iterator[Path]:
    """Yield a file to print once it is whole, so that a query that fails halfway prints nothing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "answer")
        yield path
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
