"""Measure benchmarks/held_out.onnx on the held-out sets, beside a Pfam scan and DIAMOND."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import methylation, peers
from benchmarks.speed import against_hmmsearch
from benchmarks.tables import print_table
from tfpm_core import Prediction, load_model, predict
from tfpm_core.annotation.catalogue import catalogue_of
from tfpm_core.io.images import add_panels, new_figure, save_figure
from tfpm_core.learning.metrics import Scored
from tfpm_core.models.saving import amend_card
from tfpm_core.records.residues import AMINO_ACIDS
from training import public_data
from training.command import HELD_OUT_MODEL, MODELS, ROOT, parse_options
from training.default.splits import Splits

TITLES = {"yeast": "Yeast TFs", "ecoli": "E. coli TFs", "liu": "Liu 2020 TFs"}
TITLES["uniswiss"] = "UniSwiss-Tst DNA binders"
MODEL = load_model(HELD_OUT_MODEL)


class HeldOut:
    """One set's labelled proteins, with what the model and the Pfam scan say of them."""

    def __init__(self, data: Path, name: str) -> None:
        self.data, self.name, self.task = data, name, "dbp" if name == "uniswiss" else "tf"
        scored = [row for row in public_data.held_out_set(data, name) if row[2] is not None]
        self.ids, self.sequences, labels = map(list, zip(*scored, strict=True))
        self.labels = np.array(labels, dtype=bool)
        self.rows = predict(list(zip(self.ids, self.sequences, strict=True)), MODEL)
        self.scores = np.array([getattr(row, f"{self.task}_probability") or 0 for row in self.rows])
        self.calls = np.array([getattr(row, f"{self.task}_call") == "yes" for row in self.rows])

    @cached_property
    def domains(self) -> dict[int, list[peers.Hit]]:
        return peers.pfam_scan(self.data, self.sequences, bacterial=self.name == "ecoli")

    def measure(self, scores: Any, calls: Any) -> dict[str, float]:
        values = Scored(self.labels, scores, calls).performance()._asdict()
        kept = {name: round(values[name], 4) for name in ("average_precision", "auc", "mcc")}
        return kept | {"wrong_calls": int((self.labels != calls).sum())}


def headline(sets: Sequence[HeldOut], splits: Splits | None) -> dict[str, Any]:
    results, rows = {}, []
    everything = [sequence for one in sets for sequence in one.sequences]
    diamond = splits and splits.cached(
        "best_hits", lambda: peers.best_hit_scores(splits, everything)
    )
    start = 0
    for one in sets:
        results[one.name] = one.measure(one.scores, one.calls)
        rows.append([TITLES[one.name], "**tfpm-core**", *results[one.name].values()])
        if diamond:
            scan = np.zeros(len(one.labels))
            scan[list(one.domains)] = [hits[0].bits for hits in one.domains.values()]
            best = np.array(diamond[one.task][start : start + len(scan)])
            for peer, scores in (("Pfam scan", scan), ("DIAMOND best hit", best)):
                rows.append(["", peer, *one.measure(scores, scores > 0).values()])
        start += len(one.labels)
    print_table(
        "Held-out sets", ["Set", "Method", "Average precision", "AUC", "MCC", "Wrong calls"], rows
    )
    return results


def more_proteomes(data: Path) -> None:
    sets = [HeldOut(data, name) for name in public_data.MORE_PROTEOMES]
    rows = [[one.name, *one.measure(one.scores, one.calls).values()] for one in sets]
    columns = ["Proteome", "Average precision", "AUC", "MCC", "Wrong calls"]
    print_table("Proteomes held out from the profiles, but not from the networks", columns, rows)


def families_and_regions(sets: Sequence[HeldOut]) -> dict[str, float]:
    yeast = sets[0]
    listed = public_data.read_rows(yeast.data / "proteomes/yeast.labels.tsv")
    family = {row["id"]: row["family"] for row in listed if row["tf"] == "1"}
    by_family: dict[str, list[Prediction]] = defaultdict(list)
    for row in yeast.rows:
        if family.get(row.id):
            by_family[family[row.id]].append(row)
    counts = {
        name: (
            len(rows),
            sum(r.tf_call == "yes" for r in rows),
            sum(r.family == name for r in rows),
        )
        for name, rows in sorted(by_family.items(), key=lambda pair: -len(pair[1]))
    }
    small = [values for values in counts.values() if values[0] < 4]
    rows = [[name, *values] for name, values in counts.items() if values[0] >= 4]
    rows.append([f"{len(small)} smaller families", *np.sum(small, axis=0)])
    print_table("Yeast by family", ["Family", "TFs", "Found", "Family right"], rows)

    _, found, right = np.sum(list(counts.values()), axis=0)
    results = {"family_right_in_yeast": float(right / found)}
    for one in sets[:3]:
        covered = [
            min(row.region_end, hit.end) - max(row.region_start, hit.start) + 1
            >= (hit.end - hit.start + 1) / 2
            for index, (hit, *_) in one.domains.items()
            if one.labels[index] and (row := one.rows[index]).region_start and row.region_end
        ]
        results[f"region_covers_best_pfam_domain_in_{one.name}"] = float(np.mean(covered))
    return results


def share_called(sequences: Sequence[str]) -> float:
    return float(np.mean([row.tf_call == "yes" for row in predict(sequences, MODEL)]))


def fragments_and_noise(sets: Sequence[HeldOut]) -> dict[str, float]:
    draw = random.Random(0)
    proteins = [sequence for one in sets[:2] for sequence in one.sequences]
    tfs = [
        text
        for one in sets[:3]
        for text, label in zip(one.sequences, one.labels, strict=True)
        if label
    ]
    halves: dict[str, list[str]] = defaultdict(list)
    for one in sets[:2]:
        for index, text in enumerate(one.sequences):
            middle, hits = len(text) // 2, one.domains.get(index, [])
            for low, high in ((0, middle), (middle, len(text))):
                if not one.labels[index]:
                    halves["halves_of_other_proteins"].append(text[low:high])
                elif hits and low < hits[0].start and hits[0].end <= high:
                    halves["halves_of_tfs_with_the_domain"].append(text[low:high])
                elif hits and all(hit.end <= low or hit.start > high for hit in hits):
                    halves["halves_of_tfs_without_it"].append(text[low:high])
    inputs = halves | {
        "shuffled_proteomes": ["".join(draw.sample(text, len(text))) for text in proteins],
        "shuffled_tfs": ["".join(draw.sample(text, len(text))) for text in tfs * 10],
        "uniformly_random": ["".join(draw.choices(AMINO_ACIDS, k=len(text))) for text in proteins],
    }
    return {f"called_tf_among_{name}": share_called(texts) for name, texts in inputs.items()}


def reliability(sets: Sequence[HeldOut]) -> dict[str, float]:
    edges = [0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1.001]
    scores, labels = (
        np.concatenate([getattr(one, name) for one in sets[:2]]) for name in ("scores", "labels")
    )
    bins = np.digitize(scores, edges) - 1
    rows = [
        (
            int((bins == at).sum()),
            float(scores[bins == at].mean()),
            float(labels[bins == at].mean()),
        )
        for at in np.unique(bins)
    ]
    figure = new_figure(5.2, 4.6)
    (axes,) = add_panels(figure, 1)
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot([row[1] for row in rows], [row[2] for row in rows], "o-")
    for count, given, found in rows:
        axes.annotate(f"{count:,}", (given, found), (6, -10), textcoords="offset points")
    axes.set(xlabel="Mean tf_probability", ylabel="Share that are TFs")
    axes.set_title("Yeast and E. coli, held out (proteins in each bin)", fontsize=11)
    save_figure(figure, ROOT / "docs/images/reliability.png")
    return {"tfs_among_those_given_0.85_to_0.95": float(labels[bins == 6].mean())}


def by_species(splits: Splits) -> None:
    groups = defaultdict(list)
    for example in splits.validation():
        if example.tf:
            groups[example.entry.species or "Other Swiss-Prot (all kingdoms)"].append(example)
    rows = [
        (name, len(found), share_called([example.entry.sequence for example in found]))
        for name, found in sorted(groups.items())
    ]
    print_table("Validation TFs by species", ["Species", "TFs", "Share found"], rows)


def main() -> None:
    options = parse_options(__doc__, ["peers", "more", "species", "time", "cards"])
    needs_training_data = {"peers", "species"} & set(options.only)
    splits = None
    if needs_training_data:
        splits = Splits(options.data, options.work / "default", catalogue_of(MODEL))
    sets = [HeldOut(options.data, name) for name in public_data.HELD_OUT_SETS]
    results = headline(sets, splits if "peers" in options.only else None)
    sections = {
        "methylation": methylation.cross_validate(MODEL, options.data),
        "evidence": families_and_regions(sets) | reliability(sets),
        "fragments_and_noise": fragments_and_noise(sets),
    }
    for name, values in sections.items():
        results[name] = {key: round(value, 4) for key, value in values.items()}
        rows = ((key.replace("_", " "), f"{value:.4f}") for key, value in values.items())
        print_table(name.replace("_", " ").capitalize(), ["Measure", "Value"], rows)
    if "more" in options.only:
        more_proteomes(options.data)
    if splits and "species" in options.only:
        by_species(splits)
    if "time" in options.only:
        print_table(
            "Time",
            ["Work", "tfpm-core, s", "Peer, s", "Ratio"],
            against_hmmsearch(options.data),
        )
    if "cards" in options.only:
        for path in (HELD_OUT_MODEL, MODELS / "default.onnx"):
            amend_card(path, results_of_held_out=results)


if __name__ == "__main__":
    main()
