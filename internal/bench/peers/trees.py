"""Tree learners. Categories are passed as codes, which is each library's quickest way."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from harness import Timing, main, measure, read

if TYPE_CHECKING:
    import numpy


def arrays(name: str) -> tuple["numpy.ndarray", "numpy.ndarray"]:
    import pandas

    table, train = read(name), read("train")
    for column in train.select_dtypes("category"):
        table[column] = pandas.Categorical(table[column].astype(object), train[column].cat.categories).codes
    return table.drop(columns="Target").to_numpy("float32"), table["Target"].to_numpy()


def auc(probabilities: "numpy.ndarray") -> float:
    from sklearn.metrics import roc_auc_score

    return roc_auc_score(arrays("test")[1], probabilities, multi_class="ovr")


def fit(make: Callable[[int], Any]) -> Timing:
    x, y = arrays("train")
    model = make(len(y))
    return measure(lambda: model.fit(x, y), lambda fitted: auc(fitted.predict_proba(arrays("test")[0])))


def predict(make: Callable[[int], Any]) -> Timing:
    x, y = arrays("train")
    model, test = make(len(y)).fit(x, y), arrays("test")[0]
    return measure(lambda: model.predict_proba(test), auc)


def cart(_rows: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(max_depth=10, min_samples_split=20, min_samples_leaf=7, random_state=0)


def forest(rows: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(100 if rows > 50_000 else 500, n_jobs=-1, random_state=0)


def lightgbm(_rows: int) -> Any:
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_estimators=100, max_depth=6, num_leaves=64, learning_rate=0.1, reg_lambda=1, verbose=-1)


def xgboost(_rows: int) -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(n_estimators=100, max_depth=6, learning_rate=0.1, tree_method="hist")


main(
    **{make.__name__: partial(fit, make) for make in (cart, forest, lightgbm, xgboost)},
    **{f"{make.__name__}_predict": partial(predict, make) for make in (forest, lightgbm, xgboost)},
)
