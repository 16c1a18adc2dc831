"""Writes cohort.csv, an invented confounded cohort, and reference.json.

For each scenario the reference has the true effect on these students, a cross-fitted
doubly robust estimate with its standard error, and a held-out logistic prediction.
The weights come from a model of the changed column, where the package classifies
changed rows against peers, so the two share no step but the final formula.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold

Floats = NDArray[np.float64]
CAUSES = ["weakness", "evening"]


def true_risk(d: pd.DataFrame) -> Floats:
    return expit(-0.3 + 1.2 * d.weakness + 0.5 * d.evening - 0.8 * d.tutored - 0.25 * (d.hours - 10)).to_numpy()


def tutoring_weights(train: pd.DataFrame, test: pd.DataFrame) -> Floats:
    columns = [*CAUSES, "hours"]
    propensity = LogisticRegression(C=1e6).fit(train[columns], train.tutored).predict_proba(test[columns])[:, 1]
    return test.tutored.to_numpy() / propensity


def hour_weights(train: pd.DataFrame, test: pd.DataFrame) -> Floats:
    columns = [*CAUSES, "tutored"]
    usual = LinearRegression().fit(train[columns], train.hours)
    spread, gap = np.std(train.hours - usual.predict(train[columns])), test.hours - usual.predict(test[columns])
    return norm.pdf(gap - 1, scale=spread) / norm.pdf(gap, scale=spread)


def main() -> None:
    random, n = np.random.default_rng(8), 1500
    d = pd.DataFrame({"weakness": random.normal(size=n).round(2), "evening": random.binomial(1, 0.3, n)})
    d["tutored"] = random.binomial(1, expit(-0.4 + d.weakness + 0.4 * d.evening))
    d["hours"] = (10 + 1.2 * d.weakness + 1.5 * random.normal(size=n)).round(2)
    left = random.binomial(1, true_risk(d))
    reference = {}
    for scenario, after, weigh in [
        ("tutored=1", d.assign(tutored=1), tutoring_weights),
        ("hours+1", d.assign(hours=d.hours + 1), hour_weights),
    ]:
        terms, shifts = np.zeros(n), np.zeros(n)
        for train, test in KFold(5, shuffle=True, random_state=0).split(d):
            model = LogisticRegression(C=1e6).fit(d.iloc[train], left[train])
            now, then = (model.predict_proba(rows.iloc[test])[:, 1] for rows in (d, after))
            terms[test] = then + weigh(d.iloc[train], d.iloc[test]) * (left[test] - now) - left[test]
            shifts[test] = then - now
        reference[scenario] = {
            "Truth": np.mean(true_risk(after) - true_risk(d)),
            "Causal": terms.mean(),
            "SE": terms.std(ddof=1) / np.sqrt(n),
            "Prediction": shifts.mean(),
        }
    folder = Path(__file__).parent
    d.assign(left=np.where(left, "yes", "no")).to_csv(folder / "cohort.csv", index=False)
    (folder / "reference.json").write_text(json.dumps(reference, indent=1) + "\n")


if __name__ == "__main__":
    main()
