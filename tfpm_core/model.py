"""A model: one ONNX file, with its card in the file's metadata."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError, check_version
from tfpm_core.files import FilePath
from tfpm_core.proteins import digest
from tfpm_core.vocabulary import TASKS

FORMAT_VERSION = 1
CARD_KEY = "tfpm_card"
TRAINED_ON_KEY = "tfpm_trained_on"
BUNDLED = ("default", "pssm-cnn", "rgdc-svm", "hmmpred")

_LARGEST_FILE = 1 << 30
# a protein passes for one of 250,000 training sequences about once in four million
_DIGEST_BYTES = 5


class Model:
    """A loaded model. It runs on the calling thread, and several threads may share it."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # proteins differ in length, so a plan of memory for each shape would only pile up
        options.enable_mem_pattern = False
        # threads would queue for a shared arena, and lose each other's cache
        options.enable_cpu_mem_arena = False
        with self.guard():
            # from bytes, so that the model cannot name other files
            self._session = onnxruntime.InferenceSession(
                content, options, ["CPUExecutionProvider"], enable_fallback=False
            )
            self.card: dict[str, Any] = json.loads(self._metadata(CARD_KEY))
            check_version(f"the model {name}", self.card["format_version"], FORMAT_VERSION)
            self._input = self._session.get_inputs()[0].name
            self._outputs = [output.name for output in self._session.get_outputs()]
            self.thresholds = {task: float(at) for task, at in self.card["thresholds"].items()}
            self.tasks = TASKS if self.card["task"] == "all" else (self.card["task"],)
            self.input: dict[str, Any] = self.card["input"]
            if self.input["type"] not in ("sequence", "features", "profile"):
                raise ValueError("unknown input")
            if not set(self.tasks) <= set(TASKS):
                raise ValueError("unknown task")

    def run(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(self._outputs, {self._input: values})
        return outputs

    def trained_on(self, sequences: Iterable[str]) -> list[bool]:
        """Tell for each sequence whether that very sequence was in the model's training data."""
        with self.guard():
            packed = base64.b64decode(self._metadata(TRAINED_ON_KEY))
        known = {packed[at : at + _DIGEST_BYTES] for at in range(0, len(packed), _DIGEST_BYTES)}
        return [digest(sequence)[:_DIGEST_BYTES] in known for sequence in sequences]

    def _metadata(self, key: str) -> str:
        return str(self._session.get_modelmeta().custom_metadata_map[key])

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Blame the file for whatever goes wrong in the block."""
        try:
            yield
        except TfpmError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise TfpmError(
                f"{self.name} is not a model from `tfpm train`, "
                "or is damaged, cut short or too large for this machine"
            ) from error


def load_model(name_or_path: FilePath | Model = "default") -> Model:
    """Load a bundled model by its name, or a model file."""
    if isinstance(name_or_path, Model):
        return name_or_path
    path = Path(name_or_path)
    if name_or_path in BUNDLED:
        path = Path(__file__).parent / "models" / f"{name_or_path}.onnx"
    if not path.is_file():
        raise TfpmError(
            f"no model {name_or_path}: give a model file or one of {', '.join(BUNDLED)}"
        )
    if path.stat().st_size > _LARGEST_FILE:
        raise TfpmError(f"{path} is over 1 GB, too large for a model")
    return Model(path.read_bytes(), str(name_or_path))


def pack_digests(sequences: Sequence[str]) -> str:
    """Record training sequences for `Model.trained_on`, without giving them away."""
    digests = sorted({digest(sequence)[:_DIGEST_BYTES] for sequence in sequences})
    return base64.b64encode(b"".join(digests)).decode()
