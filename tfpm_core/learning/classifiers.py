"""Fit a recipe: select features if it asks for that, and then fit its classifier."""

from dataclasses import replace
from pkgutil import resolve_name

from tfpm_core.external.threads import Work
from tfpm_core.learning.calibration import choose_threshold
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import Fitted
from tfpm_core.learning.ranking import ImportanceSelector
from tfpm_core.learning.recipe import Recipe
from tfpm_core.records.choices import Classifier

# Each class is fitted by calling it with the data, the recipe and a `Work`. It is
# imported only when needed, since TensorFlow and XGBoost take seconds to load.
CLASSIFIERS: dict[Classifier, str] = {
    "homology": "tfpm_core.learning.stacked:Stacked",
    "svm": "tfpm_core.learning.svm:Svm",
    "forest": "tfpm_core.learning.trees:Forest",
    "xgboost": "tfpm_core.learning.trees:Xgboost",
    "cnn": "tfpm_core.learning.cnn:Ensemble",
}


def fit(data: Dataset, recipe: Recipe, work: Work) -> Fitted:
    """Make every choice of a completed recipe from `data` alone, and fit the classifier."""
    chosen: dict[str, int | float] = {}
    if recipe.ranker:
        selector = ImportanceSelector(
            recipe.ranker, recipe.top, recipe.search_folds, recipe.seed, work.threads
        )
        selector.fit(data.values, data.labels, data.groups)
        kept = selector.order_[: selector.top_].tolist()
        data = replace(data, space=replace(data.space, candidates=[kept]))
        chosen["top"] = selector.top_

    fitted: Fitted = resolve_name(CLASSIFIERS[recipe.classifier or "svm"])(data, recipe, work)
    fitted.chosen = chosen | fitted.chosen
    fitted.threshold = recipe.threshold or choose_threshold(*fitted.held_out())
    return fitted
