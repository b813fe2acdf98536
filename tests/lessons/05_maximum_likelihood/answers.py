"""Correct and wrong answers to notebook 5, written from its student edition alone."""

import math
import statistics

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll

SQRT_TWO_PI = np.sqrt(2 * np.pi)


def prepend_ones(X):
    return np.column_stack([np.ones(len(X)), X])


@correct("interval_probability")
def _(density, low, high, strips):
    width = (high - low) / strips
    return sum(density(low + (i + 0.5) * width) * width for i in range(strips))


@correct("interval_probability")
def _(density, low, high, strips):
    edges = np.linspace(low, high, strips + 1)
    return density((edges[1:] + edges[:-1]) / 2) @ np.diff(edges)


@wrong("interval_probability", "makes one edge too few", "one_edge_short")
def _(density, low, high, strips):
    edges = np.linspace(low, high, strips)
    return density((edges[1:] + edges[:-1]) / 2) @ np.diff(edges)


@wrong("interval_probability", "forgets to start at low", "starts_at_zero")
def _(density, low, high, strips):
    width = (high - low) / strips
    return np.sum(density((np.arange(strips) + 0.5) * width)) * width


@wrong(
    "interval_probability",
    "takes the heights at evenly spaced points from end to end",
    "end_to_end",
)
def _(density, low, high, strips):
    return np.sum(density(np.linspace(low, high, strips))) * (high - low) / strips


@correct("gaussian_nll")
def _(y, t, sigma):
    return sum(math.log(sigma * SQRT_TWO_PI) + r * r / 2 / sigma**2 for r in y - t)


@correct("gaussian_nll")
def _(y, t, sigma):
    return 0.5 * (len(t) * np.log(2 * np.pi * sigma**2) + np.linalg.norm((y - t) / sigma) ** 2)


@wrong("gaussian_nll", "multiplies by sigma squared for want of brackets", "times_variance")
def _(y, t, sigma):
    return len(t) * np.log(sigma * SQRT_TWO_PI) + np.sum((y - t) ** 2) / 2 * sigma**2


@wrong("gaussian_nll", "adds N times the constant to every example", "constant_N_times")
def _(y, t, sigma):
    return np.sum(len(t) * np.log(sigma * SQRT_TWO_PI) + (y - t) ** 2 / (2 * sigma**2))


@wrong("gaussian_nll", "puts sigma under the root", "sigma_under_root")
def _(y, t, sigma):
    return np.sum(np.log(np.sqrt(2 * np.pi * sigma)) + (y - t) ** 2 / (2 * sigma**2))


@correct("likeliest_sigma")
def _(X, t):
    return np.std(t - ll.fit(X, t).predict(X))


@correct("likeliest_sigma")
def _(X, t):
    A = prepend_ones(X)
    return math.sqrt(sum((A @ np.linalg.solve(A.T @ A, A.T @ t) - t) ** 2) / len(t))


@wrong("likeliest_sigma", "leaves the fitted bias out of the predictions", "bias_not_added")
def _(X, t):
    return np.sqrt(np.mean((X @ ll.fit(X, t).w - t) ** 2))


@wrong("likeliest_sigma", "divides by N outside the root", "N_outside_root")
def _(X, t):
    return np.linalg.norm(ll.fit(X, t).predict(X) - t) / len(t)


@wrong("likeliest_sigma", "takes the root of the cost, half and all", "root_of_cost")
def _(X, t):
    return np.sqrt(ll.fit(X, t).cost)


@correct("laplace_nll")
def _(y, t, s):
    return sum(math.log(2 * s) + abs(r) / s for r in y - t)


@correct("laplace_nll")
def _(y, t, s):
    return -len(t) * np.log(1 / (2 * s)) + np.linalg.norm(t - y, 1) / s


@wrong("laplace_nll", "gets the sign of the constant wrong", "constant_sign")
def _(y, t, s):
    return np.sum(np.log(1 / (2 * s)) + np.abs(y - t) / s)


@wrong("laplace_nll", "takes the absolute value of the sum", "sum_first")
def _(y, t, s):
    return len(t) * np.log(2 * s) + abs(np.sum(y - t)) / s


@wrong("laplace_nll", "keeps the Gaussian's 2 under the residual", "two_in_exponent")
def _(y, t, s):
    return np.sum(np.log(2 * s) + np.abs(y - t) / (2 * s))


@correct("waiting_time_loss")
def _(y, t):
    return [math.log(y[i]) + t[i] / y[i] for i in range(len(y))]


@correct("waiting_time_loss")
def _(y, t):
    return -(np.log(1 / y) - t / y)


@wrong("waiting_time_loss", "negates only the first term", "exponent_sign")
def _(y, t):
    return np.log(y) - t / y


@wrong("waiting_time_loss", "multiplies the two logs", "logs_multiplied")
def _(y, t):
    return np.log(y) * t / y


@wrong("waiting_time_loss", "takes no log of the factor in front", "front_factor_not_logged")
def _(y, t):
    return -1 / y + t / y


@correct("uneven_noise_fit")
def _(X, t, sigmas):
    v = np.linalg.lstsq(prepend_ones(X) / sigmas[:, None], t / sigmas, rcond=None)[0]
    return v[1:], v[0]


@correct("uneven_noise_fit")
def _(X, t, sigmas):
    A, W = prepend_ones(X), np.diag(sigmas**-2.0)
    b, *w = np.linalg.inv(A.T @ W @ A) @ A.T @ W @ t
    return w, b


@wrong(
    "uneven_noise_fit", "scales the ones too, but lets ll.fit add a bias of its own", "second_bias"
)
def _(X, t, sigmas):
    model = ll.fit(prepend_ones(X) / sigmas[:, None], t / sigmas)
    return model.w[1:], model.w[0]


@wrong("uneven_noise_fit", "scales the rows but not the targets", "targets_not_divided")
def _(X, t, sigmas):
    v = np.linalg.lstsq(prepend_ones(X) / sigmas[:, None], t, rcond=None)[0]
    return v[1:], v[0]


@wrong("uneven_noise_fit", "puts the ones first but reads the bias last", "bias_read_last")
def _(X, t, sigmas):
    v = np.linalg.lstsq(prepend_ones(X) / sigmas[:, None], t / sigmas, rcond=None)[0]
    return v[:-1], v[-1]


@correct("interval_probability")
def _(density, low, high, strips):
    edges = np.linspace(low, high, strips + 1)
    return math.fsum(float(density((a + b) / 2)) * (b - a) for a, b in zip(edges[:-1], edges[1:]))


@wrong("interval_probability", "takes each height at the left edge", "left_edges")
def _(density, low, high, strips):
    width = (high - low) / strips
    return sum(density(low + i * width) * width for i in range(strips))


@correct("gaussian_nll")
def _(y, t, sigma):
    return (
        math.fsum(((a - b) / sigma) ** 2 + math.log(math.tau * sigma * sigma) for a, b in zip(y, t))
        / 2
    )


@wrong("gaussian_nll", "adds the constant once", "constant_once")
def _(y, t, sigma):
    return np.log(sigma * np.sqrt(2 * np.pi)) + np.sum((y - t) ** 2) / (2 * sigma**2)


@wrong("gaussian_nll", "takes the log of each computed density", "log_of_density")
def _(y, t, sigma):
    return -np.sum(np.log(np.exp(-((y - t) ** 2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))))


@correct("likeliest_sigma")
def _(X, t):
    Q, _ = np.linalg.qr(X - X.mean(axis=0))
    return statistics.pstdev((t - Q @ (Q.T @ t)).tolist())


@wrong("likeliest_sigma", "returns the variance", "variance")
def _(X, t):
    return np.mean((ll.fit(X, t).predict(X) - t) ** 2)


@correct("laplace_nll")
def _(y, t, s):
    return np.linalg.norm((t - y) / s, 1) + y.size * (math.log(2) + math.log(s))


@wrong("laplace_nll", "adds the constant once", "constant_once")
def _(y, t, s):
    return np.log(2 * s) + np.sum(np.abs(y - t)) / s


@correct("waiting_time_loss")
def _(y, t):
    return np.fromiter(map(lambda a, b: b / a - math.log(1 / a), y, t), float)


@wrong("waiting_time_loss", "sums over the examples", "summed")
def _(y, t):
    return np.sum(np.log(y) + t / y)


@wrong("waiting_time_loss", "gives the log the wrong sign", "log_sign")
def _(y, t):
    return -np.log(y) + t / y


@correct("uneven_noise_fit")
def _(X, t, sigmas):
    p = sigmas**-2.0
    X_mean, t_mean = np.average(X, axis=0, weights=p), np.average(t, weights=p)
    C = X - X_mean
    w = np.linalg.solve((C.T * p) @ C, (C.T * p) @ (t - t_mean))
    return w, t_mean - X_mean @ w


@wrong("uneven_noise_fit", "leaves the column of ones unscaled", "ones_not_divided")
def _(X, t, sigmas):
    model = ll.fit(X / sigmas[:, None], t / sigmas)
    return model.w, model.b


@wrong("uneven_noise_fit", "divides the rows by the variance", "weights_too_strong")
def _(X, t, sigmas):
    A = np.column_stack([np.ones(len(t)), X]) / sigmas[:, None] ** 2
    v = np.linalg.lstsq(A, t / sigmas**2, rcond=None)[0]
    return v[1:], v[0]


def compare_densities(training, scale_data, evaluation, laplace_loss, ddof=0):
    from scipy import stats

    models = ll.fit(*training), ll.fit(*training, loss=laplace_loss)
    squared_loss_residuals, absolute_loss_residuals = (
        model.predict(scale_data[0]) - scale_data[1] for model in models
    )
    X, t = evaluation
    gaussian = -stats.norm.logpdf(
        t, models[0].predict(X), squared_loss_residuals.std(ddof=ddof)
    ).mean()
    laplace = -stats.laplace.logpdf(
        t, models[1].predict(X), np.abs(absolute_loss_residuals).mean()
    ).mean()
    return "laplace" if laplace < gaussian else "gaussian", gaussian, laplace


@correct("select_noise_model")
def _(X_train, t_train, X_val, t_val):
    training = X_train, t_train
    return compare_densities(training, training, (X_val, t_val), ll.AbsoluteError())


@correct("select_noise_model")
def _(X_train, t_train, X_val, t_val):
    training = X_train, t_train
    return compare_densities(
        training, training, (X_val, t_val), ll.AbsoluteError(), ddof=X_train.shape[1] + 1
    )


@wrong("select_noise_model", "evaluates on the training set", "training_nll")
def _(X_train, t_train, X_val, t_val):
    training = X_train, t_train
    return compare_densities(training, training, training, ll.AbsoluteError())


@wrong("select_noise_model", "fits both lines by least squares", "same_line")
def _(X_train, t_train, X_val, t_val):
    training = X_train, t_train
    return compare_densities(training, training, (X_val, t_val), ll.SquaredError())


@wrong("select_noise_model", "fits and evaluates on the validation set", "fitted_on_validation")
def _(X_train, t_train, X_val, t_val):
    return compare_densities(*[(X_val, t_val)] * 3, ll.AbsoluteError())
