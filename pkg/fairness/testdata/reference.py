"""Writes reference.json: an audit of invented, tied risks by scikit-learn, statsmodels and SciPy."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import integrate, stats
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.proportion import proportion_confint

Z = stats.norm.ppf(0.975)


def rate(flags: NDArray[np.bool_]) -> list[float]:
    return [flags.mean(), *proportion_confint(flags.sum(), len(flags), method="wilson")]


def auc(events: NDArray[np.bool_], risks: NDArray[np.float64]) -> list[float]:
    """DeLong's interval, from every pair."""
    wins = (np.sign(risks[events][:, None] - risks[~events]) + 1) / 2
    reach = Z * np.sqrt(sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)))
    area = roc_auc_score(events, risks)
    return [area, area - reach, min(1, area + reach)]


def main() -> None:
    random = np.random.default_rng(4)
    groups = random.choice(["a", "b", "c"], 240, p=[0.5, 0.3, 0.2])
    risks = random.beta(2, 3, 240).round(2)
    events = random.random(240) < np.where(groups == "c", 0.5, risks)
    alarm = risks >= np.sort(risks)[-60]
    grid = np.linspace(0, 1, 1_000_001)
    curves = {g: np.interp(grid, *roc_curve(events[groups == g], risks[groups == g])[:2]) for g in "abc"}
    expected = []
    for g in "abc":
        y, p, flagged = events[groups == g], risks[groups == g], alarm[groups == g]
        gap, reach = y.mean() - p.mean(), Z * np.sqrt((p * (1 - p)).sum()) / len(p)
        expected.append({
            "N": len(y), "AUC": auc(y, p), "Gap": [gap, gap - reach, gap + reach], "Missed": rate(~flagged[y]), "FalseAlarms": rate(flagged[~y]),
            "ABROCA": integrate.trapezoid(abs(curves[g] - curves["a"]), grid),
        })
    reference = {"Groups": groups.tolist(), "Risks": risks.tolist(), "Events": events.tolist(), "Expected": expected}
    Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
