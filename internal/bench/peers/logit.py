"""Logistic regression with standard errors. Each call returns the z statistics."""

import numpy as np
from harness import Timing, main, measure, read
from numpy.typing import NDArray

Array = NDArray[np.float64]


def design() -> tuple[Array, Array]:
    import pandas

    train = read("train")
    y = (train.pop("Target") == "Dropout").to_numpy(float)
    x = pandas.get_dummies(train, drop_first=True).to_numpy(float)
    return np.ascontiguousarray(np.column_stack([np.ones(len(y)), x])), y


def total(z: Array) -> float:
    return float(np.abs(z).sum())


def sklearn() -> Timing:
    from sklearn.linear_model import LogisticRegression

    x, y = design()

    def fit() -> Array:
        model = LogisticRegression(C=np.inf, solver="newton-cholesky", fit_intercept=False, tol=1e-8)
        beta = model.fit(x, y).coef_[0]
        p = 1 / (1 + np.exp(-x @ beta))
        scaled = x * np.sqrt(p * (1 - p))[:, None]
        return beta / np.sqrt(np.diag(np.linalg.inv(scaled.T @ scaled)))

    return measure(fit, total)


def statsmodels() -> Timing:
    from statsmodels.api import Logit

    x, y = design()
    return measure(lambda: Logit(y, x, check_rank=False).fit(disp=0).tvalues, total)


main(sklearn=sklearn, statsmodels=statsmodels)
