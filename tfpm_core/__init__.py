"""Find DNA binders, transcription factors and their methylation preference in protein sequences.

Each stage is one function. They are imported on first use, so that the command starts quickly.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

# ONNX Runtime's own builds report usage over the network, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from tfpm_core.annotation.exporting import write_domain_profiles as write_domain_profiles
    from tfpm_core.errors import TfpmError as TfpmError
    from tfpm_core.features.extraction import extract_features as extract_features
    from tfpm_core.io.labels import Labelled as Labelled
    from tfpm_core.learning.auditing import audit as audit
    from tfpm_core.learning.evaluation import evaluate as evaluate
    from tfpm_core.learning.recipe import Recipe as Recipe
    from tfpm_core.learning.selection import select_features as select_features
    from tfpm_core.learning.training import train as train
    from tfpm_core.models.model import load_model as load_model
    from tfpm_core.prediction.parts import merge_predictions as merge_predictions
    from tfpm_core.prediction.parts import split_proteins as split_proteins
    from tfpm_core.prediction.stage import iter_predictions as iter_predictions
    from tfpm_core.prediction.stage import predict as predict
    from tfpm_core.prediction.stage import write_predictions as write_predictions
    from tfpm_core.profiles.database.building import build_database as build_database
    from tfpm_core.profiles.importing.stage import import_profiles as import_profiles
    from tfpm_core.profiles.searching import build_profiles as build_profiles
    from tfpm_core.records.prediction import Prediction as Prediction
    from tfpm_core.reporting.page import report as report

_MODULE_OF = {
    "Labelled": "io.labels",
    "Prediction": "records.prediction",
    "Recipe": "learning.recipe",
    "TfpmError": "errors",
    "audit": "learning.auditing",
    "build_database": "profiles.database.building",
    "build_profiles": "profiles.searching",
    "evaluate": "learning.evaluation",
    "extract_features": "features.extraction",
    "import_profiles": "profiles.importing.stage",
    "iter_predictions": "prediction.stage",
    "load_model": "models.model",
    "merge_predictions": "prediction.parts",
    "predict": "prediction.stage",
    "report": "reporting.page",
    "select_features": "learning.selection",
    "split_proteins": "prediction.parts",
    "train": "learning.training",
    "write_domain_profiles": "annotation.exporting",
    "write_predictions": "prediction.stage",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
