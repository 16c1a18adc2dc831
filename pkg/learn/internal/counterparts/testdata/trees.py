"""Writes trees-python.json: each learner's mean AUC (or RMSE) over five folds, row i being in fold i mod 5.

Run from this folder with EDMLAB_DATA set. Needs scikit-learn, xgboost and lightgbm.
"""

import json
import os
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn import ensemble, metrics

DATA = Path(os.environ["EDMLAB_DATA"])


def categorised(d: pd.DataFrame, columns: Any) -> pd.DataFrame:
    d = d.astype({column: "category" for column in columns})
    return d.set_axis([f"x{j}" for j in range(d.shape[1] - 1)] + ["y"], axis=1).reset_index(drop=True)


def sets() -> dict[str, pd.DataFrame]:
    uci = pd.read_csv(DATA / "uci-697-dropout/data.csv", sep=";")
    oulad = pd.read_csv(DATA / "oulad/studentInfo.csv", na_values="?").iloc[::8].drop(columns="id_student")
    marks = pd.read_csv(DATA / "uci-320-student-performance/student-por.csv", sep=";")
    return {
        "uci697": categorised(uci, uci.columns[[0, 1, 3, 5, 7, 8, 9, 10, 11, 36]]),
        "oulad": categorised(oulad, oulad.select_dtypes(exclude="number").columns),
        "marks": categorised(marks, marks.select_dtypes(exclude="number").columns),
    }


def score(model: Any, x: pd.DataFrame, y: pd.Series) -> float:
    scores = []
    for fold in range(5):
        test = np.arange(len(y)) % 5 == fold
        if y.dtype == "category":
            model.fit(x[~test], y.cat.codes[~test])
            scores.append(metrics.roc_auc_score(y.cat.codes[test], model.predict_proba(x[test]), multi_class="ovr"))
        else:
            scores.append(metrics.root_mean_squared_error(y[test], model.fit(x[~test], y[~test]).predict(x[test])))
    return round(float(np.mean(scores)), 4)


def scores(d: pd.DataFrame) -> dict[str, float]:
    x, y = d.drop(columns="y"), d["y"]
    indicators = pd.get_dummies(x)
    kind = "Classifier" if y.dtype == "category" else "Regressor"
    shared = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.1, "reg_lambda": 1, "n_jobs": 1}
    return {
        "xgboost": score(getattr(xgboost, "XGB" + kind)(enable_categorical=True, **shared), x, y),
        "lightgbm": score(getattr(lightgbm, "LGBM" + kind)(num_leaves=64, verbose=-1, **shared), x, y),
        "gbm": score(getattr(ensemble, "GradientBoosting" + kind)(min_samples_leaf=10, random_state=0), indicators, y),
        "bagged": score(getattr(ensemble, "RandomForest" + kind)(50, max_features=None, random_state=0), indicators, y),
    }


Path("trees-python.json").write_text(json.dumps({name: scores(d) for name, d in sets().items()}, indent=1) + "\n")
