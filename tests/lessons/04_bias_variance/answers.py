"""Correct and wrong answers to notebook 4, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


def predict_each_dataset(x, T, x_test, M):
    return np.array([ll.fit(x, t, features=ll.Polynomial(M)).predict(x_test) for t in T])


def compute_squared_bias(Y, h):
    return np.mean((np.mean(Y, axis=0) - h) ** 2)


def compute_variance(Y):
    return np.var(Y, axis=0).mean()


@correct("expectation_and_variance")
def _(values, probabilities):
    m = sum(p * a for a, p in zip(values, probabilities, strict=True))
    return m, sum(p * (a - m) ** 2 for a, p in zip(values, probabilities, strict=True))


@correct("expectation_and_variance")
def _(values, probabilities):
    m = np.average(values, weights=probabilities)
    return [m, probabilities @ values**2 - m**2]


@wrong(
    "expectation_and_variance",
    "takes the mean of the weighted terms, not their sum",
    "divided_again",
)
def _(values, probabilities):
    m = np.mean(values * probabilities)
    return m, np.mean(probabilities * (values - m) ** 2)


@wrong(
    "expectation_and_variance",
    "squares the probability along with the distance",
    "probabilities_squared",
)
def _(values, probabilities):
    m = values @ probabilities
    return m, np.sum((probabilities * (values - m)) ** 2)


@wrong("expectation_and_variance", "measures the distances from the plain mean", "plain_centre")
def _(values, probabilities):
    return values @ probabilities, probabilities @ (values - values.mean()) ** 2


@correct("shrunk_mean_terms")
def _(c, h, sigma, N):
    return (c * h - h) ** 2, c**2 * sigma**2 / N, sigma**2


@correct("shrunk_mean_terms")
def _(c, h, sigma, N):
    return np.square([(1 - c) * h, c * sigma / np.sqrt(N), sigma])


@wrong("shrunk_mean_terms", "forgets that N variances are added", "N_squared")
def _(c, h, sigma, N):
    return (c * h - h) ** 2, (c / N) ** 2 * sigma**2, sigma**2


@wrong("shrunk_mean_terms", "leaves h out of the bias", "no_h")
def _(c, h, sigma, N):
    return (1 - c) ** 2, c**2 * sigma**2 / N, sigma**2


@wrong("shrunk_mean_terms", "uses sigma as the variance throughout", "sigma_for_variance")
def _(c, h, sigma, N):
    return (c * h - h) ** 2, c**2 * sigma / N, sigma


@correct("squared_bias")
def _(Y, h):
    total = 0
    for p in range(len(h)):
        total += (sum(Y[:, p]) / len(Y) - h[p]) ** 2
    return total / len(h)


@correct("squared_bias")
def _(Y, h):
    return np.linalg.norm((Y - h).mean(0)) ** 2 / h.size


@wrong("squared_bias", "averages along the wrong axis", "wrong_axis")
def _(Y, h):
    return np.mean((Y.mean(axis=1) - h) ** 2)


@wrong("squared_bias", "gives no axis", "one_number_for_all_fits")
def _(Y, h):
    return np.mean((Y.mean() - h) ** 2)


@wrong("squared_bias", "divides by L, not P", "divided_by_L")
def _(Y, h):
    return np.sum((Y.mean(axis=0) - h) ** 2) / len(Y)


@correct("prediction_variance")
def _(Y):
    return np.mean([np.mean((column - column.mean()) ** 2) for column in Y.T])


@correct("prediction_variance")
def _(Y):
    return np.mean((Y**2).mean(0) - Y.mean(0) ** 2)


@wrong("prediction_variance", "takes the variance of the average fit", "variance_of_average")
def _(Y):
    return np.var(Y.mean(axis=0))


@wrong("prediction_variance", "divides by L only", "sum_over_inputs")
def _(Y):
    return np.sum((Y - Y.mean(axis=0)) ** 2) / len(Y)


@wrong("prediction_variance", "squares outside the mean", "always_zero")
def _(Y):
    return np.mean(Y - Y.mean(axis=0)) ** 2


@correct("error_two_ways")
def _(Y, T_test, h, sigma):
    return np.mean((Y - T_test) ** 2), compute_squared_bias(Y, h) + compute_variance(Y) + sigma**2


@correct("error_two_ways")
def _(Y, T_test, h, sigma):
    return sum((Y - T_test).ravel() ** 2) / Y.size, np.mean((Y - h) ** 2) + sigma * sigma


@wrong("error_two_ways", "squares the squared bias again", "squared_twice")
def _(Y, T_test, h, sigma):
    return np.mean((Y - T_test) ** 2), compute_squared_bias(Y, h) ** 2 + compute_variance(
        Y
    ) + sigma**2


@wrong("error_two_ways", "measures the error of the average fit", "error_of_average")
def _(Y, T_test, h, sigma):
    return np.mean((Y.mean(0) - T_test) ** 2), compute_squared_bias(Y, h) + compute_variance(
        Y
    ) + sigma**2


@wrong("error_two_ways", "estimates the noise from the test targets", "noise_measured")
def _(Y, T_test, h, sigma):
    return np.mean((Y - T_test) ** 2), compute_squared_bias(Y, h) + compute_variance(Y) + np.mean(
        (T_test - h) ** 2
    )


@correct("degree_study")
def _(x, T, x_test, h, degrees):
    predictions = [predict_each_dataset(x, T, x_test, M) for M in degrees]
    return [compute_squared_bias(Y, h) for Y in predictions], [
        compute_variance(Y) for Y in predictions
    ]


@correct("degree_study")
def _(x, T, x_test, h, degrees):
    predictions = [(np.vander(x_test, M + 1) @ np.polyfit(x, T.T, M)).T for M in degrees]
    return np.array([(compute_squared_bias(Y, h), compute_variance(Y)) for Y in predictions]).T


@wrong("degree_study", "never empties the list of fits", "fits_pile_up")
def _(x, T, x_test, h, degrees):
    Y, biases, variances = [], [], []
    for M in degrees:
        Y.extend(predict_each_dataset(x, T, x_test, M))
        biases.append(compute_squared_bias(Y, h))
        variances.append(compute_variance(Y))
    return biases, variances


@wrong("degree_study", "uses the position in the list as the degree", "position_for_degree")
def _(x, T, x_test, h, degrees):
    predictions = [predict_each_dataset(x, T, x_test, M) for M in range(len(degrees))]
    return [compute_squared_bias(Y, h) for Y in predictions], [
        compute_variance(Y) for Y in predictions
    ]


@wrong(
    "degree_study",
    "keeps only the last fit of each degree",
    "`predict_each_dataset(x, T, x_test, M)[-1:]` should not be sliced.",
)
def _(x, T, x_test, h, degrees):
    predictions = [predict_each_dataset(x, T, x_test, M)[-1:] for M in degrees]
    return [compute_squared_bias(Y, h) for Y in predictions], [
        compute_variance(Y) for Y in predictions
    ]


@correct("expectation_and_variance")
def _(values, probabilities):
    squared_differences = np.subtract.outer(values, values) ** 2
    return np.average(
        values, weights=probabilities
    ), probabilities @ squared_differences @ probabilities / 2


@wrong("expectation_and_variance", "does not weight the variance", "unweighted_variance")
def _(values, probabilities):
    m = probabilities @ values
    return m, np.mean((values - m) ** 2)


@correct("shrunk_mean_terms")
def _(c, h, sigma, N):
    return np.square([h - c * h, c * sigma / np.sqrt(N), sigma])


@wrong("shrunk_mean_terms", "does not square c in the variance", "c_not_squared")
def _(c, h, sigma, N):
    return (c * h - h) ** 2, c * sigma**2 / N, sigma**2


@wrong("shrunk_mean_terms", "leaves out N", "one_target")
def _(c, h, sigma, N):
    return (c * h - h) ** 2, c**2 * sigma**2, sigma**2


@wrong("shrunk_mean_terms", "gives sigma as the noise", "noise_not_squared")
def _(c, h, sigma, N):
    return (c * h - h) ** 2, c**2 * sigma**2 / N, sigma


@correct("squared_bias")
def _(Y, h):
    return np.linalg.norm(sum(row - h for row in Y)) ** 2 / len(Y) ** 2 / len(h)


@wrong("squared_bias", "squares before averaging the fits", "each_fit")
def _(Y, h):
    return np.mean((Y - h) ** 2)


@correct("prediction_variance")
def _(Y):
    return np.mean((Y[:, None] - Y[None]) ** 2) / 2


@wrong("prediction_variance", "subtracts the row means without keeping the axis", "row_means")
def _(Y):
    return np.mean((Y - Y.mean(axis=1)) ** 2)


@wrong("prediction_variance", "puts the axis on the outer mean", "axis_on_outer_mean")
def _(Y):
    return np.mean((Y - Y.mean()) ** 2, axis=0)


@wrong("prediction_variance", "does not average over the inputs", "not_averaged")
def _(Y):
    return np.mean((Y - Y.mean(axis=0)) ** 2, axis=0)


@correct("error_two_ways")
def _(Y, T_test, h, sigma):
    return np.linalg.norm(Y - T_test) ** 2 / Y.size, np.mean((Y - h) ** 2 + sigma**2)


@wrong("error_two_ways", "adds sigma unsquared", "noise_not_squared")
def _(Y, T_test, h, sigma):
    return np.mean((Y - T_test) ** 2), np.mean((Y.mean(axis=0) - h) ** 2) + Y.var(
        axis=0
    ).mean() + sigma


@wrong("error_two_ways", "measures against the truth", "error_from_truth")
def _(Y, T_test, h, sigma):
    return np.mean((Y - h) ** 2), np.mean((Y.mean(axis=0) - h) ** 2) + Y.var(
        axis=0
    ).mean() + sigma**2


@correct("degree_study")
def _(x, T, x_test, h, degrees):
    Y = np.array(
        [T @ np.linalg.pinv(np.vander(x, M + 1)).T @ np.vander(x_test, M + 1).T for M in degrees]
    )
    return ((Y.mean(axis=1) - h) ** 2).mean(axis=1), Y.var(axis=1).mean(axis=1)


@wrong("degree_study", "predicts at the training inputs", "training_inputs")
def _(x, T, x_test, h, degrees):
    predictions = [
        np.array([ll.fit(x, t, features=ll.Polynomial(M)).predict(x) for t in T]) for M in degrees
    ]
    return [np.mean((Y.mean(axis=0) - h) ** 2) for Y in predictions], [
        Y.var(axis=0).mean() for Y in predictions
    ]


@wrong("degree_study", "fits all the training sets in one call", "not_a_row")
def _(x, T, x_test, h, degrees):
    predictions = [ll.fit(x, T, features=ll.Polynomial(M)).predict(x_test) for M in degrees]
    return [np.mean((Y.mean(axis=0) - h) ** 2) for Y in predictions], [
        Y.var(axis=0).mean() for Y in predictions
    ]


def summarize_fits(fits, h):
    bias_squared, variance = np.mean((np.mean(fits, axis=0) - h) ** 2), np.var(fits, axis=0).mean()
    return "variance" if variance > bias_squared else "bias", bias_squared, variance


@correct("find_dominant_term")
def _(learner, h, sigma, rng):
    return summarize_fits([learner(rng.normal(h, sigma)) for _ in range(50)], h)


@correct("find_dominant_term")
def _(learner, h, sigma, rng):
    total, total_of_squares = 0, 0
    for _ in range(300):
        y = learner(h + sigma * rng.standard_normal(len(h)))
        total, total_of_squares = total + y, total_of_squares + y**2
    mean = total / 300
    bias_squared, variance = np.mean((mean - h) ** 2), np.mean(total_of_squares / 300 - mean**2)
    return ["bias", "variance"][int(variance > bias_squared)], bias_squared, variance


@wrong("find_dominant_term", "simulates two training sets", "too_few_repetitions")
def _(learner, h, sigma, rng):
    return summarize_fits([learner(rng.normal(h, sigma)) for _ in range(2)], h)


@wrong("find_dominant_term", "draws the noise outside the loop", "same_noise")
def _(learner, h, sigma, rng):
    t = rng.normal(h, sigma)
    return summarize_fits([learner(t) for _ in range(100)], h)


@wrong("find_dominant_term", "fits the noise-free targets for bias²", "noise_free_fit_for_average")
def _(learner, h, sigma, rng):
    term, _, variance = summarize_fits([learner(rng.normal(h, sigma)) for _ in range(100)], h)
    return term, np.mean((learner(h) - h) ** 2), variance


@wrong("find_dominant_term", "squares before averaging the fits", "error_for_bias")
def _(learner, h, sigma, rng):
    Y = np.array([learner(rng.normal(h, sigma)) for _ in range(150)])
    return "bias", np.mean((Y - h) ** 2), Y.var(axis=0).mean()
