"""The plots of `evaluate` and `select`."""

import math
from collections.abc import Mapping

from tfpm_core.arguments import FilePath
from tfpm_core.io.images import COLOUR, add_panels, new_figure, save_figure
from tfpm_core.learning.metrics import Scored

# A little room above 1 keeps a perfect curve clear of the frame.
_RANGE_OF_SHARES = (0, 1.02)


def plot_curves(scored: Scored, path: FilePath) -> None:
    """Draw the ROC and precision-recall curves. A dotted line shows what guessing would give."""
    figure = new_figure(9, 4.2)
    roc, precision = add_panels(figure, 2)
    roc.set(xlabel="False positive rate", ylabel="Sensitivity", ylim=_RANGE_OF_SHARES)
    precision.set(xlabel="Recall", ylabel="Precision", ylim=_RANGE_OF_SHARES)

    performance = scored.performance()
    if math.isnan(performance.auc):
        roc.set_title("No curves: both classes need proteins\nthat the model did not train on")
    else:
        curve = scored.curve()
        recall = curve.true / curve.true[-1]
        roc.plot([0, 1], [0, 1], ":", color="grey")
        roc.plot(curve.false / curve.false[-1], recall, color=COLOUR)
        roc.set_title(f"ROC: AUC {performance.auc:.3f}")
        precision.axhline(float(scored.labels.mean()), linestyle=":", color="grey")
        precision.step(recall, [curve.precision[0], *curve.precision], where="pre", color=COLOUR)
        precision.set_title(f"Average precision {performance.average_precision:.3f}")
    save_figure(figure, path)


def plot_accuracy_by_count(accuracies: Mapping[int, float], kept: int, path: FilePath) -> None:
    figure = new_figure(6.5, 4.2)
    (panel,) = add_panels(figure, 1)
    panel.plot(list(accuracies), list(accuracies.values()), ".-", color=COLOUR)
    panel.axvline(kept, linestyle=":", color="grey", label=f"{kept} kept")
    panel.set(xlabel="Features kept (K)", ylabel="Cross-validated accuracy of an SVM")
    panel.set_title("Features ranked anew inside each fold")
    panel.legend(frameon=False)
    save_figure(figure, path)
