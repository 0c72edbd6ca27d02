"""Measures of a binary classifier, with bootstrap intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

MEASURES = ("sensitivity", "specificity", "accuracy", "mcc", "auc", "average_precision")
_RESAMPLES = 1000
_Z_SQUARED = 1.96**2

Numbers = NDArray[np.float64]


class Measure(NamedTuple):
    """A value and its 95% interval; None where the data cannot give it."""

    measure: str
    value: float | None
    low: float | None = None
    high: float | None = None


class Scored:
    """Labels, scores and calls, sorted once so that a resample is only a change of weights."""

    def __init__(
        self, labels: ArrayLike, scores: ArrayLike, calls: ArrayLike | None = None
    ) -> None:
        self.labels = np.asarray(labels, dtype=bool)
        self.calls = np.asarray(scores) >= 0.5 if calls is None else np.asarray(calls, dtype=bool)
        self._ranks = np.unique(-np.asarray(scores), return_inverse=True)[1]

    def curve(self, weights: Numbers | None = None) -> tuple[Numbers, Numbers]:
        """Return the true and false positives as the threshold falls, starting from none."""
        weights = np.ones(len(self.labels)) if weights is None else weights
        true, false = (
            np.cumsum(np.bincount(self._ranks + 1, weights * members, minlength=1))
            for members in (self.labels, ~self.labels)
        )
        return true.astype(np.float64), false.astype(np.float64)

    def values(self, weights: Numbers | None = None) -> dict[str, float]:
        """Return each of MEASURES, or NaN for one that needs a class that is absent."""
        weights = np.ones(len(self.labels)) if weights is None else weights
        tn, fp, fn, tp = np.bincount(2 * self.labels + self.calls, weights, minlength=4)
        true, false = self.curve(weights)
        with np.errstate(invalid="ignore", divide="ignore"):
            both = np.sign((tp + fn) * (tn + fp)) or np.nan
            spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) or 1
            precision = true[1:] / np.maximum(true[1:] + false[1:], 1e-300)
            results = (
                tp / (tp + fn),
                tn / (tn + fp),
                (tp + tn) / (tp + tn + fp + fn),
                both * (tp * tn - fp * fn) / spread,
                np.diff(false) @ (true[1:] + true[:-1]) / (2 * true[-1] * false[-1]),
                both * (np.diff(true) @ precision) / true[-1],
            )
        return dict(zip(MEASURES, map(float, results), strict=True))

    def measures(self, groups: NDArray[np.intp], seed: int = 0) -> list[Measure]:
        """Add intervals from resampling whole groups, since their members are not independent."""
        distinct, member_of = np.unique(groups, return_inverse=True)
        random, count = np.random.default_rng(seed), len(distinct)
        resamples = [
            self.values(
                np.bincount(random.integers(count, size=count), minlength=count)[member_of].astype(
                    float
                )
            )
            for _ in range(_RESAMPLES if count else 0)
        ]
        members = {"sensitivity": self.labels, "specificity": ~self.labels}
        members["accuracy"] = np.ones_like(self.labels)
        rows = []
        for name, value in self.values().items():
            if np.isnan(value):
                rows.append(Measure(name, None))
                continue
            low, high = np.nanpercentile([values[name] for values in resamples], [2.5, 97.5])
            if name in members and value in (0, 1):
                # every resample agrees, so Wilson's interval stands in
                margin = _Z_SQUARED / (len(set(groups[members[name]])) + _Z_SQUARED)
                low, high = (0, margin) if value == 0 else (1 - margin, 1)
            rows.append(Measure(name, *(round(float(x), 4) for x in (value, low, high))))
        return rows
