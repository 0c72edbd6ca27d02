"""Counts and score distributions of a prediction table, and their image."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from tfpm_core.files import FilePath
from tfpm_core.plots import COLOUR, figure
from tfpm_core.results import Prediction

_BINS = 20
_FAMILIES_DRAWN = 14
_QUESTIONS = {"dbp": "Binds DNA", "tf": "Is a TF", "methyl": "Prefers methylated DNA"}


class Summary:
    def __init__(self, columns: Sequence[str]) -> None:
        self.tasks = [task for task in _QUESTIONS if f"{task}_call" in columns]
        self.has_families = "family" in columns
        self.counts: dict[str, Counter[Any]] = defaultdict(Counter)

    def add(self, row: Prediction) -> None:
        self.counts["status"][row.status] += 1
        if row.family:
            self.counts["family"][row.family] += 1
        for task in self.tasks:
            call = getattr(row, f"{task}_call")
            self.counts[task][call] += 1
            if (probability := getattr(row, f"{task}_probability")) is not None:
                at = min(int(probability * _BINS), _BINS - 1)
                self.counts[f"{task} scores"][at] += 1
                self.counts[f"{task} called"][at] += call in ("yes", "methylated")

    def headline(self) -> list[tuple[str, int]]:
        status = self.counts["status"]
        called = {
            "dbp": ("DNA binders", self.counts["dbp"]["yes"]),
            "tf": ("Transcription factors", self.counts["tf"]["yes"]),
            "methyl": ("Prefer methylated DNA", self.counts["methyl"]["methylated"]),
        }
        return [
            ("Proteins", status.total()),
            *(called[task] for task in self.tasks),
            ("With a warning", status["warning"]),
            ("Skipped", status["skipped"]),
        ]

    def rows(self) -> list[tuple[str, str, int]]:
        """Return (section, name, count) for the summary table."""
        sections = {
            "total": self.headline(),
            "methylation": [pair for pair in self.counts["methyl"].most_common() if pair[0]],
            "family": self.counts["family"].most_common(),
        }
        return [(section, *pair) for section, pairs in sections.items() for pair in pairs]

    def draw(self, path: FilePath) -> None:
        count = len(self.tasks)
        with figure(
            path, 1 + self.has_families, count, (max(3.7 * count, 6), 3.4 + 3.6 * self.has_families)
        ) as axes:
            totals = "    ".join(
                f"{name}: {number:,}" for name, number in self.headline() if number
            )
            axes[0].figure.suptitle(totals, fontsize=10.5, wrap=True)
            for panel, task in zip(axes, self.tasks, strict=False):
                self._draw_scores(panel, task)
            if self.has_families:
                self._draw_calls(axes[count:])

    def _draw_scores(self, panel: Any, task: str) -> None:
        centres = [(at + 0.5) / _BINS for at in range(_BINS)]
        heights, called = (
            [self.counts[f"{task} {name}"][at] for at in range(_BINS)]
            for name in ("scores", "called")
        )
        panel.bar(centres, heights, 0.9 / _BINS, color="silver")
        panel.bar(centres, called, 0.9 / _BINS, color=COLOUR)
        panel.set(title=_QUESTIONS[task], xlabel="Probability (grey: not called)", xlim=(0, 1))
        panel.set_ylabel("TFs" if task == "methyl" else "Proteins")
        panel.yaxis.get_major_locator().set_params(integer=True)
        if not any(heights):
            panel.set_yticks([])
            panel.text(0.5, 0.5, "None scored", ha="center", transform=panel.transAxes)
        if max(heights) > 200:
            panel.set(yscale="log", ylim=(0.7, None))

    def _draw_calls(self, axes: Any) -> None:
        families = self.counts["family"].most_common()
        if rest := families[_FAMILIES_DRAWN:]:
            families[_FAMILIES_DRAWN:] = [(f"{len(rest)} other families", sum(n for _, n in rest))]
        calls = [pair for pair in self.counts["methyl"].most_common() if pair[0]]
        image, place = axes[0].figure, axes[0].get_gridspec()[1, :].subgridspec(1, 2)
        for panel in axes:
            panel.remove()
        for at, (title, pairs) in enumerate(
            (("TF families", families), ("Methylation calls", calls))
        ):
            panel = image.add_subplot(place[at], title=title, xticks=[])
            panel.bar_label(
                panel.barh(range(len(pairs)), [n for _, n in pairs], color=COLOUR), padding=2
            )
            panel.set_yticks(range(len(pairs)), [name[:30] for name, _ in pairs], parse_math=False)
            panel.set_ylim(max(len(families), 4) - 0.4, -0.6)
            panel.margins(x=0.12)
            panel.spines[["top", "right", "bottom"]].set_visible(False)
