"""Times the installed program through a real terminal, and prints each figure beside its yardstick."""

import argparse
import fcntl
import os
import platform
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from bench.environments import WORK, install_product, note, output_of
from bench.rig import Bench
from bench.sampling import SLOW_SECONDS, Failed
from bench.table import HEADER, Row
from bench.terminal import COLUMNS, LINES

GROUPS = [
    *("launch", "reports", "steps", "rows", "streaming", "keys"),
    *("sync", "search", "memory", "commands", "archive", "shapes", "check", "grid", "team"),
]


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--only", default=",".join(GROUPS), metavar="GROUP[,GROUP]", help=", ".join(GROUPS))
    parser.add_argument("--quick", action="store_true", help="one run, small sizes and no slow yardsticks")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the histories and reports")
    options = parser.parse_args()
    options.only = options.only.split(",")
    if unknown := set(options.only) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    return options


@contextmanager
def _alone() -> Iterator[None]:
    """Two runs at once would share ports, caches and the processor."""
    WORK.mkdir(exist_ok=True)
    with (WORK / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("Another run of the benchmarks is under way.")
        yield


def _conditions(bench: Bench) -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    textual = output_of(bench.bin / "python", "-c", "import textual; print(textual.__version__)")
    runs = (
        "single runs"
        if bench.quick
        else f"medians of 3 to 5 runs (one above {SLOW_SECONDS} s, and for hide and the memory group)"
    )
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"Textual {textual}; {COLUMNS}×{LINES} terminal; seed {bench.seed}; {runs}"
    )


def _run(group: str, bench: Bench) -> list[str]:
    results = []

    def show(row: Row) -> None:
        print(row, flush=True)
        results.append(row.result)

    try:
        for row in import_module(f"bench.groups.{group}").rows(bench):
            show(row)
    except Failed as problem:
        show(Row(f"the rest of {group}", problem))
    return results


def main() -> int:
    options, results, durations = _options(), Counter[str](), []
    with _alone(), tempfile.TemporaryDirectory(dir=WORK, prefix="run-") as scratch:
        bench = Bench(install_product(), Path(scratch), options.seed, options.quick)
        print(f"{_conditions(bench)}\n\n{HEADER}", flush=True)
        for group in options.only:
            began = time.monotonic()
            results.update(_run(group, bench))
            durations.append(f"{group} {time.monotonic() - began:.0f} s")
    print(f"\n{results['met']} met, {results['MISSED']} missed, {results['FAILED']} failed.")
    note(f"Took: {', '.join(durations)}. Load average: {os.getloadavg()[0]:.1f}")
    return int(results["FAILED"] > 0)


if __name__ == "__main__":
    sys.exit(main())
