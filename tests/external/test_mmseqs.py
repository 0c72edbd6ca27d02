import random

from conftest import fasta_of
from outside_programs import BLAST_FOLDER, MAX

from tfpm_core.external import mmseqs
from tfpm_core.external.programs import Programs
from tfpm_core.records.residues import AMINO_ACIDS


def test_the_end_of_a_very_long_query_is_searched(tmp_path):
    query = "".join(random.Random(0).choices(AMINO_ACIDS, k=70_000)) + MAX
    (tmp_path / "q.fa").write_text(fasta_of([("long", query)]))
    with Programs() as programs:
        mmseqs.make_database(programs, tmp_path, "q.fa", "q")
        searcher = mmseqs.Searcher(
            programs,
            tmp_path,
            target=BLAST_FOLDER / "mmseqs",
            residues=4461,
            longest_query=len(query),
            threads=1,
            megabytes=1000,
            timeout=600,
        )
        searcher.find_candidates("q", "candidates", most=8, sensitivity=4, mask=False)
        searcher.run("createseqfiledb", searcher.target, "candidates", "sequences")
    (entry,) = searcher.entries("sequences", 1)
    assert MAX in entry.read()
