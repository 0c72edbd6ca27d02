"""Fit a recipe: select features if it asks for that, and then fit its classifier."""

from dataclasses import replace
from functools import partial
from pkgutil import resolve_name

from tfpm_core.external.threads import Work
from tfpm_core.learning.calibration import choose_threshold
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import Fitted
from tfpm_core.learning.ranking import ImportanceSelector
from tfpm_core.learning.recipe import Recipe
from tfpm_core.records.choices import Classifier, Ranker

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
    assert recipe.classifier, "the recipe must have been through `Recipe.completed`"
    chosen: dict[str, int | float] = {}
    if recipe.ranker:
        kept = _select(data, recipe.ranker, recipe.top, recipe, work)
        again = partial(_select, ranker=recipe.ranker, top=len(kept), recipe=recipe, work=work)
        space = replace(
            data.space, candidates=[kept], select_again=None if recipe.follows_papers else again
        )
        data = replace(data, space=space)
        chosen["top"] = len(kept)

    fitted: Fitted = resolve_name(CLASSIFIERS[recipe.classifier])(data, recipe, work)
    fitted.chosen = chosen | fitted.chosen
    fitted.threshold = recipe.threshold or choose_threshold(*fitted.held_out())
    return fitted


def _select(
    data: Dataset, ranker: Ranker, top: int | None, recipe: Recipe, work: Work
) -> list[int]:
    selector = ImportanceSelector(ranker, top, recipe.search_folds, recipe.seed, work.threads)
    selector.fit(data.values, data.labels, data.groups)
    kept: list[int] = selector.order_[: selector.top_].tolist()
    return kept
