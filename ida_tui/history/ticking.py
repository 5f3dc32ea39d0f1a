"""Turn work that changes a value quickly into versions that come at a pace fit to draw."""

import asyncio
import time
from collections.abc import AsyncGenerator, Coroutine
from typing import Any


async def ticks(
    changed: asyncio.Event, interval: float, *work: Coroutine[Any, Any, None]
) -> AsyncGenerator[None, None]:
    """Yields when `changed` was set, until all the work is done. Closing it cancels the work.

    It rests for `interval` in between, or for twice as long as the last version kept the loop busy.
    """
    tasks = [asyncio.create_task(job) for job in work]
    ended = asyncio.Event()
    for task in tasks:
        task.add_done_callback(lambda _task: ended.set())
    try:
        while True:
            waits = [asyncio.create_task(event.wait()) for event in (changed, ended)]
            try:
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for wait in waits:
                    wait.cancel()
            ended.clear()
            done = [task for task in tasks if task.done()]
            began = time.thread_time()
            if changed.is_set():
                changed.clear()
                yield
            for task in done:
                task.result()
            if len(done) == len(tasks):
                return
            await asyncio.wait(tasks, timeout=max(interval, 2 * (time.thread_time() - began)))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
