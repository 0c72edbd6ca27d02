"""The default recipe: a protein's best labelled homologs, weighed together with its composition.

Homology decides a class that is made of families, such as an enzyme's activity. Composition decides
one that is not, such as being secreted. A logistic regression learns how far to trust each.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper
from scipy.linalg import solve

from tfpm_core.external.threads import Work
from tfpm_core.features.composition import Composition
from tfpm_core.features.method import FeatureMethod, Matrix
from tfpm_core.features.rgdc import Rgdc
from tfpm_core.homology.comparison import AllPairs
from tfpm_core.homology.evidence import HITS_AVERAGED, NO_HIT, homology_evidence
from tfpm_core.learning.calibration import fit_logistic
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import FittedOnFeatures, HeldOut
from tfpm_core.learning.folds import sample_of
from tfpm_core.learning.kernels import KernelExpansion, expansion_nodes, model_of
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.model import Model
from tfpm_core.prediction.on_features import probability_of
from tfpm_core.records.arrays import Indices, Labels

# These settings were chosen by cross-validation on nine classes of Swiss-Prot proteins.
FEATURE_METHODS: list[FeatureMethod] = [
    Composition(),
    *(Rgdc(alphabet, gap) for alphabet in (8, 13) for gap in range(4)),
]
# Each kind of column, by the start of its name, has this weight in the distance between proteins.
_WEIGHT_OF_KIND = {
    "composition_whole": 1,
    "composition_start": 0.3,
    "composition_peak": 0.4,
    "composition_log": 0.1,
    "rgdc_op8": 0.5,
    "rgdc_op13": 1,
}
# How quickly the likeness of two proteins falls with that distance.
_GAMMA = 0.7
# The penalties that keep the kernel regression smooth, and the logistic regression's weights small.
_RIDGE = 0.3
_PENALTY = 1

# A larger set is described by its likeness to this many of its proteins, so that time and memory
# grow only in step with its size.
_MOST_CENTRES = 1000
# Near-copies among the centres would make the equations singular without this.
_JITTER = 1e-6


class Stacked(FittedOnFeatures):
    """Its graph reads the features, and after them the evidence of homology."""

    predictor = "homology"

    def __init__(self, data: Dataset, recipe: Recipe, work: Work) -> None:
        super().__init__(data, list(range(len(data.space.columns))))
        self._pairs, self._labels = _pairs_of(data), data.labels
        self._composition, held_out_composition = _fit_composition(data, recipe)

        # A new protein may or may not have close relatives in training. So each protein is shown
        # twice: with only its own copies hidden, and with its whole group hidden.
        views = [self._pairs.places, data.groups]
        self._scores = np.vstack(
            [np.column_stack([held_out_composition, self._evidence(data, view)]) for view in views]
        )
        self._labels_of_scores = np.tile(data.labels, len(views))
        self._logistic = fit_logistic(
            self._scores, self._labels_of_scores, least_weight=0, penalty=_PENALTY
        )

    def held_out(self) -> HeldOut:
        return HeldOut(self._labels_of_scores, self._logistic.probabilities(self._scores))

    def probabilities(self, data: Dataset) -> Numbers:
        composition = self._composition.scores(np.sqrt(data.values))
        return self._logistic.probabilities(np.column_stack([composition, self._evidence(data)]))

    def to_onnx(self) -> onnx.ModelProto:
        widths = np.array([len(self.positions), len(HITS_AVERAGED)])
        nodes = [
            helper.make_node("Constant", [], ["widths"], value=numpy_helper.from_array(widths)),
            helper.make_node("Split", ["features", "widths"], ["shares", "evidence"], axis=1),
            helper.make_node("Sqrt", ["shares"], ["roots"]),
            *expansion_nodes(self._composition, "roots", "composition"),
            helper.make_node("Concat", ["composition", "evidence"], ["scores"], axis=1),
        ]
        return model_of(nodes, int(widths.sum()), self._logistic)

    def exported_probabilities(self, model: Model, data: Dataset) -> list[float]:
        return [
            probability_of(model, row) for row in np.hstack([data.values, self._evidence(data)])
        ]

    def _evidence(self, data: Dataset, hidden_groups: Indices | None = None) -> Matrix:
        """Return the proteins' evidence of homology to the training proteins.

        Args:
            hidden_groups: For the training proteins themselves, the groups within which hits do
                not count.
        """
        blocks = []
        for rows, bits in _pairs_of(data).significance_to(self._pairs):
            if hidden_groups is not None:
                bits[hidden_groups[rows, np.newaxis] == hidden_groups] = NO_HIT
            blocks.append(homology_evidence(bits, self._labels))
        return np.vstack(blocks)


def _pairs_of(data: Dataset) -> AllPairs:
    assert data.pairs is not None, "this classifier needs a data set from `with_homology`"
    return data.pairs


def _fit_composition(data: Dataset, recipe: Recipe) -> tuple[KernelExpansion, Numbers]:
    """Fit a kernel ridge regression. Also return each protein's score from without its fold."""
    # The square root gives rare and common residues' shares about the same noise.
    roots = np.sqrt(data.values)
    spread = roots.std(axis=0)
    offset = roots.mean(axis=0)
    scale = np.sqrt(_column_weights(data.space.columns)) / np.where(spread > 0, spread, 1)
    centres = roots[sample_of(data.labels, data.groups, _MOST_CENTRES, recipe.seed)]
    untrained = KernelExpansion(
        offset, scale, _GAMMA, (centres - offset) * scale, np.zeros(len(centres)), intercept=0
    )
    kernel, among_centres = untrained.kernel(roots), untrained.kernel(centres)
    penalty = _RIDGE * among_centres + _JITTER * np.eye(len(centres))

    held_out = np.empty(len(data.labels))
    for fold in data.inner_folds(recipe):
        coefficients = _ridge(kernel[fold.train], data.labels[fold.train], penalty)
        held_out[fold.test] = kernel[fold.test] @ coefficients
    return untrained._replace(coefficients=_ridge(kernel, data.labels, penalty)), held_out


def _column_weights(columns: list[str]) -> Numbers:
    """Share each kind's weight among its columns, so that all weights add up to 1."""
    weights = np.zeros(len(columns))
    for kind, weight in _WEIGHT_OF_KIND.items():
        is_of_kind = np.array([column.startswith(kind) for column in columns])
        weights[is_of_kind] = weight / is_of_kind.sum()
    return np.asarray(weights / weights.sum())


def _ridge(kernel: Matrix, labels: Labels, penalty: Matrix) -> Numbers:
    """Return coefficients that give positives about 1 and negatives about -1.

    The classes weigh the same in all, so the score says nothing of how common either is.
    """
    weights = np.where(labels, 0.5 / labels.mean(), 0.5 / (~labels).mean())
    weighted = kernel * np.sqrt(weights)[:, np.newaxis]
    targets = np.where(labels, 1.0, -1.0) * np.sqrt(weights)
    return np.asarray(solve(weighted.T @ weighted + penalty, weighted.T @ targets, assume_a="pos"))
