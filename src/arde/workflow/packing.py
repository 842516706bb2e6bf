"""Dataclasses with arrays in them, as bytes. Unlike a pickle, a stored value can run no code."""

from collections import Counter
from typing import Any, TypeVar, get_origin

import msgspec
import numpy as np

_Value = TypeVar("_Value")


def _plain(array: Any) -> Any:
    return array.dtype.str, array.shape, array.tobytes()


def _restored(kind: type, plain: Any) -> Any:
    if get_origin(kind) is Counter:
        return Counter(plain)
    dtype, shape, content = plain
    return np.frombuffer(content, dtype).reshape(shape)


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_plain)


def unpack(packed: bytes, kind: type[_Value]) -> _Value:
    """The arrays are read-only."""
    return msgspec.msgpack.decode(packed, type=kind, dec_hook=_restored)
