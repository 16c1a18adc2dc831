"""Peers for the SVM, perceptron, balancer and ReliefF tasks. Scaling is not timed for them."""

from typing import Any

from harness import Timing, main, measure, read


def matrices(name: str) -> tuple[Any, Any]:
    """Return a table's inputs as z-scores of the training rows, and its classes."""
    import numpy

    table, train = read(name), read("train").drop(columns="Target")
    inputs = (table.drop(columns="Target") - train.mean()) / train.std(ddof=0).replace(0, 1)
    return numpy.ascontiguousarray(inputs), table["Target"].cat.codes.to_numpy()


def classify(model: Any, dtype: str) -> Timing:
    from sklearn.metrics import roc_auc_score

    (x, y), (test_x, test_y) = matrices("train"), matrices("test")
    x = x.astype(dtype)
    return measure(
        lambda: model.fit(x, y),
        lambda fitted: roc_auc_score(test_y, fitted.predict_proba(test_x), multi_class="ovr"),
    )


def svm() -> Timing:
    from sklearn.svm import SVC

    return classify(SVC(probability=True, random_state=0, cache_size=400), "float64")


def mlp() -> Timing:
    from sklearn.neural_network import MLPClassifier

    epochs = 50 if len(read("train")) < 100_000 else 5
    return classify(MLPClassifier(max_iter=epochs, n_iter_no_change=epochs, random_state=0), "float32")


def resample(sampler: Any) -> Timing:
    x, y = matrices("train")
    return measure(lambda: sampler.fit_resample(x, y), lambda result: len(result[1]) / len(y))


def smote() -> Timing:
    from imblearn.over_sampling import SMOTE

    return resample(SMOTE(random_state=0))


def smote_enn() -> Timing:
    from imblearn.combine import SMOTEENN

    return resample(SMOTEENN(random_state=0, n_jobs=-1))


def tomek() -> Timing:
    from imblearn.under_sampling import TomekLinks

    return resample(TomekLinks(n_jobs=-1))


def relieff() -> Timing:
    from skrebate import ReliefF

    x, y = matrices("train")
    relief = ReliefF(n_neighbors=10, discrete_threshold=1, n_jobs=-1)
    return measure(lambda: relief.fit(x, y), lambda fitted: fitted.feature_importances_.max())


main(**{"smote-enn": smote_enn}, svm=svm, mlp=mlp, smote=smote, tomek=tomek, relieff=relieff)
