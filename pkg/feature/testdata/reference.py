"""Writes reference.json: ReliefF weights and subset measures of made-up rows. Run in this folder."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import entropy
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mutual_info_score
from skrebate import ReliefF

N = 150
random = np.random.default_rng(2)
y = random.choice(3, N, p=[0.55, 0.3, 0.15])
table = pd.DataFrame(
    {
        "mark": (10 + 3 * y + 3 * random.normal(size=N)).round(4),
        "fee": (900 * random.exponential(size=N)).round(3),
        "hours": (y % 2 + random.normal(size=N)).round(4),
        "course": np.array(["art", "law", "maths"])[np.where(random.random(N) < 0.5, y, random.choice(3, N))],
        "town": random.choice(list("abcdefghijkl"), N),
        "three": np.array(["stayed", "left", "moved"])[y],
        "two": np.where(y == 0, "stayed", "went"),
    }
)
numbers = table[["mark", "fee", "hours"]].to_numpy()
categories = table[["course", "town"]].to_numpy()


def kononenko(k: int) -> np.ndarray:
    """ReliefF as published, over all pairs; skrebate departs from it on mixed columns and unequal classes."""
    weights, prior = np.zeros(5), np.bincount(y) / N
    for i in range(N):
        diff = np.hstack([abs(numbers - numbers[i]) / np.ptp(numbers, axis=0), categories != categories[i]])
        order = [j for j in np.argsort(diff.sum(axis=1), kind="stable") if j != i]
        for c in range(3):
            mean = diff[[j for j in order if y[j] == c][:k]].mean(axis=0)
            weights += (-1 if c == y[i] else prior[c] / (1 - prior[y[i]])) * mean / N
    return weights


def determination(indicator: pd.Series) -> float:
    rates = [indicator.groupby(table[name]).transform("mean") for name in ("course", "town")]
    x = np.column_stack([numbers, *rates])
    return LinearRegression().fit(x, indicator).score(x, indicator)


group = table["course"] + table["town"]
counts = pd.crosstab(group, y).to_numpy()
sizes = counts.sum(axis=1)
information = mutual_info_score(group, y) / np.log(2)
reference = {
    "CSV": table.to_csv(index=False),
    "Skrebate": ReliefF(n_neighbors=7).fit(numbers, (y > 0).astype(int)).feature_importances_.tolist(),
    "Mixed": kononenko(5).tolist(),
    "BestOverK": np.max([kononenko(k) for k in range(1, 31)], axis=0).tolist(),
    "Determination": np.mean([determination(pd.Series(y == c, dtype=float)) for c in range(3)]),
    "Measures": {
        "mutual information": information,
        "gain ratio": information / entropy(sizes, base=2),
        "Gini index": np.average(((counts / sizes[:, None]) ** 2).sum(axis=1), weights=sizes),
        "rough-set consistency": sizes[(counts > 0).sum(axis=1) == 1].sum() / N,
        "description length": information - (len(sizes) - 1) * 2 * np.log2(N) / 2 / N,
    },
}
Path("reference.json").write_text(json.dumps(reference, indent=1) + "\n")
