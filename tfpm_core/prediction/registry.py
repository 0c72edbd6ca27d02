"""The predictors, by the names that cards give them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name

from tfpm_core.errors import TfpmError
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs, Predictor

# Each is imported only when a model needs it, which keeps the main job's start short.
PREDICTORS = {
    "annotation": "tfpm_core.annotation.predictor:Annotator",
    "features": "tfpm_core.prediction.on_features:FeaturePredictor",
    "homology": "tfpm_core.prediction.on_homology:HomologyPredictor",
    "profile-windows": "tfpm_core.prediction.on_profiles:ProfilePredictor",
}


@contextmanager
def open_predictor(model: Model, inputs: ExtraInputs) -> Iterator[Predictor]:
    """Give the predictor that a model's card names, and close its files afterwards."""
    card = model.typed_card
    if card.predictor not in PREDICTORS:
        raise TfpmError(
            f"the model {model.name} needs the predictor {card.predictor}, which this release "
            "lacks: upgrade tfpm-core"
        )
    with ExitStack() as resources:
        predictor = resolve_name(PREDICTORS[card.predictor])(model, inputs, resources)
        if card.only_for_tfs:
            from tfpm_core.prediction.only_tfs import OnlyForTfs

            predictor = OnlyForTfs(predictor)
        yield predictor
