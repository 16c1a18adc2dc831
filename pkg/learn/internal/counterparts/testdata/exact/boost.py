"""Writes boost.json: what XGBoost and scikit-learn predict for the rows of invented.csv. Run from this folder."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from sklearn import ensemble

d = pd.read_csv("invented.csv")
results = {}
for target in ("score", "passed", "band"):
    y = d[target] if target == "score" else d[target].astype("category").cat.codes
    shares = np.bincount(y) / len(y) if target != "score" else None
    objective = {"score": "reg:squarederror", "passed": "binary:logistic", "band": "multi:softprob"}[target]
    start = {"score": lambda: y.mean(), "passed": lambda: np.log(shares[1] / shares[0]), "band": lambda: np.log(shares)}[target]()
    rows = xgboost.DMatrix(d[["patchyMark", "absences", "age"]], y, base_margin=np.tile(start, (len(y), 1)))
    settings = {"objective": objective, "max_depth": 3, "eta": 0.3, "lambda": 2, "alpha": 0.5, "min_child_weight": 3, "gamma": 1, "nthread": 1}
    second = xgboost.train(settings | ({"num_class": 3} if target == "band" else {}), rows, 5)

    x = d[["mark", "absences", "age"]]
    kind = ensemble.GradientBoostingRegressor if target == "score" else ensemble.GradientBoostingClassifier
    first = kind(n_estimators=5, learning_rate=0.3, min_samples_leaf=10, random_state=0).fit(x, y)
    results[target] = {
        # The number, or the last class's probability.
        "xgboost": second.predict(rows).reshape(len(y), -1)[:100, -1].astype(float).round(6).tolist(),
        "gbm": (first.predict(x) if target == "score" else first.predict_proba(x)[:, -1])[:100].round(6).tolist(),
        "gain": second.get_score(importance_type="total_gain"),
    }
    if target == "score":  # where XGBoost too weights branches by their rows
        results[target]["shap"] = second.predict(rows, pred_contribs=True)[:50].astype(float).round(6).tolist()
Path("boost.json").write_text(json.dumps(results) + "\n")
