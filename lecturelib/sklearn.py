"""`fit` as scikit-learn estimators, for Pipeline, GridSearchCV and the rest."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._utils.feature_names import NamedArray, align_columns, get_column_names
from ._utils.validation import check_row_order
from .arrays import Array
from .losses import LogisticCrossEntropy, Loss, SoftmaxCrossEntropy, SquaredError
from .model import fit
from .optimizers import Optimizer
from .regularizers import Regularizer


# scikit-learn has no type annotations, so its base classes and decorator need ignore comments.
class _Estimator(BaseEstimator):  # type: ignore[misc, unused-ignore]
    def __init__(
        self,
        features: Any = None,
        loss: Loss | None = None,
        regularizer: Regularizer | None = None,
        optimizer: Optimizer | None = None,
        bias: bool = True,
    ) -> None:
        self.features = features
        self.loss = loss
        self.regularizer = regularizer
        self.optimizer = optimizer
        self.bias = bias

    def predict(self, X: Any) -> Array:
        X = self._validate_inputs(X)
        return self.model_.predict(X)

    def _fit(self, X: Array, y: Array, default_loss: Loss) -> None:
        options = self.get_params(deep=False) | {"loss": self.loss or default_loss}
        self.model_ = fit(X, y, **options)
        self.coef_, self.intercept_ = self.model_.w, self.model_.b

    def _validate_training_data(self, X: Any, y: Any, **options: bool) -> tuple[Array, Array]:
        check_row_order(X, y, t_name="y")
        self._names = get_column_names(X)
        X, y = validate_data(self, X, y, **options)
        return X, y

    def _validate_inputs(self, X: Any) -> Array:
        check_is_fitted(self)
        if isinstance(X, NamedArray) or not hasattr(self, "feature_names_in_"):
            X = align_columns(X, self._names)  # scikit-learn compares one DataFrame with another
        return np.asarray(validate_data(self, X, reset=False))


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc, unused-ignore]
    """Takes the keyword arguments of `fit`. The fitted model is `model_`."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate_training_data(X, y, y_numeric=True, multi_output=True)
        self._fit(X, y, SquaredError())
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The coefficient of determination, R²."""
        check_row_order(X, y, t_name="y")
        return float(super().score(X, y, sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc, unused-ignore]
    """Takes the keyword arguments of `fit`. The default loss is logistic or softmax."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate_training_data(X, y)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        self._fit(X, y, SoftmaxCrossEntropy() if len(self.classes_) > 2 else LogisticCrossEntropy())
        self.coef_, self.intercept_ = np.atleast_2d(self.coef_), np.atleast_1d(self.intercept_)
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        check_row_order(X, y, t_name="y")
        return float(super().score(X, y, sample_weight))

    def decision_function(self, X: Any) -> Array:
        X = self._validate_inputs(X)
        z = self.model_.scores(X)
        if z.ndim == 1:
            return z - self.model_.loss.threshold
        return z[:, 1] - z[:, 0] if z.shape[1] == 2 else z

    def _has_probabilities(self) -> bool:
        return self.loss is None or type(self.loss).probability is not Loss.probability

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator, unused-ignore]
    def predict_proba(self, X: Any) -> Array:
        X = self._validate_inputs(X)
        y = self.model_.predict_proba(X)
        return np.column_stack([1 - y, y]) if y.ndim == 1 else y
