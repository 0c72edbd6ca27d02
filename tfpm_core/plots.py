"""Plots of the learning stages, drawn without a display."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tfpm_core.files import FilePath, draft

if TYPE_CHECKING:
    from tfpm_core.learning.metrics import Scored

COLOUR = "#1f6f8b"


@contextmanager
def figure(path: FilePath, rows: int, columns: int, size: tuple[float, float]) -> Iterator[Any]:
    """Give axes to draw on, then save them: as PNG, unless the name ends in .svg or .pdf."""
    from matplotlib.figure import Figure

    image = Figure(figsize=size, layout="constrained")
    axes = image.subplots(rows, columns, squeeze=False).ravel()
    for one in axes:
        one.spines[["top", "right"]].set_visible(False)
    yield axes
    ending = Path(path).suffix[1:].lower()
    with draft(path) as written:
        image.savefig(written, format=ending if ending in ("svg", "pdf") else "png", dpi=110)


def plot_curves(scored: "Scored", path: FilePath) -> None:
    true, false = scored.curve()
    values = scored.values()
    with figure(path, 1, 2, (9, 4.2)) as (roc, precision):
        roc.set(xlabel="False positive rate", ylabel="Sensitivity", ylim=(0, 1.02))
        precision.set(xlabel="Recall", ylabel="Precision", ylim=(0, 1.02))
        if np.isnan(values["auc"]):
            roc.set_title("No curves: both classes need proteins\nthat the model did not train on")
            return
        roc.plot([0, 1], [0, 1], ":", color="grey")
        roc.plot(false / false[-1], true / true[-1], color=COLOUR)
        roc.set_title(f"ROC: AUC {values['auc']:.3f}")
        shares = true[1:] / (true + false)[1:]
        precision.axhline(scored.labels.mean(), linestyle=":", color="grey")
        precision.step(true / true[-1], [shares[0], *shares], where="pre", color=COLOUR)
        precision.set_title(f"Average precision {values['average_precision']:.3f}")


def plot_accuracy_by_count(accuracies: dict[int, float], kept: int, path: FilePath) -> None:
    with figure(path, 1, 1, (6.5, 4.2)) as (axes,):
        axes.plot(list(accuracies), list(accuracies.values()), ".-", color=COLOUR)
        axes.axvline(kept, linestyle=":", color="grey", label=f"{kept} kept")
        axes.set(xlabel="Features kept (K)", ylabel="Cross-validated accuracy of an SVM")
        axes.set_title("Features ranked anew inside each fold")
        axes.legend(frameon=False)
