"""Correct and wrong answers to notebook 14, written from its student edition alone."""

import math

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


@correct("huber_loss")
def _(z, t, delta):
    values, slopes = [], []
    for r in z - t:
        if abs(r) <= delta:
            values.append(r * r / 2)
            slopes.append(r)
        else:
            values.append(delta * (abs(r) - delta / 2))
            slopes.append(delta if r > 0 else -delta)
    return values, slopes


@correct("huber_loss")
def evaluate_huber(z, t, delta):
    slopes = np.clip(z - t, -delta, delta)
    return slopes * (z - t - slopes / 2), slopes


@wrong("huber_loss", "tests r, not its size", "one_sided")
def _(z, t, delta):
    r = z - t
    is_quadratic = r <= delta
    values = np.where(is_quadratic, r**2 / 2, delta * (abs(r) - delta / 2))
    return values, np.where(is_quadratic, r, delta * np.sign(r))


@wrong("huber_loss", "no absolute value in the outer piece", "no_absolute_value")
def _(z, t, delta):
    r = z - t
    is_quadratic = abs(r) <= delta
    return np.where(is_quadratic, r**2 / 2, delta * (r - delta / 2)), np.where(
        is_quadratic, r, delta
    )


@wrong("huber_loss", "drops the brackets of the outer piece", "outer_brackets")
def _(z, t, delta):
    r = z - t
    values = np.where(abs(r) <= delta, r**2 / 2, delta * abs(r) - delta / 2)
    return values, np.clip(r, -delta, delta)


@correct("hinge_loss")
def _(z, t):
    signs = [1 if target == 1 else -1 for target in t]
    values = [max(0, 1 - s * score) for s, score in zip(signs, z)]
    return np.array(values), np.array([-s if v > 0 else 0 for s, v in zip(signs, values)])


@correct("hinge_loss")
def _(z, t):
    values = np.where(t == 1, 1 - z, 1 + z).clip(min=0)
    return values, (1 - 2 * t) * np.sign(values)


@wrong("hinge_loss", "takes s as np.sign(t)", "targets_as_signs")
def _(z, t):
    s = np.sign(t)
    return np.maximum(0, 1 - s * z), np.where(s * z < 1, -s, 0)


@wrong("hinge_loss", "the slope is never switched off", "never_flat")
def _(z, t):
    s = 2 * t - 1
    return np.maximum(0, 1 - s * z), -s


@wrong("hinge_loss", "takes s as the sign of the score", "sign_of_score")
def _(z, t):
    s = np.sign(z)
    return np.maximum(0, 1 - s * z), np.where(s * z < 1, -s, 0)


def make_loss(value, derivative, prediction=lambda z: z):
    class CustomLoss(ll.Loss):
        def value(self, z, t):
            return value(z, t)

        def derivative(self, z, t):
            return derivative(z, t)

        def prediction(self, z):
            return prediction(z)

    return CustomLoss()


def make_poisson_loss():
    return make_loss(lambda z, t: np.exp(z) - t * z, lambda z, t: np.exp(z) - t, np.exp)


@correct("poisson_regression")
def _(X, t, lam, X_new):
    class Poisson(ll.Loss):
        def value(self, z, t):
            return np.array([np.exp(a) - k * a + math.lgamma(k + 1) for a, k in zip(z, t)])

        def derivative(self, z, t):
            return self.prediction(z) - t

        def prediction(self, z):
            return np.e**z

    return ll.fit(X, t, loss=Poisson(), regularizer=ll.L2(lam)).predict(X_new)


@correct("poisson_regression")
def _(X, t, lam, X_new):
    model = ll.fit(X, t, loss=make_poisson_loss(), regularizer=ll.L2(lam))
    return np.exp(X_new @ model.w + model.b)


@wrong("poisson_regression", "never passes the loss", "loss_not_passed")
def _(X, t, lam, X_new):
    return ll.fit(X, t, regularizer=ll.L2(lam)).predict(X_new)


@wrong("poisson_regression", "exponentiates twice", "exp_twice")
def _(X, t, lam, X_new):
    return np.exp(ll.fit(X, t, loss=make_poisson_loss(), regularizer=ll.L2(lam)).predict(X_new))


@wrong(
    "poisson_regression",
    "the methods have no self",
    "with its `def` line. A method takes `self` first.",
)
def _(X, t, lam, X_new):
    class Poisson(ll.Loss):
        def value(z, t):
            return np.exp(z) - t * z

        def derivative(z, t):
            return np.exp(z) - t

        def prediction(z):
            return np.exp(z)

    return ll.fit(X, t, loss=Poisson(), regularizer=ll.L2(lam)).predict(X_new)


@correct("roughness_penalty")
def evaluate_roughness(w):
    value, gradient = 0, np.zeros(len(w))
    for j in range(len(w) - 1):
        step = w[j + 1] - w[j]
        value += step**2 / 2
        gradient[j] -= step
        gradient[j + 1] += step
    return value, gradient


@correct("roughness_penalty")
def _(w):
    A = np.diff(np.eye(len(w)), axis=0)
    return np.linalg.norm(A @ w) ** 2 / 2, A.T @ A @ w


@wrong("roughness_penalty", "overwrites instead of adding", "overwritten")
def _(w):
    gradient = np.zeros(len(w))
    for j in range(len(w) - 1):
        gradient[j] = w[j] - w[j + 1]
        gradient[j + 1] = w[j + 1] - w[j]
    return np.sum(np.diff(w) ** 2) / 2, gradient


@wrong("roughness_penalty", "the loop starts at 1, as the formula does", "first_step_missed")
def _(w):
    value, gradient = evaluate_roughness(w[1:])
    return value, np.r_[0, gradient]


@wrong("roughness_penalty", "squares the sum", "square_of_sum")
def _(w):
    return np.sum(np.diff(w)) ** 2 / 2, evaluate_roughness(w)[1]


def make_huber_loss(delta):
    return make_loss(
        lambda z, t: evaluate_huber(z, t, delta)[0], lambda z, t: evaluate_huber(z, t, delta)[1]
    )


class RoughnessPenalty(ll.Regularizer):
    def value(self, w):
        return evaluate_roughness(w)[0]

    def gradient(self, w):
        return evaluate_roughness(w)[1]


@correct("robust_smooth_fit")
def _(X, t, delta, lam):
    model = ll.fit(X, t, loss=make_huber_loss(delta), regularizer=RoughnessPenalty(lam))
    return model.w, model.b


@correct("robust_smooth_fit")
def _(X, t, delta, lam):
    class SmoothnessPenalty(ll.Regularizer):
        def __init__(self):
            super().__init__(lam)

        def value(self, w):
            return 0.5 * sum(np.diff(w) ** 2)

        def gradient(self, w):
            return -np.diff(np.r_[0, np.diff(w), 0])

    model = ll.fit(X, t, loss=make_huber_loss(delta), regularizer=SmoothnessPenalty())
    return list(model.w), float(model.b)


@wrong(
    "robust_smooth_fit",
    "value returns the whole pair",
    "For scores of shape (11,), CustomLoss() gave values of shape",
)
def _(X, t, delta, lam):
    loss = make_loss(
        lambda z, t: evaluate_huber(z, t, delta), lambda z, t: evaluate_huber(z, t, delta)
    )
    model = ll.fit(X, t, loss=loss, regularizer=RoughnessPenalty(lam))
    return model.w, model.b


@wrong(
    "robust_smooth_fit",
    "calls the regularizer's method derivative",
    "SmoothnessPenalty needs a method gradient(self, w).",
)
def _(X, t, delta, lam):
    class SmoothnessPenalty(ll.Regularizer):
        def value(self, w):
            return evaluate_roughness(w)[0]

        def derivative(self, w):
            return evaluate_roughness(w)[1]

    model = ll.fit(X, t, loss=make_huber_loss(delta), regularizer=SmoothnessPenalty(lam))
    return model.w, model.b


@wrong("robust_smooth_fit", "standardizes the features", "standardised")
def _(X, t, delta, lam):
    model = ll.fit(
        X,
        t,
        features=ll.Standardize(),
        loss=make_huber_loss(delta),
        regularizer=RoughnessPenalty(lam),
    )
    return model.w, model.b


def fit_ridge(pair, lam):
    return ll.fit(*pair, features=ll.Standardize(), regularizer=ll.L2(lam))


def compute_rms_error(model, pair):
    return ll.rms_error(model.predict(pair[0]), pair[1])


@correct("honest_test_score")
def _(train, validation, test, lams):
    search = ll.grid_search(lambda lam: fit_ridge(train, lam), lams, validation)
    return search.best, compute_rms_error(search.model, test)


@correct("honest_test_score")
def _(train, validation, test, lams):
    X, t = train
    mean, std = X.mean(axis=0), X.std(axis=0)
    A = (X - mean) / std

    def compute_error(lam, pair):
        w = np.linalg.solve(A.T @ A + len(t) * lam * np.eye(A.shape[1]), A.T @ t)
        return np.sqrt(np.mean(((pair[0] - mean) / std @ w + t.mean() - pair[1]) ** 2))

    best_lam = min(lams, key=lambda lam: compute_error(lam, validation))
    return best_lam, compute_error(best_lam, test)


@wrong("honest_test_score", "tests the last model of the loop", "last_model_tested")
def _(train, validation, test, lams):
    best_lam = min(lams, key=lambda lam: compute_rms_error(fit_ridge(train, lam), validation))
    return best_lam, compute_rms_error(fit_ridge(train, lams[-1]), test)


@wrong("honest_test_score", "returns the position of lam", "position_returned")
def _(train, validation, test, lams):
    best_lam = np.argmin([compute_rms_error(fit_ridge(train, lam), validation) for lam in lams])
    return best_lam, compute_rms_error(fit_ridge(train, lams[best_lam]), test)


@wrong("honest_test_score", "does not scale the test inputs", "test_not_scaled")
def _(train, validation, test, lams):
    scale = ll.Standardize().learn(train[0])
    models = [ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam)) for lam in lams]
    best_lam = np.argmin(
        [
            compute_rms_error(candidate, (scale(validation[0]), validation[1]))
            for candidate in models
        ]
    )
    return lams[best_lam], compute_rms_error(models[best_lam], test)


@correct("huber_loss")
def _(z, t, delta):
    slopes = np.clip(z - t, -delta, delta)
    return slopes * (z - t - slopes / 2), slopes


@wrong("huber_loss", "loses the sign of the outer slope", "outer_slope_unsigned")
def _(z, t, delta):
    r = z - t
    is_quadratic = abs(r) <= delta
    return np.where(is_quadratic, r**2 / 2, delta * (abs(r) - delta / 2)), np.where(
        is_quadratic, r, delta
    )


@wrong("huber_loss", "tests the whole array with if", "`&`, `|`, `np.maximum` and `np.minimum`.")
def _(z, t, delta):
    r = z - t
    if abs(r) <= delta:
        return r**2 / 2, r
    return delta * (abs(r) - delta / 2), delta * np.sign(r)


@correct("hinge_loss")
def _(z, t):
    s = (-1.0) ** (t + 1)
    return (1 - s * z).clip(min=0), -s * np.heaviside(1 - s * z, 0)


@wrong("hinge_loss", "gives a slope of -1 to both classes", "slope_along_margin")
def _(z, t):
    s = 2 * t - 1
    return np.maximum(0, 1 - s * z), np.where(s * z < 1, -1, 0)


@wrong("hinge_loss", "uses np.max for np.maximum", "array_for_integer")
def _(z, t):
    s = 2 * t - 1
    return np.max(0, 1 - s * z), np.where(s * z < 1, -s, 0)


@correct("poisson_regression")
def _(X, t, lam, X_new):
    class PoissonLoss(ll.Loss):
        def prediction(self, z):
            return np.e**z

        def value(self, z, t):
            return self.prediction(z) - t * z + np.array([math.lgamma(n + 1) for n in t])

        def derivative(self, z, t):
            return self.prediction(z) - t

    model = ll.fit(X, t, loss=PoissonLoss(), regularizer=ll.L2(lam))
    return np.exp(X_new @ model.w + model.b)


@wrong("poisson_regression", "has no prediction method", "scores_for_counts")
def _(X, t, lam, X_new):
    class PoissonLoss(ll.Loss):
        def value(self, z, t):
            return np.exp(z) - t * z

        def derivative(self, z, t):
            return np.exp(z) - t

    return ll.fit(X, t, loss=PoissonLoss(), regularizer=ll.L2(lam)).predict(X_new)


@wrong(
    "poisson_regression",
    "hands over the class and not an instance",
    "loss=PoissonLoss is a class. Add parentheses: PoissonLoss(...).",
)
def _(X, t, lam, X_new):
    class PoissonLoss(ll.Loss):
        def value(self, z, t):
            return np.exp(z) - t * z

        def derivative(self, z, t):
            return np.exp(z) - t

        def prediction(self, z):
            return np.exp(z)

    return ll.fit(X, t, loss=PoissonLoss, regularizer=ll.L2(lam)).predict(X_new)


@wrong(
    "poisson_regression",
    "leaves self out of the methods",
    "with its `def` line. A method takes `self` first.",
)
def _(X, t, lam, X_new):
    class PoissonLoss(ll.Loss):
        def value(z, t):
            return np.exp(z) - t * z

        def derivative(z, t):
            return np.exp(z) - t

        def prediction(self, z):
            return np.exp(z)

    return ll.fit(X, t, loss=PoissonLoss(), regularizer=ll.L2(lam)).predict(X_new)


@correct("roughness_penalty")
def _(w):
    gradient = np.convolve(np.pad(w, 1, mode="edge"), [-1, 2, -1], mode="valid")
    return w @ gradient / 2, gradient


@wrong("roughness_penalty", "has the signs of the gradient reversed", "gradient_sign")
def _(w):
    d = np.diff(w)
    return d @ d / 2, np.r_[d, 0] - np.r_[0, d]


@wrong(
    "roughness_penalty", "overwrites where it should add", "it overwrites what it should build on."
)
def _(w):
    d, gradient = np.diff(w), np.zeros(len(w))
    gradient[:-1] = -d
    gradient[1:] = d
    return d @ d / 2, gradient


@wrong(
    "roughness_penalty",
    "has the wrong sign for the first weight",
    "`gradient` is wrong only in its first entry. `value` is right.",
)
def _(w):
    d, gradient = np.diff(w), np.zeros(len(w))
    gradient[0], gradient[-1] = w[1] - w[0], w[-1] - w[-2]
    gradient[1:-1] = 2 * w[1:-1] - w[:-2] - w[2:]
    return d @ d / 2, gradient


@correct("robust_smooth_fit")
def _(X, t, delta, lam):
    steps = np.diff(np.eye(X.shape[1]), axis=0)

    class RobustLoss(ll.Loss):
        def derivative(self, z, t):
            return np.clip(z - t, -delta, delta)

        def value(self, z, t):
            slopes = self.derivative(z, t)
            return slopes * (z - t - slopes / 2)

    class SmoothnessPenalty(ll.Regularizer):
        def value(self, w):
            return w @ self.gradient(w) / 2

        def gradient(self, w):
            return steps.T @ steps @ w

    model = ll.fit(X, t, loss=RobustLoss(), regularizer=SmoothnessPenalty(lam=lam))
    return [list(model.w), model.b]


@wrong("robust_smooth_fit", "multiplies by lam inside the regularizer", "lam_twice")
def _(X, t, delta, lam):
    class SmoothnessPenalty(ll.Regularizer):
        def value(self, w):
            return lam * np.sum(np.diff(w) ** 2) / 2

        def gradient(self, w):
            return lam * (np.r_[0, np.diff(w)] - np.r_[np.diff(w), 0])

    class RobustLoss(ll.Loss):
        def value(self, z, t):
            size = abs(z - t)
            return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))

        def derivative(self, z, t):
            return np.clip(z - t, -delta, delta)

    model = ll.fit(X, t, loss=RobustLoss(), regularizer=SmoothnessPenalty(lam))
    return model.w, model.b


@wrong(
    "robust_smooth_fit",
    "calls the regularizer's method derivative",
    "SmoothnessPenalty needs a method gradient(self, w).",
)
def _(X, t, delta, lam):
    class SmoothnessPenalty(ll.Regularizer):
        def value(self, w):
            return np.sum(np.diff(w) ** 2) / 2

        def derivative(self, w):
            return np.r_[0, np.diff(w)] - np.r_[np.diff(w), 0]

    class RobustLoss(ll.Loss):
        def value(self, z, t):
            size = abs(z - t)
            return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))

        def derivative(self, z, t):
            return np.clip(z - t, -delta, delta)

    model = ll.fit(X, t, loss=RobustLoss(), regularizer=SmoothnessPenalty(lam))
    return model.w, model.b


@wrong(
    "robust_smooth_fit",
    "returns the whole pair from both methods",
    "Is a whole array put where one number belongs?",
)
def _(X, t, delta, lam):
    def evaluate_roughness(w):
        d = np.diff(w)
        return d @ d / 2, np.r_[0, d] - np.r_[d, 0]

    class SmoothnessPenalty(ll.Regularizer):
        def value(self, w):
            return evaluate_roughness(w)

        def gradient(self, w):
            return evaluate_roughness(w)

    class RobustLoss(ll.Loss):
        def value(self, z, t):
            size = abs(z - t)
            return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))

        def derivative(self, z, t):
            return np.clip(z - t, -delta, delta)

    model = ll.fit(X, t, loss=RobustLoss(), regularizer=SmoothnessPenalty(lam))
    return model.w, model.b


@correct("honest_test_score")
def _(train, validation, test, lams):
    X, t = train
    mean, std = X.mean(axis=0), X.std(axis=0)
    A = (X - mean) / std

    def compute_error(lam, part):
        w = np.linalg.solve(A.T @ A + len(t) * lam * np.eye(len(mean)), A.T @ (t - t.mean()))
        return np.sqrt(np.mean(((part[0] - mean) / std @ w + t.mean() - part[1]) ** 2))

    best_lam = min(lams, key=lambda lam: compute_error(lam, validation))
    return best_lam, compute_error(best_lam, test)


@wrong("honest_test_score", "reports the validation error", "validation_reported")
def _(train, validation, test, lams):
    models = [ll.fit(*train, features=ll.Standardize(), regularizer=ll.L2(lam)) for lam in lams]
    errors = [ll.rms_error(candidate.predict(validation[0]), validation[1]) for candidate in models]
    return lams[np.argmin(errors)], min(errors)


@wrong(
    "honest_test_score",
    "learns the scale from training and validation rows",
    "scaled_with_validation",
)
def _(train, validation, test, lams):
    scale = ll.Standardize().learn(np.vstack([train[0], validation[0]]))
    models = [ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam)) for lam in lams]
    best_lam = np.argmin(
        [
            ll.rms_error(candidate.predict(scale(validation[0])), validation[1])
            for candidate in models
        ]
    )
    return lams[best_lam], ll.rms_error(models[best_lam].predict(scale(test[0])), test[1])
