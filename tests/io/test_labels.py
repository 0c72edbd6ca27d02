"""Labels as people type them."""

import pandas as pd
import pytest

from tfpm_core import Labelled, TfpmError
from tfpm_core.io.label_matching import labels_for
from tfpm_core.io.labels import read_labels
from tfpm_core.learning.headings import check_heading
from tfpm_core.records.tasks import task_named


@pytest.fixture
def read(tmp_path):
    def labels(text, ids=("a", "b"), unlisted=None, **options):
        (tmp_path / "labels").write_text(text)
        return labels_for(ids, read_labels(tmp_path / "labels", **options), unlisted)

    return labels


@pytest.mark.parametrize(
    "text",
    [
        "a\t1\nb\t0",
        "a YES\nb No",
        "Protein,Is TF?\na,TRUE\nb,FALSE",
        "Locus,TF\na,1\nb,0",
        "label;note;id\n1,0;x;a\n0,0;y;b",
        "id,length,tf\na,160,1\nb,147,0",
        ">a long name\tpos\nb\t-1",
        "a\tTF\nb\tnonTF",
        "a\tDNA-binding\nb\tnon DNA binding",
        "a\t1E+00\nb\t0.00E+00",
        "a,kinase\nb,non-kinase",
        "a,notch\nb,non-notch",
        "locus,label,kind\na,1,protein\nb,0,protein",
        "a,1\nname,0\nb,0",
        "id,label\na,1\nb,0\nTotal,1",
        "id,label\na,1\nb,0\nTotal,57",
        "a,1\nb,0\na,1",
        "Protein,Entry,label\nsome name,a,1\nsome name,b,0",
        "orf,kinase\na,yes\nb,no",
        '"id" "label"\n"1" "a" 1\n"2" "b" 0',
        '"length"\t"tf"\n"a"\t160\tTRUE\n"b"\t147\tFALSE',
        ",tf,length\na,1,160\nb,0,147",
        ",orf,tf\n0,a,1\n1,b,0",
    ],
)
def test_spellings(read, text):
    assert read(text) == [True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\t0", "missing from the table: b; add their rows"),
        ("a\t1\nB\t0", "missing from the table: b; in the table but not among the proteins: B"),
        ("a\t1\nb\t0\na\t0", "repeated in the table with different labels: a"),
        ("id\tlabel", "has a header but no rows"),
        ("a\t0\nb\t-1", "has both -1 and 0"),
        ("a\tTF\nb\tDBP", "has both dbp and tf"),
        ("a\tDNA-binding\nb\tnon-TF", "has both dbp and tf"),
        ("a\t1\nb\t2", "line 2: '2' is not a label"),
        ("a\t1\nb\t", "line 2: b has no label"),
        ("id\ttf\tdbp\na\t1\t1\nb\t0\t1", "--label-column which column of .* to use: tf, dbp"),
        ("a\t1", "lists only positives: if the other 1 proteins are negatives"),
        ("a\tb\tc\nd\te\tg", "not a table of labels"),
    ],
)
def test_problems_are_named(read, text, cause):
    with pytest.raises(TfpmError, match=cause):
        read(text)


def test_the_task_or_a_name_chooses_among_columns(read):
    text = "id\tIs TF?\tDNA binding\tkinase\na\t1\t1\t0\nb\t0\t1\t1"
    assert read(text, task="tf") == [True, False]
    assert read(text, task="dbp") == [True, True]
    assert read(text, task="Kinase") == read(text, task="tf", column="kinase") == [False, True]
    assert read("a\tkinase\nb\tother", task="kinase") == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        "a\t1",
        "a",
        "a\na",
        "Protein\na",
        "Protein kinases\na",
        "Entry,Description\na,A kinase",
        ">a the kinase of E. coli",
    ],
)
def test_a_list_of_positives(read, text):
    assert read(text, unlisted="negative") == [True, False]
    assert read(text, unlisted="left-out") == [True, None]


def test_ids_of_another_kind_do_not_make_every_protein_a_negative(read):
    others = "".join(f"x{number}\n" for number in range(10))
    with pytest.raises(TfpmError, match="not among the proteins: x0, x1"):
        read(others + "a", unlisted="negative")


def test_one_list_serves_a_part_of_the_proteins(read):
    assert read("x\ny\na", unlisted="negative") == [True, False]


def test_a_row_for_an_absent_protein_is_named(read, caplog):
    assert read("a\t1\nb\t0\nz\t1") == [True, False]
    assert caplog.messages[0].endswith("are for no protein here: z")


def test_an_accession_stands_for_its_whole_id_if_only_one_fits(read):
    ids = ["sp|P61244|MAX_HUMAN", "sp|P68871|HBB_HUMAN"]
    assert read("HBB_HUMAN\t0\nP61244\t1", ids) == [True, False]
    assert read(f"{ids[0]}\t1\n{ids[1]}\t0", ["P68871", "P61244"]) == [False, True]
    with pytest.raises(TfpmError, match="repeated among the proteins: P61244"):
        read("P61244\t1", [ids[0], "tr|P61244|OTHER"])


def test_another_class_is_never_taken_for_the_users_own(read):
    with pytest.raises(TfpmError, match="has both kinase and tf"):
        read("a\tkinase\nb\tTF\nc\tother", "abc", task="kinase")
    with pytest.raises(TfpmError, match=r"which column .*: kinases, TF"):
        read("id,kinases,TF\na,1,0\nb,0,1", task="kinase")


def test_a_named_column_is_used_or_missed(read):
    assert read("locus,x,y2\na,1,0\nb,0,1", column="y2") == [False, True]
    for text in ("locus,tf\na,1\nb,0", "a,1\nb,0", "a\nb"):
        with pytest.raises(TfpmError, match="column"):
            read(text, column="dbp")


@pytest.mark.parametrize("first_row", ["a,yse", "a,", "a,1,checked"])
def test_a_mistyped_first_row_does_not_become_a_negative(read, first_row):
    with pytest.raises(TfpmError, match="a has no usable label"):
        read(f"{first_row}\nb,1", unlisted="negative")


def test_a_column_for_the_task_beside_one_headed_label_is_ambiguous(read):
    with pytest.raises(TfpmError, match=r"which column .*: label, tf"):
        read("id,label,tf\na,1,0\nb,0,1", task="tf")


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("id,Location\na,secreted\nb,non-secreted", "non-secreted"),
        ("a,methylated\nb,unmethylated", "unmethylated"),
        ("id,Unmethylated\na,1\nb,0", "methyl"),
        ("id,Nonsecreted\na,1\nb,0", "secreted"),
        ("orf,non-TF\na,yes\nb,no", "tf"),
        ("orf,dbp\na,yes\nb,no", "tf"),
        ("id,label\na,TF\nb,non-TF", "dbp"),
    ],
)
def test_labels_of_the_opposite_or_another_class_are_refused(tmp_path, text, task):
    (tmp_path / "labels").write_text(text)
    table = read_labels(tmp_path / "labels", task=task)
    with pytest.raises(TfpmError, match="--task"):
        check_heading(table.heading, task_named(task))


def test_a_data_frame_is_read_as_its_file_would_be():
    frame = pd.DataFrame(
        {"Entry": list("abc"), "sequence": ["MKV" * 9] * 3, "tf": [1, 0, 0], "dbp": [1, 1, 0]}
    ).iloc[::-1]
    for labelled in (
        Labelled(frame, frame["tf"]),
        Labelled.from_table(frame, frame, task="tf"),
        Labelled.from_table(frame, frame.set_index("Entry"), column="tf"),
    ):
        assert [protein.id for protein in labelled.proteins] == list("cba")
        assert (labelled.labels, labelled.heading) == ([False, False, True], "tf")
