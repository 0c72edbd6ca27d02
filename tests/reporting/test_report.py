import json
import re
from pathlib import Path

from conftest import DATA, PROTEINS, QUERIES, STORED, fasta_of, rows_of

from tfpm_core.reporting import page


def data_of(html):
    return json.loads(re.search(r'"data" type="application/json">(.*?)</script>', html)[1])


def test_summary_counts_and_self_contained_page(tfpm):
    tfpm("predict", DATA / "proteins.fasta", "-o", "p.tsv").succeeded()
    html = tfpm("report", "p.tsv", "--png", "s.png", "--summary", "s.tsv").succeeded().out
    counts = {row["name"]: int(row["count"]) for row in rows_of(Path("s.tsv").read_text())}
    assert (counts["Proteins"], counts["Transcription factors"], counts["bHLH"]) == (41, 26, 2)
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")
    assert [row[0] for row in data_of(html)[1]] == list(PROTEINS)
    assert not re.search(r"https?://|<link", html)


def test_users_text_stays_text(tfpm):
    id_ = "</script><b>$x"
    Path("in.fa").write_text(fasta_of([(id_, PROTEINS["MAX"])]))
    tfpm("predict", "in.fa", "-o", "p.tsv").succeeded()
    html = tfpm("report", "p.tsv", "--title", "<i>mine").out
    assert id_ not in html
    assert "<i>" not in html
    assert data_of(html)[1][0][0] == id_


def test_one_question_and_very_long_tables(tfpm, monkeypatch):
    monkeypatch.setattr(page, "MOST_PLAIN_ROWS", 2)
    tfpm("predict", QUERIES, "--model", STORED / "model.onnx", "-o", "p.tsv").succeeded()
    html = tfpm("report", "p.tsv").succeeded().out
    assert "<b>4</b> Proteins" in html
    assert "2 later rows with no call" in html


def test_other_and_cut_tables_are_refused(tfpm):
    tfpm("report", STORED / "features.tsv").refused("is not a table from `tfpm predict`")
    Path("cut.tsv").write_text((STORED / "predictions.tsv").read_text()[:-12])
    tfpm("report", "cut.tsv").refused("line 5")
