import gzip
import subprocess
import sys

from conftest import PROTEINS, QUERIES, TFPM, fasta_of, rows_of

import tfpm_core
from tfpm_core.cli import COMMANDS


def test_version_and_help():
    assert (
        subprocess.check_output([TFPM, "--version"], text=True) == f"tfpm {tfpm_core.__version__}\n"
    )
    for command in COMMANDS:
        assert f"example:\n  tfpm {command} " in subprocess.check_output(
            [TFPM, command, "-h"], text=True
        )


def test_compressed_standard_input():
    data = gzip.compress(QUERIES.read_bytes())
    done = subprocess.run([TFPM, "predict", "-"], input=data, capture_output=True, check=True)
    assert [row["tf_call"] for row in rows_of(done.stdout.decode())] == ["yes", "no", "no", "no"]


def test_quiet_when_piped_into_head(tmp_path):
    (tmp_path / "many.fa").write_text(fasta_of((n, PROTEINS["insulin"]) for n in range(4000)))
    script = f"set -o pipefail; '{TFPM}' predict many.fa | head -1"
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout[:9]) == (0, "", "id\tlength")


def test_a_newcomers_slips_are_named(tfpm):
    done = subprocess.run([TFPM, "predict", QUERIES, "out.tsv"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.split()[1:3]) == (2, ["tfpm", "predict"])
    assert "needs -o" in done.stderr
    assert "tab-separated" in tfpm("predict", QUERIES, "-o", "out.xlsx").succeeded().err


def test_a_second_input_is_not_offered_as_the_output():
    done = subprocess.run([TFPM, "predict", QUERIES, QUERIES], capture_output=True, text=True)
    assert done.stderr.endswith("this command takes one input, so run it once for each file\n")


def test_a_name_on_the_command_line_is_never_a_sequence(tfpm):
    tfpm("predict", PROTEINS["MAX"][:30]).refused("No such file")
    tfpm("merge", "-", "-").refused("only one input can come from standard input")


def test_help_loads_no_heavy_library():
    code = "import sys, tfpm_core.cli as cli; cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tfpm_core.cli.train" in loaded
    assert "numpy" not in loaded
