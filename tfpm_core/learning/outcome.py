"""The rows that `evaluate` gives, and what it says of them in words."""

import logging
from typing import NamedTuple

from tfpm_core.learning.metrics import Measure, Scored
from tfpm_core.records.arrays import Indices

_BASELINE_MEASURES = ("auc", "mcc")

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    """The rows of measures, and the scores behind the main ones."""

    measures: list[Measure]
    scored: Scored


def baseline_rows(baseline: Scored | None, groups: Indices, seed: int) -> list[Measure]:
    measured = {row.measure: row for row in baseline.measures(groups, seed)} if baseline else {}
    rows = [measured.get(name, Measure(name, None)) for name in _BASELINE_MEASURES]
    return [row._replace(measure=f"baseline_{row.measure}") for row in rows]


def say_what_it_means(measures: list[Measure], subject: str) -> None:
    by_name = {row.measure: row for row in measures}
    auc, baseline = by_name["auc"], by_name["baseline_auc"]
    if auc.value is None or auc.low is None:
        return
    if auc.low <= 0.5:
        log.warning("%s may be no better than guessing: its AUC could be 0.5", subject)
    if baseline.value is None:
        log.info("there is no baseline, since the training proteins are not at hand or too many")
    elif auc.value <= baseline.value:
        log.warning(
            "%s (AUC %.3f) does not beat the nearest labelled homolog (%.3f): "
            "a BLAST search would do as well",
            *(subject, auc.value, baseline.value),
        )
    else:
        message = "%s has an AUC of %.3f, and the nearest labelled homolog %.3f"
        log.info(message, subject, auc.value, baseline.value)
