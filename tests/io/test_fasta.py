import bz2
import gzip
import io
import lzma
import textwrap

import pytest
from conftest import PROTEINS, fasta_of
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core import TfpmError
from tfpm_core.io.sources import read_proteins
from tfpm_core.records.protein import MAX_LENGTH

RECORDS = [(name, PROTEINS[name]) for name in ("MAX", "HBB", "LacI")]
MAX = PROTEINS["MAX"]
DNA = "ATGAGCGATAACGATGACATCGAGGTGGAGAGCGACGAAGAGCAACCGAGGTTTCAATCT"


def laid_out(layout):
    return fasta_of((name, layout(sequence)) for name, sequence in RECORDS)


def numbered_blocks(sequence):
    lines = textwrap.wrap(sequence.lower(), 60)
    return "\n".join(
        f"{60 * n + 1:9} {' '.join(textwrap.wrap(x, 10))}" for n, x in enumerate(lines)
    )


CLEAN = laid_out(lambda sequence: textwrap.fill(sequence, 60))
SAME_AS_CLEAN = {
    "lower case": laid_out(str.lower),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order marks of joined files": CLEAN.replace(">", "\ufeff>"),
    "files joined with no line end": CLEAN.replace("\n>", ">"),
    "numbered files joined with no line end": laid_out(lambda s: s + " 99").replace("\n>", "> "),
    "no final line end": CLEAN.rstrip(),
    "blank lines and indents": CLEAN.replace("\n", " \n\n\t"),
    "title": "My proteins, 2 May\n" + CLEAN,
    "comments": "# one\n" + CLEAN.replace("\n", "\n; a comment\n!another\n"),
    "final star": laid_out(lambda sequence: sequence + "*"),
    "final dot": laid_out(lambda sequence: sequence + "."),
    "gaps": laid_out(lambda sequence: f"--{sequence[:9]}-.-{sequence[9:]}*~"),
    "numbered blocks": laid_out(numbered_blocks),
    "blank after the mark": CLEAN.replace(">", "> "),
    "UTF-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "Latin-1 description": CLEAN.replace("MAX\n", "MAX protéine\n", 1).encode("latin-1"),
}


def read(tmp_path, content):
    (tmp_path / "input").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_proteins(tmp_path / "input"))


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_layout_does_not_matter(tmp_path, kind):
    proteins = read(tmp_path, SAME_AS_CLEAN[kind])
    assert [(p.id, p.sequence) for p in proteins if not p.skipped] == RECORDS


@pytest.mark.parametrize(
    ("body", "status", "note"),
    [
        (MAX[:70] + "*" + MAX[71:], "warning", "internal stop at 71, read as X"),
        (MAX[:70] + "." + MAX[71:], "warning", "internal stop at 71, read as X"),
        ("XUBZOJ" + MAX, "warning", "6 non-standard residues"),
        ("X" * 50, "skipped", "no standard residues"),
        ("", "skipped", "empty"),
        ("Sequence unavailable", "skipped", "text, not a sequence"),
        ("SEQUENCEUNAVAILABLE", "skipped", "text, not a sequence"),
        (f"{MAX}\nthe rest is missing", "skipped", "text, not a sequence, on line 5"),
        (f"{MAX}\nerror: lost!", "skipped", "illegal character ':' on line 5"),
        (f"{MAX}\nchecked as a zinc-finger in March.", "skipped", "text, not a sequence"),
        ("MSDNDDIE", "skipped", "too short"),
        (DNA, "skipped", "looks like nucleotides"),
        (DNA.replace("T", "u") + "R", "skipped", "looks like nucleotides"),
        ("MK" * MAX_LENGTH, "skipped", "too long"),
        ("MK" * 3_000_000, "skipped", "too long"),
    ],
    ids=range(15),
)
def test_a_bad_record_keeps_its_place(tmp_path, body, status, note):
    proteins = read(tmp_path, fasta_of([RECORDS[0], ("odd", body), RECORDS[1]]))
    assert [p.status for p in proteins] == ["ok", status, "ok"]
    assert note in proteins[1].notes[0]
    assert len(proteins[1].notes) == 1


def test_missing_and_repeated_ids_are_noted(tmp_path):
    proteins = read(tmp_path, MAX + "\n" + fasta_of([("a", MAX), ("", MAX), ("a", MAX)]))
    assert [p.id for p in proteins] == ["record_1", "a", "record_3", "a"]
    assert proteins[3].notes == ("id repeats record 2",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no sequences"),
        (MAX, 'no ">" header line'),
        (fasta_of([("a", DNA), ("b", DNA), ("c", "")]), "nucleotide"),
        (fasta_of([("chromosome", DNA * 100_000)]), "nucleotide"),
        (f"@read\n{DNA}\n+\n>{'I' * 59}\n", "FASTQ"),
        ("{\\rtf1\\ansi\n" + CLEAN, "RTF"),
        ("LOCUS       MAX\n" + CLEAN, "GenBank"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-40], "cut short"),
        (gzip.compress(CLEAN.encode())[:30] + bytes(range(200)), "damaged"),
    ],
    ids=range(10),
)
def test_other_files_are_refused(tmp_path, content, cause):
    with pytest.raises(TfpmError, match=cause):
        read(tmp_path, content)


@given(
    st.lists(st.text("DEFHIKLMPQ", min_size=10, max_size=200), min_size=1, max_size=6),
    st.integers(1, 90),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_wrapping_gives_the_sequences_back(sequences, width, ending):
    text = fasta_of((n, textwrap.fill(sequence, width)) for n, sequence in enumerate(sequences))
    handle = io.StringIO(text.replace("\n", ending), newline=None)
    assert [protein.sequence for protein in read_proteins(handle)] == sequences


@given(st.lists(st.text(st.characters(exclude_characters=">\r"), max_size=60), max_size=5))
def test_any_text_gives_one_row_a_header_and_only_letters(bodies):
    text = fasta_of(enumerate([MAX, *bodies]))
    proteins = list(read_proteins(io.StringIO(text)))
    assert [p.id for p in proteins] == [str(n) for n in range(len(bodies) + 1)]
    assert all(p.skipped or (p.sequence.isascii() and p.sequence.isupper()) for p in proteins)
