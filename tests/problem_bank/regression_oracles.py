"""Independent solutions of the problems on regression. `solve_NAME` solves the generator NAME."""

import math
from functools import cache
from itertools import product

import numpy as np
from problem_bank.oracle_support import (
    PlotReader,
    estimate_gradient,
    find_bug_line,
    find_minimum,
    fit_line,
)
from scipy import stats
from sklearn.linear_model import Ridge

import lecturelib as ll

SAMPLE_X = np.random.default_rng(0).normal(1, size=(7, 3))
SAMPLE_T = np.random.default_rng(1).normal(size=7)
SAMPLE_W = np.array([0.5, -1.0, 2.0])


def compute_cost(X, t, parameters):
    """The last parameter is the bias."""
    z = np.reshape(X, (len(t), -1)) @ parameters[:-1] + parameters[-1]
    return ll.SquaredError().value(z, t).mean()


def compute_gaussian_loss(residuals, sigma):
    density = np.exp(-0.5 * (residuals / sigma) ** 2) / (sigma * math.sqrt(2 * math.pi))
    return -np.log(density).sum()


def solve_squared_error_cost(x, t, w, b):
    return compute_cost(x, t, [w, b])


def solve_cost_gradient(x, t, w, b):
    return estimate_gradient(lambda p: compute_cost(x, t, p), [w, b])


def solve_normal_equations(x, t):
    return fit_line(x, t)


def solve_gram_matrix_shape(N, D, expression):
    X = np.eye(N, D + 1)
    code = expression.replace(r"(X^\top X)^{-1}", "inverse").replace(r"^\top", ".T")
    matrix = eval(code.replace(" ", " @ "), {"X": X, "inverse": np.linalg.inv(X.T @ X)})
    return rf"${len(matrix)} \times {matrix.shape[1]}$"


def solve_collinear_weights(factor, w, new_w2):
    X = np.outer([1.0, 2.0, 5.0], [1, factor])
    return fit_line(X[:, 0], X @ w - new_w2 * X[:, 1])[0]


def solve_read_regression_line(problem):
    reader = PlotReader(problem)
    parameters = fit_line(*reader.read_line())
    return [*parameters, compute_cost(*reader.read_points(1), parameters)]


def solve_cost_gradient_bug(problem):
    gradient = estimate_gradient(lambda p: compute_cost(SAMPLE_X, SAMPLE_T, p), [*SAMPLE_W, 0.7])
    return find_bug_line(problem, (SAMPLE_X, SAMPLE_T, SAMPLE_W, 0.7), (gradient[:3], gradient[3]))


def solve_polynomial_prediction(x, w, b):
    return np.polynomial.Polynomial([b, *w])(x)


def solve_polynomial_parameter_count(D, degree):
    return ll.Polynomial(int(degree))(np.ones((1, D))).shape[1] + 1


def solve_radial_basis_prediction(x, centers, width, w, b):
    return ll.Gaussian(centers, width)([x]) @ w + b


def solve_fourier_prediction(x, period, w, b):
    return ll.Fourier(2, period)([x]) @ w + b


def solve_rmse_and_mae(y, t):
    return ll.rms_error(y, t), ll.mean_absolute_error(y, t)


def solve_read_validation_curve(problem):
    reader = PlotReader(problem)
    (degrees, training), (_, validation) = reader.read_line(0), reader.read_line(1)
    (index,) = np.flatnonzero(validation == validation.min())
    return degrees[index], validation[index] - training[index]


def solve_quadratic_feature_fit(x, t):
    return find_minimum(lambda w: np.sum((w * x**2 - t) ** 2))


def solve_regularized_costs(w, b, lam, mean_loss):
    return [mean_loss + lam * penalty(lam).value(w) for penalty in (ll.L2, ll.L1)]


def solve_ridge_weight(x, t, lam):
    return find_minimum(lambda w: compute_cost(x, t, [w, 0]) + lam / 2 * w**2)


def solve_lasso_soft_threshold(v, lam):
    grid = np.arange(-50, 51)[:, None] / 10
    return grid[np.argmin((grid - v) ** 2 / 2 + lam * abs(grid), axis=0), 0]


def solve_cross_validation_choice(lams, losses):
    loss, lam = min((sum(row) / len(row), lam) for lam, row in zip(lams, losses))
    return lam, loss


def solve_standardize_test_value(training, test_value):
    return ll.Standardize().learn(training)([test_value])


@cache
def fit_ridge(N, lam):
    x = np.linspace(-1, 1, N)
    return x, ll.fit(x, x, regularizer=ll.L2(lam)).w[0]


def solve_convert_ridge_penalty(N, lam):
    x, w = fit_ridge(N, lam)
    return -np.sum((w * x - x) * x) / w  # the alpha that makes the other cost stationary at w


def solve_read_lasso_path(problem, lam):
    reader = PlotReader(problem)
    w = [np.interp(lam, *reader.read_line(style)) for style in range(4)]
    return np.linalg.norm(w, 0), np.linalg.norm(w, 1)


RIDGE_MODEL = Ridge(alpha=7 * 0.3).fit(SAMPLE_X, SAMPLE_T)


def solve_ridge_bug(problem):
    expected = RIDGE_MODEL.coef_, RIDGE_MODEL.intercept_
    return find_bug_line(problem, (SAMPLE_X, SAMPLE_T, 0.3, 7, 3), expected)


def solve_discrete_variance(values, probabilities):
    population = np.repeat(values, np.rint(10 * probabilities).astype(int))
    return population.mean(), population.var()


def solve_decompose_error(truth, noise_std, y):
    error = np.mean([(p - truth - noise) ** 2 for p in y for noise in (-noise_std, noise_std)])
    squared_bias = np.mean(y - truth) ** 2
    return squared_bias, np.mean((y - truth) ** 2) - squared_bias, error


@cache
def enumerate_noise_averages(count):
    """The average of each equally likely sequence of `count` values ±1."""
    return np.mean(list(product([-1, 1], repeat=count)), axis=1)


def solve_shrunken_mean_error(mean, variance, N, factor):
    y = factor * (mean + math.sqrt(variance) * enumerate_noise_averages(N))
    return (y.mean() - mean) ** 2, y.var()


def solve_averaged_models_error(bias, variance, noise, count):
    y = bias + math.sqrt(variance) * enumerate_noise_averages(count)
    return np.mean((y[:, None] - math.sqrt(noise) * np.array([-1, 1])) ** 2)


def solve_read_bias_variance_curves(problem, log_lam):
    reader = PlotReader(problem)
    (log_lams, first_curve), (_, second_curve), (_, error) = map(reader.read_line, range(3))
    directions = [np.sign(change) for change in np.diff(error).round() if change]
    assert directions == sorted(directions), "the test error is not U-shaped"
    variance = first_curve if first_curve[0] > first_curve[-1] else second_curve
    return np.interp(log_lam, log_lams, variance), np.mean(error - first_curve - second_curve)


def solve_bias_variance_bug(problem):
    variance = np.trace(np.cov(SAMPLE_X.T, bias=True)) / 3
    error = np.mean((SAMPLE_X[..., None] - SAMPLE_W[:, None] - [-0.3, 0.3]) ** 2)
    expected = error - variance - 0.09, variance, error
    return find_bug_line(problem, (SAMPLE_X, SAMPLE_W, 0.3), expected)


def solve_gaussian_negative_log_likelihood(y, t, sigma):
    return -stats.norm.logpdf(t, y, sigma).sum()


def solve_noise_std_estimate(residuals):
    return stats.norm.fit(residuals, floc=0)[1]


def solve_laplace_estimates(t):
    return stats.laplace.fit(t)


def solve_heteroscedastic_mean(t, sigmas):
    return find_minimum(lambda mean: compute_gaussian_loss(t - mean, sigmas), 1.5, 19.9)


def solve_prior_penalty_strength(N, sigma, tau):
    """With every x and t equal to 1, the MAP weight w makes (w - 1) + lam * w zero."""
    w = find_minimum(
        lambda w: N * compute_gaussian_loss(w - 1, sigma) + compute_gaussian_loss(w, tau), 0, 1
    )
    return (1 - w) / w


def solve_exponential_noise_weight(x, t):
    return find_minimum(lambda w: -np.log(np.exp(-t / (w * x)) / (w * x)).sum(), 0.5, 9)


def solve_gradient_descent_step(X, t, w, alpha):
    return w - alpha * estimate_gradient(lambda w: compute_cost(X, t, [*w, 0]), w)


def solve_quadratic_iterates(curvature, minimum, start, alpha, step_count):
    w = start
    for _ in range(step_count):
        w -= alpha * estimate_gradient(lambda v: curvature / 2 * (v[0] - minimum) ** 2, w)[0]
    return w


def solve_max_stable_learning_rate(hessian):
    return 2 / np.linalg.eigvalsh(hessian).max()


def solve_weight_decay_step(w, b, dw, db, alpha, lam):
    x = np.array([-1.0, 1.0])
    objective = ll.Objective(x[:, None], (w - dw) * x + b - db, regularizer=ll.L2(lam))
    return np.hstack(ll.GradientDescent(alpha).update(objective, np.array([w]), b, 0))


def solve_summed_loss_learning_rate(N, alpha):
    x = np.linspace(0, 1, N)
    mean_gradient = estimate_gradient(lambda w: compute_cost(x, x, [*w, 0]), 3)
    return alpha * mean_gradient / estimate_gradient(lambda w: np.sum((w * x - x) ** 2), 3)


def solve_read_training_curves(problem):
    """At curvature 1, each step multiplies the excess cost by (1 - alpha)²."""
    reader, rates = PlotReader(problem), {}
    for style, label in enumerate("ABC"):
        costs = reader.read_line(style, decimals=3)[1]
        factor = math.sqrt((costs[2] - costs[1]) / (costs[1] - costs[0]))
        rates[label] = 1 + factor if costs[1] > costs[0] else 1 - factor
    return ", ".join(sorted(rates, key=rates.get))


def solve_classify_stationary_point(a, c, coupling):
    angles = np.linspace(0, np.pi, 720)
    w1, w2 = np.cos(angles), np.sin(angles)
    signs = set(np.sign(a * w1**2 + coupling * w1 * w2 + c * w2**2))
    return {(1,): "A local minimum", (-1,): "A local maximum"}.get(tuple(signs), "A saddle point")


def solve_gradient_descent_bug(problem):
    objective = ll.Objective(SAMPLE_X, SAMPLE_T, regularizer=ll.L2(0.3))
    expected = ll.GradientDescent(0.1).update(objective, SAMPLE_W, 0.7, 0)
    return find_bug_line(problem, (SAMPLE_X, SAMPLE_T, SAMPLE_W, 0.7, 0.1, 0.3), expected)


def solve_standardized_coefficients(w, b, mean, std):
    x = mean + std * np.array([-1, 1])
    return fit_line((x - x.mean()) / x.std(), w * x + b)


def solve_slope_standard_error(N, residual_sum, input_sum):
    x, residuals = np.zeros((2, N))
    x[:2] = np.array([-1, 1]) * math.sqrt(input_sum / 2)
    residuals[2:4] = np.array([-1, 1]) * math.sqrt(residual_sum / 2)
    return math.sqrt(np.polyfit(x, x + residuals, 1, cov=True)[1][0, 0])
