"""One writer at a time."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ..atomic import PARTIAL_SUFFIX
from ..errors import CxrflowError
from ..progress import say
from .layout import Store


@contextmanager
def writing(store: Store) -> Iterator[None]:
    """Waits for any other writer. The lock dies with its process, and what that left half-written is removed."""
    store.state.mkdir(parents=True, exist_ok=True)
    lock = FileLock(store.state / "lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Another cxrflow command is writing to this store; waiting for it.")
        lock.acquire()
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EROFS):
            raise
        raise CxrflowError(f"This user may only read {store.root}. Run this command as the store's owner.") from None
    try:
        for folder in (store.root, store.state, store.shards, store.editions):
            for partial in folder.glob(f".*{PARTIAL_SUFFIX}*"):
                partial.unlink()
        yield
    finally:
        lock.release()
