"""The empirical claims of notebook 14, and its conversions to scikit-learn."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from course_files import load_worked_answers, read_source
from sklearn import linear_model, svm

import lecturelib as ll
from lecturelib.exercises.nb14_mix_and_match import Roughness, lesson
from lecturelib.figures import nb14_mix_and_match as figures

parametrize_seed = pytest.mark.parametrize("seed", range(1, 5))

LESSON_TEXT = "\n".join(cell.worked for cell in read_source(lesson).cells if cell.kind != "code")
CONVERSIONS = re.findall(r"^\| `(.+?)` \| `(.+?)` \| `(.+?)`", LESSON_TEXT, re.MULTILINE)
Pinball, ShiftedL2 = (load_worked_answers(lesson)[name] for name in ("Pinball", "ShiftedL2"))


@pytest.mark.parametrize("tau", [0.1, 0.5, 0.9])
def test_fraction_tau_lies_below_pinball_line(tau):
    for seed in (1, 2):
        x, t = ll.datasets.line(200, seed=seed)
        is_below = t < ll.fit(x, t, loss=Pinball(tau)).predict(x)
        assert is_below.mean() == pytest.approx(tau, abs=0.011)


def test_huber_in_grams_is_nearly_absolute_error():
    table = ll.datasets.penguins()
    huber, absolute, squared_loss_result = (
        ll.fit(table.X, table.t, loss=loss).predict(table.X)
        for loss in (figures.Huber(0.5), ll.AbsoluteError(), ll.SquaredError())
    )
    assert ll.rms_error(huber, absolute) < 0.1 * ll.rms_error(huber, squared_loss_result)
    in_kilograms = ll.fit(table.X, table.t / 1000, loss=figures.Huber(0.5))
    assert ll.fit(table.X, table.t, loss=figures.Huber(500)).w == pytest.approx(
        1000 * in_kilograms.w, rel=1e-4
    )


@parametrize_seed
def test_moving_non_support_vector_keeps_hinge_fit(seed):
    X, t = ll.datasets.two_classes(40, seed)
    near_model, far_model = (
        svm.SVC(kernel="linear", C=0.25, tol=1e-9).fit(np.vstack([X, [x, 0]]), [*t, 1])
        for x in (8, 80)
    )
    assert far_model.decision_function(X) == pytest.approx(
        near_model.decision_function(X), abs=1e-4
    )


@parametrize_seed
def test_towards_regularizer_shrinks_weights_to_its_center(seed):
    rng = np.random.default_rng(seed)
    X, t, u = rng.normal(size=(6, 3)), rng.normal(size=6), rng.normal(size=3)
    differences = [
        np.linalg.norm(ll.fit(X, t, regularizer=ShiftedL2(lam, u)).w - u) for lam in (0, 1, 1e3)
    ]
    assert differences[0] > differences[1] > 100 * differences[2]


@parametrize_seed
@pytest.mark.parametrize("outlier_offset", [0, 3])
def test_roughness_penalty_interpolates_and_huber_resists_outliers(seed, outlier_offset):
    x, t = ll.datasets.sinusoid(60, noise=0.12, seed=seed)
    is_observed = (x < 0.12) | (x > 0.38)
    x, t, grid = x[is_observed], t[is_observed], np.linspace(0, 1, 200)
    t[[20, 31]] += outlier_offset

    def compute_error(loss, regularizer):
        model = ll.fit(x, t, features=ll.Gaussian(25), loss=loss, regularizer=regularizer)
        return ll.rms_error(model.predict(grid), ll.datasets.sine(grid))

    roughness_error = compute_error(ll.SquaredError(), Roughness(0.03))
    if outlier_offset:
        assert compute_error(figures.Huber(0.2), Roughness(0.03)) < 0.7 * roughness_error
    else:
        assert roughness_error < 0.7 * compute_error(ll.SquaredError(), ll.L2(0.01))


@parametrize_seed
def test_explorer_challenges_have_stated_answers(seed):
    def fit_model(data, features, loss, rate=0.3):
        X, t = figures.example_data(data, seed=seed)
        optimizer = ll.GradientDescent(rate, steps=60, warn=False)
        features = eval(figures.FEATURES[features])
        return ll.fit(
            X, t, features=features, loss=loss, regularizer=ll.L2(0.01), optimizer=optimizer
        )

    x, t = figures.example_data("a wave", 300, seed=99)
    squared_loss_result, *robust_loss_results = (
        ll.rms_error(fit_model("a wave with outliers", "Fourier", loss).predict(x), t)
        for loss in (ll.SquaredError(), figures.Huber(1.0), ll.AbsoluteError())
    )
    assert max(robust_loss_results) < 0.7 * squared_loss_result
    assert fit_model("counts", "straight", ll.SquaredError()).predict([0]) < 0
    assert fit_model("counts", "straight", figures.Poisson()).predict([0]) > 0
    X, t = figures.example_data("a ring", 300, seed=99)
    linear_error, quadratic_error = (
        ll.error_rate(fit_model("a ring", features, ll.LogisticCrossEntropy()).predict(X), t)
        for features in ("straight", "degree 2")
    )
    assert quadratic_error < 0.1 < 0.3 < linear_error
    assert not fit_model("two clouds", "straight", ll.ZeroOne()).w.any()
    assert fit_model("a wave", "Fourier", ll.SquaredError(), rate=3).history.diverged


def test_explorer_draws_fit_or_error_for_every_combination():
    explorer = figures.pick_everything()
    for data, loss, optimizer in itertools.product(
        figures.DATA_SETS, figures.LOSSES, figures.OPTIMIZERS
    ):
        settings = {"data": data, "loss": loss, "optimizer": optimizer}
        caption = explorer.update(**explorer.defaults | settings)
        is_drawn = any(len(line.get_xdata()) for line in explorer.figure.axes[1].lines)
        assert is_drawn != ("cannot work" in caption), caption


@parametrize_seed
def test_visit_count_models_have_similar_errors_near_baseline(seed):
    table = ll.datasets.rand_health()
    train, (X, t), _ = ll.split(table.X, table.t, seed=seed, groups=table.X)
    squared_loss_result, poisson_loss_result = (
        ll.fit(*train, features=ll.Standardize(), loss=loss, regularizer=ll.L2(lam)).predict(X)
        for loss, lam in [(ll.SquaredError(), 0.1), (figures.Poisson(), 1)]
    )
    assert (
        0.94
        < ll.rms_error(squared_loss_result, t) / ll.rms_error(0 * t + train[1].mean(), t)
        < 0.99
    )
    assert ll.rms_error(poisson_loss_result, t) == pytest.approx(
        ll.rms_error(squared_loss_result, t), rel=0.01
    )
    quartiles = np.array_split(t[np.argsort(squared_loss_result)], 4)
    assert quartiles[-1].mean() > 1.5 * quartiles[0].mean()
    assert all(quartile.std() > quartile.mean() for quartile in quartiles)


def make_table(rng, N, target, columns):
    x = rng.normal(size=(N, 24))
    town = rng.choice(["Ayr", "Bath", "Cork"], N)
    signal = x[:, 0] + 2 * (town == "Cork") + 0.3 * rng.normal(size=N)
    targets = {
        "prices": np.round(3e5 + 4e4 * signal, -3),
        "negative fractions": signal - 9,
        "counts": rng.poisson(np.exp(signal / 2)),
        "large counts": rng.poisson(200 + 40 * signal),
        "0 or 1": (signal > 0.5).astype(int),
        "words": np.array(["low", "$ $", "high"])[np.digitize(signal, [0, 1.5])],
    }
    frame = pd.DataFrame(x).add_prefix("x").assign(town=town, heavy_tailed=rng.pareto(0.3, N))
    return frame[columns or frame.columns].assign(t=targets[target])


@pytest.mark.parametrize(
    "N, target, columns",
    [
        (200, "prices", ["x0", "town"]),
        (200, "negative fractions", None),
        (200, "counts", ["x0", "town", "heavy_tailed"]),
        (200, "large counts", ["x0", "town"]),
        (200, "0 or 1", ["town"]),
        (200, "words", ["x0", "town"]),
        (9, "prices", ["x0"]),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow encountered in exp")  # Poisson, on heavy_tailed
def test_modeling_cells_run_on_user_table(N, target, columns, tmp_path, capsys):
    make_table(np.random.default_rng(0), N, target, columns).to_csv(tmp_path / "mine.csv")
    code = [cell.worked for cell in read_source(lesson).cells if cell.kind == "code"]
    first_index, last_index = (
        next(i for i, cell in enumerate(code) if marker in cell)
        for marker in ("rand_health()", "test_baseline")
    )
    steps = "\n".join([code[0], *code[first_index : last_index + 1]])
    namespace = {"user_table": ll.datasets.read_table(tmp_path / "mine.csv", "t")}
    steps = steps.replace("groups = table.X", "groups = None")
    exec(steps.replace("ll.datasets.rand_health()", "user_table"), namespace)
    output = capsys.readouterr().out
    assert "test_baseline" in output and not re.search(r"\bnan\b|Warning", output)
    assert N < 10 or namespace["errors"][namespace["winner"]] < namespace["baseline"]
    assert (
        namespace["target_shares"](namespace["train"][1], "$ in $", namespace["kind"]).image().width
    )


def test_text_contains_bakery_file():
    assert ll.datasets.bakery_file().read_text() in LESSON_TEXT


def test_all_conversions_are_parsed():
    assert len(CONVERSIONS) == 4


@pytest.mark.parametrize("loss, regularizer, estimator", CONVERSIONS)
@pytest.mark.parametrize("N, lam", [(61, 0.05), (37, 0.02)])
def test_each_conversion_gives_the_same_model(loss, regularizer, estimator, N, lam):
    namespace = vars(ll) | vars(figures) | vars(linear_model) | {"SVC": svm.SVC, "Pinball": Pinball}
    namespace |= {"N": N, "lam": lam, "tau": 0.8}
    loss, regularizer, estimator = (
        eval(code, namespace) for code in (loss, regularizer, estimator)
    )
    rng = np.random.default_rng(N)
    X = rng.normal(size=(N, 3))
    noisy_targets = X @ [1, -0.5, 0.2] + rng.normal(size=N)
    targets = {"regression": noisy_targets, "binary": noisy_targets > 0}
    t = (
        np.floor(np.exp(noisy_targets / 2))
        if isinstance(loss, figures.Poisson)
        else targets[loss.task]
    )
    if "tol" in estimator.get_params():
        estimator.set_params(tol=1e-9)
    estimator.fit(X, t)
    w, b = np.squeeze(estimator.coef_), np.squeeze(estimator.intercept_)
    if isinstance(loss, Pinball):
        # A custom loss with L1 needs descent, which is approximate. So also check that
        # scikit-learn's solution has no higher cost.
        descent = ll.GradientDescent(ll.InverseTimeDecay(1, halved_at=20), 3000, warn=False)
        model = ll.fit(X, t, loss=loss, regularizer=regularizer, optimizer=descent)
        assert ll.Objective(X, t, loss, regularizer).cost(w, b) <= model.cost + 1e-8
        tolerance = 1e-2
    else:
        model, tolerance = ll.fit(X, t, loss=loss, regularizer=regularizer), 1e-4
    assert model.w == pytest.approx(w, abs=tolerance)
    assert model.b == pytest.approx(b, abs=tolerance)


@parametrize_seed
def test_huber_resists_target_outliers_but_not_input_outlier(seed):
    x = np.linspace(0, 10, 40)
    t = x + np.random.default_rng(seed).normal(scale=0.5, size=40)
    t_with_outliers = t - 9 * np.isin(np.arange(40), [27, 31, 33, 36, 38])
    assert (
        ll.fit(x, t_with_outliers).w[0]
        < 0.7
        < 0.85
        < ll.fit(x, t_with_outliers, loss=figures.Huber(0.7)).w[0]
    )
    x[20] = 5000
    assert abs(ll.fit(x, t, loss=figures.Huber(0.7)).w[0]) < 0.01


@parametrize_seed
def test_descent_on_roughness_converges_to_mean_weight(seed):
    start = w = 2 + np.random.default_rng(seed).normal(size=15)
    for _ in range(300):
        w = w - 0.3 * Roughness(1).gradient(w)
    assert w == pytest.approx(np.full(15, start.mean()), abs=0.03)


@parametrize_seed
def test_leakage_underestimates_test_error(seed):
    table, rng, answers = (
        ll.datasets.penguins(),
        np.random.default_rng(seed),
        load_worked_answers(lesson),
    )
    differences = []
    for _ in range(15):
        subsets = [(table.X[i], table.t[i]) for i in rng.permutation(333)[:18].reshape(3, 6)]
        leak_free_score, leaky_score = (
            answers[f"{kind}_test_score"](*subsets, [0.01, 0.1, 1, 10])[1]
            for kind in ("honest", "leaky")
        )
        differences.append(leak_free_score - leaky_score)
    assert np.mean(differences) > 0


def test_explorer_call_reproduces_model_and_huber_bounds_outlier_influence():
    explorer, heights = figures.pick_everything(), {}
    for loss, height in itertools.product(["squared error", "Huber"], [6, 9]):
        settings = {
            "data": "a wave",
            "loss": loss,
            "optimizer": "exact solver",
            "extra": (6, height),
        }
        data, call = explorer.update(**explorer.defaults | settings).split("call: ")[1].split("; ")
        namespace = {"ll": ll, "figures": figures}
        exec(data, namespace)
        grid, plotted_values = explorer.figure.axes[0].lines[-1].get_data()
        assert eval(call, namespace).predict(grid) == pytest.approx(plotted_values)
        heights[loss, height] = np.interp(6, grid, plotted_values)
    assert heights["Huber", 9] == pytest.approx(heights["Huber", 6], abs=1e-3)
    assert heights["squared error", 9] > heights["squared error", 6] + 0.1
