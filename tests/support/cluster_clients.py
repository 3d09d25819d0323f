"""Programs that use a store's Ray cluster without a Prefect server, for processes of their own."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from cxrflow.flows.cluster import workers_for
from cxrflow.tasks.cluster.current import current_cluster
from cxrflow.tasks.cluster.reading import read_on
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.ingest.reading import Job
from cxrflow.tasks.ingest.sources import Kind, Source
from cxrflow.tasks.settings import Settings
from cxrflow.tasks.store.layout import Store
from support.faults import misbehave
from support.ray_cluster import wait_until

NAME = "Quillfeather"
_SPILLED = "*/*/*spilled*/*"


@dataclass(frozen=True)
class Misbehaving(Source):
    how: str = ""

    def content(self):
        misbehave(self.how)
        return Path(self.path)


def names(count):
    return NAME.encode() * count


def ingest(store, export):
    from cxrflow.tasks.ingest.whole import ingest_exports

    return ingest_exports(store, [Path(export)]).counts


def decode(film, *behaviours):
    # Without the text detector, which is slow to load, a good film stays far below the time limit.
    settings = Settings.model_validate({"privacy": {"mask_burned_in_text": False}})
    jobs = [Job(Misbehaving(film, how=how), Kind.DICOM, settings) for how in behaviours]
    return [getattr(result, "reason", None) or bool(result.film) for result in read_on(current_cluster(), jobs, 15)]


def overflow(folder):
    """Fills the object store with names. Counts the files that spill, those that show one, and the batches ahead."""
    drawn, spilled, legible, ahead = [], set(), set(), 0
    batches = (drawn.append(None) or 3_000_000 for _ in range(9))
    for taken, (count, _, result) in enumerate(current_cluster().map("names", names, batches)):
        assert result == names(count)
        if not taken:  # The results that wait behind this one cannot all fit.
            wait_until(lambda: any(Path(folder).glob(_SPILLED)), "Ray to spill")
        ahead = max(ahead, len(drawn) - taken)
        for path in Path(folder).glob(_SPILLED):
            try:
                if NAME.encode() in path.read_bytes():
                    legible.add(path)
                spilled.add(path)
            except FileNotFoundError:
                pass
    return {"spilled": len(spilled), "legible": len(legible), "ahead": ahead}


def fail(_store):
    return list(current_cluster().map("numbers", int, [NAME]))


def mishaps(store, film, folder):
    """In one run, since each run starts the nodes' workers anew."""
    results = {"decoded": decode(film, "crash", "well", "well", "hang", "well")} | overflow(folder)
    try:
        fail(store)
    except CxrflowError as error:
        results["error"] = str(error)
    return results


if __name__ == "__main__":
    from support import cluster_clients  # Nodes know these functions by that name.

    program, store = getattr(cluster_clients, sys.argv[1]), Store(Path(sys.argv[2]))
    try:
        with workers_for(store):
            print(json.dumps(program(store, *sys.argv[3:])))
    except CxrflowError as error:
        sys.exit(f"Error: {error}")
