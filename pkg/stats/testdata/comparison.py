"""Writes comparison.json: SciPy's tests, and pROC's through R, on invented scores."""

import json
import subprocess
from pathlib import Path

import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests

PROC = """
d <- jsonlite::fromJSON(file("stdin"))
curve <- function(s) pROC::roc(d$Actual, s, levels = c(0, 1), direction = "<")
test <- pROC::roc.test(curve(d$A), curve(d$B), method = "delong")
cat(jsonlite::toJSON(list(Z = test$statistic, P = test$p.value, Lower = test$conf.int[1], Upper = test$conf.int[2],
  Interval = as.numeric(pROC::ci.auc(curve(d$A)))), digits = NA, auto_unbox = TRUE))
"""


def main() -> None:
    random = np.random.default_rng(2)
    whole = random.integers(60, 70, size=(5, 12)) + 2 * np.arange(5)[:, None]
    methods, sets = whole.shape
    friedman = stats.friedmanchisquare(*whole)
    f = (sets - 1) * friedman.statistic / (sets * (methods - 1) - friedman.statistic)
    ranks = stats.rankdata(-whole, axis=0).mean(axis=1)
    scale = np.sqrt(methods * (methods + 1) / (12 * sets))
    pairs = [(a, b) for a in range(methods) for b in range(a)]
    exact = [stats.wilcoxon(whole[a], whole[b], method=stats.PermutationMethod(n_resamples=np.inf)).pvalue for a, b in pairs]
    actual = (random.random(60) < 0.4).astype(int)
    first = (actual + random.normal(size=60)).round(1)
    delong = {"Actual": actual.tolist(), "A": first.tolist(), "B": (first + random.normal(size=60)).round(1).tolist()}
    delong |= json.loads(subprocess.run(["Rscript", "-e", PROC], input=json.dumps(delong), text=True, capture_output=True, check=True).stdout)
    gaps = (whole[4] - whole[2]) / 100
    t = gaps.mean() / np.sqrt((1 / sets + 0.25) * gaps.var(ddof=1))
    reference = {
        "Scores": whole / 100,
        "Friedman": [friedman.statistic, friedman.pvalue, f, stats.f.sf(f, methods - 1, (methods - 1) * (sets - 1))],
        "MeanRanks": ranks,
        "Critical": stats.studentized_range.ppf(0.95, methods, np.inf) * scale,
        "Nemenyi": [stats.studentized_range.sf(abs(ranks[a] - ranks[b]) / scale, methods, np.inf) for a, b in pairs],
        "Exact": exact,
        "Holm": multipletests(exact, method="holm")[1],
        "Normal": [stats.wilcoxon(whole[a], whole[b], method="approx").pvalue for a, b in pairs],
        "CorrectedT": [t, 2 * stats.t.sf(abs(t), sets - 1)],
        "DeLong": delong,
    }
    Path(__file__).with_name("comparison.json").write_text(json.dumps(reference, default=np.ndarray.tolist) + "\n")


main()
