"""Measures of a binary classifier, with 95% intervals."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

_RESAMPLES = 1000
# The percentiles that bound a 95% interval, and the normal deviate that does the same.
_PERCENTILES = (2.5, 97.5)
_NORMAL_DEVIATE = 1.96
_DIGITS = 4


class Measure(NamedTuple):
    """A row of `evaluate`: a value and its 95% interval. What the data cannot give is None."""

    measure: str
    value: float | None
    low: float | None = None
    high: float | None = None


class Performance(NamedTuple):
    """The measures of one set. One that needs a class that is absent is NaN."""

    sensitivity: float
    specificity: float
    accuracy: float
    mcc: float
    auc: float
    average_precision: float


class Curve(NamedTuple):
    """The true and false positives as the threshold falls past each score, starting from none."""

    true: Numbers
    false: Numbers

    @property
    def precision(self) -> Numbers:
        """The share of true positives among the calls, at each threshold but the first."""
        true, called = self.true[1:], self.true[1:] + self.false[1:]
        # In a resample, no protein may have the highest scores.
        return np.asarray(np.divide(true, called, out=np.zeros_like(true), where=called > 0))


class Scored:
    """Labels, scores and calls. With no calls, a score of 0.5 or more is a positive.

    The scores are ranked once, so that a resample is only a change of each protein's weight.
    """

    def __init__(
        self, labels: ArrayLike, scores: ArrayLike, calls: ArrayLike | None = None
    ) -> None:
        self.labels = np.asarray(labels, dtype=bool)
        self.scores = np.asarray(scores)
        self.calls = self.scores >= 0.5 if calls is None else np.asarray(calls, dtype=bool)
        # The highest score has rank 0, and equal scores share a rank.
        _distinct, self._ranks = np.unique(-self.scores, return_inverse=True)

    def curve(self, weights: Numbers | None = None) -> Curve:
        weights = np.ones(len(self.labels)) if weights is None else weights

        def running_total(members: NDArray[np.bool_]) -> Numbers:
            by_rank = np.bincount(self._ranks, weights * members)
            return np.concatenate([[0.0], np.cumsum(by_rank)])

        return Curve(true=running_total(self.labels), false=running_total(~self.labels))

    def performance(self, weights: Numbers | None = None) -> Performance:
        weights = np.ones(len(self.labels)) if weights is None else weights
        true_positives = float(weights[self.labels & self.calls].sum())
        false_negatives = float(weights[self.labels & ~self.calls].sum())
        true_negatives = float(weights[~self.labels & ~self.calls].sum())
        false_positives = float(weights[~self.labels & self.calls].sum())
        positives, negatives = true_positives + false_negatives, true_negatives + false_positives

        mcc = auc = average_precision = math.nan
        if positives and negatives:
            called, not_called = true_positives + false_positives, true_negatives + false_negatives
            agreement = true_positives * true_negatives - false_positives * false_negatives
            spread = math.sqrt(positives * negatives * called * not_called)
            # By convention, a classifier that gives every protein the same call scores 0.
            mcc = agreement / spread if spread else 0.0

            curve = self.curve(weights)
            mean_heights = (curve.true[1:] + curve.true[:-1]) / 2
            auc = float(np.diff(curve.false) @ mean_heights) / (positives * negatives)
            average_precision = float(np.diff(curve.true) @ curve.precision) / positives

        return Performance(
            sensitivity=_share(true_positives, positives),
            specificity=_share(true_negatives, negatives),
            accuracy=_share(true_positives + true_negatives, positives + negatives),
            mcc=mcc,
            auc=auc,
            average_precision=average_precision,
        )

    def measures(self, groups: NDArray[np.intp], seed: int = 0) -> list[Measure]:
        """Return each measure with its interval, and then the counts of both classes."""
        resamples = self._resample(groups, seed)
        counts = {
            "sensitivity": len(set(groups[self.labels])),
            "specificity": len(set(groups[~self.labels])),
            "accuracy": len(set(groups)),
        }
        # The other measures are only as sure as the smaller class allows.
        fewest = min(counts["sensitivity"], counts["specificity"])
        rows = []
        for name, value in self.performance()._asdict().items():
            if math.isnan(value):
                rows.append(Measure(name, None))
                continue
            worst = -1 if name == "mcc" else 0
            if round(value, _DIGITS) in (worst, 1):
                low, high = _interval_at_an_end(round(value), worst, counts.get(name, fewest))
            else:
                low, high = np.nanpercentile(
                    [getattr(one, name) for one in resamples], _PERCENTILES
                )
            rows.append(Measure(name, *(round(float(x), _DIGITS) for x in (value, low, high))))

        positives = int(self.labels.sum())
        negatives = len(self.labels) - positives
        return [*rows, Measure("positives", positives), Measure("negatives", negatives)]

    def _resample(self, groups: NDArray[np.intp], seed: int) -> list[Performance]:
        """Draw whole groups with replacement, since a group's members are not independent."""
        distinct, group_of_row = np.unique(groups, return_inverse=True)
        count = len(distinct)
        if not count:
            return []
        random = np.random.default_rng(seed)
        resamples = []
        for _ in range(_RESAMPLES):
            times_drawn = np.bincount(random.integers(count, size=count), minlength=count)
            resamples.append(self.performance(times_drawn[group_of_row].astype(np.float64)))
        return resamples


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _interval_at_an_end(value: float, worst: float, count: int) -> tuple[float, float]:
    """Bound a measure that is at its best or worst, by Wilson's interval for `count` trials.

    Every resample would agree with such a value, and so claim certainty.
    """
    margin = (1 - worst) * _NORMAL_DEVIATE**2 / (count + _NORMAL_DEVIATE**2)
    return (worst, worst + margin) if value == worst else (1 - margin, 1)
