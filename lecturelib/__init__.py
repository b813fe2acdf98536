"""Linear models as the lecture tells them: a model + a loss + a regularizer + an optimizer."""

from . import datasets
from ._utils.fit_warnings import (
    ConvergenceWarning,
    DivergenceWarning,
    FitWarning,
    SeparationWarning,
)
from .activations import log_softmax, logit, one_hot, sigmoid, softmax
from .experiments import (
    bias_variance,
    cross_validate,
    grid_search,
    k_fold,
    regularization_path,
    split,
)
from .features import Chain, FeatureMap, Fourier, Gaussian, Polynomial, Standardize
from .history import History
from .losses import (
    AbsoluteError,
    LabelSquaredError,
    LogisticCrossEntropy,
    LogisticSquaredError,
    Loss,
    SoftmaxCrossEntropy,
    SquaredError,
    ZeroOne,
)
from .metrics import (
    accuracy,
    confusion_matrix,
    error_rate,
    mean_absolute_error,
    precision,
    recall,
    rms_error,
    roc_area,
    roc_curve,
)
from .model import Model, fit
from .objective import Objective
from .optimizers import SGD, GradientDescent, minibatches
from .regularizers import L1, L2, Regularizer, soft_threshold
from .schedules import InverseTimeDecay, StepDecay
from .solvers.linear_programs import separating_weights

__all__ = [
    "L1", "L2", "SGD", "AbsoluteError", "Chain", "ConvergenceWarning", "DivergenceWarning",
    "FeatureMap", "FitWarning", "Fourier", "Gaussian", "GradientDescent", "History",
    "InverseTimeDecay", "LabelSquaredError", "LogisticCrossEntropy", "LogisticSquaredError",
    "Loss", "Model", "Objective", "Polynomial", "Regularizer", "SeparationWarning",
    "SoftmaxCrossEntropy", "SquaredError", "Standardize", "StepDecay", "ZeroOne", "accuracy",
    "bias_variance", "confusion_matrix", "cross_validate", "datasets", "error_rate", "fit",
    "grid_search", "k_fold", "log_softmax", "logit", "mean_absolute_error", "minibatches",
    "one_hot", "precision", "recall", "regularization_path", "rms_error", "roc_area", "roc_curve",
    "separating_weights", "sigmoid", "soft_threshold", "softmax", "split",
]  # fmt: skip
