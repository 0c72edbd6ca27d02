"""How much memory a job may use. Left alone, MMseqs2 would plan for all that the node has."""

import os
import resource
from collections.abc import Iterator
from pathlib import Path

import psutil

from tfpm_core.arguments import whole_number

BYTES_IN_A_MEGABYTE = 1024 * 1024
# This is for a job that nothing limits. It holds the index of Swiss-Prot in one piece.
DEFAULT_MEGABYTES = 4000

_OWN_CONTROL_GROUPS = Path("/proc/self/cgroup")
_CONTROL_GROUP_ROOT = Path("/sys/fs/cgroup")


def memory_budget(memory: int | None) -> int:
    """Return the megabytes asked for or, for None, those that this job may use.

    That is the lowest limit from its control group, Slurm, Galaxy and `ulimit -v`. A job with no
    limit gets DEFAULT_MEGABYTES, or the machine's memory if that is less.
    """
    if memory is not None:
        return whole_number("--memory", memory, least=1)
    machine: int = psutil.virtual_memory().total // BYTES_IN_A_MEGABYTE
    limits = [*_control_group_limits(), *_scheduler_limits(), *_address_space_limit()]
    # "No limit" is often written as a huge number.
    real_limits = [limit for limit in limits if 0 < limit < machine]
    return min(real_limits, default=min(DEFAULT_MEGABYTES, machine))


def _control_group_limits() -> Iterator[int]:
    """Yield the limits of this process's group and of those above it, in cgroup version 1 or 2."""
    for line in _text_of(_OWN_CONTROL_GROUPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers:
            root, file_name = _CONTROL_GROUP_ROOT, "memory.max"
        elif "memory" in controllers.split(","):
            root, file_name = _CONTROL_GROUP_ROOT / "memory", "memory.limit_in_bytes"
        else:
            continue
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            limit = _text_of(root / folder / file_name).strip()
            if limit.isdecimal():
                yield int(limit) // BYTES_IN_A_MEGABYTE


def _scheduler_limits() -> Iterator[int]:
    """Yield what Galaxy and Slurm say that they granted, with 0 for a variable that is not set."""
    yield _number_in("GALAXY_MEMORY_MB")
    yield _number_in("SLURM_MEM_PER_NODE")
    yield _number_in("SLURM_MEM_PER_CPU") * max(_number_in("SLURM_CPUS_ON_NODE"), 1)


def _address_space_limit() -> Iterator[int]:
    """Yield the limit of `ulimit -v`, by which Grid Engine enforces its grant."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit != resource.RLIM_INFINITY:
        yield limit // BYTES_IN_A_MEGABYTE


def _number_in(variable: str) -> int:
    value = os.environ.get(variable, "")
    return int(value) if value.isdecimal() else 0


def _text_of(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
