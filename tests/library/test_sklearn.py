import pytest
from problems import make_problem
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import lecturelib as ll
from lecturelib.sklearn import Classifier, Regressor


@pytest.mark.filterwarnings("ignore::lecturelib.SeparationWarning")  # its toy data are separable
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("regularizer", [None, ll.L2(1e-3), ll.L1(1e-3)], ids=repr)
@pytest.mark.parametrize("estimator_class", [Regressor, Classifier])
def test_estimator_passes_scikit_learn_checks(estimator_class, regularizer):
    results = check_estimator(estimator_class(regularizer=regularizer))
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    "estimator_class, loss",
    [(Regressor, ll.SquaredError()), (Classifier, ll.SoftmaxCrossEntropy())],
)
def test_estimator_supports_pipeline_and_grid_search(estimator_class, loss):
    step = f"{estimator_class.__name__.lower()}__regularizer"
    search = GridSearchCV(
        make_pipeline(StandardScaler(), estimator_class()), {step: [ll.L2(1e3), ll.L2(1e-2)]}
    )
    assert search.fit(*make_problem(loss, 0, 300)).best_params_[step].lam == 1e-2
