"""The example queries in sql/examples/. The first line of each is the question that it answers."""

from importlib.resources import files

from ... import sql


def example_queries() -> dict[str, str]:
    """By name."""
    names = sorted(entry.name.removesuffix(".sql") for entry in files(sql).joinpath("examples").iterdir())
    return {name: sql.script(f"examples/{name}") for name in names}


def question_of(query: str) -> str:
    return query.removeprefix("-- ").partition("?")[0] + "?"
