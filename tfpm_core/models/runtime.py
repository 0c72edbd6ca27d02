"""Run an ONNX graph. This is the only module that calls ONNX Runtime."""

from typing import Any

import onnxruntime
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError

# Its failures become our own one-line errors, so it need print nothing.
_LOG_ONLY_FATAL_ERRORS = 4


def unusable(model_name: str, cause: str = "") -> TfpmError:
    """Return the error for a file that cannot serve as a model."""
    cause = cause or "is damaged, cut short or too large for this machine"
    return TfpmError(f"{model_name} is not a model from `tfpm train`, or {cause}")


class Graph:
    """A graph with one input. It runs on the calling thread, and several threads may share it.

    ONNX Runtime's errors share no class but Exception, so each `try` holds its call and no more.
    """

    def __init__(self, content: bytes, model_name: str) -> None:
        self._model_name = model_name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.log_severity_level = _LOG_ONLY_FATAL_ERRORS
        # Proteins differ in length, so a plan of memory for each shape would only pile up.
        options.enable_mem_pattern = False
        # Threads would queue for a shared arena, and push each other's data out of the cache.
        options.enable_cpu_mem_arena = False
        try:
            # A model that is loaded from bytes cannot refer to other files.
            self._session = onnxruntime.InferenceSession(
                content, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:
            raise unusable(model_name) from error

        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self.output_names = [output.name for output in self._session.get_outputs()]
        inputs = self._session.get_inputs()
        if len(inputs) != 1:
            raise unusable(model_name)
        self._input_name = inputs[0].name

    def run(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        """Return the outputs, in the order of `output_names`."""
        feed = {self._input_name: values}
        try:
            outputs: list[NDArray[Any]] = self._session.run(self.output_names, feed)
        except Exception as error:
            raise unusable(self._model_name) from error
        return outputs
