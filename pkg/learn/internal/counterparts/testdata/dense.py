"""Writes dense.json: scikit-learn's AUC on five folds (row number modulo 5) of two public sets.

Run in this folder, with EDMLAB_DATA naming the folder of public data.
"""

import json
import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC

warnings.simplefilter("ignore")
DATA = Path(os.environ["EDMLAB_DATA"])


def probabilities(x: pd.DataFrame, y: np.ndarray, test: np.ndarray) -> dict[str, np.ndarray]:
    train = ~test
    numbers, categories = x.select_dtypes("number"), x.select_dtypes(exclude="number").fillna("gap")
    z = StandardScaler().fit(numbers[train]).transform(numbers)
    indicators = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(categories[train])
    encoded = np.hstack([z, indicators.transform(categories)])
    models = {
        "radial": SVC(probability=True, random_state=0),
        "polynomial": SVC(kernel="poly", coef0=1, probability=True, random_state=0),
        "perceptron": MLPClassifier(max_iter=20, random_state=0),
        "logistic": LogisticRegression(tol=1e-8, max_iter=5000),
    }
    result = {name: m.fit(encoded[train], y[train]).predict_proba(encoded[test]) for name, m in models.items()}
    codes = OrdinalEncoder().fit_transform(categories).astype(int)
    counted = CategoricalNB(min_categories=codes.max(axis=0) + 1).fit(codes[train], y[train])
    joint = GaussianNB().fit(z[train], y[train]).predict_joint_log_proba(z[test])
    result["bayes"] = softmax(joint + counted.predict_joint_log_proba(codes[test]) - counted.class_log_prior_, axis=1)
    return result


def scores(table: pd.DataFrame, target: str) -> dict[str, dict[str, float]]:
    y = table[target].to_numpy()
    result: dict[str, dict[str, float]] = {}
    for fold in range(5):
        test = np.arange(len(y)) % 5 == fold
        for name, p in probabilities(table.drop(columns=target), y, test).items():
            mean = result.setdefault(name, {"AUC": 0, "LogLoss": 0})
            mean["AUC"] += roc_auc_score(y[test], p, multi_class="ovr") / 5
            mean["LogLoss"] += log_loss(y[test], p) / 5
    return result


dropout = pd.read_csv(DATA / "uci-697-dropout" / "data.csv", sep=";")
for column in dropout.columns[[0, 1, 3, 5, 7, 8, 9, 10, 11]]:
    dropout[column] = dropout[column].astype(str)
enrolments = pd.read_csv(DATA / "oulad" / "studentInfo.csv").iloc[::8].drop(columns="id_student")
reference = {"dropout": scores(dropout, "Target"), "enrolments": scores(enrolments, "final_result")}
Path("dense.json").write_text(json.dumps(reference, indent=1) + "\n")
