"""Keep the results of slow steps, under a key made of everything that they depend on."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

Result = TypeVar("Result")


def key_of(*inputs: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(inputs)).hexdigest()


def cached(folder: Path, key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
    path = folder / f"{key}.msgpack"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{threading.get_native_id()}")
        draft.write_bytes(msgspec.msgpack.encode(compute()))
        draft.rename(path)
    return msgspec.msgpack.decode(path.read_bytes(), type=kind)
