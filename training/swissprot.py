"""Swiss-Prot 2014_01 and its GO terms, from Debian's metastudent-data package."""

import os
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

PACKAGE_FOLDER = Path("/usr/share/metastudent-data/dataset_201401")


class Entry(NamedTuple):
    sequence: str
    terms: frozenset[str]


def read_swissprot(folder: Path = PACKAGE_FOLDER) -> dict[str, Entry]:
    """Return the union of the three ontologies' databases by accession, terms with ancestors."""
    ancestors = defaultdict(set)
    for line in (folder / "fullTransitiveClosureGO.txt").read_text().splitlines():
        term, _relation, ancestor, *_ = line.split("\t")
        ancestors[term].add(ancestor)

    sequences: dict[str, str] = {}
    terms: dict[str, set[str]] = defaultdict(set)
    for ontology in ("MFO", "BPO", "CCO"):
        dump = subprocess.run(
            ["blastdbcmd", "-db", str(folder / ontology / "goasp.fasta"), "-entry", "all"]
            + ["-outfmt", "%t\t%s"],
            env=os.environ | {"BLAST_USAGE_REPORT": "false"},
            check=True,
            stdout=subprocess.PIPE,
            text=True,
        )
        for line in dump.stdout.splitlines():
            title, sequence = line.split("\t")
            accession, annotated = title.split("|")
            sequences[accession] = sequence
            for term in annotated.split(","):
                terms[accession] |= ancestors[term] | {term}
    return {name: Entry(sequences[name], frozenset(terms[name])) for name in sorted(sequences)}
