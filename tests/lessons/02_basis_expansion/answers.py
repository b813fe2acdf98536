"""Correct and wrong answers to notebook 2, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


@correct("polynomial_map")
def _(x, degree):
    return np.vander(x, degree + 1, increasing=True)[:, 1:]


@correct("polynomial_map")
def _(x, degree):
    return np.array([[a**k for k in range(1, degree + 1)] for a in x])


@wrong("polynomial_map", "stops one power short", "stops_short")
def _(x, degree):
    return np.column_stack([x**k for k in range(1, degree)])


@wrong("polynomial_map", "squares the last column each time", "repeated_squaring")
def _(x, degree):
    columns = []
    for _k in range(degree):
        columns.append(x)
        x = x * x
    return np.column_stack(columns)


@wrong("polynomial_map", "raises every column to the degree", "same_power")
def _(x, degree):
    return np.column_stack([x**degree for k in range(1, degree + 1)])


def _stack_sinusoids(angles):
    return np.column_stack([f(a) for a in angles for f in (np.sin, np.cos)])


@correct("fourier_map")
def _(x, harmonics, period):
    return _stack_sinusoids(2 * np.pi * k * x / period for k in range(1, harmonics + 1))


@correct("fourier_map")
def _(x, harmonics, period):
    z = np.exp(2j * np.pi * np.outer(x, np.arange(harmonics) + 1) / period)
    return np.stack([z.imag, z.real], axis=2).reshape(len(x), -1)


@wrong("fourier_map", "divides by the period outside the wave", "period_outside")
def _(x, harmonics, period):
    return _stack_sinusoids(2 * np.pi * k * x for k in range(1, harmonics + 1)) / period


@wrong("fourier_map", "leaves out k", "k_unused")
def _(x, harmonics, period):
    return _stack_sinusoids(2 * np.pi * x / period for k in range(1, harmonics + 1))


@wrong("fourier_map", "overwrites columns", "columns_overwritten")
def _(x, harmonics, period):
    features = np.zeros((len(x), 2 * harmonics))
    for k in range(harmonics):
        features[:, k : k + 2] = _stack_sinusoids([2 * np.pi * (k + 1) * x / period])
    return features


@correct("gaussian_map")
def _(x, centres, width):
    return np.exp(-0.5 * (np.subtract.outer(x, centres) / width) ** 2)


@correct("gaussian_map")
def _(x, centres, width):
    return np.array([[np.e ** (-((a - c) ** 2) / 2 / width**2) for c in centres] for a in x])


@wrong("gaussian_map", "squares the 2 as well", "two_squared")
def _(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2) / (2 * width) ** 2)


@wrong("gaussian_map", "divides outside the exponential", "divided_outside")
def _(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2)) / (2 * width**2)


@wrong("gaussian_map", "subtracts two vectors", "paired_up")
def _(x, centres, width):
    return np.exp(-((x - centres) ** 2) / (2 * width**2))


@correct("rms_residual")
def _(y, t):
    return np.linalg.norm(y - t) / np.sqrt(len(t))


@correct("rms_residual")
def _(y, t):
    return (sum((a - b) ** 2 for a, b in zip(y, t)) / len(t)) ** 0.5


@wrong("rms_residual", "divides by N outside the root", "divided_last")
def _(y, t):
    return np.sqrt(np.sum((y - t) ** 2)) / len(t)


@wrong("rms_residual", "writes **1/2", "halved")
def _(y, t):
    return np.mean((y - t) ** 2) ** 1 / 2


@wrong("rms_residual", "squares the mean", "squared_last")
def _(y, t):
    return np.sqrt(np.mean(y - t) ** 2)


def _compute_error(x, t, x_val, t_val, M):
    return ll.rms_error(ll.fit(x, t, features=ll.Polynomial(M)).predict(x_val), t_val)


@correct("choose_degree")
def _(x_train, t_train, x_val, t_val, degrees):
    errors = {M: _compute_error(x_train, t_train, x_val, t_val, M) for M in degrees}
    return min(errors, key=errors.get), list(errors.values())


@correct("choose_degree")
def _(x_train, t_train, x_val, t_val, degrees):
    ys = np.array([np.polyval(np.polyfit(x_train, t_train, M), x_val) for M in degrees])
    errors = np.sqrt(((ys - t_val) ** 2).mean(axis=1))
    return np.array(degrees)[errors.argmin()], errors


@wrong("choose_degree", "returns the minimum error instead of its degree", "least_error")
def _(x_train, t_train, x_val, t_val, degrees):
    errors = [_compute_error(x_train, t_train, x_val, t_val, M) for M in degrees]
    return min(errors), errors


@wrong("choose_degree", "fits the position in the list", "counts_from_zero")
def _(x_train, t_train, x_val, t_val, degrees):
    errors = [_compute_error(x_train, t_train, x_val, t_val, i) for i in range(len(degrees))]
    return degrees[np.argmin(errors)], errors


@wrong("choose_degree", "leaves out the feature map", "always_a_line")
def _(x_train, t_train, x_val, t_val, degrees):
    errors = [ll.rms_error(ll.fit(x_train, t_train).predict(x_val), t_val) for M in degrees]
    return degrees[np.argmin(errors)], errors


def _fit_quadratic(x, t):
    return ll.fit(x, t, features=ll.Polynomial(2))


@correct("mended_forecast")
def _(years, t, new_years):
    return _fit_quadratic(years, t).predict(new_years)


@correct("mended_forecast")
def _(years, t, new_years):
    return np.polyval(np.polyfit(years - 1970, t, 2), new_years - 1970)


@wrong("mended_forecast", "does not shift the new years", "new_not_shifted")
def _(years, t, new_years):
    return _fit_quadratic(years - years.mean(), t).predict(new_years)


@wrong("mended_forecast", "shifts the new years by the first year", "mean_then_first")
def _(years, t, new_years):
    return _fit_quadratic(years - years.mean(), t).predict(new_years - years[0])


@correct("polynomial_map")
def _(x, degree):
    return np.cumprod(np.tile(x, (degree, 1)), axis=0).T


@wrong("polynomial_map", "counts the powers from zero", "starts_at_zero")
def _(x, degree):
    return np.column_stack([x**k for k in range(degree)])


@wrong("polynomial_map", "stacks the powers as rows", "transposed")
def _(x, degree):
    return np.array([x**k for k in range(1, degree + 1)])


@correct("fourier_map")
def _(x, harmonics, period):
    z = np.exp(2j * np.pi * np.outer(x, np.arange(1, harmonics + 1)) / period)
    return np.dstack([z.imag, z.real]).reshape(len(x), -1)


@wrong("fourier_map", "counts the harmonics from zero", "k_from_zero")
def _(x, harmonics, period):
    return np.column_stack(
        [f(2 * np.pi * k * x / period) for k in range(harmonics) for f in (np.sin, np.cos)]
    )


@wrong("fourier_map", "uses harmonics instead of k", "top_harmonic")
def _(x, harmonics, period):
    return np.column_stack(
        [f(2 * np.pi * harmonics * x / period) for k in range(harmonics) for f in (np.sin, np.cos)]
    )


@correct("gaussian_map")
def _(x, centres, width):
    return np.sqrt(np.e) ** -np.square(np.subtract.outer(x, centres) / width)


@wrong("gaussian_map", "multiplies by the squared width for want of brackets", "times_width")
def _(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2) / 2 * width**2)


@correct("rms_residual")
def _(y, t):
    return np.hypot.reduce(np.abs(y - t)) / len(t) ** 0.5


@wrong("rms_residual", "leaves out the root", "no_root")
def _(y, t):
    return np.mean((y - t) ** 2)


@correct("choose_degree")
def _(x_train, t_train, x_val, t_val, degrees):
    scores = {
        M: ll.rms_error(np.polynomial.Polynomial.fit(x_train, t_train, M)(x_val), t_val)
        for M in degrees
    }
    return min(scores, key=scores.get), list(scores.values())


@wrong("choose_degree", "returns the position of the best degree", "position")
def _(x_train, t_train, x_val, t_val, degrees):
    errors = [
        ll.rms_error(ll.fit(x_train, t_train, features=ll.Polynomial(M)).predict(x_val), t_val)
        for M in degrees
    ]
    return np.argmin(errors), errors


@wrong("choose_degree", "compares the validation inputs with the targets", "not_predicted")
def _(x_train, t_train, x_val, t_val, degrees):
    errors = []
    for M in degrees:
        ll.fit(x_train, t_train, features=ll.Polynomial(M))
        errors.append(ll.rms_error(x_val, t_val))
    return degrees[np.argmin(errors)], errors


@correct("mended_forecast")
def _(years, t, new_years):
    return np.polyval(np.polyfit(years - years[-1], t, 2), new_years - years[-1])


@wrong("mended_forecast", "shifts the new years but not the training years", "training_not_shifted")
def _(years, t, new_years):
    return ll.fit(years, t, features=ll.Polynomial(2)).predict(new_years - years.mean())


@wrong("mended_forecast", "shifts the new years by their own first year", "mean_then_own_first")
def _(years, t, new_years):
    years = years - years.mean()
    model = ll.fit(years, t, features=ll.Polynomial(2))
    return model.predict(new_years - new_years[0])


def measure_rmse(training_set, evaluation_set, degree, size):
    (x, t), (x_new, t_new) = training_set, evaluation_set
    y = np.polyval(np.polyfit(x[:size], t[:size], degree), x_new)
    return np.sqrt(np.mean((y - t_new) ** 2))


def tabulate_curves(compute_error, degrees, sizes):
    curves = [[compute_error(degree, size) for size in sizes] for degree in degrees]
    crossover_sizes = [
        size
        for size, simple_error, flexible_error in zip(sizes, *curves)
        if flexible_error < simple_error
    ]
    return (crossover_sizes or sizes)[0], curves


@correct("find_crossover_size")
def _(training_sets, held_out, degrees, sizes):
    def compute_error(degree, n):
        return np.mean([measure_rmse(pair, held_out, degree, n) for pair in training_sets])

    return tabulate_curves(compute_error, degrees, sizes)


@correct("find_crossover_size")
def _(training_sets, held_out, degrees, sizes):
    def compute_error(degree, n):
        return np.median([measure_rmse(pair, held_out, degree, n) for pair in training_sets])

    return tabulate_curves(compute_error, degrees, sizes)


@wrong("find_crossover_size", "uses one training set", "first_set_only")
def _(training_sets, held_out, degrees, sizes):
    def compute_error(degree, n):
        return measure_rmse(training_sets[0], held_out, degree, n)

    return tabulate_curves(compute_error, degrees, sizes)


@wrong("find_crossover_size", "evaluates on the training examples", "training_error")
def _(training_sets, held_out, degrees, sizes):
    def compute_error(degree, n):
        return np.mean([measure_rmse((x, t), (x[:n], t[:n]), degree, n) for x, t in training_sets])

    return tabulate_curves(compute_error, degrees, sizes)


@wrong("find_crossover_size", "trains on the last n examples", "the first n examples")
def _(training_sets, held_out, degrees, sizes):
    def compute_error(degree, n):
        return np.mean(
            [measure_rmse((x[::-1], t[::-1]), held_out, degree, n) for x, t in training_sets]
        )

    return tabulate_curves(compute_error, degrees, sizes)


@wrong("find_crossover_size", "does not truncate the training sets", "size_ignored")
def _(training_sets, held_out, degrees, sizes):
    def compute_error(degree, n):
        return np.mean([measure_rmse(pair, held_out, degree, None) for pair in training_sets])

    return tabulate_curves(compute_error, degrees, sizes)
