"""The scale-out workflow on a real one-node Slurm. Run it with `make slurm-test`."""

import os
import socket
import subprocess
from contextlib import ExitStack

import pytest
from history import History, wait_for
from server import GALAXY_TOOLS, ROOT, TFPM_BIN, import_workflow, job_environment, running_galaxy

DATA = ROOT / "test-data"
CONFIGURATION = """\
ClusterName=local
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/completed.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    # Slurm listens on every interface, so it may only start where loopback is the only one
    assert not subprocess.check_output(["ip", "-o", "address", "show", "scope", "global"])
    (tmp_path / "slurm.conf").write_text(
        CONFIGURATION.format(host=socket.gethostname().split(".")[0], folder=tmp_path)
    )
    (tmp_path / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    monkeypatch.setenv("SLURM_CONF", str(tmp_path / "slurm.conf"))
    for name in ("state", "spool"):
        (tmp_path / name).mkdir()
    subprocess.run(["mungekey", "-c", "-k", tmp_path / "key"], check=True)
    munged = [
        "munged",
        "-F",
        "--force",
        f"--key-file={tmp_path}/key",
        f"--socket={tmp_path}/munge.sock",
    ]
    munged += [f"--pid-file={tmp_path}/munge.pid", f"--seed-file={tmp_path}/seed"]
    with ExitStack() as daemons, (tmp_path / "slurm.log").open("w") as log:
        for command in (munged, ["slurmctld", "-D"], ["slurmd", "-D"]):
            daemons.callback(
                daemons.enter_context(subprocess.Popen(command, stdout=log, stderr=log)).terminate
            )
            wait_for((tmp_path / "munge.sock").exists)
        wait_for(lambda: "idle" in subprocess.getoutput("sinfo"), 120)
        yield tmp_path / "completed.txt"


def test_merged_table_equals_a_single_jobs(slurm, tmp_path):
    fasta = (DATA / "proteins.fasta").read_text() + ">MAX again, and too short\nMSD\n"
    job = job_environment(runner="cli", shell_plugin="LocalShell", job_plugin="Slurm", job_ncpus=1)
    with running_galaxy(tmp_path / "galaxy", job=job) as galaxy:
        history = History(galaxy)
        inputs = {
            "Protein sequences": history.upload(fasta),
            "Proteins to search": history.upload((DATA / "database.fasta").read_text()),
            "Proteins in each part": 14,
        }
        workflow = import_workflow(galaxy, GALAXY_TOOLS / "workflows/scale-out/scale-out.ga")
        request = {"history_id": history.id, "inputs": inputs, "inputs_by": "name"}
        started = history.api("POST", f"workflows/{workflow}/invocations", json=request)
        merged = history.content(
            wait_for(
                lambda: history.api("GET", f"invocations/{started['id']}")["outputs"].get(
                    "Predictions"
                )
            )
        )

    # split, three searches, three predictions and merge
    assert slurm.read_text().count("JobState=COMPLETED") == 8
    (tmp_path / "all.fasta").write_text(fasta)
    tfpm, options = os.path.join(TFPM_BIN, "tfpm"), {"cwd": tmp_path, "text": True}
    subprocess.check_call(
        [
            tfpm,
            "profile",
            "all.fasta",
            "--fast",
            "--database",
            DATA / "database.fasta",
            "-o",
            "p.npz",
        ],
        **options,
    )
    single = subprocess.check_output(
        [tfpm, "predict", "all.fasta", "--model", "pssm-cnn", "--profiles", "p.npz"], **options
    )
    assert merged == single
    assert merged.count("\n") == 43
