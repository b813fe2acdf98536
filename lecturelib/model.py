"""fit(): features + loss + regularizer + optimizer, and the fitted model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import solvers
from ._fit_checks.components import check_custom_derivatives, check_type
from ._fit_checks.convergence import check_convergence, warn_overflow
from ._fit_checks.feature_maps import check_row_independence
from ._utils.examples import unpack_validation_set, validate_examples
from ._utils.feature_names import ColumnNames, align_columns, get_column_names
from ._utils.formatting import format_value
from ._utils.labels import decode_scores, encode_targets
from ._utils.validation import as_design
from .arrays import Array, Bias
from .errors import LecturelibError
from .features import FeatureMap, as_feature_map
from .history import History, Recorder
from .losses import Loss, SquaredError
from .objective import Objective, scores
from .optimizers import SGD, Optimizer
from .regularizers import L2, Regularizer


@dataclass(frozen=True, eq=False)
class InputTransform:
    """The columns that a model expects in X, and the feature map that it applies to them."""

    features: FeatureMap | None
    column_count: int
    names: ColumnNames | None

    @classmethod
    def learn(
        cls, X: Array, names: ColumnNames | None, features: Any
    ) -> tuple["InputTransform", Array]:
        """The transform for a validated design matrix, and that matrix transformed."""
        learned_map = None if features is None else as_feature_map(features).learn(X)
        inputs = cls(learned_map, X.shape[1], names)
        design = inputs._apply_features(X)
        if learned_map is not None:
            check_row_independence(learned_map, inputs._apply_features, X, design)
        return inputs, design

    def __call__(self, X: Any) -> Array:
        X = align_columns(X, self.names)
        X, is_vector = as_design(X), np.ndim(X) == 1
        if X.shape[1] != self.column_count:
            raise LecturelibError(
                f"The model was fitted on {self.column_count} columns but X has {X.shape[1]}. "
                + (
                    "For a single example, pass [x]."
                    if is_vector
                    else "Pass the columns given to fit."
                )
            )
        return self._apply_features(X)

    def _apply_features(self, X: Array) -> Array:
        if self.features is None:
            return X
        design_matrix = as_design(self.features.transform(X), f"The output of {self.features!r}")
        if len(design_matrix) != len(X):
            raise LecturelibError(
                f"{self.features!r} turned {len(X)} rows into {len(design_matrix)}. "
                "A feature map must return one row per example."
            )
        return design_matrix


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted linear model: z = w·ψ(x) + b. For K classes or targets, w is (K, D)."""

    w: Array
    b: Bias
    cost: float
    history: History
    classes: Array | None
    inputs: InputTransform
    loss: Loss
    regularizer: Regularizer | None
    optimizer: Optimizer | None

    @property
    def features(self) -> FeatureMap | None:
        return self.inputs.features

    def scores(self, X: Any) -> Array:
        """z, shape (N,) or (N, K)."""
        return scores(self.inputs(X), self.w, self.b)

    def predict(self, X: Any) -> Array:
        """y: numbers under a regression loss, labels under a classification loss."""
        if self.classes is None:
            return self.loss.prediction(self.scores(X))
        return decode_scores(self.scores(X), self.loss.threshold, self.classes)

    def predict_proba(self, X: Any) -> Array:
        """p(t = classes[1]), shape (N,), under a binary loss; shape (N, K) under softmax."""
        return self.loss.probability(self.scores(X))

    def mean_loss(self, X: Any, t: Any) -> float:
        """The mean loss on any data, without the penalty."""
        objective = _build_objective(X, t, self.inputs, self.loss, self.classes, np.shape(self.b))
        return objective.cost(self.w, self.b)

    def __repr__(self) -> str:
        rows = {
            "features": self.features or "X as it is",
            "loss": self.loss,
            "regularizer": self.regularizer or "none",
            "optimizer": self.optimizer or "exact solver",
            "classes": None if self.classes is None else self.classes.tolist(),
            "w": format_value(self.w) if self.w.size <= 12 else f"array of shape {self.w.shape}",
            "b": format_value(self.b),
            "cost": format_value(self.cost),
        }
        lines = [
            f"  {name:<12}" + str(value).replace("\n", "\n" + " " * 14)
            for name, value in rows.items()
            if value is not None
        ]
        return "\n".join(["Linear model", *lines])


def fit(
    X: Any,
    t: Any,
    *,
    features: Any = None,
    loss: Loss | None = None,
    regularizer: Regularizer | None = None,
    optimizer: Optimizer | None = None,
    bias: bool = True,
    validation: tuple[Any, Any] | None = None,
) -> Model:
    """Minimize mean loss + λ·R(w) over w and b.

    X            inputs, (N, D) or (N,)
    t            targets or class labels, (N,); (N, K) for K regression targets
    features     a feature map, a function of X, or a list to chain. Default: X as it is
    loss         default: SquaredError()
    regularizer  L2(lam), L1(lam) or your own. Default: none
    optimizer    GradientDescent(...) or SGD(...). Default: exact; see `ll.solvers.solve??`
    bias         False fixes b at 0
    validation   (X, t) held out; their mean loss goes to model.history.validation_cost
    """
    loss = SquaredError() if loss is None else loss
    check_type("loss", loss, Loss, "SquaredError()")
    check_type("regularizer", regularizer, Regularizer, "L2(0.1)")
    check_type("optimizer", optimizer, Optimizer, "GradientDescent()")
    names, (X, t) = get_column_names(X), validate_examples(X, t)
    inputs, design = InputTransform.learn(X, names, features)
    targets, classes = encode_targets(t, loss)

    objective = Objective(design, targets, loss, regularizer or L2(0), bool(bias))
    validation_objective = None
    if validation is not None:
        X_val, t_val = unpack_validation_set(validation)
        validation_objective = _build_objective(
            X_val, t_val, inputs, loss, classes, targets.shape[1:]
        )
    recorder = Recorder(objective, validation_objective)
    with np.errstate(over="ignore", invalid="ignore"):  # the recorder detects overflow
        check_custom_derivatives(objective)
        if optimizer is None:
            recorder.record(0, *solvers.solve(objective))
        else:
            optimizer.minimize(objective, recorder)
        history = recorder.build_history()
        if recorder.overflowed:
            warn_overflow(history)
        elif optimizer is not None and optimizer.warn:
            check_convergence(objective, history, stochastic=isinstance(optimizer, SGD))

    w, b, cost = history.w[-1].copy(), history.b[-1].copy(), float(history.cost[-1])
    b = b if b.ndim else float(b)
    return Model(w, b, cost, history, classes, inputs, loss, regularizer, optimizer)


def _build_objective(
    X: Any,
    t: Any,
    inputs: InputTransform,
    loss: Loss,
    classes: Array | None,
    output_shape: tuple[int, ...],
) -> Objective:
    """The unpenalized objective on other examples, encoded as the training examples were."""
    _, t = validate_examples(X, t)
    targets, _ = encode_targets(t, loss, classes)
    if targets.shape[1:] != output_shape:
        raise LecturelibError(
            f"t has shape {targets.shape}, but the predictions have shape "
            f"{(len(targets), *output_shape)}."
        )
    return Objective(inputs(X), targets, loss)
