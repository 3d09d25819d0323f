"""A real PostgreSQL, set up as its Docker image sets itself up."""

from pathlib import Path

import pytest

_FIRST_START = """
printf %s "$POSTGRES_PASSWORD" >password
initdb --no-sync --username=postgres --pwfile=password --auth-local=trust --auth-host=scram-sha-256 data
pg_ctl --pgdata=data --options="-k $PGHOST -h '' -F" --wait start
for script; do psql --username=postgres --set=ON_ERROR_STOP=1 --file="$script"; done
pg_ctl --pgdata=data --wait stop
exec postgres -D data -k "$PGHOST" -F
"""


def programs():
    """The folder of the server's programs."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
    if not found:
        pytest.skip("Needs Debian's postgresql, 15 or newer.")
    return found[-1].parent


def server_command(*first_scripts):
    """Keeps its data in the working folder. Needs POSTGRES_PASSWORD, `programs()` on the path, and not root."""
    return ["env", "PGHOST=@postgres", "sh", "-euc", _FIRST_START, "sh", *first_scripts]
