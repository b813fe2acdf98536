"""Correct and wrong answers to notebook 19, written by the model that wrote its exercises."""

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


@correct("standardized_coefficients")
def _(X, t, w):
    return [w[j] * np.std(X[:, j], ddof=1) / np.std(t, ddof=1) for j in range(len(w))]


@correct("standardized_coefficients")
def _(X, t, w):
    return ll.fit((X - X.mean(0)) / X.std(0), (t - t.mean()) / t.std()).w


@wrong("standardized_coefficients", "standardizes only the features", "target_not_standardized")
def _(X, t, w):
    return ll.fit((X - X.mean(0)) / X.std(0), t).w


@wrong("standardized_coefficients", "omits the axis", "std_of_whole_matrix")
def _(X, t, w):
    return np.std(X) / np.std(t) * w


@wrong("standardized_coefficients", "scales w as if it were a feature", "ratio_inverted")
def _(X, t, w):
    return w / np.std(X, axis=0) * np.std(t)


@correct("probability_after_change")
def _(p, coefficient, delta):
    return ll.sigmoid(ll.logit(p) + delta * coefficient)


@correct("probability_after_change")
def _(p, coefficient, delta):
    ratio = np.exp(coefficient) ** delta
    return [ratio * value / (1 - value + ratio * value) for value in p]


@wrong("probability_after_change", "treats it as a risk ratio", "probability_multiplied")
def _(p, coefficient, delta):
    return np.exp(coefficient) ** delta * p


@wrong("probability_after_change", "does not convert back", "odds_returned")
def _(p, coefficient, delta):
    return np.exp(ll.logit(p) + coefficient * delta)


@wrong("probability_after_change", "multiplies the ratio by delta", "delta_outside_exponent")
def _(p, coefficient, delta):
    odds = delta * np.exp(coefficient) * p / (1 - p)
    return odds / (odds + 1)


@correct("standard_errors")
def _(X, residuals):
    design = np.insert(X, 0, 1, axis=1)
    inverse = np.linalg.solve(design.T @ design, np.eye(design.shape[1]))
    variance = sum(residuals**2) / (design.shape[0] - design.shape[1])
    return [(variance * inverse[j, j]) ** 0.5 for j in range(len(inverse))]


@correct("standard_errors")
def _(X, residuals):
    R = np.linalg.qr(np.c_[np.ones(len(X)), X], mode="r")
    return np.linalg.norm(np.linalg.inv(R), axis=1) * np.std(residuals, ddof=len(R))


@wrong("standard_errors", "uses the variance of the residuals", "divided_by_N")
def _(X, residuals):
    design = np.c_[np.ones(len(X)), X]
    return np.sqrt(np.var(residuals) * np.linalg.inv(design.T @ design).diagonal())


@wrong("standard_errors", "reads D after adding the ones", "intercept_counted_twice")
def _(X, residuals):
    X = np.c_[np.ones(len(X)), X]
    N, D = X.shape
    return np.sqrt(np.sum(residuals**2) / (N - D - 1) * np.diag(np.linalg.inv(X.T @ X)))


@wrong("standard_errors", "inverts entry by entry", "diagonal_inverted")
def _(X, residuals):
    N, D = X.shape
    X = np.c_[np.ones(N), X]
    return np.sqrt(np.sum(residuals**2) / (N - D - 1) * np.diag((X.T @ X) ** -1))


@correct("bootstrap_standard_errors")
def _(X, t, samples):
    models = [ll.fit(X[rows], t[rows]) for rows in samples]
    return np.append(np.std([m.b for m in models]), np.std([m.w for m in models], axis=0))


@correct("bootstrap_standard_errors")
def _(X, t, samples):
    design = np.c_[np.ones(len(X)), X]
    parameters = [np.linalg.pinv(design[rows]) @ t[rows] for rows in samples]
    return np.sqrt(np.diag(np.cov(parameters, rowvar=False)))


@wrong("bootstrap_standard_errors", "takes the error of the mean", "divided_by_root_R")
def _(X, t, samples):
    models = [ll.fit(X[rows], t[rows]) for rows in samples]
    return np.std([np.append(m.b, m.w) for m in models], axis=0) / np.sqrt(len(models))


@wrong("bootstrap_standard_errors", "indexes only X", "targets_not_resampled_with_ddof_1")
def _(X, t, samples):
    models = [ll.fit(X[rows], t) for rows in samples]
    return np.std([np.append(m.b, m.w) for m in models], axis=0, ddof=1)


@wrong("bootstrap_standard_errors", "collects only w", "intercept_omitted")
def _(X, t, samples):
    return np.std([ll.fit(X[rows], t[rows]).w for rows in samples], axis=0)


def fit_lines(x, targets):
    (slopes, _), covariances = np.polyfit(x, np.transpose(targets), 1, cov=True)
    return slopes, np.sqrt(covariances[0, 0])


@correct("simulate_coverage")
def _(x, slope, noise_std, rng):
    slopes, covered_count = [], 0
    for _ in range(400):
        t = slope * x + rng.normal(0, noise_std)
        (w, _), covariance = np.polyfit(x, t, 1, cov=True)
        slopes.append(w)
        covered_count += (w - slope) ** 2 < 4 * covariance[0, 0]
    return covered_count / 400, slopes


@correct("simulate_coverage")
def _(x, slope, noise_std, rng):
    slopes, errors = fit_lines(x, rng.normal(slope * x + 5, noise_std, (2000, len(x))))
    return np.mean(np.abs(slopes - slope) / errors < 1.96), slopes


@wrong("simulate_coverage", "runs 50 trials", "too_few_trials")
def _(x, slope, noise_std, rng):
    slopes, errors = fit_lines(x, rng.normal(slope * x, noise_std, (50, len(x))))
    return np.mean(np.abs(slopes - slope) < 2 * errors), slopes


@wrong("simulate_coverage", "draws the noise before the loop", "noise_drawn_once")
def _(x, slope, noise_std, rng):
    noise = rng.normal(0, noise_std)
    slopes, errors = fit_lines(x, [slope * x + noise for _ in range(500)])
    return np.mean(np.abs(slopes - slope) < 2 * errors), slopes


@wrong("simulate_coverage", "uses the spread of all the slopes", "true_standard_error")
def _(x, slope, noise_std, rng):
    slopes, _ = fit_lines(x, rng.normal(slope * x, noise_std, (500, len(x))))
    return np.mean(np.abs(slopes - slope) < 2 * slopes.std()), slopes


def estimate_covariance(X, residuals):
    design = np.c_[np.ones(len(X)), X]
    variance = np.var(residuals, ddof=design.shape[1])
    return variance * np.linalg.inv(design.T @ design), variance


@correct("prediction_standard_errors")
def _(X, residuals, X_new):
    covariance, variance = estimate_covariance(X, residuals)
    variances = np.array([np.r_[1, x] @ covariance @ np.r_[1, x] for x in X_new])
    return variances**0.5, (variances + variance) ** 0.5


@correct("prediction_standard_errors")
def _(X, residuals, X_new):
    X_centered, offsets = X - X.mean(0), X_new - X.mean(0)
    leverage = 1 / len(X) + np.diag(offsets @ np.linalg.solve(X_centered.T @ X_centered, offsets.T))
    sigma = np.std(residuals, ddof=X.shape[1] + 1)
    return sigma * np.sqrt(leverage), sigma * np.sqrt(1 + leverage)


@wrong("prediction_standard_errors", "adds sigma after the root", "standard_deviations_added")
def _(X, residuals, X_new):
    covariance, variance = estimate_covariance(X, residuals)
    se_mean = np.sqrt([np.r_[1, x] @ covariance @ np.r_[1, x] for x in X_new])
    return se_mean, se_mean + np.sqrt(variance)


@wrong("prediction_standard_errors", "takes no roots", "variances")
def _(X, residuals, X_new):
    covariance, variance = estimate_covariance(X, residuals)
    variances = np.array([np.r_[1, x] @ covariance @ np.r_[1, x] for x in X_new])
    return variances, variances + variance


@wrong("prediction_standard_errors", "keeps only the diagonal", "covariances_ignored")
def _(X, residuals, X_new):
    covariance, variance = estimate_covariance(X, residuals)
    variances = np.array([np.sum(np.r_[1, x] ** 2 * np.diag(covariance)) for x in X_new])
    return np.sqrt(variances), np.sqrt(variances + variance)


@correct("logistic_standard_errors")
def _(X, y):
    hessian = sum(p * (1 - p) * np.outer(np.r_[1, x], np.r_[1, x]) for x, p in zip(X, y))
    return np.linalg.inv(hessian).diagonal() ** 0.5


@correct("logistic_standard_errors")
def _(X, y):
    design = np.insert(X, 0, 1, axis=1)
    return np.sqrt(np.diag(np.linalg.inv(design.T @ np.diag(y - y * y) @ design)))


@wrong("logistic_standard_errors", "averages the outer products", "hessian_of_mean")
def _(X, y):
    terms = [p * (1 - p) * np.outer(np.r_[1, x], np.r_[1, x]) for x, p in zip(X, y)]
    return np.sqrt(np.diag(np.linalg.inv(np.mean(terms, axis=0))))


@wrong("logistic_standard_errors", "weights both factors", "weights_squared")
def _(X, y):
    weighted_design = np.insert(X, 0, 1, axis=1) * (y * (1 - y))[:, None]
    return np.sqrt(np.diag(np.linalg.inv(weighted_design.T @ weighted_design)))


@wrong("logistic_standard_errors", "omits the intercept", "no_column_of_ones")
def _(X, y):
    return np.sqrt(np.diag(np.linalg.inv(X.T @ np.diag(y * (1 - y)) @ X)))
