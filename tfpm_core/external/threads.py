"""Spread work over threads, and show its progress."""

import logging
import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from tfpm_core.arguments import whole_number

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# With this many items queued for each thread, none waits while the caller handles a result.
_ITEMS_AHEAD_PER_THREAD = 2
SECONDS_BETWEEN_LINES = 30

log = logging.getLogger(__name__)


class Work(NamedTuple):
    """How a long job is run: on how many threads, and whether it shows its progress."""

    threads: int = 1
    progress: bool = False


def thread_count(threads: int | None) -> int:
    """Return the number of threads asked for or, for None, the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, least=1)
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    function: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Outcome]:
    """Like `map`, on threads. Only a few items are read ahead, so `items` may be endless."""
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > _ITEMS_AHEAD_PER_THREAD * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def with_progress(
    items: Iterable[Item], unit: str, show: bool, total: int | None = None
) -> Iterable[Item]:
    """Show how many of `items` have been consumed, and the time left if their total is known.

    A terminal gets a bar on standard error. A log gets a line now and then, if the work is long.
    """
    if not show:
        return items
    if not sys.stderr.isatty():
        return _logging_progress(items, unit, total) if total else items
    from tqdm import tqdm

    bar: Iterable[Item] = tqdm(items, unit=f" {unit}", total=total, leave=False)
    return bar


def _logging_progress(items: Iterable[Item], unit: str, total: int) -> Iterator[Item]:
    start = last_line = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - last_line >= SECONDS_BETWEEN_LINES and done < total:
            minutes_left = math.ceil((now - start) / done * (total - done) / 60)
            log.info("%d of %d %s; about %d min left", done, total, unit, minutes_left)
            last_line = now
