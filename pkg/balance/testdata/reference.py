"""Writes reference.json: which rows imbalanced-learn drops, from made-up rows and from UCI 697.

Run in this folder, with EDMLAB_DATA naming the folder of public data.
"""

import hashlib
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler


def kept(table: pd.DataFrame) -> dict[str, dict[str, int | str]]:
    """Return the number of rows that each cleaner keeps, and a digest of their positions."""
    x, y = table.drop(columns="Target"), table["Target"]
    parts = [StandardScaler().fit_transform(x.select_dtypes("number"))]
    parts += [pd.get_dummies(x[name]).to_numpy() / np.sqrt(2) for name in x.select_dtypes(exclude="number")]
    result: dict[str, dict[str, int | str]] = {}
    for name, cleaner in {
        "tomek": TomekLinks(),
        "tomek both": TomekLinks(sampling_strategy="all"),
        "edited": EditedNearestNeighbours(sampling_strategy="all", n_neighbors=NearestNeighbors(n_neighbors=4)),
    }.items():
        cleaner.fit_resample(np.hstack(parts), y)
        rows = sorted(cleaner.sample_indices_)
        text = "[" + " ".join(map(str, rows)) + "]"
        result[name] = {"Rows": len(rows), "Digest": hashlib.sha256(text.encode()).hexdigest()}
    return result


random = np.random.default_rng(1)
classes = random.choice(3, 200, p=[0.55, 0.3, 0.15])
made_up = pd.DataFrame(
    {
        "mark": (10 + 3 * classes + 3 * random.normal(size=200)).round(3),
        "fee": (900 * random.exponential(size=200)).round(2),
        "course": random.choice(["art", "law", "maths"], 200),
        "Target": np.array(["stayed", "left", "moved"])[classes],
    }
)
dropout = pd.read_csv(Path(os.environ["EDMLAB_DATA"]) / "uci-697-dropout" / "data.csv", sep=";")
reference = {"CSV": made_up.to_csv(index=False), "MadeUp": kept(made_up), "Dropout": kept(dropout)}
Path("reference.json").write_text(json.dumps(reference, indent=1) + "\n")
