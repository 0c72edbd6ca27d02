from pathlib import Path

import numpy as np
from conftest import (
    LABELLED,
    STORED,
    TABLE,
    fasta_of,
    measures,
    rows_of,
)

from tfpm_core.learning import selection
from tfpm_core.learning.ranking import ImportanceSelector


def test_selection_cannot_leak_unawares(tfpm):
    """On noise, only a selection that has seen the labels can look good."""
    noise = np.random.default_rng(0).normal(size=(60, 400)).round(3)
    lines = [["id", *(f"x{n}" for n in range(400))]]
    lines += [
        [protein.id, *map(str, row)] for protein, row in zip(LABELLED.proteins, noise, strict=True)
    ]
    Path("f.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    selector = ("--ranker", "forest", "--top", 12)
    tfpm("select", "f.tsv", *TABLE[1:], *selector, "-o", "s.tsv").succeeded()
    evaluate = ("evaluate", *TABLE, "--folds", 4, "--features")
    tfpm(*evaluate, "s.tsv").refused("would leak them")
    assert measures(tfpm(*evaluate, "s.tsv", "--allow-leaks"))["auc"] > 0.8
    assert measures(tfpm(*evaluate, "f.tsv", *selector))["auc"] < 0.7

    tfpm("train", *TABLE, "--features", "s.tsv", "--task", "tf", "-o", "m.onnx").succeeded()
    tfpm("predict", TABLE[0], "--model", "m.onnx").refused("needs --features")
    tfpm("predict", TABLE[0], "--model", "m.onnx", "--features", STORED / "features.tsv").refused(
        "lacks columns"
    )
    assert len(tfpm("predict", TABLE[0], "--model", "m.onnx", "--features", "f.tsv").rows) == 60


def test_select_chooses_k_and_its_table_trains_a_model_that_needs_none(tfpm):
    extras = ("--ranking", "ranking.tsv", "--plot", "k.png")
    tfpm(
        "select", STORED / "features.tsv", *TABLE[1:], "--top", 6, "-o", "s.tsv", *extras
    ).succeeded()
    ranking = rows_of(Path("ranking.tsv").read_text())
    assert list(rows_of(Path("s.tsv").read_text())[0])[1:] == [
        row["feature"] for row in ranking[:6]
    ]
    assert [row["rank"] for row in ranking[:2]] == ["1", "2"]
    assert Path("k.png").stat().st_size > 5000
    tfpm("evaluate", *TABLE, "--features", "s.tsv").refused("would leak them")
    tfpm("train", *TABLE, "--features", "s.tsv", "--task", "methyl", "-o", "m.onnx").succeeded()
    assert {row["methyl_call"] for row in tfpm("predict", TABLE[0], "--model", "m.onnx").rows} == {
        "methylated",
        "unmethylated",
    }


def test_selector_is_a_transformer_that_finds_the_signal():
    values = np.random.default_rng(0).normal(size=(80, 12))
    selector = ImportanceSelector("xgboost").fit(values, values[:, 7] > 0)
    assert selector.transform(values).tolist() == values[:, [7]].tolist()


def test_a_selection_is_still_known_with_a_column_added(tfpm):
    tfpm("select", STORED / "features.tsv", *TABLE[1:], "--top", 6, "-o", "s.tsv").succeeded()
    header, *rows = Path("s.tsv").read_text().splitlines()
    Path("s.tsv").write_text("\n".join([f"{header}\tpI", *(f"{row}\t{len(row)}" for row in rows)]))
    tfpm("evaluate", *TABLE, "--features", "s.tsv").refused("would leak them")


def test_isoforms_share_a_fold_when_k_is_chosen(tfpm, monkeypatch):
    """The labels are arbitrary, and the same for a gene's three isoforms."""
    isoforms = [
        (f"{n}.{cut}", one.sequence[cut:])
        for n, one in enumerate(LABELLED.proteins)
        for cut in range(3)
    ]
    Path("a.fa").write_text(fasta_of(isoforms))
    Path("labels").write_text("".join(f"{id_}\t{int(float(id_)) % 2}\n" for id_, _ in isoforms))
    tfpm("features", "a.fa", "-o", "f.tsv").succeeded()
    curves = []
    monkeypatch.setattr(
        selection,
        "plot_accuracy_by_count",
        lambda curve, _, path: (curves.append(curve), path.touch()),
    )
    for options in (["--no-group-homologs"], [], ["--proteins", "a.fa"]):
        tfpm("select", "f.tsv", "--labels", "labels", "--plot", "k.png", *options).succeeded()
    leaky, by_rows, by_sequences = (max(curve.values()) for curve in curves)
    assert leaky > 0.9
    assert max(by_rows, by_sequences) < 0.7


def test_a_protein_that_is_left_out_does_not_shape_the_ranking(tmp_path):
    """The column `decoy` marks the proteins with no label, and would win if they were negatives."""
    labels = {f"p{n}": n % 2 if n < 40 else None for n in range(200)}
    lines = [f"{id_}\t{n % 2 + n % 3 / 2}\t{(n < 40) + n / 999}\n" for n, id_ in enumerate(labels)]
    (tmp_path / "f.tsv").write_text("id\tsignal\tdecoy\n" + "".join(lines))
    selection.select_features(tmp_path / "f.tsv", tmp_path / "s.tsv", labels=labels, top=1)
    assert (tmp_path / "s.tsv").read_text().startswith("id\tsignal__selected\n")
