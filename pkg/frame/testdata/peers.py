"""Times pandas and polars on the work of BenchmarkVerbs and tabfile's BenchmarkFormats.

Usage: peers.py ROWS CONTINUOUS_COLUMNS [PATTERN]. Prints milliseconds a call: the mean
over a second, as go test gives, after one call that is not counted.
"""

import gzip
import io
import os
import re
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import BinaryIO

import numpy as np
import pandas as pd
import polars as pl
from polars import col

rows, continuous = int(sys.argv[1]), int(sys.argv[2])
random = np.random.default_rng(1)
order = random.permutation(rows)
p = pl.DataFrame(
    {
        "student": [f"S{i // 5:07d}" for i in order],
        "year": 2015.0 + order % 5,
        "school": pl.Series([f"School {i}" for i in random.integers(200, size=rows)], dtype=pl.Categorical),
        "shift": pl.Series([f"shift {i}" for i in random.integers(3, size=rows)], dtype=pl.Categorical),
        "age": 17.0 + random.integers(20, size=rows),
        "mark": np.where(random.random(rows) < 0.3, np.nan, random.integers(101, size=rows) / 10),
        "fee": random.integers(400_000, size=rows) / 100,
        "start": (16_000 + random.integers(2_000, size=rows)).astype("datetime64[D]"),
        **{f"x{j}": random.normal(size=rows) for j in range(continuous)},
    },
    nan_to_null=True,
)
d = p.to_pandas()
p_students = p.group_by("student").agg(pl.len(), fee_mean=col("fee").mean())
d_students = p_students.to_pandas()


def write(kind: str, file: BinaryIO) -> None:
    {"csv": p.write_csv, "parquet": lambda f: p.write_parquet(f, compression="snappy"), "xlsx": d.to_excel}[kind](file)


@cache
def saved(kind: str) -> bytes:
    if kind == "gz":
        return gzip.compress(saved("csv"), 6)
    file = io.BytesIO()
    write(kind, file)
    return file.getvalue()


nowhere = open(os.devnull, "wb")
Call = Callable[[], object] | None
WORK: dict[str, tuple[Call, Call]] = {
    "filter": (lambda: d[(d["mark"] >= 5) & (d["shift"] == "shift 1")], lambda: p.filter(col("mark") >= 5, col("shift") == "shift 1")),
    "derive": (lambda: d.assign(y=d["fee"] / d["age"] + d["x0"]), lambda: p.with_columns(y=col("fee") / col("age") + col("x0"))),
    "sort-number": (lambda: d.sort_values("x0", ascending=False, kind="stable"), lambda: p.sort("x0", descending=True, maintain_order=True)),
    "sort-text": (lambda: d.sort_values(["student", "year"]), lambda: p.sort("student", "year", maintain_order=True)),
    "aggregate": (
        lambda: d.groupby(["school", "year"], observed=True).agg({"mark": "mean", "x0": "std", "fee": "median"}),
        lambda: p.group_by("school", "year").agg(pl.len(), col("mark").mean(), col("x0").std(), col("fee").median()).sort("school", "year"),
    ),
    "aggregate-text": (
        lambda: d.groupby("student").agg({"mark": "mean", "age": "max"}),
        lambda: p.group_by("student").agg(pl.len(), col("mark").mean(), col("age").max()).sort("student"),
    ),
    "join": (lambda: d.merge(d_students, "left", "student"), lambda: p.join(p_students, "student", "left", maintain_order="left")),
    "pivot": (
        lambda: d.pivot(index="student", columns="year", values="mark"),
        lambda: p.pivot("year", index="student", values="mark").sort("student"),
    ),
    "describe": (lambda: (d.describe(percentiles=[]), d.nunique()), lambda: (p.describe(percentiles=0.5), p.select(pl.all().n_unique()))),
    # pandas writes CSV 30 times slower than polars.
    "write-csv": (None, lambda: write("csv", nowhere)),
    "read-csv": (lambda: pd.read_csv(io.BytesIO(saved("csv")), engine="pyarrow"), lambda: pl.read_csv(saved("csv"), try_parse_dates=True)),
    "read-gz": (None, lambda: pl.read_csv(saved("gz"), try_parse_dates=True)),
    "write-parquet": (lambda: d.to_parquet(nowhere), lambda: write("parquet", nowhere)),
    "read-parquet": (lambda: pd.read_parquet(io.BytesIO(saved("parquet"))), lambda: pl.read_parquet(saved("parquet"))),
    "write-xlsx": (lambda: write("xlsx", io.BytesIO()), None),
    "read-xlsx": (lambda: pd.read_excel(io.BytesIO(saved("xlsx"))), None),
}


def mean_time(call: Call) -> str:
    if call is None:
        return "-"
    call()
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 1:
        call()
        calls += 1
    return f"{1000 * elapsed / calls:.2f}"


for name, (with_pandas, with_polars) in WORK.items():
    if re.search(sys.argv[3] if len(sys.argv) > 3 else "", name):
        print(f"{name:15} pandas {mean_time(with_pandas):10} polars {mean_time(with_polars)}", flush=True)
