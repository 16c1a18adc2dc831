"""A grid of balancers and classifiers: each balancer runs once, and the fits share the cores."""

import warnings

from harness import Timing, main, measure, read


def stack() -> Timing:
    import numpy
    from imblearn.combine import SMOTEENN, SMOTETomek
    from imblearn.over_sampling import SMOTE
    from imblearn.under_sampling import RandomUnderSampler, TomekLinks
    from joblib import Parallel, delayed
    from lightgbm import LGBMClassifier
    from sklearn.base import BaseEstimator, clone
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neural_network import MLPClassifier
    from sklearn.preprocessing import OneHotEncoder, StandardScaler
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    train, test = read("train"), read("test")
    y, actual = (rows.pop("Target").cat.codes.to_numpy() for rows in (train, test))
    balancers = [SMOTE(random_state=0), SMOTEENN(random_state=0), SMOTETomek(random_state=0), RandomUnderSampler(random_state=0), TomekLinks()]
    # LightGBM stands in for both kinds of boosting, being faster than XGBoost and scikit-learn.
    classifiers = [
        SVC(probability=True),
        SVC(kernel="poly", coef0=1, probability=True),
        LGBMClassifier(max_depth=6, num_leaves=64, n_jobs=1, verbose=-1),
        LGBMClassifier(max_depth=3, min_child_samples=10, n_jobs=1, verbose=-1),
        RandomForestClassifier(100, random_state=0),
        RandomForestClassifier(25, max_features=None, random_state=0),
        MLPClassifier(early_stopping=True, random_state=0),
        DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
        GaussianNB(),
    ]

    def score(classifier: BaseEstimator, rows: tuple[numpy.ndarray, numpy.ndarray], held: numpy.ndarray) -> float:
        warnings.simplefilter("ignore", FutureWarning)
        return roc_auc_score(actual, clone(classifier).fit(*rows).predict_proba(held), multi_class="ovr")

    def grid() -> list[float]:
        encoder = make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_include="category")),
            remainder=StandardScaler(),
        )
        x, held = encoder.fit_transform(train), encoder.transform(test)
        balanced = [(x, y)] + [balancer.fit_resample(x, y) for balancer in balancers]
        return Parallel(n_jobs=-1)(delayed(score)(classifier, rows, held) for classifier in classifiers for rows in balanced)

    return measure(grid, max)


main(stack=stack)
