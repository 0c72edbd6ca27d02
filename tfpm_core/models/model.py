"""A model is one ONNX file, with its card in the file's metadata."""

import base64
import binascii
import hashlib
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from tfpm_core.arguments import FilePath, file_path
from tfpm_core.errors import TfpmError
from tfpm_core.models.card import Card, Json
from tfpm_core.models.migration import migrate
from tfpm_core.models.runtime import Graph, unusable
from tfpm_core.records.protein import digest
from tfpm_core.records.tasks import Task

BUNDLED = ("default", "pssm-cnn", "rgdc-svm", "hmmpred")
CARD_KEY = "tfpm_card"
TRAINED_ON_KEY = "tfpm_trained_on"

_LARGEST_FILE = 1024**3
# With digests this short, one protein in four million passes for one of 250,000 that were seen.
_DIGEST_BYTES = 5
_FINGERPRINT_DIGITS = 12

AnyCard = TypeVar("AnyCard", bound=Card)


class Model:
    """A loaded model. Several threads may share it, and it can be sent to another process.

    Attributes:
        name: The bundled model's name, or the file's.
        card: What it reads, what it was trained on and how well it does, as `tfpm card` prints it.
    """

    def __init__(self, content: bytes, name: str, path: Path | None = None) -> None:
        self.name = name
        self.path = path
        self._content = content
        self.graph = Graph(content, name)
        try:
            stored = msgspec.json.decode(self.graph.metadata.get(CARD_KEY, ""), type=Json)
        except msgspec.DecodeError as error:
            raise unusable(name) from error
        self.card: Json = migrate(stored, name)
        self.typed_card = self.card_as(Card)

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes, str, Path | None]]:
        return Model, (self._content, self.name, self.path)

    @property
    def tasks(self) -> tuple[Task, ...]:
        return self.typed_card.tasks

    @cached_property
    def fingerprint(self) -> str:
        """A short text that differs for any two model files."""
        return hashlib.sha256(self._content).hexdigest()[:_FINGERPRINT_DIGITS]

    def card_as(self, kind: type[AnyCard]) -> AnyCard:
        """Validate the card as `Card`, or as a subclass with the fields of one predictor."""
        try:
            return msgspec.convert(self.card, kind)
        except msgspec.ValidationError as error:
            raise unusable(self.name, f"its card is damaged: {error}") from error

    def trained_on(self, sequences: Iterable[str]) -> list[bool]:
        """Tell for each sequence whether that very sequence was in the model's training data."""
        if isinstance(sequences, str):
            sequences = [sequences]
        try:
            packed = base64.b64decode(self.graph.metadata[TRAINED_ON_KEY])
        except (KeyError, binascii.Error) as error:
            raise unusable(self.name) from error
        starts = range(0, len(packed), _DIGEST_BYTES)
        seen = {packed[start : start + _DIGEST_BYTES] for start in starts}
        return [_short_digest(sequence) in seen for sequence in sequences]


def load_model(name_or_path: FilePath | Model = "default") -> Model:
    """Load a bundled model or a model file.

    Args:
        name_or_path: A bundled model's name (default, pssm-cnn, rgdc-svm or hmmpred), or a file
            from `train`. A model that is already loaded is returned as it is.

    Raises:
        TfpmError: There is no such model, or the file is not one that this release can run.
    """
    if isinstance(name_or_path, Model):
        return name_or_path
    name = os.fspath(file_path("the model", name_or_path))
    path = Path(__file__).with_name(f"{name}.onnx") if name_or_path in BUNDLED else Path(name)
    if not path.is_file():
        raise TfpmError(f"no model {name}: give a model file or one of {', '.join(BUNDLED)}")
    if path.stat().st_size > _LARGEST_FILE:
        raise TfpmError(f"{path} is over 1 GB, too large for a model")
    return Model(path.read_bytes(), name, path.absolute())


def pack_digests(sequences: Iterable[str]) -> str:
    """Record training sequences for `Model.trained_on`, without giving them away."""
    digests = sorted({_short_digest(sequence) for sequence in sequences})
    return base64.b64encode(b"".join(digests)).decode()


def _short_digest(sequence: str) -> bytes:
    return digest(sequence)[:_DIGEST_BYTES]
