"""The checked test set (Pesce et al. 2019, section 4.3): films whose labels reviewers have confirmed or corrected."""

import pyarrow as pa

from ...models.names import LESION_TASKS
from ..errors import CxrflowError
from ..store.layout import Store, has_table


def only_checked(store: Store, manifest: pa.Table, task: str, split: str) -> pa.Table:
    """`split` may be `all`."""
    checked = set()
    with store.read() as database:
        if has_table(database, "checked_films"):
            query = "SELECT image_id FROM checked_films WHERE ? IN (split, 'all') AND (all_labels OR ?)"
            checked = {image_id for (image_id,) in database.execute(query, [split, task in LESION_TASKS]).fetchall()}
    if not checked:
        raise CxrflowError(
            f"No film in `{split}` has checked labels for {task}. `cxrflow review export` draws a sample to check, and "
            "`cxrflow review import` takes it back."
        )
    return manifest.filter(pa.array([image_id in checked for image_id in manifest["image_id"].to_pylist()], pa.bool_()))
