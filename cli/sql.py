"""`cxrflow sql`."""

import difflib
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..tasks.analysis.examples import example_queries, question_of
from ..tasks.errors import CxrflowError
from .options import OUTPUT_NAMES, counted, print_json, store_option

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from ..tasks.store.layout import Store

_FORMATS = ("csv", "parquet", "json", "jsonl")
_MOST_ROWS_SHOWN = 1000


@click.command()
@click.argument("query", required=False)
@store_option
@click.option(
    *OUTPUT_NAMES,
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

    QUERY is SQL in quotes, the name of an example or a table, a .sql file, or - for standard input.
    """
    if examples and (output or file_format or dictionary):
        raise click.UsageError("--examples only prints. To run an example, give its name alone.")
    if dictionary and (query or file_format or as_json):
        raise click.UsageError("--dictionary is one page of Markdown, and takes no QUERY, --format or --json.")
    if examples:
        return _print_examples(query, as_json)

    import duckdb

    from ..tasks.store.layout import Store

    if dictionary:
        return _write_dictionary(Store(store), output)
    if not query:
        raise CxrflowError("Give a query in quotes, or the name of one that `cxrflow sql --examples` lists.")
    file_format = _format(file_format, output, as_json)
    with Store(store).read() as database:
        # DuckDB would draw it on standard output, in the midst of the answer.
        database.execute("SET enable_progress_bar = false")
        try:
            _answer(Store(store), database, _statements(database, query), output, file_format, as_json)
        except UnicodeError:
            raise CxrflowError("The query is not UTF-8. Give it as a .sql file, which may have any encoding.") from None
        except duckdb.Error as error:
            raise CxrflowError(f"{error}\n{_advice(database, error)}".strip()) from None


def _advice(database: "DuckDBPyConnection", error: Exception) -> str:
    import duckdb

    from ..tasks.analysis.access import OUTDATED, is_outdated

    if not isinstance(error, duckdb.CatalogException | duckdb.BinderException):
        return ""
    if is_outdated(database):
        return OUTDATED
    if isinstance(error, duckdb.CatalogException):
        return '`cxrflow sql "SHOW TABLES"` lists the tables.'
    return "`cxrflow sql --dictionary` explains each table's columns. Text goes in 'single quotes'."


def _write_dictionary(store: "Store", output: Path | None) -> None:
    from ..tasks.analysis.access import OUTDATED, is_outdated, writing_output
    from ..tasks.analysis.dictionary import data_dictionary

    with store.read() as database:
        if is_outdated(database):
            raise CxrflowError(OUTDATED)
        with writing_output(store, output) if output else _printing() as path:
            path.write_text(data_dictionary(database), "utf-8")


def _print_examples(name: str | None, as_json: bool) -> None:
    questions = {name: question_of(query) for name, query in example_queries().items()}
    if name:
        click.echo(_named(name, example_queries()), nl=False)
    elif as_json:
        print_json(questions)
    else:
        for name, question in questions.items():
            click.echo(f"{name:<{max(map(len, questions))}}  {question}")


def _named(name: str, queries: Mapping[str, str]) -> str:
    if name.lower() not in queries:
        guesses = "".join(f" Did you mean {guess}?" for guess in difflib.get_close_matches(name, queries, 1))
        raise CxrflowError(
            f"No query is named {name}.{guesses} `cxrflow sql --examples` lists the examples, and "
            '`cxrflow sql "SHOW TABLES"` the tables.'
        )
    return queries[name.lower()]


def _statements(database: "DuckDBPyConnection", query: str) -> str:
    if query == "-":
        return sys.stdin.read().removeprefix("\ufeff")
    if re.fullmatch(r"\w+", query) and query.upper() not in ("SHOW", "DESCRIBE"):
        tables = {name: f"FROM {name}" for (name,) in database.sql("SHOW TABLES").fetchall()}
        return _named(query, tables | example_queries())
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
    from ..tasks.analysis.export import answer_to, export, write_columns_and_rows

    answer = answer_to(database, query)
    if file_format:
        if answer is None:
            raise CxrflowError("That statement gives no table to write. End with a SELECT.")
        with writing_output(store, output) if output else _printing() as path:
            rows = export(database, answer, path, file_format)
        if as_json:
            print_json({"output": output, "format": file_format, "columns": answer.columns, "rows": rows})
        elif output:
            click.echo(f"Wrote {counted(rows, 'row')} to {output}.", err=True)
    elif as_json:
        with _printing() as path:
            write_columns_and_rows(database, answer, path)
    elif answer is not None:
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
