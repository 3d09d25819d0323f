"""Work and results as Ray holds them: encrypted, since it writes objects to disk when memory is short.

The secret is made for one run, has nothing to do with the store's key, and is only ever in memory.
"""

import pickle
import secrets
from collections.abc import Callable
from typing import Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ..errors import CxrflowError, without_identifiers

_NONCE_BYTES = 12


def new_secret() -> bytes:
    return secrets.token_bytes(32)


def seal(secret: bytes, value: object) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(secret).encrypt(nonce, pickle.dumps(value, pickle.HIGHEST_PROTOCOL), None)


def unseal(secret: bytes, parcel: bytes) -> Any:
    view = memoryview(parcel)
    return pickle.loads(AESGCM(secret).decrypt(view[:_NONCE_BYTES], view[_NONCE_BYTES:], None))


def carry_out(secret: bytes, parcel: bytes) -> bytes:
    """Runs on a node. A failure is returned like a result, so that neither Ray nor Prefect logs it."""
    try:
        with without_identifiers():
            work: Callable[[], object] = unseal(secret, parcel)
            return seal(secret, work())
    except CxrflowError as error:
        return seal(secret, CxrflowError(str(error)))
