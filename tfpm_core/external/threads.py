"""Spread work over threads, and show its progress."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from tfpm_core.arguments import whole_number

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# With this many items queued for each thread, none waits while the caller handles a result.
_ITEMS_AHEAD_PER_THREAD = 2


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
    """Draw a progress bar on standard error while `items` are consumed, if it is a terminal."""
    if not (show and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    bar: Iterable[Item] = tqdm(items, unit=f" {unit}", total=total, leave=False)
    return bar
