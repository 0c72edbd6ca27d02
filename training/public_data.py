"""Readers for the public data sets; docs/training.md gives the folder's layout and sources."""

import csv
import re
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser
from xopen import xopen


def read_sequences(path: Path) -> list[tuple[str, str]]:
    """Return (id, sequence) pairs. Some published sets hold stray digits, which are removed."""
    with xopen(path) as handle:
        return [
            (title.split()[0], re.sub("[^A-Z]", "", sequence.upper()))
            for title, sequence in SimpleFastaParser(handle)
        ]


def read_rows(path: Path, delimiter: str = "\t", columns: str = "") -> list[dict[str, str]]:
    """Return a table's rows; `columns` names them where the file has no header."""
    with xopen(path) as handle:
        return list(csv.DictReader(handle, columns.split() or None, delimiter=delimiter))


def six_species_tfs(data: Path) -> list[dict[str, str]]:
    """Return CIS-BP's TFs, one row for each sequence of a gene."""
    columns = "gene species accession entry entrez sequence reviewed family jaspar"
    return [
        row | {"sequence": sequence}
        for row in read_rows(data / "catalogues/six_species_tfs.tsv.gz", columns=columns)
        for sequence in row["sequence"].split(";")
        if sequence
    ]


def methylation_tfs(data: Path) -> list[dict[str, str]]:
    """Return the TFs of Yin 2017 that have a measured class."""
    rows = read_rows(data / "methylation/yin2017_tfs.tsv")
    return [row for row in rows if row["label"] != "NA"]


def held_out_set(data: Path, name: str) -> list[tuple[str, str, int | None]]:
    """Return (id, sequence, label) for a held-out set; doubtful proteins have None."""
    if name in ("yeast", "ecoli", *MORE_PROTEOMES):
        labels = {row["id"]: row["tf"] for row in read_rows(data / f"proteomes/{name}.labels.tsv")}
        return [
            (id_, sequence, None if labels[id_] == "NA" else int(labels[id_]))
            for id_, sequence in read_sequences(data / f"proteomes/{name}.fasta.gz")
        ]
    negative, positive = {
        "liu": ("liu2020/non-TF_independent_dataset.txt", "liu2020/TF_independent_dataset.txt"),
        "uniswiss": ("uniswiss/UniSwiss-Tst-nega.fasta.gz", "uniswiss/UniSwiss-Tst-posi.fasta.gz"),
    }[name]
    return [
        (id_, sequence, label)
        for label, file in enumerate((negative, positive))
        for id_, sequence in read_sequences(data / file)
    ]


HELD_OUT_SETS = ("yeast", "ecoli", "liu", "uniswiss")
# held out from the profiles of benchmarks/held_out.onnx, but not from its networks
MORE_PROTEOMES = ("pombe", "neurospora", "subtilis", "tuberculosis")
