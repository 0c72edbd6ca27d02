"""The summary as an image: a row of histograms, and below it the families and methylation calls."""

from typing import TYPE_CHECKING

from tfpm_core.io.images import COLOUR, new_figure, open_frame
from tfpm_core.records.tasks import METHYL
from tfpm_core.reporting.summary import BINS, Count, Summary, TaskSummary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Sizes in inches.
_HISTOGRAM_WIDTH = 3.7
_LEAST_WIDTH = 6
_ROW_HEIGHT = 3.5

_FAMILIES_DRAWN = 14
_LONGEST_LABEL = 30
# Room is left for at least this many bars, so that a lone one is not drawn as a slab.
_FEWEST_BARS = 4
# Above this, the tallest bar would hide the others on a linear scale.
_TALLEST_LINEAR_BAR = 200


def draw_summary(summary: Summary) -> "Figure":
    rows = 2 if summary.has_families else 1
    width = max(_HISTOGRAM_WIDTH * len(summary.tasks), _LEAST_WIDTH)
    figure = new_figure(width, _ROW_HEIGHT * rows)
    totals = [f"{count.name}: {count.number:,}" for count in summary.totals() if count.number]
    figure.suptitle("    ".join(totals), fontsize=10.5, wrap=True)

    grid = figure.add_gridspec(rows, len(summary.tasks))
    for index, task in enumerate(summary.tasks):
        _draw_histogram(open_frame(figure.add_subplot(grid[0, index])), task)

    if summary.has_families:
        families = _with_rest_joined(summary.families())
        room = max(len(families), _FEWEST_BARS)
        halves = grid[1, :].subgridspec(1, 2)
        left, right = figure.add_subplot(halves[0]), figure.add_subplot(halves[1])
        _draw_bars(left, "TF families", families, room)
        _draw_bars(right, "Methylation calls", summary.methylation_calls(), room)
    return figure


def _draw_histogram(panel: "Axes", summary: TaskSummary) -> None:
    from matplotlib.ticker import MaxNLocator

    centres = [(index + 0.5) / BINS for index in range(BINS)]
    panel.bar(centres, summary.scored, width=0.9 / BINS, color="silver")
    panel.bar(centres, summary.called, width=0.9 / BINS, color=COLOUR)
    panel.set(title=summary.task.question, xlabel="Probability (grey: not called)", xlim=(0, 1))
    panel.set_ylabel("TFs" if summary.task == METHYL else "Proteins")
    panel.yaxis.set_major_locator(MaxNLocator(nbins="auto", steps=[1, 2, 5, 10], integer=True))
    if not any(summary.scored):
        panel.set_yticks([])
        panel.text(0.5, 0.5, "None scored", ha="center", transform=panel.transAxes)
    elif max(summary.scored) > _TALLEST_LINEAR_BAR:
        # The axis starts below 1, so that a single protein still has a bar.
        panel.set(yscale="log", ylim=(0.7, None))


def _with_rest_joined(families: list[Count]) -> list[Count]:
    drawn, rest = families[:_FAMILIES_DRAWN], families[_FAMILIES_DRAWN:]
    if rest:
        drawn.append(Count(f"{len(rest)} other families", sum(count.number for count in rest)))
    return drawn


def _draw_bars(panel: "Axes", title: str, counts: list[Count], room: int) -> None:
    places = range(len(counts))
    bars = panel.barh(places, [count.number for count in counts], color=COLOUR)
    panel.bar_label(bars, padding=2)
    # A name comes from the user's table, so a dollar sign in it must not start a formula.
    panel.set_yticks(places, [count.name[:_LONGEST_LABEL] for count in counts], parse_math=False)
    # The limits are reversed, which puts the commonest at the top.
    panel.set(title=title, xticks=[], ylim=(room - 0.4, -0.6))
    panel.margins(x=0.12)
    panel.spines[["top", "right", "bottom"]].set_visible(False)
