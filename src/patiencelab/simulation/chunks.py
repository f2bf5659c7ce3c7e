"""Split a run into chunks, work on several at once, and hand back the results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from patiencelab.core.parsing import parse_count

MAX_WORKERS = 1024

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def parse_workers(workers: object) -> int:
    """Read a number of threads. None stands for every core that this process may use."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    if workers is None:
        return cores
    # Threads beyond the cores gain nothing, and each needs memory for a deck.
    return min(parse_count(workers, "workers", minimum=1, maximum=MAX_WORKERS), 4 * cores)


def spans(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut a stretch of games at the multiples of ``size``.

    >>> list(spans(3, 21, 8))
    [(3, 8), (8, 16), (16, 21)]
    """
    while start < stop:
        end = min(start - start % size + size, stop)
        yield start, end
        start = end


def running_ahead(items: Iterable[_Item], count: int) -> Iterator[_Item]:
    """Yield items in order, having already asked for the next ``count``."""
    waiting: deque[_Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def on_threads(
    work: Callable[[int, int], _Result], chunks: Iterable[tuple[int, int]], workers: int
) -> Generator[_Result]:
    """Yield ``work(start, stop)`` for each chunk. Closing the generator drops the chunks to come.

    Even one worker gets a thread of its own, since Numba can swallow a Ctrl-C while it compiles.
    """
    pool = ThreadPoolExecutor(workers, thread_name_prefix="patiencelab")
    try:
        for future in running_ahead((pool.submit(work, *span) for span in chunks), 4 * workers):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
