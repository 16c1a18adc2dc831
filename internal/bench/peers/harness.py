"""Times a Python peer. A script ends with main(name=function, ...).

Each function imports its library, reads its data and returns measure(call, quality).
"""

import json
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import pandas

Result = TypeVar("Result")
Timing = dict[str, float | None]

TIME_BUDGET_SECONDS = 3
MOST_RUNS = 200
MISSING_STATUS = 3


def path(name: str) -> Path:
    """Return a file in the task's workspace."""
    return Path(sys.argv[2]) / name


def read(name: str) -> "pandas.DataFrame":
    """Return a table that the task shared, with categories as categories."""
    import pandas

    kinds = json.loads(path(f"{name}.json").read_text())
    types = {"number": "float64", "category": "category"}
    return pandas.read_csv(
        path(f"{name}.csv"),
        dtype={column: types.get(kind, "str") for column, kind in kinds.items()},
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )


def peak_mb() -> float:
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) / 1024 if found else 0


def measure(call: Callable[[], Result], quality: Callable[[Result], float] | None = None) -> Timing:
    """Return the median time of call, and the quality of its last result."""
    runs: list[float] = []
    while sum(runs) < TIME_BUDGET_SECONDS and len(runs) < MOST_RUNS:
        start = time.perf_counter()
        result = call()
        runs.append(time.perf_counter() - start)
    return {
        "ms": 1000 * statistics.median_low(runs),
        "peak_mb": peak_mb(),
        "quality": float(quality(result)) if quality else None,
    }


def main(**peers: Callable[[], Timing]) -> None:
    try:
        print(json.dumps(peers[sys.argv[1]]()))
    except ModuleNotFoundError:
        sys.exit(MISSING_STATUS)
