"""Writes reference.json: scikit-learn's metrics for invented predictions, many of them tied."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve


def main() -> None:
    random = np.random.default_rng(4)
    actual = random.choice(3, size=80, p=[0.5, 0.15, 0.35])
    votes = random.integers(1, 5, size=(80, 3)) + 2 * np.eye(3)[actual] * random.integers(0, 2, size=(80, 1))
    prob = votes / votes.sum(axis=1, keepdims=True)
    predicted = prob.argmax(axis=1)
    event, risk = actual == 0, prob[:, 0]
    false_alarms, hits, _ = metrics.roc_curve(event, risk, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(event, risk)
    untied = random.random(80)
    observed_share, predicted_share = calibration_curve(event, untied, n_bins=5, strategy="quantile")
    observed = random.normal(size=20)
    fitted = observed + random.normal(size=20) / 2
    others = metrics.multilabel_confusion_matrix(actual, predicted)[:, 0]
    reference = {
        "Actual": actual,
        "Prob": prob.T,
        "Confusion": metrics.confusion_matrix(actual, predicted),
        "Metrics": {
            "auc": metrics.roc_auc_score(actual, prob, multi_class="ovr"),
            "accuracy": metrics.accuracy_score(actual, predicted),
            "kappa": metrics.cohen_kappa_score(actual, predicted),
            "sensitivity": metrics.recall_score(actual, predicted, average="macro"),
            "specificity": (others[:, 0] / others.sum(axis=1)).mean(),
            "precision": metrics.precision_score(actual, predicted, average="macro"),
            "f1": metrics.f1_score(actual, predicted, average="macro"),
            "logloss": metrics.log_loss(actual, prob),
        },
        "HandTill": metrics.roc_auc_score(actual, prob, multi_class="ovo"),
        "ROC": {"X": false_alarms, "Y": hits, "Area": metrics.roc_auc_score(event, risk)},
        "PrecisionRecall": {"X": recall[-2::-1], "Y": precision[-2::-1], "Area": metrics.average_precision_score(event, risk)},
        "Untied": untied,
        "Calibration": {"Predicted": predicted_share, "Observed": observed_share, "Brier": metrics.brier_score_loss(event, untied),
                        "Error": np.abs(predicted_share - observed_share).mean(), "N": [16] * 5},
        "Observed": observed,
        "Fitted": fitted,
        "Regression": {
            "rmse": metrics.root_mean_squared_error(observed, fitted),
            "mae": metrics.mean_absolute_error(observed, fitted),
            "r2": metrics.r2_score(observed, fitted),
        },
    }
    Path(__file__).with_name("reference.json").write_text(json.dumps(reference, default=np.ndarray.tolist) + "\n")


main()
