"""Gather every source into one list of distinct proteins, each with what is known about it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from training import public_data
from training.default import homology
from training.swissprot import read_swissprot

DNA_BINDING = "GO:0003677"
TF_ACTIVITY = "GO:0003700"
MIN_LENGTH = 30
MEMBERS_PER_CLUSTER = 3
MEMBERS_PER_BINDING_CLUSTER = 10

LISTED_SETS = {
    "uniswiss/UniSwiss-Tr-posi.fasta.gz": "uniswiss_binder",
    "uniswiss/UniSwiss-Tr-nega.fasta.gz": "uniswiss_other",
    "dna_binding_extra/PDB14189_P.fasta.gz": "pdb14189_binder",
    "dna_binding_extra/PDB14189_N.fasta.gz": "pdb14189_other",
    "dna_binding_extra/RNA_binding.fasta.gz": "rna_binder",
    "liu2020/TF_training_dataset.txt": "liu_tf",
    "liu2020/non-TF_training_dataset.txt": "liu_other",
}


@dataclass
class Entry:
    """One distinct sequence. `lists` names the published lists that hold it."""

    sequence: str = ""
    name: str = ""
    terms: list[str] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)
    species: str = ""
    family: str = ""
    cluster: int = -1


def gather(data: Path) -> list[Entry]:
    """Join Swiss-Prot and the published lists by sequence. E. coli's labels are never read."""
    entries: dict[str, Entry] = defaultdict(Entry)

    def note(sequence: str, name: str, listed: str = "") -> Entry:
        entry = entries[sequence]
        entry.sequence, entry.name = sequence, entry.name or name
        if listed and listed not in entry.lists:
            entry.lists.append(listed)
        return entry

    swissprot = read_swissprot()
    for accession, (sequence, terms) in swissprot.items():
        entry = note(sequence, accession)
        entry.terms = sorted(terms.union(entry.terms))

    lambert = public_data.read_rows(data / "catalogues/lambert2018.csv.gz", ",")
    is_tf = {row["HGNC symbol"]: row["Is TF?"] == "Yes" for row in lambert}
    genes = data / "catalogues/human_gene_names.tsv.gz"
    for row in public_data.read_rows(genes, columns="accession gene"):
        if row["accession"] in swissprot:
            gene = row["gene"].removeprefix("gene_name:")
            verdicts = {True: "lambert_tf", False: "lambert_rejected", None: "human"}
            entry = note(swissprot[row["accession"]].sequence, gene, verdicts[is_tf.get(gene)])
            entry.name, entry.species = gene, "Homo sapiens"

    for row in public_data.six_species_tfs(data):
        entry = note(row["sequence"], row["gene"], "cisbp")
        entry.name, entry.species, entry.family = row["gene"], row["species"], row["family"]
    for row in public_data.methylation_tfs(data):
        note(row["sequence"], row["gene"], "lambert_tf")
    for file, listed in LISTED_SETS.items():
        for name, sequence in public_data.read_sequences(data / file):
            note(sequence, name, listed)
    for held_out in ("yeast", "liu", "uniswiss"):
        for name, sequence, label in public_data.held_out_set(data, held_out):
            note(sequence, name, f"held_out_{held_out}_{label}")
    return [entry for entry in entries.values() if len(entry.sequence) >= MIN_LENGTH]


def build_corpus(data: Path) -> list[Entry]:
    """Cluster the gathered proteins, keeping all listed ones and a few others of each cluster."""
    entries = gather(data)
    kept = []
    counts: Counter[int] = Counter()
    clusters = homology.cluster([entry.sequence for entry in entries])
    for entry, cluster in zip(entries, clusters, strict=True):
        entry.cluster = cluster
        binds = DNA_BINDING in entry.terms or TF_ACTIVITY in entry.terms
        room = MEMBERS_PER_BINDING_CLUSTER if binds else MEMBERS_PER_CLUSTER
        if entry.lists or counts[cluster] < room:
            counts[cluster] += 1
            kept.append(entry)
    return kept
