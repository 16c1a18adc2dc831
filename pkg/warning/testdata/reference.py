"""Writes reference.json: LightGBM on UCI 697 (under EDMLAB_DATA), and scikit-learn's Platt scaling."""

import json
import os
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.calibration import _sigmoid_calibration
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

TUNED = {"n_estimators": 300, "learning_rate": 0.03, "num_leaves": 15, "colsample_bytree": 0.5, "subsample": 0.8, "subsample_freq": 1}


def lightgbm_auc(settings: dict[str, float]) -> float:
    """Row i is held out in fold i mod 5, and the folds' risks are pooled."""
    students = pd.read_csv(Path(os.environ["EDMLAB_DATA"], "uci-697-dropout", "data.csv"), sep=";")
    left = students.pop("Target") == "Dropout"
    model = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1, random_state=1, **settings)
    folds = PredefinedSplit(np.arange(len(left)) % 5)
    return roc_auc_score(left, cross_val_predict(model, students.to_numpy(), left, cv=folds, method="predict_proba")[:, 1])


def main() -> None:
    random = np.random.default_rng(3)
    odds = random.normal(scale=3, size=60).round(2)
    events = random.random(60) < 1 / (1 + np.exp(1 - 0.5 * odds))
    slope, intercept = _sigmoid_calibration(odds, events)
    reference = {
        "LightGBM": {"default": lightgbm_auc({}), "tuned": lightgbm_auc(TUNED)},
        "Platt": {"Odds": odds.tolist(), "Events": events.tolist(), "Intercept": -intercept, "Slope": -slope},
    }
    Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
