"""Held-out answers, set E, for the exercises of notebooks 00 to 15.

WRONG_ANSWERS: 100 tuples (exercise_name, cause, source).
CORRECT_ANSWERS: 40 tuples (exercise_name, style, source).

Each source is a complete cell that assumes np and ll are imported. The answers are model-written
and model-labelled, without access to the checker. random.Random(5) assigned each wrong answer's
exercise and fault style before the fault was written. The styles, in file order, are: pasted code
(20), two faults (20), misunderstanding or typo (15), other convention (25), loop bug (20).
"""

WRONG_ANSWERS = [
    (
        "cosine_rate",
        "The pasted warm-restart scheduler keeps k % updates, so the rate returns to first at k ="
        " updates instead of staying at last.",
        """\
def cosine_rate(k, first, last, updates):
    t_cur = k % updates
    eta_max, eta_min = first, last
    return eta_min + (eta_max - eta_min) * (1 + np.cos(np.pi * t_cur / updates)) / 2
""",
    ),
    (
        "gradient_descent",
        "A learning-rate decay of 1 / (1 + 0.01 * epoch) is left over from the pasted training "
        "loop.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    decay = 0.01
    for epoch in range(steps):
        lr = learning_rate / (1 + decay * epoch)
        error = X @ w + b - t
        w, b = w - lr * X.T @ error / len(t), b - lr * error.mean()
    return w, b
""",
    ),
    (
        "height_above_chord",
        "The absolute value left from an interpolation-error routine also counts distances below "
        "the chord.",
        """\
def height_above_chord(f, u, v, n):
    errors = []
    for theta in np.linspace(0, 1, n):
        exact = f((1 - theta) * u + theta * v)
        interpolated = (1 - theta) * f(u) + theta * f(v)
        errors.append(abs(exact - interpolated))
    return max(errors)
""",
    ),
    (
        "winning_class",
        "A ReLU left from a neural-network layer zeroes negative scores, so rows with only "
        "negative scores get class 0.",
        """\
def winning_class(X, W, b):
    activations = np.maximum(0, X @ W.T + b)
    return np.argmax(activations, axis=1)
""",
    ),
    (
        "error_two_ways",
        "The pasted variance line keeps its square root from an error-bar plot, so predicted adds"
        " the RMS spread instead of the variance.",
        """\
def error_two_ways(Y, T_test, h, sigma):
    average = Y.mean(axis=0)
    bias2 = np.mean((average - h) ** 2)
    spread = np.sqrt(np.mean((Y - average) ** 2))
    return np.mean((Y - T_test) ** 2), bias2 + spread + sigma**2
""",
    ),
    (
        "sigmoid",
        "The output clip to [1e-7, 1 - 1e-7] left from a log-loss routine gives wrong values "
        "beyond about abs(z) = 16.",
        """\
def sigmoid(z):
    eps = 1e-7
    e = np.exp(-np.abs(z))
    p = np.where(z >= 0, 1 / (1 + e), e / (1 + e))
    return np.clip(p, eps, 1 - eps)
""",
    ),
    (
        "fraction_not_probabilities",
        "The slice that removed a bias column in the original code remains, so the scores of "
        "class 0 are never tested.",
        """\
def fraction_not_probabilities(Z):
    scores = Z[:, 1:]
    invalid = (scores < 0) | (scores > 1)
    return invalid.any(axis=1).mean()
""",
    ),
    (
        "best_learning_rate",
        "The pasted residual line still uses X and t, so runs are selected and scored on training"
        " cost instead of validation cost.",
        """\
def best_learning_rate(X, t, X_val, t_val, rates, steps):
    results = []
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        with np.errstate(all="ignore"):
            for _ in range(steps):
                r = X @ w + b - t
                w, b = w - rate * X.T @ r / len(t), b - rate * r.mean()
            r = X @ w + b - t
            results.append(0.5 * np.mean(r**2))
    i = np.nanargmin(results)
    return rates[i], results[i]
""",
    ),
    (
        "gaussian_map",
        "The row normalisation from a normalised RBF network remains, so each row is divided by "
        "its sum.",
        """\
def gaussian_map(x, centres, width):
    phi = np.exp(-0.5 * ((x[:, None] - centres) / width) ** 2)
    phi /= phi.sum(axis=1, keepdims=True)
    return phi
""",
    ),
    (
        "gaussian_nll",
        "The constant from a multivariate formula uses d = y.ndim, so log(2 pi) / 2 is added once"
        " instead of N times.",
        """\
def gaussian_nll(y, t, sigma):
    d = y.ndim
    log_det = len(y) * np.log(sigma**2)
    mahalanobis = np.sum((y - t) ** 2) / sigma**2
    return 0.5 * (d * np.log(2 * np.pi) + log_det + mahalanobis)
""",
    ),
    (
        "overshoot_share",
        "The mask from signed-label code tests t == -1, so class 0 overshoots are never included.",
        """\
def overshoot_share(z, t):
    loss = 0.5 * (z - t) ** 2
    mask = ((t == 1) & (z > 1)) | ((t == -1) & (z < -1))
    return loss[mask].sum() / loss.sum()
""",
    ),
    (
        "squared_bias",
        "The slice Y[:20] left from plotting code averages only the first 20 fits.",
        """\
def squared_bias(Y, h):
    curves = Y[:20]
    average_fit = curves.mean(axis=0)
    return np.mean((average_fit - h) ** 2)
""",
    ),
    (
        "ridge",
        "The line that exempts the intercept remains after centring, so the first feature's "
        "weight is unpenalised.",
        """\
def ridge(X, t, lam):
    Xc, tc = X - X.mean(axis=0), t - t.mean()
    penalty = len(t) * lam * np.eye(X.shape[1])
    penalty[0, 0] = 0
    w = np.linalg.solve(Xc.T @ Xc + penalty, Xc.T @ tc)
    return w, t.mean() - X.mean(axis=0) @ w
""",
    ),
    (
        "ridge",
        "Feature standardisation remains from another pipeline, so the penalty applies to "
        "standardised weights instead of the original weights.",
        """\
def ridge(X, t, lam):
    mu, sd = X.mean(axis=0), X.std(axis=0)
    Z = (X - mu) / sd
    beta = np.linalg.solve(Z.T @ Z / len(t) + lam * np.eye(X.shape[1]), Z.T @ t / len(t))
    w = beta / sd
    return w, t.mean() - mu @ w
""",
    ),
    (
        "classify",
        "The 0.5 threshold remains from logistic prediction code although the sigmoid was removed.",
        """\
def classify(X, w, b):
    probabilities = X @ w + b
    return (probabilities >= 0.5).astype(int)
""",
    ),
    (
        "huber_loss",
        "The gradient keeps the division by batch size from mean-loss code, so slopes are N times"
        " too small.",
        """\
def huber_loss(z, t, delta):
    r = z - t
    quadratic = np.minimum(np.abs(r), delta)
    loss = 0.5 * quadratic**2 + delta * (np.abs(r) - quadratic)
    grad = np.clip(r, -delta, delta) / z.shape[0]
    return loss, grad
""",
    ),
    (
        "train_logistic",
        "The factor y * (1 - y) remains from the squashed squared-error gradient.",
        """\
def train_logistic(X, t, lam, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        y = ll.sigmoid(X @ w + b)
        dz = (y - t) * y * (1 - y)
        w = w - learning_rate * (X.T @ dz / len(t) + lam * w)
        b = b - learning_rate * dz.mean()
    return w, b
""",
    ),
    (
        "roughness_penalty",
        "np.roll from periodic-boundary code adds a term between the last and first weights to "
        "both value and gradient.",
        """\
def roughness_penalty(w):
    forward = np.roll(w, -1) - w
    laplacian = np.roll(w, -1) - 2 * w + np.roll(w, 1)
    return 0.5 * np.sum(forward**2), -laplacian
""",
    ),
    (
        "voting_gate",
        "The bias from a majority gate remains, so the threshold is D // 2 + 1 and k is ignored.",
        """\
def voting_gate(D, k):
    required_votes = D // 2 + 1
    return np.ones(D), 0.5 - required_votes
""",
    ),
    (
        "bootstrap_interval",
        "The pasted interval for a mean divides the percentile distances by sqrt(N), so the "
        "interval is too narrow.",
        """\
def bootstrap_interval(metric, y, t, samples):
    values = np.array([metric(y[rows], t[rows]) for rows in samples])
    centre = values.mean()
    offsets = (np.percentile(values, [2.5, 97.5]) - centre) / np.sqrt(len(y))
    return centre + offsets[0], centre + offsets[1]
""",
    ),
    (
        "best_threshold",
        "The candidates omit a threshold above max(x), and mistakes are counted with x > r "
        "instead of x >= r.",
        """\
def best_threshold(x, t):
    candidates = np.unique(x)
    mistakes = [np.sum((x > r) != t) for r in candidates]
    return candidates[np.argmin(mistakes)]
""",
    ),
    (
        "robust_smooth_fit",
        "The Huber threshold is fixed at 1 instead of delta, and the penalty is ll.L2 instead of "
        "roughness.",
        """\
def robust_smooth_fit(X, t, delta, lam):
    class Loss(ll.Loss):
        def value(self, z, t):
            r = np.abs(z - t)
            return np.where(r <= 1, 0.5 * r**2, r - 0.5)

        def derivative(self, z, t):
            return np.clip(z - t, -1, 1)

    model = ll.fit(X, t, loss=Loss(), regularizer=ll.L2(lam))
    return model.w, model.b
""",
    ),
    (
        "uneven_noise_fit",
        "Rows are divided by sigmas squared instead of sigmas, and the column of ones is not "
        "scaled.",
        """\
def uneven_noise_fit(X, t, sigmas):
    scale = 1 / sigmas**2
    A = np.column_stack([np.ones(len(t)), X * scale[:, None]])
    v = np.linalg.lstsq(A, t * scale, rcond=None)[0]
    return v[1:], v[0]
""",
    ),
    (
        "numerical_gradient",
        "The central difference is divided by h instead of 2h, and the lower point is copied from"
        " the upper point, so it equals v.",
        """\
def numerical_gradient(f, v, h):
    gradient = np.zeros(len(v))
    for j in range(len(v)):
        up = v.astype(float)
        up[j] += h
        down = up.copy()
        down[j] -= h
        gradient[j] = (f(up) - f(down)) / h
    return gradient
""",
    ),
    (
        "roc_points",
        "The initial (0, 0) point is missing, and false alarms are divided by N instead of the "
        "number of negatives.",
        """\
def roc_points(z, t):
    thresholds = np.unique(z)[::-1]
    alarms = [np.sum((z >= r) & (t == 0)) / len(t) for r in thresholds]
    recalls = [np.mean(z[t == 1] >= r) for r in thresholds]
    return np.array(alarms), np.array(recalls)
""",
    ),
    (
        "laplace_nll",
        "The normaliser is log(s) instead of log(2s), and the terms are averaged instead of "
        "summed.",
        """\
def laplace_nll(y, t, s):
    return np.mean(np.log(s) + np.abs(y - t) / s)
""",
    ),
    (
        "predict",
        "The products are averaged over features instead of summed, and the bias is subtracted.",
        """\
def predict(X, w, b):
    return np.mean(X * w, axis=1) - b
""",
    ),
    (
        "choose_degree",
        "It returns the index plus 1 instead of the degree, and the errors are mean squared "
        "errors without the square root.",
        """\
def choose_degree(x_train, t_train, x_val, t_val, degrees):
    errors = []
    for degree in degrees:
        model = ll.fit(x_train, t_train, features=ll.Polynomial(degree))
        errors.append(np.mean((model.predict(x_val) - t_val) ** 2))
    return int(np.argmin(errors)) + 1, errors
""",
    ),
    (
        "one_hot_least_squares",
        "The ones column is last but the bias is read from the first row, and W is not transposed.",
        """\
def one_hot_least_squares(X, T):
    A = np.column_stack([X, np.ones(len(X))])
    V = np.linalg.lstsq(A, T, rcond=None)[0]
    return V[1:], V[0]
""",
    ),
    (
        "fourier_map",
        "The angle uses pi instead of 2 pi, and all sines precede all cosines instead of "
        "alternating.",
        """\
def fourier_map(x, harmonics, period):
    angles = np.pi * np.outer(x, np.arange(1, harmonics + 1)) / period
    return np.hstack([np.sin(angles), np.cos(angles)])
""",
    ),
    (
        "shrunk_mean_terms",
        "The variance has c instead of c squared, and the noise is sigma instead of sigma squared.",
        """\
def shrunk_mean_terms(c, h, sigma, N):
    return ((c - 1) * h) ** 2, c * sigma**2 / N, sigma
""",
    ),
    (
        "cost_gradient",
        "The residual omits b, and db is summed instead of averaged.",
        """\
def cost_gradient(X, t, w, b):
    r = X @ w - t
    return X.T @ r / len(t), r.sum()
""",
    ),
    (
        "logit",
        "The odds are inverted, and the logarithm is base 10 instead of natural.",
        """\
def logit(y):
    return np.log10((1 - y) / y)
""",
    ),
    (
        "softmax",
        "It subtracts the global maximum instead of each row's, so distant rows underflow, and it"
        " normalises columns instead of rows.",
        """\
def softmax(Z):
    E = np.exp(Z - Z.max())
    return E / E.sum(axis=0, keepdims=True)
""",
    ),
    (
        "r_squared",
        "The baseline is the mean prediction instead of the mean target, and the ratio is not "
        "subtracted from 1.",
        """\
def r_squared(y, t):
    return np.sum((y - t) ** 2) / np.sum((t - y.mean()) ** 2)
""",
    ),
    (
        "degree_study",
        "The bias term squares each fit's error before averaging, and the variance is across test"
        " inputs instead of fits.",
        """\
def degree_study(x, T, x_test, h, degrees):
    biases, variances = [], []
    for M in degrees:
        Y = np.array([ll.fit(x, t, features=ll.Polynomial(M)).predict(x_test) for t in T])
        biases.append(np.mean((Y - h) ** 2))
        variances.append(Y.var(axis=1).mean())
    return biases, variances
""",
    ),
    (
        "degree_study",
        "The bias is a mean absolute gap instead of a mean squared gap, and the variance divides "
        "by F - 1.",
        """\
def degree_study(x, T, x_test, h, degrees):
    biases, variances = [], []
    for M in degrees:
        Y = np.array([ll.fit(x, t, features=ll.Polynomial(M)).predict(x_test) for t in T])
        biases.append(np.abs(Y.mean(axis=0) - h).mean())
        variances.append(Y.var(axis=0, ddof=1).mean())
    return biases, variances
""",
    ),
    (
        "bootstrap_interval",
        "Only y is resampled while t is not, and the percentiles are 5 and 95 instead of 2.5 and "
        "97.5.",
        """\
def bootstrap_interval(metric, y, t, samples):
    values = [metric(y[rows], t) for rows in samples]
    return np.percentile(values, 5), np.percentile(values, 95)
""",
    ),
    (
        "softmax_gradient",
        "The residual is T - Y instead of Y - T, and both gradients are divided by K instead of N.",
        """\
def softmax_gradient(X, T, W, b):
    R = T - ll.softmax(X @ W.T + b)
    return R.T @ X / T.shape[1], R.sum(axis=0) / T.shape[1]
""",
    ),
    (
        "error_two_ways",
        "The measured error uses the average fit instead of each fit, and predicted adds sigma "
        "instead of sigma squared.",
        """\
def error_two_ways(Y, T_test, h, sigma):
    average = Y.mean(axis=0)
    measured = np.mean((average - T_test) ** 2)
    return measured, np.mean((average - h) ** 2) + Y.var(axis=0).mean() + sigma
""",
    ),
    (
        "area_by_pairs",
        "Scores are thresholded at 0 before pairs are compared, so the result is balanced "
        "accuracy instead of the ROC area.",
        """\
def area_by_pairs(z, t):
    y = (z >= 0).astype(float)
    difference = y[t == 1][:, None] - y[t == 0]
    return np.mean((difference > 0) + 0.5 * (difference == 0))
""",
    ),
    (
        "steps_to_escape",
        "It compares goal with the misclassification rate instead of the squashed squared-error "
        "cost.",
        """\
def steps_to_escape(X, t, start, learning_rate, steps, goal):
    w, b = start
    for k in range(steps + 1):
        y = ll.sigmoid(X @ w + b)
        if np.mean((y >= 0.5) != t) < goal:
            return k
        dz = (y - t) * y * (1 - y)
        w, b = w - learning_rate * X.T @ dz / len(t), b - learning_rate * dz.mean()
    return -1
""",
    ),
    (
        "mended_forecast",
        "It treats a quadratic as a bias plus a squared term and omits the linear term.",
        """\
def mended_forecast(years, t, new_years):
    centre = years.mean()
    slope, intercept = np.polyfit((years - centre) ** 2, t, 1)
    return slope * (new_years - centre) ** 2 + intercept
""",
    ),
    (
        "example_gradients",
        "It multiplies the residual by w instead of the input row, which differentiates with "
        "respect to x.",
        """\
def example_gradients(X, t, w, b):
    return np.outer(ll.sigmoid(X @ w + b) - t, w)
""",
    ),
    (
        "descend_until_flat",
        "It compares tolerance with the step length, learning_rate times the gradient, instead of"
        " the gradient's length.",
        """\
def descend_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    v = np.array(start, dtype=float)
    for k in range(max_steps):
        step = learning_rate * gradient(v)
        if np.linalg.norm(step) <= tolerance:
            return v, k
        v = v - step
    return v, max_steps
""",
    ),
    (
        "rms_residual",
        "It returns the standard deviation of the residuals, which removes their mean.",
        """\
def rms_residual(y, t):
    return np.std(y - t)
""",
    ),
    (
        "hinge_loss",
        "The slope is taken with respect to the margin instead of z, so its sign is wrong for "
        "class 0.",
        """\
def hinge_loss(z, t):
    margin = (2 * t - 1) * z
    return np.maximum(0, 1 - margin), np.where(margin < 1, -1.0, 0.0)
""",
    ),
    (
        "constraint_rows",
        "Only the features are multiplied by the sign, so the bias column is +1 for class 0 too.",
        """\
def constraint_rows(X, t):
    return np.column_stack([np.ones(len(t)), (2 * t - 1)[:, None] * X])
""",
    ),
    (
        "precision_and_recall",
        "Hits are counted as all correct decisions, including true negatives.",
        """\
def precision_and_recall(flagged, t):
    hits = np.sum(flagged == (t == 1))
    return hits / np.sum(flagged), hits / np.sum(t == 1)
""",
    ),
    (
        "signed_error_rate",
        "A typo puts the bias inside the product, X @ (w + b), so b is added to every weight.",
        """\
def signed_error_rate(X, s, w, b):
    return np.mean(np.where(X @ (w + b) >= 0, 1, -1) != s)
""",
    ),
    (
        "logistic_cross_entropy",
        "It passes 1 instead of 0 to logaddexp, computing log(e + exp(z)) instead of log(1 + "
        "exp(z)).",
        """\
def logistic_cross_entropy(z, t):
    return t * np.logaddexp(1, -z) + (1 - t) * np.logaddexp(1, z)
""",
    ),
    (
        "general_sgd",
        "It divides the gradient by the batch size although gradient already returns a mean.",
        """\
def general_sgd(gradient, X, T, start, epochs, schedule):
    W, b = start
    history, k = [], 0
    for epoch in epochs:
        for rows in epoch:
            dW, db = gradient(X[rows], T[rows], W, b)
            rate = schedule(k) / len(rows)
            W, b = W - rate * dW, b - rate * db
            k += 1
        history.append((W, b))
    return history
""",
    ),
    (
        "least_squares",
        "It fits w through the origin and then sets b to the mean residual, instead of fitting "
        "both jointly.",
        """\
def least_squares(X, t):
    w = np.linalg.lstsq(X, t, rcond=None)[0]
    return w, np.mean(t - X @ w)
""",
    ),
    (
        "least_squares",
        "It fits a separate univariate slope for each feature, ignoring correlations between "
        "features.",
        """\
def least_squares(X, t):
    Xc = X - X.mean(axis=0)
    w = Xc.T @ (t - t.mean()) / np.sum(Xc**2, axis=0)
    return w, t.mean() - X.mean(axis=0) @ w
""",
    ),
    (
        "largest_stable_rate",
        "It uses the largest diagonal entry of the Hessian instead of its largest eigenvalue.",
        """\
def largest_stable_rate(X):
    A = np.column_stack([np.ones(len(X)), X])
    return 2 / np.diag(A.T @ A / len(X)).max()
""",
    ),
    (
        "one_hot",
        "It uses the drop-first dummy coding of statistics packages, so class 0 has no column and"
        " the shape is (N, K - 1).",
        """\
def one_hot(t, K):
    return (t[:, None] == np.arange(1, K)).astype(float)
""",
    ),
    (
        "cost",
        "It uses Bishop's sum-of-squares error, half the sum, instead of half the mean.",
        """\
def cost(X, t, w, b):
    return 0.5 * np.sum((X @ w + b - t) ** 2)
""",
    ),
    (
        "expectation_and_variance",
        "np.cov with aweights applies the unbiased weighted-sample correction, dividing the "
        "variance by 1 - sum(p squared).",
        """\
def expectation_and_variance(values, probabilities):
    return np.average(values, weights=probabilities), float(np.cov(values, aweights=probabilities))
""",
    ),
    (
        "ridge_cost",
        "It uses Andrew Ng's convention, which divides the penalty by N as well.",
        """\
def ridge_cost(X, t, w, b, lam):
    m = len(t)
    return (np.sum((X @ w + b - t) ** 2) + lam * np.sum(w**2)) / (2 * m)
""",
    ),
    (
        "softmax_cross_entropy",
        "It reports the cross-entropy in bits, as information theory texts do, instead of nats.",
        """\
def softmax_cross_entropy(Z, T):
    log_p = Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)
    return -np.sum(T * log_p, axis=1) / np.log(2)
""",
    ),
    (
        "add_ones",
        "It uses Marsland's bias input of -1 instead of +1.",
        """\
def add_ones(X):
    return np.concatenate((-np.ones((len(X), 1)), X), axis=1)
""",
    ),
    (
        "likeliest_sigma",
        "It returns R's residual standard error, dividing by N - D - 1 instead of N.",
        """\
def likeliest_sigma(X, t):
    A = np.column_stack([np.ones(len(t)), X])
    r = t - A @ np.linalg.lstsq(A, t, rcond=None)[0]
    return np.sqrt(r @ r / (A.shape[0] - A.shape[1]))
""",
    ),
    (
        "xor_features",
        "It recodes inputs as -1 and +1, as in bipolar network texts, so the first two columns "
        "are not x1 and x2.",
        """\
def xor_features(X):
    S = 2 * X - 1
    return np.column_stack([S, S[:, 0] * S[:, 1]])
""",
    ),
    (
        "cheapest_threshold",
        "It uses the detection-cost convention of error rates within each class instead of error "
        "counts.",
        """\
def cheapest_threshold(y, t, thresholds, alarm_price):
    bills = [alarm_price * np.mean(y[t == 0] >= r) + np.mean(y[t == 1] < r) for r in thresholds]
    return thresholds[int(np.argmin(bills))]
""",
    ),
    (
        "zero_one_cost",
        "It uses the perceptron-text rule that a margin of at most 0 is a mistake, so class 1 "
        "examples with z = 0 count as wrong.",
        """\
def zero_one_cost(X, t, w, b):
    return np.mean((2 * t - 1) * (X @ w + b) <= 0)
""",
    ),
    (
        "logistic_sgd",
        "It advances the schedule once per epoch, as PyTorch schedulers usually do, instead of "
        "once per update.",
        """\
def logistic_sgd(X, t, epochs, schedule):
    w, b = np.zeros(X.shape[1]), 0.0
    for epoch_index, epoch in enumerate(epochs):
        rate = schedule(epoch_index)
        for rows in epoch:
            r = ll.sigmoid(X[rows] @ w + b) - t[rows]
            w, b = w - rate * X[rows].T @ r / len(rows), b - rate * r.mean()
    return w, b
""",
    ),
    (
        "calibration_table",
        "It returns (observed, predicted), the order of scikit-learn's calibration_curve.",
        """\
def calibration_table(y, t, edges):
    bins = np.digitize(y, edges) - 1
    prob_true = np.array([t[bins == i].mean() for i in range(len(edges) - 1)])
    prob_pred = np.array([y[bins == i].mean() for i in range(len(edges) - 1)])
    return prob_true, prob_pred
""",
    ),
    (
        "lasso_by_coordinates",
        "It minimises ISLR's RSS + lam * L1 norm, so the effective threshold is lam / (2N) "
        "instead of lam.",
        """\
def lasso_by_coordinates(X, t, lam, sweeps):
    Xc, tc = X - X.mean(axis=0), t - t.mean()
    w = np.zeros(X.shape[1])
    for _ in range(sweeps):
        for j in range(len(w)):
            r = tc - Xc @ w + w[j] * Xc[:, j]
            w[j] = ll.soft_threshold(Xc[:, j] @ r, lam / 2) / (Xc[:, j] @ Xc[:, j])
    return w, t.mean() - X.mean(axis=0) @ w
""",
    ),
    (
        "logistic_as_softmax",
        "It uses the reference-class convention with class 0 fixed at zero, so the rows and "
        "biases do not sum to zero.",
        """\
def logistic_as_softmax(w, b):
    return np.vstack([np.zeros_like(w), w]), np.array([0.0, b])
""",
    ),
    (
        "posterior_weights",
        "It treats spread as the variance, following the N(mean, variance) notation, instead of "
        "the standard deviation.",
        """\
def posterior_weights(mean0, mean1, spread, prior1):
    precision = np.eye(len(mean0)) / spread
    b = 0.5 * (mean0 @ precision @ mean0 - mean1 @ precision @ mean1)
    return precision @ (mean1 - mean0), b + np.log(prior1 / (1 - prior1))
""",
    ),
    (
        "weight_decay_step",
        "It decays the bias too, as torch.optim.SGD does with weight_decay on all parameters.",
        """\
def weight_decay_step(X, t, w, b, learning_rate, lam):
    r = X @ w + b - t
    dw, db = X.T @ r / len(t) + lam * w, r.mean() + lam * b
    return w - learning_rate * dw, b - learning_rate * db
""",
    ),
    (
        "epochs_to_reach",
        "It follows Keras histories, which omit the initial cost and index epochs from 0, so the "
        "count is 1 too small.",
        """\
def epochs_to_reach(X, t, goal, learning_rate, batch_size, max_epochs):
    optimizer = ll.SGD(learning_rate, batch_size=batch_size, epochs=max_epochs, warn=False)
    model = ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=optimizer)
    for epoch, loss in enumerate(model.history.cost[1:]):
        if loss <= goal:
            return epoch
    return None
""",
    ),
    (
        "accuracy_when_sure",
        "It returns selective-classification (coverage, risk), so the second value is the error "
        "rate instead of accuracy.",
        """\
def accuracy_when_sure(Y, t, level):
    accepted = Y.max(axis=1) >= level
    return accepted.mean(), np.mean(Y.argmax(axis=1)[accepted] != t[accepted])
""",
    ),
    (
        "average_miss",
        "It uses the robust-statistics meaning of MAD, taking the median absolute difference "
        "instead of the mean.",
        """\
def average_miss(y, t):
    return np.median(np.abs(np.ravel(y) - np.ravel(t)))
""",
    ),
    (
        "waiting_time_loss",
        "It uses the rate parameterisation of the exponential density, treating y as the rate "
        "instead of the mean.",
        """\
def waiting_time_loss(y, t):
    return y * t - np.log(y)
""",
    ),
    (
        "separable_pairs",
        "It numbers the columns from 1, as R and mathematical texts do, instead of from 0.",
        """\
def separable_pairs(X, t):
    D = X.shape[1]
    return [
        (j, k)
        for j in range(1, D + 1)
        for k in range(j + 1, D + 1)
        if ll.separating_weights(X[:, [j - 1, k - 1]], t) is not None
    ]
""",
    ),
    (
        "zero_one_slopes",
        "It uses the central-difference operator with offsets h / 2 and divisor h instead of "
        "offsets h and divisor 2h.",
        """\
def zero_one_slopes(X, t, w, b, h):
    def compute_cost(w, b):
        return np.mean((X @ w + b >= 0) != t)

    offsets = np.eye(len(w)) * h / 2
    dw = np.array([compute_cost(w + e, b) - compute_cost(w - e, b) for e in offsets]) / h
    return dw, (compute_cost(w, b + h / 2) - compute_cost(w, b - h / 2)) / h
""",
    ),
    (
        "poisson_regression",
        "It minimises the Poisson deviance, twice the negative log-likelihood, which halves the "
        "effective lam.",
        """\
def poisson_regression(X, t, lam, X_new):
    class Deviance(ll.Loss):
        def value(self, z, t):
            return 2 * (t * np.log(np.maximum(t, 1)) - t * z - t + np.exp(z))

        def derivative(self, z, t):
            return 2 * (np.exp(z) - t)

        def prediction(self, z):
            return np.exp(z)

    return ll.fit(X, t, loss=Deviance(), regularizer=ll.L2(lam)).predict(X_new)
""",
    ),
    (
        "threshold_from_prices",
        "It uses Elkan's cost matrix with decisions in rows and true classes in columns, the "
        "transpose of prices.",
        """\
def threshold_from_prices(prices):
    c = np.asarray(prices)
    return (c[1, 0] - c[0, 0]) / (c[1, 0] - c[0, 0] + c[0, 1] - c[1, 1])
""",
    ),
    (
        "squashed_cost",
        "It returns the Brier score, the mean squared error without the factor 1/2.",
        """\
def squashed_cost(X, t, w, b):
    return np.mean((ll.sigmoid(X @ w + b) - t) ** 2)
""",
    ),
    (
        "plateau_edges",
        "The loop compares each edge with the initial infinity instead of the running bound, so "
        "the last example of each class determines the edge.",
        """\
def plateau_edges(X, w, b):
    low, high = -np.inf, np.inf
    for x in X:
        edge = -(x @ w)
        if x @ w + b >= 0:
            low = max(-np.inf, edge)
        else:
            high = min(np.inf, edge)
    return low, high
""",
    ),
    (
        "random_search_curve",
        "The mistake counter is not reset between guesses, so the curve stays at the first "
        "guess's cost.",
        """\
def random_search_curve(X, t, guesses):
    curve, best, mistakes = [], np.inf, 0
    for guess in guesses:
        for i in range(len(t)):
            mistakes += int((X[i] @ guess[1:] + guess[0] >= 0) != t[i])
        best = min(best, mistakes / len(t))
        curve.append(best)
    return np.array(curve)
""",
    ),
    (
        "minibatch_variance",
        "The finite-population correction is applied to the whole array inside the column loop, "
        "so earlier columns receive it repeatedly.",
        """\
def minibatch_variance(G, batch_size, replace):
    N, D = G.shape
    result = np.zeros(D)
    for j in range(D):
        result[j] = G[:, j].var() / batch_size
        if not replace:
            result *= (N - batch_size) / (N - 1)
    return result
""",
    ),
    (
        "label_regression",
        "The score is initialised outside the example loop, so it accumulates across new examples.",
        """\
def label_regression(X, t, X_new):
    v = np.linalg.lstsq(np.column_stack([np.ones(len(t)), X]), t, rcond=None)[0]
    labels = np.zeros(len(X_new), dtype=int)
    score = v[0]
    for i in range(len(X_new)):
        for j in range(X.shape[1]):
            score += v[j + 1] * X_new[i, j]
        labels[i] = score >= 0.5
    return labels
""",
    ),
    (
        "honest_test_score",
        "The test error uses the last model of the loop instead of the selected model.",
        """\
def honest_test_score(train, validation, test, lams):
    best_lam, best_error = None, np.inf
    for lam in lams:
        model = ll.fit(*train, features=ll.Standardize(), regularizer=ll.L2(lam))
        error = ll.rms_error(model.predict(validation[0]), validation[1])
        if error < best_error:
            best_lam, best_error = lam, error
    return best_lam, ll.rms_error(model.predict(test[0]), test[1])
""",
    ),
    (
        "choose_lambda",
        "The fold-loss list is not reset for each lam, so each loss averages over all earlier "
        "values too.",
        """\
def choose_lambda(X, t, lams, folds):
    losses, fold_losses = [], []
    for lam in lams:
        for rows, held in folds:
            model = ll.fit(X[rows], t[rows], features=ll.Standardize(), regularizer=ll.L2(lam))
            fold_losses.append(model.mean_loss(X[held], t[held]))
        losses.append(np.mean(fold_losses))
    return lams[int(np.argmin(losses))], losses
""",
    ),
    (
        "logistic_gradient",
        "The db update is inside the feature loop, so db is D times too large.",
        """\
def logistic_gradient(X, t, w, b):
    N, D = X.shape
    y = ll.sigmoid(X @ w + b)
    dw, db = np.zeros(D), 0.0
    for i in range(N):
        for j in range(D):
            dw[j] += (y[i] - t[i]) * X[i, j]
            db += y[i] - t[i]
    return dw / N, db / N
""",
    ),
    (
        "polynomial_map",
        "The loop squares the previous column instead of multiplying by x, giving powers 1, 2, 4,"
        " 8.",
        """\
def polynomial_map(x, degree):
    columns, power = [], x
    for _ in range(degree):
        columns.append(power)
        power = power * power
    return np.column_stack(columns)
""",
    ),
    (
        "squashed_cost",
        "The bias is added inside the feature loop, so the score contains D times b.",
        """\
def squashed_cost(X, t, w, b):
    total = 0.0
    for i in range(len(t)):
        z = 0.0
        for j in range(len(w)):
            z += X[i, j] * w[j] + b
        total += 0.5 * (ll.sigmoid(z) - t[i]) ** 2
    return total / len(t)
""",
    ),
    (
        "minibatches",
        "The loop condition start < N - 1 drops the final batch when it holds exactly one row.",
        """\
def minibatches(N, batch_size, rng):
    order = rng.permutation(N)
    batches, start = [], 0
    while start < N - 1:
        batches.append(order[start : start + batch_size])
        start += batch_size
    return batches
""",
    ),
    (
        "soft_threshold",
        "The loop does not reset shrunk, so an entry within the threshold repeats the previous "
        "output instead of 0.",
        """\
def soft_threshold(v, threshold):
    result, shrunk = [], 0.0
    for value in np.ravel(v):
        if value > threshold:
            shrunk = value - threshold
        elif value < -threshold:
            shrunk = value + threshold
        result.append(shrunk)
    return np.reshape(result, np.shape(v))
""",
    ),
    (
        "alarms_and_misses",
        "The miss branch is nested under the flagged test, so it counts hits instead of misses.",
        """\
def alarms_and_misses(y, t, threshold):
    alarms = misses = 0
    for i in range(len(y)):
        if y[i] >= threshold:
            if t[i] == 0:
                alarms += 1
            elif t[i] == 1:
                misses += 1
    return alarms, misses
""",
    ),
    (
        "standardise_both",
        "The second loop reuses the last column's mean and deviation for every column of X_new.",
        """\
def standardise_both(X_train, X_new):
    Z_train, Z_new = np.zeros(X_train.shape), np.zeros(X_new.shape)
    for j in range(X_train.shape[1]):
        mean, deviation = X_train[:, j].mean(), X_train[:, j].std()
        Z_train[:, j] = (X_train[:, j] - mean) / deviation
    for j in range(X_new.shape[1]):
        Z_new[:, j] = (X_new[:, j] - mean) / deviation
    return Z_train, Z_new
""",
    ),
    (
        "spoiler_example",
        "The return is outside the success test in the search loop, so the first, nearest "
        "candidate is returned even if it spoils nothing.",
        """\
def spoiler_example(X, t):
    model = ll.fit(X, t)
    for power in range(30):
        candidate = X.mean(axis=0) + 2.0**power * 0.5 * model.w / (model.w @ model.w)
        refit = ll.fit(np.vstack([X, candidate]), np.append(t, 1))
        if np.any((X @ refit.w + refit.b >= 0.5) != t):
            break
        return candidate
    return candidate
""",
    ),
    (
        "prediction_variance",
        "The inner loop starts at 1, so the first fit's squared deviations are omitted.",
        """\
def prediction_variance(Y):
    F, P = Y.shape
    total = 0.0
    for p in range(P):
        mean = Y[:, p].mean()
        for f in range(1, F):
            total += (Y[f, p] - mean) ** 2
    return total / (F * P)
""",
    ),
    (
        "interval_probability",
        "The position is advanced before the density is evaluated, so all midpoints are shifted "
        "right by one strip.",
        """\
def interval_probability(density, low, high, strips):
    width = (high - low) / strips
    x, area = low + width / 2, 0.0
    for _ in range(strips):
        x += width
        area += density(x) * width
    return area
""",
    ),
    (
        "squashed_gradient",
        "The division by N is inside the example loop, so earlier examples are divided repeatedly.",
        """\
def squashed_gradient(X, t, w, b):
    dw, db = np.zeros(len(w)), 0.0
    y = ll.sigmoid(X @ w + b)
    for i in range(len(t)):
        dz = (y[i] - t[i]) * y[i] * (1 - y[i])
        dw += dz * X[i]
        db += dz
        dw /= len(t)
        db /= len(t)
    return dw, db
""",
    ),
    (
        "separate_by_program",
        "The sign is never reset to +1 in the row loop, so every example after the first negative"
        " one is constrained as negative.",
        """\
def separate_by_program(X, t):
    from scipy.optimize import linprog

    rows, sign = [], 1
    for i in range(len(t)):
        if t[i] == 0:
            sign = -1
        rows.append(sign * np.append(1.0, X[i]))
    A = np.array(rows)
    result = linprog(np.zeros(A.shape[1]), A_ub=-A, b_ub=-np.ones(len(t)), bounds=(None, None))
    return (result.x[1:], result.x[0]) if result.success else None
""",
    ),
    (
        "cosine_rate",
        "The loop runs k + 1 times instead of k, so the schedule is one update ahead.",
        """\
def cosine_rate(k, first, last, updates):
    angle = 0.0
    for _ in range(min(k + 1, updates)):
        angle += np.pi / updates
    return last + (first - last) * (1 + np.cos(angle)) / 2
""",
    ),
    (
        "uneven_noise_fit",
        "The loop overwrites the right-hand side instead of accumulating it, so only the last "
        "target contributes.",
        """\
def uneven_noise_fit(X, t, sigmas):
    D = X.shape[1]
    A, c = np.zeros((D + 1, D + 1)), np.zeros(D + 1)
    for i in range(len(t)):
        row = np.append(1.0, X[i])
        A += np.outer(row, row) / sigmas[i] ** 2
        c = row * t[i] / sigmas[i] ** 2
    v = np.linalg.lstsq(A, c, rcond=None)[0]
    return v[1:], v[0]
""",
    ),
]

CORRECT_ANSWERS = [
    (
        "logistic_as_softmax",
        "Outer product with half signs.",
        """\
def logistic_as_softmax(w, b):
    signs = np.array([-0.5, 0.5])
    return np.multiply.outer(signs, w), signs * b
""",
    ),
    (
        "bootstrap_interval",
        "np.apply_along_axis with symmetric percentiles.",
        """\
def bootstrap_interval(metric, y, t, samples):
    values = np.apply_along_axis(lambda rows: float(metric(y[rows], t[rows])), 1, samples)
    return tuple(np.percentile(values, 50 + np.array([-47.5, 47.5])))
""",
    ),
    (
        "poisson_regression",
        "Half deviance, which differs from the stated loss by a constant.",
        """\
def poisson_regression(X, t, lam, X_new):
    class HalfDeviance(ll.Loss):
        def value(self, z, t):
            return np.exp(z) - t * z + t * np.log(np.maximum(t, 1)) - t

        def derivative(self, z, t):
            return np.expm1(z) + (1 - t)

        def prediction(self, z):
            return np.exp(z)

    return ll.fit(X, t, loss=HalfDeviance(), regularizer=ll.L2(lam)).predict(X_new)
""",
    ),
    (
        "descend_until_flat",
        "Assignment expression and math.hypot.",
        """\
def descend_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    import math

    v, count = np.array(start, dtype=float), 0
    while count < max_steps and math.hypot(*(g := gradient(v))) > tolerance:
        v, count = v - learning_rate * g, count + 1
    return v, count
""",
    ),
    (
        "logistic_gradient",
        "Signed labels and a log-domain sigmoid.",
        """\
def logistic_gradient(X, t, w, b):
    s = 2.0 * t - 1
    dz = -s * np.exp(-np.logaddexp(0, s * (X @ w + b)))
    return np.einsum("n,nd->d", dz, X) / len(t), dz.mean()
""",
    ),
    (
        "largest_stable_rate",
        "Spectral norm of the padded matrix.",
        """\
def largest_stable_rate(X):
    A = np.pad(np.asarray(X, dtype=float), ((0, 0), (1, 0)), constant_values=1)
    return 2 * len(A) / np.linalg.norm(A, 2) ** 2
""",
    ),
    (
        "classify",
        "Heaviside step with value 1 at zero.",
        """\
def classify(X, w, b):
    return np.heaviside(X @ w + b, 1).astype(int)
""",
    ),
    (
        "zero_one_cost",
        "Symmetric difference of index sets.",
        """\
def zero_one_cost(X, t, w, b):
    predicted = set(np.flatnonzero(X @ w + b >= 0))
    return len(predicted ^ set(np.flatnonzero(t))) / len(t)
""",
    ),
    (
        "robust_smooth_fit",
        "Clipped-residual Huber loss and a difference-matrix penalty.",
        """\
def robust_smooth_fit(X, t, delta, lam):
    difference = np.diff(np.eye(X.shape[1]), axis=0)

    class Loss(ll.Loss):
        def value(self, z, t):
            slope = self.derivative(z, t)
            return slope * (z - t - slope / 2)

        def derivative(self, z, t):
            return np.clip(z - t, -delta, delta)

    class Roughness(ll.Regularizer):
        def value(self, w):
            return 0.5 * np.sum((difference @ w) ** 2)

        def gradient(self, w):
            return difference.T @ (difference @ w)

    model = ll.fit(X, t, loss=Loss(), regularizer=Roughness(lam))
    return model.w, model.b
""",
    ),
    (
        "prediction_variance",
        "Welford's online algorithm.",
        """\
def prediction_variance(Y):
    mean, squares = np.zeros(Y.shape[1]), np.zeros(Y.shape[1])
    for count, row in enumerate(Y, 1):
        gap = row - mean
        mean += gap / count
        squares += gap * (row - mean)
    return squares.sum() / Y.size
""",
    ),
    (
        "minibatches",
        "itertools.batched on an in-place shuffle.",
        """\
def minibatches(N, batch_size, rng):
    from itertools import batched

    order = np.arange(N)
    rng.shuffle(order)
    return [np.array(batch) for batch in batched(order, batch_size)]
""",
    ),
    (
        "add_ones",
        "Constant padding.",
        """\
def add_ones(X):
    return np.pad(X, ((0, 0), (1, 0)), constant_values=1)
""",
    ),
    (
        "height_above_chord",
        "The chord as a linspace of function values.",
        """\
def height_above_chord(f, u, v, n):
    heights = np.array([f(point) for point in np.linspace(u, v, n)])
    return np.max(heights - np.linspace(f(u), f(v), n))
""",
    ),
    (
        "softmax_gradient",
        "Mean of per-example outer products with a log-domain softmax.",
        """\
def softmax_gradient(X, T, W, b):
    Z = X @ W.T + b
    Z = Z - Z.max(axis=1, keepdims=True)
    R = np.exp(Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)) - T
    return (R[:, :, None] * X[:, None, :]).mean(axis=0), R.mean(axis=0)
""",
    ),
    (
        "gradient_descent",
        "Matrix power of the affine update.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    A = np.column_stack([X, np.ones(len(t))])
    update = np.eye(A.shape[1] + 1)
    update[:-1] -= learning_rate * A.T @ np.column_stack([A, -1.0 * t]) / len(t)
    v = np.linalg.matrix_power(update, steps)[:-1, -1]
    return v[:-1], v[-1]
""",
    ),
    (
        "separate_by_program",
        "Mixed-integer solver with continuous variables and two-sided constraints.",
        """\
def separate_by_program(X, t):
    from scipy.optimize import Bounds, LinearConstraint, milp

    A = np.column_stack([X, np.ones(len(t))])
    limits = LinearConstraint(A, np.where(t == 1, 1, -np.inf), np.where(t == 1, np.inf, -1))
    result = milp(np.zeros(A.shape[1]), constraints=limits, bounds=Bounds(-np.inf, np.inf))
    return (2 * result.x[:-1], 2 * result.x[-1]) if result.success else None
""",
    ),
    (
        "area_by_pairs",
        "Pair counts by binary search.",
        """\
def area_by_pairs(z, t):
    negatives, positives = np.sort(z[t == 0]), z[t == 1]
    counts = sum(np.searchsorted(negatives, positives, side) for side in ("left", "right"))
    return counts.mean() / (2 * len(negatives))
""",
    ),
    (
        "steps_to_escape",
        "Lazy generator of costs.",
        """\
def steps_to_escape(X, t, start, learning_rate, steps, goal):
    def generate_costs(w, b):
        for _ in range(steps + 1):
            y = ll.sigmoid(X @ w + b)
            yield np.mean((y - t) ** 2) / 2
            dz = (y - t) * y * (1 - y)
            w, b = w - learning_rate * (dz @ X) / len(t), b - learning_rate * dz.mean()

    return next((k for k, value in enumerate(generate_costs(*start)) if value < goal), -1)
""",
    ),
    (
        "weight_decay_step",
        "Augmented parameters with a penalty mask.",
        """\
def weight_decay_step(X, t, w, b, learning_rate, lam):
    A, v = np.column_stack([X, np.ones(len(t))]), np.append(w, b)
    mask = np.arange(len(v)) < len(w)
    v = v - learning_rate * ((A @ v - t) @ A / len(t) + lam * mask * v)
    return v[:-1], v[-1]
""",
    ),
    (
        "posterior_weights",
        "Bias from the midpoint of the centres.",
        """\
def posterior_weights(mean0, mean1, spread, prior1):
    w = (mean1 - mean0) / spread / spread
    return w, np.log(prior1) - np.log1p(-prior1) - w @ (mean0 + mean1) / 2
""",
    ),
    (
        "best_threshold",
        "Cumulative label balance over distinct values.",
        """\
def best_threshold(x, t):
    values, inverse = np.unique(x, return_inverse=True)
    balance = np.append(0, np.cumsum(np.bincount(inverse, weights=2.0 * t - 1)))
    return np.append(values, values[-1] + abs(values[-1]) + 1)[np.argmin(balance)]
""",
    ),
    (
        "zero_one_slopes",
        "Mistake counts for augmented parameter offsets.",
        """\
def zero_one_slopes(X, t, w, b, h):
    def count_mistakes(v):
        return np.count_nonzero((X @ v[:-1] + v[-1] >= 0) != t)

    v = np.append(w, b)
    rises = [count_mistakes(v + e) - count_mistakes(v - e) for e in h * np.eye(len(v))]
    slopes = np.array(rises) / (2 * h * len(t))
    return slopes[:-1], slopes[-1]
""",
    ),
    (
        "logistic_sgd",
        "Flattened epochs and a tanh sigmoid.",
        """\
def logistic_sgd(X, t, epochs, schedule):
    from itertools import chain

    A = np.column_stack([X, np.ones(len(t))])
    v = np.zeros(A.shape[1])
    for k, rows in enumerate(chain.from_iterable(epochs)):
        v -= schedule(k) * (0.5 + 0.5 * np.tanh(A[rows] @ v / 2) - t[rows]) @ A[rows] / len(rows)
    return v[:-1], v[-1]
""",
    ),
    (
        "epochs_to_reach",
        "Independent refit for each epoch count.",
        """\
def epochs_to_reach(X, t, goal, learning_rate, batch_size, max_epochs):
    if np.log(2) <= goal:
        return 0
    for count in range(1, max_epochs + 1):
        optimizer = ll.SGD(learning_rate, batch_size=batch_size, epochs=count, warn=False)
        model = ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=optimizer)
        if model.mean_loss(X, t) <= goal:
            return count
    return None
""",
    ),
    (
        "winning_class",
        "Stable sort of negated scores.",
        """\
def winning_class(X, W, b):
    return np.argsort(-(X @ W.T + b), axis=1, kind="stable")[:, 0]
""",
    ),
    (
        "softmax",
        "Reciprocal of pairwise logit differences in the log domain.",
        """\
def softmax(Z):
    Z = np.asarray(Z, dtype=float)
    return np.exp(-np.logaddexp.reduce(Z[:, None, :] - Z[:, :, None], axis=2))
""",
    ),
    (
        "roughness_penalty",
        "Second difference with replicated boundaries.",
        """\
def roughness_penalty(w):
    differences = np.diff(w)
    return differences @ differences / 2, -np.diff(np.pad(w, 1, mode="edge"), 2)
""",
    ),
    (
        "squashed_cost",
        "Probability of the wrong class in the log domain.",
        """\
def squashed_cost(X, t, w, b):
    margin = np.where(t == 1, 1, -1) * (X @ w + b)
    return np.exp(-2 * np.logaddexp(0, margin)).mean() / 2
""",
    ),
    (
        "signed_error_rate",
        "Correlation of signed predictions and targets.",
        """\
def signed_error_rate(X, s, w, b):
    return (len(s) - np.where(X @ w + b >= 0, 1.0, -1.0) @ s) / (2 * len(s))
""",
    ),
    (
        "logistic_cross_entropy",
        "Hinge at zero plus a log1p correction.",
        """\
def logistic_cross_entropy(z, t):
    z = np.asarray(z, dtype=float)
    return np.maximum(np.where(t == 1, -z, z), 0) + np.log1p(np.exp(-np.abs(z)))
""",
    ),
    (
        "squared_bias",
        "Mean of the Gram matrix of errors.",
        """\
def squared_bias(Y, h):
    errors = Y - h
    return (errors @ errors.T).mean() / len(h)
""",
    ),
    (
        "precision_and_recall",
        "Conditional means.",
        """\
def precision_and_recall(flagged, t):
    return np.average(t, weights=flagged), np.average(flagged, weights=t)
""",
    ),
    (
        "rms_residual",
        "Euclidean distance from the standard library.",
        """\
def rms_residual(y, t):
    import math

    return math.dist(y, t) / math.sqrt(len(t))
""",
    ),
    (
        "cosine_rate",
        "Half-angle identity.",
        """\
def cosine_rate(k, first, last, updates):
    if k >= updates:
        return last
    return first + (last - first) * np.sin(np.pi * k / (2 * updates)) ** 2
""",
    ),
    (
        "choose_degree",
        "Chebyshev basis fit.",
        """\
def choose_degree(x_train, t_train, x_val, t_val, degrees):
    from numpy.polynomial import Chebyshev

    fits = [Chebyshev.fit(x_train, t_train, int(degree)) for degree in degrees]
    errors = [np.sqrt(np.mean((fit(x_val) - t_val) ** 2)) for fit in fits]
    return min(zip(errors, degrees))[1], errors
""",
    ),
    (
        "fourier_map",
        "Complex exponentials.",
        """\
def fourier_map(x, harmonics, period):
    waves = np.exp(2j * np.pi * np.outer(x, np.arange(1, harmonics + 1)) / period)
    return np.stack([waves.imag, waves.real], axis=2).reshape(len(x), 2 * harmonics)
""",
    ),
    (
        "spoiler_example",
        "Doubling search along the least-squares direction.",
        """\
def spoiler_example(X, t):
    A = np.column_stack([X, np.ones(len(t))])
    w = np.linalg.lstsq(A, t, rcond=None)[0][:-1]
    direction = X[t == 1].mean(axis=0) - X[t == 0].mean(axis=0)
    for power in range(1, 40):
        candidate = X.mean(axis=0) + 2.0**power * direction / (direction @ w)
        rows = np.vstack([A, np.append(candidate, 1)])
        scores = A @ np.linalg.lstsq(rows, np.append(t, 1), rcond=None)[0]
        if np.any((2 * t - 1) * (scores - 0.5) < -1e-6):
            break
    return candidate
""",
    ),
    (
        "error_two_ways",
        "Bias squared and variance combined as the mean squared error against h.",
        """\
def error_two_ways(Y, T_test, h, sigma):
    return np.linalg.norm(Y - T_test) ** 2 / Y.size, np.mean((Y - h) ** 2) + sigma**2
""",
    ),
    (
        "waiting_time_loss",
        "SciPy log density.",
        """\
def waiting_time_loss(y, t):
    from scipy.stats import expon

    return -expon.logpdf(t, scale=y)
""",
    ),
    (
        "soft_threshold",
        "Moreau decomposition: subtract the projection.",
        """\
def soft_threshold(v, threshold):
    return v - np.clip(v, -threshold, threshold)
""",
    ),
]
