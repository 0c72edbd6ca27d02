import os
from types import SimpleNamespace

import pytest
from outside_programs import (
    SEARCH,
)

from tfpm_core.external import memory, mmseqs

MEGABYTE = 1024 * 1024
NO_LIMIT = 2**63 - 4096


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Describe a job on a node of 500 GB, by its control groups' files and its variables."""
    monkeypatch.setattr(memory, "_OWN_CONTROL_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_CONTROL_GROUP_ROOT", tmp_path)
    node = SimpleNamespace(total=500_000 * MEGABYTE)
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: node)
    for name in list(os.environ):
        if name.startswith(("SLURM_", "GALAXY_")):
            monkeypatch.delenv(name)

    def describe(files, variables):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return describe


@pytest.mark.parametrize(
    ("files", "variables", "megabytes"),
    [
        ({}, {}, 4000),
        ({"cgroup": "0::/", "memory.max": 900 * MEGABYTE}, {}, 900),
        (
            {
                "cgroup": "0::/job/step",
                "job/step/memory.max": "max",
                "job/memory.max": 64_000 * MEGABYTE,
            },
            {},
            64_000,
        ),
        (
            {"cgroup": "5:cpu:/\n4:memory:/j", "memory/j/memory.limit_in_bytes": 2000 * MEGABYTE},
            {"SLURM_MEM_PER_NODE": "3000"},
            2000,
        ),
        ({"cgroup": "4:memory:/", "memory/memory.limit_in_bytes": NO_LIMIT}, {}, 4000),
        ({}, {"SLURM_MEM_PER_CPU": "1500", "SLURM_CPUS_ON_NODE": "4"}, 6000),
        ({}, {"SLURM_MEM_PER_NODE": "0", "GALAXY_MEMORY_MB": "2500"}, 2500),
    ],
)
def test_the_default_is_the_jobs_limit_and_never_the_node(job, files, variables, megabytes):
    job(files, variables)
    assert memory.memory_budget(None) == megabytes
    assert memory.memory_budget(123) == 123


@pytest.mark.parametrize("engine", ["psiblast", "hhblits"])
def test_the_limit_reaches_mmseqs(tfpm, job, monkeypatch, engine):
    monkeypatch.setattr(mmseqs, "MOST_RESIDUES_WITHOUT_AN_INDEX", 0)
    search = (*SEARCH, "--fast", "--engine", engine)
    tfpm(*search, "--memory", 200).refused("cannot search this database in 200 MB")
    job({}, {"SLURM_MEM_PER_NODE": "300"})
    tfpm(*search).refused("cannot search this database in 300 MB")
    assert not os.listdir()


@pytest.mark.parametrize("engine", ["psiblast", "hhblits"])
def test_a_toy_database_needs_no_table_of_words(tfpm, launcher, engine):
    # The smaller of those tables takes 400 MB.
    launcher.install("mmseqs", "ulimit -d 150000")
    tfpm(*SEARCH, "--fast", "--engine", engine).succeeded()
