"""Labels as people type them."""

import pytest

from tfpm_core import TfpmError
from tfpm_core.io.label_matching import labels_for
from tfpm_core.io.labels import read_labels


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
    ],
)
def test_spellings(read, text):
    assert read(text) == [True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\t0", "missing from the table: b; add their rows"),
        ("a\t1\nB\t0", "missing from the table: b; in the table but not among the proteins: B"),
        ("a\t1\nb\t0\na\t1", "repeated in the table: a"),
        ("a\t0\nb\t-1", "has both -1 and 0"),
        ("a\tTF\nb\tDBP", "has both dbp and tf"),
        ("a\tDNA-binding\nb\tnon-TF", "has both dbp and tf"),
        ("a\t1\nb\t2", "line 2: '2' is not a label"),
        ("a\t1\nb\t", "line 2: b has no label"),
        ("id\ttf\tdbp\na\t1\t1\nb\t0\t1", "--label-column which column of .* to use: tf, dbp"),
        ("a\t1", "lists only positives: if the other 1 proteins are negatives"),
        ("a\tb\tc\nd\te\tf", "not a table of labels"),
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


@pytest.mark.parametrize("text", ["a\t1", "a", "Protein\na"])
def test_a_list_of_positives(read, text):
    assert read(text, unlisted="negative") == [True, False]
    assert read(text, unlisted="left-out") == [True, None]


def test_ids_of_another_kind_do_not_make_every_protein_a_negative(read):
    with pytest.raises(TfpmError, match="not among the proteins: x, y"):
        read("x\ny\na", unlisted="negative")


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


@pytest.mark.parametrize("first_row", ["a,yse", "a,"])
def test_a_mistyped_first_row_does_not_become_a_negative(read, first_row):
    with pytest.raises(TfpmError, match="a has no usable label"):
        read(f"{first_row}\nb,1", unlisted="negative")
