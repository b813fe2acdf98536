"""A second set of answers in the format of blind_answers.py, also model-written and model-labelled.

LEAST_SQUARES_SOURCE is the one wrong answer of the set that passes its check.
"""

WRONG_ANSWERS = [
    (
        "add_ones",
        "Appends the column of ones last, as in the homogeneous-coordinate convention, "
        "instead of first.",
        """\
def add_ones(X):
    return np.pad(X, ((0, 0), (0, 1)), constant_values=1)
""",
        "ones_last",
    ),
    (
        "cost",
        "Uses Bishop's half sum of squares, without division by N.",
        """\
def cost(X, t, w, b):
    residual = X @ w + b - t
    return 0.5 * np.dot(residual, residual)
""",
        "sum_for_mean",
    ),
    (
        "r_squared",
        "Computes scikit-learn's explained variance score, which ignores a nonzero mean residual.",
        """\
def r_squared(y, t):
    return 1 - np.var(t - y) / np.var(t)
""",
        "explained_variance",
    ),
    (
        "polynomial_map",
        "Orders the columns by decreasing power, as np.polyfit does.",
        """\
def polynomial_map(x, degree):
    return np.vander(x, degree + 1)[:, :-1]
""",
        "highest_first",
    ),
    (
        "gaussian_map",
        "Treats width as scikit-learn's RBF gamma, multiplying the squared distance by it.",
        """\
def gaussian_map(x, centres, width):
    gamma = width
    return np.exp(-gamma * np.subtract.outer(x, centres) ** 2)
""",
        "width_as_gamma",
    ),
    (
        "fourier_map",
        "Returns all sine columns followed by all cosine columns instead of interleaving them.",
        """\
def fourier_map(x, harmonics, period):
    angles = np.outer(x, np.arange(1, harmonics + 1)) * 2 * np.pi / period
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=-1)
""",
        "sines_first",
    ),
    (
        "ridge",
        "Penalizes the bias with the weights by adding N * lam to the entire augmented diagonal.",
        """\
def ridge(X, t, lam):
    A = np.c_[np.ones(len(X)), X]
    theta = np.linalg.solve(A.T @ A / len(X) + lam * np.eye(A.shape[1]), A.T @ t / len(X))
    return theta[1:], theta[0]
""",
        "bias_penalised",
    ),
    (
        "ridge_cost",
        "Divides the penalty by N, following Andrew Ng's lambda / (2m) convention.",
        """\
def ridge_cost(X, t, w, b, lam):
    m = len(t)
    return (np.sum((X @ w + b - t) ** 2) + lam * np.sum(w ** 2)) / (2 * m)
""",
        "penalty_over_N",
    ),
    (
        "standardise_both",
        "Uses the sample standard deviation (ddof=1), as R's scale does.",
        """\
def standardise_both(X_train, X_new):
    centre, scale = X_train.mean(0), X_train.std(0, ddof=1)
    return (X_train - centre) / scale, (X_new - centre) / scale
""",
        "N_minus_one",
    ),
    (
        "prediction_variance",
        "Uses np.cov, which normalizes by F - 1 instead of F.",
        """\
def prediction_variance(Y):
    return np.trace(np.atleast_2d(np.cov(Y, rowvar=False))) / Y.shape[1]
""",
        "L_minus_one",
    ),
    (
        "gaussian_nll",
        "Omits the log(2 pi) / 2 constant per example, like PyTorch's GaussianNLLLoss with "
        "full=False.",
        """\
def gaussian_nll(y, t, sigma):
    variance = sigma ** 2
    return np.sum(0.5 * (np.log(variance) + (y - t) ** 2 / variance))
""",
        "no_two_pi",
    ),
    (
        "likeliest_sigma",
        "Returns R's residual standard error, dividing by N - D - 1 instead of N.",
        """\
def likeliest_sigma(X, t):
    A = np.c_[np.ones(len(t)), X]
    residual = t - A @ np.linalg.lstsq(A, t, rcond=None)[0]
    return np.sqrt(residual @ residual / (A.shape[0] - A.shape[1]))
""",
        "corrected",
    ),
    (
        "waiting_time_loss",
        "Treats y as the rate of the exponential distribution instead of its mean.",
        """\
def waiting_time_loss(y, t):
    return y * t - np.log(y)
""",
        "rate_for_mean",
    ),
    (
        "weight_decay_step",
        "Uses Loshchilov's decoupled decay (1 - lam) * w, without the learning rate factor.",
        """\
def weight_decay_step(X, t, w, b, learning_rate, lam):
    error = X @ w + b - t
    return (1 - lam) * w - learning_rate * X.T @ error / len(t), b - learning_rate * error.mean()
""",
        "no_rate",
    ),
    (
        "classify",
        "Returns the labels -1 and +1 instead of 0 and 1.",
        """\
def classify(X, w, b):
    return np.where(X @ w + b >= 0, 1, -1)
""",
        "signed_labels",
    ),
    (
        "constraint_rows",
        "Negates the matrix, following linprog's A_ub @ v <= -1 convention.",
        """\
def constraint_rows(X, t):
    A_ub = np.c_[np.ones(len(X)), X]
    A_ub[t == 1] *= -1
    return A_ub
""",
        "signs_reversed",
    ),
    (
        "one_hot_least_squares",
        "Returns W with shape (D, K), as in Keras, instead of (K, D).",
        """\
def one_hot_least_squares(X, T):
    kernel = np.linalg.pinv(X - X.mean(0)) @ (T - T.mean(0))
    return kernel, T.mean(0) - X.mean(0) @ kernel
""",
        "not_transposed",
    ),
    (
        "logistic_cross_entropy",
        "Uses the loss for -1/+1 labels on 0/1 targets, so every class 0 loss is log 2.",
        """\
def logistic_cross_entropy(z, t):
    margin = t * z
    return np.logaddexp(0, -margin)
""",
        "signed_label_formula",
    ),
    (
        "train_logistic",
        "Treats lam as scikit-learn's inverse strength C, so the penalty gradient is w / (lam"
        " * N).",
        """\
def train_logistic(X, t, lam, learning_rate, steps):
    C, N = lam, len(t)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        error = ll.sigmoid(X @ w + b) - t
        w = w - learning_rate * (X.T @ error + w / C) / N
        b = b - learning_rate * error.mean()
    return w, b
""",
        None,
    ),
    (
        "softmax_cross_entropy",
        "Applies PyTorch's default mean reduction instead of returning N losses.",
        """\
def softmax_cross_entropy(Z, T):
    log_probabilities = Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)
    return -(T * log_probabilities).sum(axis=1).mean()
""",
        "mean_taken",
    ),
    (
        "minibatches",
        "Discards the final partial batch, like DataLoader with drop_last=True.",
        """\
def minibatches(N, batch_size, rng):
    batch_count = N // batch_size
    return list(rng.permutation(N)[:batch_count * batch_size].reshape(batch_count, batch_size))
""",
        "last_batch_dropped",
    ),
    (
        "cosine_rate",
        "Follows CosineAnnealingLR without clamping k, so the rate increases after k = updates.",
        """\
def cosine_rate(k, first, last, updates):
    eta_min, T_max = last, updates
    return eta_min + (first - eta_min) * (1 + np.cos(np.pi * k / T_max)) / 2
""",
        "climbs_again",
    ),
    (
        "huber_loss",
        "Implements PyTorch's SmoothL1Loss, so values and slopes are divided by delta.",
        """\
def huber_loss(z, t, delta):
    r = z - t
    values = np.where(np.abs(r) < delta, 0.5 * r ** 2 / delta, np.abs(r) - 0.5 * delta)
    return values, np.clip(r / delta, -1, 1)
""",
        "smooth_l1",
    ),
    (
        "hinge_loss",
        "Implements LinearSVC's default squared hinge loss and its derivative.",
        """\
def hinge_loss(z, t):
    sign = 2 * t - 1
    slack = np.maximum(0, 1 - sign * z)
    return slack ** 2, -2 * sign * slack
""",
        "squared_hinge",
    ),
    (
        "threshold_from_prices",
        "Indexes prices as [decision, true class], following Elkan, which transposes the matrix.",
        """\
def threshold_from_prices(prices):
    (tn, fn), (fp, tp) = prices
    return (fp - tn) / (fp - tn + fn - tp)
""",
        "transposed",
    ),
    (
        "predict",
        "Retains a ReLU from a dense layer, so negative predictions become zero.",
        """\
def predict(X, w, b):
    pre_activation = np.dot(X, w) + b
    return np.maximum(pre_activation, 0)
""",
        "`maximum` in `np.maximum(pre_activation, 0)` should not be there",
    ),
    (
        "average_miss",
        "Retains the division by the target from MAPE code, so it returns a relative error.",
        """\
def average_miss(y, t):
    y_pred, y_true = np.ravel(y), np.ravel(t)
    return np.mean(np.abs(y_pred - y_true) / np.maximum(np.abs(y_true), 1e-12))
""",
        "`/ np.maximum(np.abs(y_true), 1e-12)` in `np.abs(y_pred - y_true) / "
        "np.maximum(np.abs(y_true), 1e-12)` should not be there",
    ),
    (
        "cost_gradient",
        "Retains the sigmoid from logistic regression in the prediction.",
        """\
def cost_gradient(X, t, w, b):
    m = X.shape[0]
    A = 1 / (1 + np.exp(-(X @ w + b)))
    return X.T @ (A - t) / m, np.sum(A - t) / m
""",
        None,
    ),
    (
        "least_squares",
        "Retains a ridge term of 0.1 on the weights from pasted code.",
        """\
def solve_normal_equations(A, c, alpha=0.1):
    return np.linalg.solve(A.T @ A + alpha * np.eye(A.shape[1]), A.T @ c)

def least_squares(X, t):
    w = solve_normal_equations(X - X.mean(0), t - t.mean())
    return w, t.mean() - X.mean(0) @ w
""",
        "These parameters do not have the least cost: the gradient there is not zero.",
    ),
    (
        "rms_residual",
        "Retains the division by the target range from a normalized RMSE function.",
        """\
def rms_residual(y, t):
    rmse = np.sqrt(np.square(np.subtract(t, y)).mean())
    return rmse / (np.max(t) - np.min(t))
""",
        "`/ (np.max(t) - np.min(t))` in `rmse / (np.max(t) - np.min(t))` should not be there",
    ),
    (
        "choose_degree",
        "Retains argmax from an accuracy search, so it selects the degree with the largest error.",
        """\
def choose_degree(x_train, t_train, x_val, t_val, degrees):
    scores = []
    for degree in degrees:
        model = ll.fit(x_train, t_train, features=ll.Polynomial(degree))
        scores.append(ll.rms_error(model.predict(x_val), t_val))
    return degrees[int(np.argmax(scores))], scores
""",
        "worst",
    ),
    (
        "mended_forecast",
        "Retains the degree 3 from a pasted cubic fit instead of fitting a quadratic.",
        """\
def mended_forecast(years, t, new_years):
    trend = np.polynomial.Polynomial.fit(years, t, deg=3)
    return trend(new_years)
""",
        "the number 3 is wrong",
    ),
    (
        "soft_threshold",
        "Uses a pasted group-lasso proximal operator, which shrinks the vector norm instead "
        "of each entry.",
        """\
def soft_threshold(v, threshold):
    norm = max(np.linalg.norm(v), 1e-12)
    return max(0.0, 1 - threshold / norm) * v
""",
        "group_threshold",
    ),
    (
        "error_two_ways",
        "Retains the factor 1/2 from the cost function in both returned values.",
        """\
def error_two_ways(Y, T_test, h, sigma):
    def compute_cost(y, t):
        return 0.5 * np.mean((y - t) ** 2)
    mean_fit = Y.mean(axis=0)
    predicted = compute_cost(mean_fit, h) + compute_cost(Y, mean_fit) + 0.5 * sigma ** 2
    return compute_cost(Y, T_test), predicted
""",
        "`measured` is always 0.5 times the expected one. The same holds for `predicted`.",
    ),
    (
        "laplace_nll",
        "Retains the Gaussian normalizer s * sqrt(2 pi) instead of 2 * s.",
        """\
def laplace_nll(y, t, s):
    return np.sum(np.log(s * np.sqrt(2 * np.pi)) + np.abs(y - t) / s)
""",
        "gaussian_constant",
    ),
    (
        "gradient_descent",
        "Retains momentum of 0.9 from a pasted optimizer.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    A = np.c_[np.ones(len(X)), X]
    theta, velocity = np.zeros(A.shape[1]), 0
    for _ in range(steps):
        velocity = 0.9 * velocity + A.T @ (A @ theta - t) / len(t)
        theta = theta - learning_rate * velocity
    return theta[1:], theta[0]
""",
        "momentum",
    ),
    (
        "zero_one_cost",
        "Retains the conversion to a percentage from a pasted evaluation script.",
        """\
def zero_one_cost(X, t, w, b):
    predictions = (X @ w + b >= 0).astype(float)
    return np.mean(np.abs(predictions - t)) * 100
""",
        "Your result is always 100 times the expected one. Is it a percentage? Return a fraction.",
    ),
    (
        "label_regression",
        "Retains the threshold 0 from classify instead of using 1/2.",
        """\
def label_regression(X, t, X_new):
    v = np.linalg.lstsq(np.c_[np.ones(len(X)), X], t, rcond=None)[0]
    z = X_new @ v[1:] + v[0]
    return (z >= 0).astype(int)
""",
        "threshold_zero",
    ),
    (
        "winning_class",
        "Retains the + 1 from a MATLAB exercise port, so class numbers start at 1.",
        """\
def winning_class(X, W, b):
    all_theta = np.c_[b, W]
    return np.argmax(np.c_[np.ones(len(X)), X] @ all_theta.T, axis=1) + 1
""",
        "`+ 1` in `np.argmax(np.c_[np.ones(len(X)), X] @ all_theta.T, axis=1) + 1` should not"
        " be there",
    ),
    (
        "logit",
        "Retains an epsilon clip of 1e-7 from Keras code, which caps the result for y near 0 or 1.",
        """\
def logit(y):
    epsilon = 1e-7
    output = np.clip(y, epsilon, 1 - epsilon)
    return np.log(output / (1 - output))
""",
        "`clip` in `np.clip(y, epsilon, 1 - epsilon)` should not be there",
    ),
    (
        "squashed_gradient",
        "Retains the tanh derivative 1 - y**2 from backpropagation code instead of y * (1 - y).",
        """\
def squashed_gradient(X, t, w, b):
    A1 = ll.sigmoid(X @ w + b)
    dZ1 = (A1 - t) * (1 - np.power(A1, 2))
    return X.T @ dZ1 / len(t), dZ1.mean()
""",
        "tanh_derivative",
    ),
    (
        "one_hot",
        "Retains label smoothing of 0.1 from a pasted helper, so entries are not 0 and 1.",
        """\
def encode_labels(labels, num_classes, smoothing=0.1):
    return np.eye(num_classes)[labels] * (1 - smoothing) + smoothing / num_classes

def one_hot(t, K):
    return encode_labels(t, K)
""",
        "`np.eye(num_classes)[labels] * (1 - smoothing) + smoothing / num_classes` has extra "
        "operations: keep only `np.eye(num_classes)[labels]`",
    ),
    (
        "softmax_gradient",
        "Retains the regularization term 1e-3 * W from CS231n code in dW.",
        """\
def softmax_gradient(X, T, W, b):
    reg = 1e-3
    scores = X @ W.T + b
    probs = np.exp(scores - scores.max(axis=1, keepdims=True))
    dscores = (probs / probs.sum(axis=1, keepdims=True) - T) / len(X)
    return dscores.T @ X + reg * W, dscores.sum(axis=0)
""",
        "`+ (reg * W)` in `dscores.T @ X + reg * W` should not be there",
    ),
    (
        "precision_and_recall",
        "Retains smooth = 1 from Dice-score code in both numerators and denominators.",
        """\
def precision_and_recall(flagged, t):
    smooth = 1.0
    intersection = np.sum(flagged * t)
    return ((intersection + smooth) / (flagged.sum() + smooth),
            (intersection + smooth) / (t.sum() + smooth))
""",
        "the number 1.0 is wrong",
    ),
    (
        "area_by_pairs",
        "Retains min(U1, U2) from a two-sided Mann-Whitney test, so the result never exceeds 1/2.",
        """\
def area_by_pairs(z, t):
    differences = z[t == 1][:, None] - z[t == 0]
    U1 = np.sum(differences > 0) + 0.5 * np.sum(differences == 0)
    U2 = differences.size - U1
    return min(U1, U2) / differences.size
""",
        "`min` in `min(U1, U2)` should not be there",
    ),
    (
        "predict",
        "Initializes the accumulator outside the row loop, so each prediction includes "
        "earlier rows.",
        """\
def predict(X, w, b):
    y = np.zeros(len(X))
    total = 0.0
    for i in range(len(X)):
        for j in range(len(w)):
            total += X[i, j] * w[j]
        y[i] = total + b
    return y
""",
        "total_not_reset",
    ),
    (
        "cost_gradient",
        "Accumulates db inside the feature loop, so db is D times too large.",
        """\
def cost_gradient(X, t, w, b):
    N, D = X.shape
    dw, db = np.zeros(D), 0.0
    for i in range(N):
        error = X[i] @ w + b - t[i]
        for j in range(D):
            dw[j] += error * X[i, j] / N
            db += error / N
    return dw, db
""",
        "`db` is the expected one multiplied by the number of columns of `X`. Is there a sum "
        "where a mean belongs, or a division missing? `dw` is right.",
    ),
    (
        "numerical_gradient",
        "Never resets the step vector, so entry j perturbs all coordinates from 0 to j.",
        """\
def numerical_gradient(f, v, h):
    gradient, step = np.zeros(len(v)), np.zeros(len(v))
    for j in range(len(v)):
        step[j] = h
        gradient[j] = (f(v + step) - f(v - step)) / (2 * h)
    return gradient
""",
        "steps_pile_up",
    ),
    (
        "polynomial_map",
        "Squares the running column on each iteration, producing powers 1, 2, 4, 8.",
        """\
def polynomial_map(x, degree):
    columns, power = [], x.astype(float)
    for _ in range(degree):
        columns.append(power)
        power = power * power
    return np.column_stack(columns)
""",
        "repeated_squaring",
    ),
    (
        "fourier_map",
        "Writes to columns k and k + 1 instead of 2k and 2k + 1, overwriting cosines and "
        "leaving zeros.",
        """\
def fourier_map(x, harmonics, period):
    features = np.zeros((len(x), 2 * harmonics))
    for k in range(harmonics):
        angle = 2 * np.pi * (k + 1) * x / period
        features[:, k] = np.sin(angle)
        features[:, k + 1] = np.cos(angle)
    return features
""",
        "columns_overwritten",
    ),
    (
        "choose_lambda",
        "Never resets fold_losses between lambdas, so each loss also averages the earlier lambdas.",
        """\
def choose_lambda(X, t, lams, folds):
    losses, fold_losses = [], []
    for lam in lams:
        for train, held_out in folds:
            Z = (X - X[train].mean(0)) / X[train].std(0)
            A, offset = Z[train], t[train].mean()
            w = np.linalg.solve(A.T @ A + len(A) * lam * np.eye(X.shape[1]), A.T @ t[train])
            fold_losses.append(0.5 * np.mean((Z[held_out] @ w + offset - t[held_out]) ** 2))
        losses.append(np.mean(fold_losses))
    return lams[np.argmin(losses)], losses
""",
        "scores_pile_up",
    ),
    (
        "lasso_by_coordinates",
        "Computes the residual once per sweep, so coordinate updates use stale weights.",
        """\
def lasso_by_coordinates(X, t, lam, sweeps):
    Xc, tc, w = X - X.mean(0), t - t.mean(), np.zeros(X.shape[1])
    for _ in range(sweeps):
        residual = tc - Xc @ w
        for j in range(len(w)):
            rho = np.mean(Xc[:, j] * (residual + w[j] * Xc[:, j]))
            w[j] = np.sign(rho) * max(abs(rho) - lam, 0) / np.mean(Xc[:, j] ** 2)
    return w, t.mean() - X.mean(0) @ w
""",
        "updated_together",
    ),
    (
        "expectation_and_variance",
        "Accumulates the variance around the partial mean in the same loop that computes the mean.",
        """\
def expectation_and_variance(values, probabilities):
    mean = variance = 0.0
    for value, probability in zip(values, probabilities):
        mean += probability * value
        variance += probability * (value - mean) ** 2
    return mean, variance
""",
        "running_mean",
    ),
    (
        "interval_probability",
        "Increments the position before evaluating the density, shifting every midpoint by "
        "one strip.",
        """\
def interval_probability(density, low, high, strips):
    width = (high - low) / strips
    x, area = low + width / 2, 0.0
    for _ in range(strips):
        x += width
        area += density(x) * width
    return area
""",
        "one_strip_right",
    ),
    (
        "best_learning_rate",
        "Initializes w and b outside the rate loop, so each run continues from the previous run.",
        """\
def best_learning_rate(X, t, X_val, t_val, rates, steps):
    w, b, best = np.zeros(X.shape[1]), 0.0, (None, np.inf)
    for rate in rates:
        for _ in range(steps):
            error = X @ w + b - t
            w, b = w - rate * X.T @ error / len(t), b - rate * error.mean()
        loss = 0.5 * np.mean((X_val @ w + b - t_val) ** 2)
        if loss < best[1]:
            best = (rate, loss)
    return best
""",
        "it runs only before the loop, but is needed inside it",
    ),
    (
        "descend_until_flat",
        "Tests the gradient from before the last update, so it takes one extra step on "
        "convergence.",
        """\
def descend_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = np.array(start, dtype=float), 0
    g = gradient(v)
    while np.linalg.norm(g) > tolerance and steps < max_steps:
        g = gradient(v)
        v = v - learning_rate * g
        steps += 1
    return v, steps
""",
        "it comes too early: check the order",
    ),
    (
        "separable_pairs",
        "Breaks out of the inner loop after the first match, so each j yields at most one pair.",
        """\
from scipy.optimize import linprog

def separable_pairs(X, t):
    pairs = []
    for j in range(X.shape[1]):
        for k in range(j + 1, X.shape[1]):
            A = (2 * t - 1)[:, None] * np.c_[np.ones(len(t)), X[:, [j, k]]]
            if linprog(np.zeros(3), -A, -np.ones(len(t)), bounds=(None, None)).success:
                pairs.append((j, k))
                break
    return pairs
""",
        "at most one pair for each j",
    ),
    (
        "best_threshold",
        "Never updates the best error count, so it returns the last candidate with fewer than"
        " N errors.",
        """\
def best_threshold(x, t):
    best, best_count = x.min(), len(x)
    for r in list(np.unique(x)) + [x.max() + 1]:
        error_count = np.sum((x >= r) != t)
        if error_count < best_count:
            best = r
    return best
""",
        "`best_count` is not updated when this test is met",
    ),
    (
        "random_search_curve",
        "Takes the minimum with the previous guess only instead of with all earlier guesses.",
        """\
def random_search_curve(X, t, guesses):
    curve, previous = [], 1.0
    for guess in guesses:
        current = np.mean((X @ guess[1:] + guess[0] >= 0) != t)
        curve.append(min(previous, current))
        previous = current
    return np.array(curve)
""",
        "short_memory",
    ),
    (
        "fraction_not_probabilities",
        "Uses continue instead of break, so a row is counted once per invalid entry.",
        """\
def fraction_not_probabilities(Z):
    row_count = 0
    for row in Z:
        for score in row:
            if score < 0 or score > 1:
                row_count += 1
                continue
    return row_count / len(Z)
""",
        "entries_per_row",
    ),
    (
        "height_above_chord",
        "Returns inside the loop, so only theta = 0 is evaluated and the result is always zero.",
        """\
def height_above_chord(f, u, v, n):
    heights = []
    for theta in np.linspace(0, 1, n):
        heights.append(f((1 - theta) * u + theta * v) - (1 - theta) * f(u) - theta * f(v))
        return max(heights)
""",
        "it is indented too far: it belongs after the loop",
    ),
    (
        "alarms_and_misses",
        "Attaches elif to the inner condition, so misses counts flagged positives instead of "
        "unflagged ones.",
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
        "true_positives",
    ),
    (
        "softmax",
        "Recomputes the row sum while normalizing in place, so later entries use a modified "
        "denominator.",
        """\
def softmax(Z):
    Y = np.exp(Z - Z.max(axis=1, keepdims=True))
    for i in range(Y.shape[0]):
        for k in range(Y.shape[1]):
            Y[i, k] = Y[i, k] / Y[i].sum()
    return Y
""",
        "later iterations read entries of `Y`",
    ),
    (
        "general_sgd",
        "Updates W and b in place and appends the same arrays, so all epochs alias the final "
        "parameters.",
        """\
def general_sgd(gradient, X, T, start, epochs, schedule):
    W, b = np.array(start[0], dtype=float), np.array(start[1], dtype=float)
    history, k = [], 0
    for epoch in epochs:
        for rows in epoch:
            dW, db = gradient(X[rows], T[rows], W, b)
            W -= schedule(k) * dW
            b -= schedule(k) * db
            k += 1
        history.append((W, b))
    return history
""",
        "one_array",
    ),
    (
        "roughness_penalty",
        "Starts the loop at j = 0, so w[j - 1] wraps and adds a term between the last and "
        "first weights.",
        """\
def roughness_penalty(w):
    value, gradient = 0.0, np.zeros(len(w))
    for j in range(len(w)):
        difference = w[j] - w[j - 1]
        value += difference ** 2 / 2
        gradient[j] += difference
        gradient[j - 1] -= difference
    return value, gradient
""",
        "wraps_round",
    ),
    (
        "cost",
        "Subtracts the bias instead of adding it, and omits the factor 1/2.",
        """\
def cost(X, t, w, b):
    return np.mean((X @ w - b - t) ** 2)
""",
        "“Your cost is twice too large: the loss is ½(y − t)², with the ½.” and “The bias has"
        " the wrong sign: t − (Xw + b) needs its parentheses.”",
    ),
    (
        "gaussian_map",
        "Omits the factor 1/2 in the exponent, and returns shape (M, N) instead of (N, M).",
        """\
def gaussian_map(x, centres, width):
    return np.array([np.exp(-((x - centre) / width) ** 2) for centre in centres])
""",
        "“Your basis functions are too narrow: the exponent has lost its division by 2.”",
    ),
    (
        "ridge",
        "Omits the factor N on lam, and returns the mean target as the bias without "
        "subtracting mean(X) @ w.",
        """\
def ridge(X, t, lam):
    Xc = X - X.mean(0)
    return np.linalg.solve(Xc.T @ Xc + lam * np.eye(X.shape[1]), Xc.T @ t), t.mean()
""",
        "“`b` is just the mean target. Subtract w·x̄, using the original X's means.” and “You"
        " added λI. Our loss is a mean, so the matrix needs NλI.”",
    ),
    (
        "standardise_both",
        "Divides by the variance instead of the standard deviation, and centres X_new on its "
        "own mean.",
        """\
def standardise_both(X_train, X_new):
    scale = X_train.var(axis=0)
    return (X_train - X_train.mean(0)) / scale, (X_new - X_new.mean(0)) / scale
""",
        "“You divided by the variance. Divide by its square root.” and “`X_new` is centered "
        "on its own mean. Use that of `X_train`.”",
    ),
    (
        "shrunk_mean_terms",
        "Scales the variance by c instead of c**2, and returns sigma instead of sigma**2 as "
        "the noise.",
        """\
def shrunk_mean_terms(c, h, sigma, N):
    return (c * h - h) ** 2, c * sigma ** 2 / N, sigma
""",
        "“Multiplying a quantity by c multiplies its variance by c², not by c.” and “`sigma` "
        "is a standard deviation. The noise term is a variance.”",
    ),
    (
        "uneven_noise_fit",
        "Scales rows by 1 / sigma**2 instead of 1 / sigma, and leaves the column of ones unscaled.",
        """\
def uneven_noise_fit(X, t, sigmas):
    precision = 1 / sigmas ** 2
    A = np.c_[np.ones(len(t)), X * precision[:, None]]
    v = np.linalg.lstsq(A, t * precision, rcond=None)[0]
    return v[1:], v[0]
""",
        "`sigmas` is missing from `np.ones(len(t))`",
    ),
    (
        "largest_stable_rate",
        "Omits the column of ones from the Hessian, and uses 1 instead of 2 as the numerator.",
        """\
def largest_stable_rate(X):
    return 1 / np.linalg.eigvalsh(X.T @ X / len(X))[-1]
""",
        "“You left out the column of ones. The bias can diverge too.” and “That is 1/c_max, a "
        "safe rate. The limit is twice that.”",
    ),
    (
        "gradient_descent",
        "Sums the gradient instead of averaging, and computes the bias gradient after updating w.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        w = w - learning_rate * X.T @ (X @ w + b - t)
        b = b - learning_rate * np.sum(X @ w + b - t)
    return w, b
""",
        "“The update of `b` sees the new `w`. Compute both derivatives before you change "
        "either.” and “Each step is N times too long: the gradient is a mean over the "
        "examples.”",
    ),
    (
        "signed_error_rate",
        "Compares 0/1 predictions with -1/+1 targets, and returns a count instead of a fraction.",
        """\
def signed_error_rate(X, s, w, b):
    return np.count_nonzero((X @ w + b >= 0).astype(int) != s)
""",
        "a division by the length of `X` is missing from `np.count_nonzero((X @ w + b >= "
        "0).astype(int) != s)`",
    ),
    (
        "plateau_edges",
        "Returns offsets from b instead of biases, and swaps the order of low and high.",
        """\
def plateau_edges(X, w, b):
    z = X @ w + b
    return -z[z < 0].max(), -z[z >= 0].min()
""",
        None,
    ),
    (
        "overshoot_share",
        "Ignores the target when selecting overshoots, and uses absolute instead of squared "
        "errors.",
        """\
def overshoot_share(z, t):
    loss = np.abs(z - t)
    return loss[(z > 1) | (z < 0)].sum() / loss.sum()
""",
        None,
    ),
    (
        "squashed_cost",
        "Adds the bias after the sigmoid, and sums the losses instead of averaging.",
        """\
def squashed_cost(X, t, w, b):
    y = ll.sigmoid(X @ w) + b
    return np.sum((y - t) ** 2) / 2
""",
        "“You summed the losses; the cost is their mean.” and “The bias is part of the score,"
        " so it goes inside σ.”",
    ),
    (
        "posterior_weights",
        "Treats spread as the variance, and uses log(prior1) instead of the prior log-odds.",
        """\
def posterior_weights(mean0, mean1, spread, prior1):
    b = (mean0 @ mean0 - mean1 @ mean1) / (2 * spread) + np.log(prior1)
    return (mean1 - mean0) / spread, b
""",
        "“You added log p(t = 1) alone. The odds divide by p(t = 0), which is 1 − `prior1`.” "
        "and “You divided by `spread`. It is a standard deviation: square it first.”",
    ),
    (
        "cheapest_threshold",
        "Applies alarm_price to misses instead of false alarms, and returns the index instead"
        " of the threshold.",
        """\
def cheapest_threshold(y, t, thresholds, alarm_price):
    bills = [np.sum((y >= r) & (t == 0)) + alarm_price * np.sum((y < r) & (t == 1))
             for r in thresholds]
    return np.argmin(bills)
""",
        None,
    ),
    (
        "logistic_as_softmax",
        "Does not halve the parameters, and puts class 1 in row 0.",
        """\
def logistic_as_softmax(w, b):
    return np.stack([w, -w]), np.array([b, -b])
""",
        "swapped_and_not_halved",
    ),
    (
        "accuracy_when_sure",
        "Returns the answered count instead of a fraction, and divides correct answers by all"
        " N examples.",
        """\
def accuracy_when_sure(Y, t, level):
    answered = Y.max(axis=1) >= level
    return answered.sum(), np.mean(answered & (Y.argmax(axis=1) == t))
""",
        "“You divided the right answers by N. Divide by the number answered.” and “That is "
        "the number of examples answered. Return it as a fraction of N.”",
    ),
    (
        "logistic_sgd",
        "Restarts the schedule index at each epoch, and divides the batch gradient by N "
        "instead of the batch size.",
        """\
def logistic_sgd(X, t, epochs, schedule):
    w, b = np.zeros(X.shape[1]), 0.0
    for epoch in epochs:
        for k, rows in enumerate(epoch):
            error = ll.sigmoid(X[rows] @ w + b) - t[rows]
            w = w - schedule(k) * X[rows].T @ error / len(X)
            b = b - schedule(k) * error.sum() / len(X)
    return w, b
""",
        None,
    ),
    (
        "minibatch_variance",
        "Divides by sqrt(batch_size), and applies the finite-population correction when "
        "replace is True instead of False.",
        """\
def minibatch_variance(G, batch_size, replace):
    variance = G.var(axis=0) / np.sqrt(batch_size)
    return variance * (len(G) - batch_size) / (len(G) - 1) if replace else variance
""",
        "the condition `replace` is reversed",
    ),
    (
        "roc_points",
        "Omits the initial point (0, 0), and divides false alarms by N instead of the class 0"
        " count.",
        """\
def roc_points(z, t):
    flagged = z >= np.unique(z)[::-1, None]
    return (flagged & (t == 0)).mean(axis=1), flagged[:, t == 1].mean(axis=1)
""",
        "“The first point is missing: (0, 0), for a threshold above every score.”",
    ),
    (
        "bootstrap_interval",
        "Resamples y but not t, and uses the 5th and 95th percentiles instead of 2.5 and 97.5.",
        """\
def bootstrap_interval(metric, y, t, samples):
    values = [metric(y[rows], t) for rows in samples]
    return np.percentile(values, 5), np.percentile(values, 95)
""",
        None,
    ),
    (
        "least_squares",
        "Fits each feature by a separate univariate regression, ignoring correlations between"
        " features.",
        """\
def least_squares(X, t):
    Xc = X - X.mean(0)
    w = Xc.T @ (t - t.mean()) / np.sum(Xc ** 2, axis=0)
    return w, t.mean() - X.mean(0) @ w
""",
        "per_column_slopes",
    ),
    (
        "squared_bias",
        "Averages the signed gaps over test inputs before squaring, so opposite gaps cancel.",
        """\
def squared_bias(Y, h):
    return np.mean(Y.mean(axis=0) - h) ** 2
""",
        "squared_last",
    ),
    (
        "degree_study",
        "Measures variance around the truth instead of the mean fit, so it includes the "
        "squared bias.",
        """\
def degree_study(x, T, x_test, h, degrees):
    biases, variances = [], []
    for M in degrees:
        Y = np.array([ll.fit(x, t, features=ll.Polynomial(M)).predict(x_test) for t in T])
        biases.append(np.mean((Y.mean(0) - h) ** 2))
        variances.append(np.mean((Y - h) ** 2))
    return biases, variances
""",
        "variance_about_truth",
    ),
    (
        "gaussian_nll",
        "Omits parentheses around 2 * sigma**2, so the squared error is multiplied by the "
        "variance.",
        """\
def gaussian_nll(y, t, sigma):
    return np.sum(np.log(sigma * np.sqrt(2 * np.pi)) + (y - t) ** 2 / 2 * sigma ** 2)
""",
        "times_variance",
    ),
    (
        "voting_gate",
        "Uses the threshold k / D with unit weights, confusing a fraction of inputs with a count.",
        """\
def voting_gate(D, k):
    return np.ones(D), -k / D
""",
        "Your gate fires from a count of 1, but k is 4. The bias must follow k.",
    ),
    (
        "xor_features",
        "Adds the linear feature x1 - x2, which cannot make XOR linearly separable.",
        """\
def xor_features(X):
    return np.c_[X, X[:, 0] - X[:, 1]]
""",
        "still_linear",
    ),
    (
        "zero_one_slopes",
        "Returns the analytic derivative of zero, although a finite step h can change predictions.",
        """\
def zero_one_slopes(X, t, w, b, h):
    return np.zeros(len(w)), 0.0
""",
        "always_zero",
    ),
    (
        "spoiler_example",
        "Puts the example far on the class 0 side, where the original fit misclassifies it.",
        """\
def spoiler_example(X, t):
    direction = X[t == 0].mean(0) - X[t == 1].mean(0)
    return X.mean(0) + 100 * direction
""",
        "wrong_side",
    ),
    (
        "sigmoid",
        "Computes sigmoid(abs(z)) without reflecting negative inputs, so no output is below 1/2.",
        """\
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -np.abs(z)))
""",
        "one_form",
    ),
    (
        "logistic_gradient",
        "Thresholds the probabilities before subtracting targets, which gives the perceptron "
        "update.",
        """\
def logistic_gradient(X, t, w, b):
    error = (ll.sigmoid(X @ w + b) >= 0.5).astype(float) - t
    return X.T @ error / len(t), error.mean()
""",
        "thresholded",
    ),
    (
        "example_gradients",
        "Multiplies each residual by w instead of the example's features.",
        """\
def example_gradients(X, t, w, b):
    return np.outer(ll.sigmoid(X @ w + b) - t, w)
""",
        "times_w",
    ),
    (
        "honest_test_score",
        "Refits on training and validation data after selection, which the docstring prohibits.",
        """\
def honest_test_score(train, validation, test, lams):
    def score_ridge(fit_set, score_set, lam):
        X, t = fit_set
        Z, Z_new = (X - X.mean(0)) / X.std(0), (score_set[0] - X.mean(0)) / X.std(0)
        w = np.linalg.solve(Z.T @ Z + len(t) * lam * np.eye(X.shape[1]), Z.T @ t)
        return np.sqrt(np.mean((Z_new @ w + t.mean() - score_set[1]) ** 2))
    best = min(lams, key=lambda lam: score_ridge(train, validation, lam))
    combined = [np.concatenate(pair) for pair in zip(train, validation)]
    return best, score_ridge(combined, test, best)
""",
        "refitted",
    ),
    (
        "calibration_table",
        "Reports the classification accuracy per bin instead of the share of class 1.",
        """\
def calibration_table(y, t, edges):
    masks = [(y >= low) & (y < high) for low, high in zip(edges, edges[1:])]
    correct = (y >= 0.5) == t
    return np.array([y[m].mean() for m in masks]), np.array([correct[m].mean() for m in masks])
""",
        "accuracy",
    ),
    (
        "rms_residual",
        "Types * 2 instead of ** 2, so it takes the root of twice the mean absolute error.",
        """\
def rms_residual(y, t):
    return np.mean(np.abs(y - t) * 2) ** 0.5
""",
        "the `*` in `np.abs(y - t) * 2` is the wrong operator",
    ),
]

LEAST_SQUARES_SOURCE = """\
def separate_by_program(X, t):
    A = (2 * t - 1)[:, None] * np.c_[np.ones(len(t)), X]
    v = np.linalg.lstsq(A, np.ones(len(t)), rcond=None)[0]
    margin = np.min(A @ v)
    if margin <= 1e-9:
        return None
    v = 2 * v / margin
    return v[1:], v[0]
"""

CORRECT_ANSWERS = [
    (
        "predict",
        "Einstein summation",
        """\
def predict(X, w, b):
    return b + np.einsum("nd,d->n", X, w)
""",
    ),
    (
        "add_ones",
        "constant padding",
        """\
def add_ones(X):
    return np.pad(np.asarray(X, dtype=float), ((0, 0), (1, 0)), constant_values=1)
""",
    ),
    (
        "average_miss",
        "flat iterators and statistics.fmean",
        """\
import statistics

def average_miss(y, t):
    return statistics.fmean(abs(float(p) - float(q)) for p, q in zip(y.flat, t.flat))
""",
    ),
    (
        "cost",
        "residual variance plus squared residual mean",
        """\
def cost(X, t, w, b):
    residual = X @ w + b - t
    return (residual.var() + residual.mean() ** 2) / 2
""",
    ),
    (
        "cost_gradient",
        "complex-step differentiation",
        """\
def cost_gradient(X, t, w, b):
    A, theta = np.c_[np.ones(len(X)), X], np.r_[b, w]
    slopes = np.array([np.mean((A @ (theta + 1e-20j * e) - t) ** 2).imag / 2e-20
                       for e in np.eye(len(theta))])
    return slopes[1:], slopes[0]
""",
    ),
    (
        "least_squares",
        "truncated SVD of the augmented matrix",
        """\
def least_squares(X, t):
    U, s, Vt = np.linalg.svd(np.c_[X, np.ones(len(X))], full_matrices=False)
    keep = s > s[0] * np.finfo(float).eps * max(len(X), X.shape[1] + 1)
    v = Vt[keep].T @ (U[:, keep].T @ t / s[keep])
    return v[:-1], v[-1]
""",
    ),
    (
        "r_squared",
        "baseline variance from pairwise differences",
        """\
def r_squared(y, t):
    return 1 - 2 * np.mean((y - t) ** 2) / np.mean(np.subtract.outer(t, t) ** 2)
""",
    ),
    (
        "polynomial_map",
        "cumulative product of repeated columns",
        """\
def polynomial_map(x, degree):
    return np.cumprod(np.tile(np.asarray(x, dtype=float)[:, None], degree), axis=1)
""",
    ),
    (
        "rms_residual",
        "Euclidean distance from the standard library",
        """\
import math

def rms_residual(y, t):
    return math.dist(y, t) / math.sqrt(len(t))
""",
    ),
    (
        "fourier_map",
        "complex exponentials",
        """\
def fourier_map(x, harmonics, period):
    phase = np.exp(2j * np.pi * np.outer(x, range(1, harmonics + 1)) / period)
    return np.dstack([phase.imag, phase.real]).reshape(len(x), 2 * harmonics)
""",
    ),
    (
        "mended_forecast",
        "NumPy polynomial class with automatic domain scaling",
        """\
def mended_forecast(years, t, new_years):
    return np.polynomial.Legendre.fit(years, t, 2)(np.asarray(new_years, dtype=float))
""",
    ),
    (
        "ridge",
        "least squares with pseudo-observations",
        """\
def ridge(X, t, lam):
    N, D = X.shape
    A = np.block([[X, np.ones((N, 1))], [np.sqrt(N * lam) * np.eye(D), np.zeros((D, 1))]])
    v = np.linalg.lstsq(A, np.r_[t, np.zeros(D)], rcond=None)[0]
    return v[:D], v[D]
""",
    ),
    (
        "soft_threshold",
        "Moreau decomposition",
        """\
def soft_threshold(v, threshold):
    return v - np.clip(v, -threshold, threshold)
""",
    ),
    (
        "lasso_by_coordinates",
        "covariance updates with a Gram matrix",
        """\
def lasso_by_coordinates(X, t, lam, sweeps):
    Xc, w = X - X.mean(0), np.zeros(X.shape[1])
    gram, correlation = Xc.T @ Xc / len(t), Xc.T @ (t - t.mean()) / len(t)
    for j in list(range(len(w))) * sweeps:
        w[j] = 0
        rho = correlation[j] - gram[j] @ w
        w[j] = (max(rho - lam, 0) + min(rho + lam, 0)) / gram[j, j]
    return w, np.mean(t - X @ w)
""",
    ),
    (
        "expectation_and_variance",
        "pairwise quadratic form",
        """\
def expectation_and_variance(values, probabilities):
    squares = np.subtract.outer(values, values) ** 2
    return np.dot(values, probabilities), probabilities @ squares @ probabilities / 2
""",
    ),
    (
        "prediction_variance",
        "Welford's online algorithm",
        """\
def prediction_variance(Y):
    mean = squares = 0.0
    for count, row in enumerate(Y, start=1):
        deviation = row - mean
        mean = mean + deviation / count
        squares = squares + deviation * (row - mean)
    return np.mean(squares) / len(Y)
""",
    ),
    (
        "gaussian_nll",
        "math.fsum with math.tau",
        """\
import math

def gaussian_nll(y, t, sigma):
    return math.fsum(((p - q) / sigma) ** 2 + math.log(math.tau) + 2 * math.log(sigma)
                     for p, q in zip(y, t)) / 2
""",
    ),
    (
        "interval_probability",
        "odd nodes of a grid with doubled resolution",
        """\
def interval_probability(density, low, high, strips):
    midpoints = np.linspace(low, high, 2 * strips + 1)[1::2]
    return (high - low) * np.mean(list(map(density, midpoints)))
""",
    ),
    (
        "gradient_descent",
        "matrix power of the affine update",
        """\
def gradient_descent(X, t, learning_rate, steps):
    A = np.c_[np.ones(len(X)), X]
    update = np.eye(A.shape[1] + 1)
    update[:-1] -= learning_rate * A.T @ np.c_[A, -1.0 * t] / len(t)
    theta = np.linalg.matrix_power(update, steps)[:-1, -1]
    return theta[1:], theta[0]
""",
    ),
    (
        "largest_stable_rate",
        "spectral norm",
        """\
def largest_stable_rate(X):
    return 2 * len(X) / np.linalg.norm(np.c_[X, np.ones(len(X))], 2) ** 2
""",
    ),
    (
        "descend_until_flat",
        "generator of iterates",
        """\
def descend_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    def generate_iterates(v):
        while True:
            g = gradient(v)
            yield v, np.linalg.norm(g)
            v = v - learning_rate * g
    iterates = enumerate(generate_iterates(np.array(start, dtype=float)))
    return next((v, k) for k, (v, norm) in iterates if norm <= tolerance or k >= max_steps)
""",
    ),
    (
        "classify",
        "Heaviside function with value 1 at zero",
        """\
def classify(X, w, b):
    return np.heaviside(X @ w + b, 1).astype(int)
""",
    ),
    (
        "voting_gate",
        "unequal weights with bounded perturbations",
        """\
def voting_gate(D, k):
    return 4 + np.arange(D) / D ** 2, 1.0 - 4 * k
""",
    ),
    (
        "xor_features",
        "NOR as the third feature",
        """\
def xor_features(X):
    return np.c_[X, 1 - X.max(axis=1)]
""",
    ),
    (
        "best_threshold",
        "sorted sweep with cumulative error changes",
        """\
def best_threshold(x, t):
    values, indices = np.unique(x, return_inverse=True)
    changes = np.bincount(indices, weights=2.0 * t - 1)
    return np.r_[values, values[-1] + abs(values[-1]) + 1][np.r_[0, changes.cumsum()].argmin()]
""",
    ),
    (
        "random_search_curve",
        "itertools.accumulate with min",
        """\
from itertools import accumulate

def random_search_curve(X, t, guesses):
    costs = (np.logical_xor(X @ g[1:] + g[0] >= 0, t).mean() for g in guesses)
    return np.fromiter(accumulate(costs, min), dtype=float)
""",
    ),
    (
        "winning_class",
        "stable sort of negated scores",
        """\
def winning_class(X, W, b):
    return np.argsort(-(W @ X.T).T - b, axis=1, kind="stable")[:, 0]
""",
    ),
    (
        "overshoot_share",
        "distance to the unit interval, masked by target",
        """\
def overshoot_share(z, t):
    excess = np.where(t == 1, z - 1, -z).clip(min=0)
    return excess @ excess / np.sum((z - t) ** 2)
""",
    ),
    (
        "sigmoid",
        "exponential of the negative softplus",
        """\
def sigmoid(z):
    return np.exp(-np.logaddexp(0.0, -np.asarray(z, dtype=float)))
""",
    ),
    (
        "logit",
        "difference of log and log1p",
        """\
def logit(y):
    return np.subtract(np.log(y), np.log1p(-y))
""",
    ),
    (
        "logistic_cross_entropy",
        "softplus of the signed score with log1p",
        """\
def logistic_cross_entropy(z, t):
    u = np.where(t == 1, -1.0, 1.0) * z
    return u.clip(min=0) + np.log1p(np.exp(-np.abs(u)))
""",
    ),
    (
        "posterior_weights",
        "bias from the midpoint of the means",
        """\
def posterior_weights(mean0, mean1, spread, prior1):
    w = (mean1 - mean0) / spread / spread
    return w, np.log(prior1) - np.log1p(-prior1) - w @ (mean0 + mean1) / 2
""",
    ),
    (
        "one_hot",
        "ufunc outer comparison",
        """\
def one_hot(t, K):
    return np.equal.outer(t, np.arange(K)).astype(float)
""",
    ),
    (
        "softmax_cross_entropy",
        "logaddexp reduction relative to the true logit",
        """\
def softmax_cross_entropy(Z, T):
    return np.logaddexp.reduce(Z - Z[T == 1][:, None].astype(float), axis=1)
""",
    ),
    (
        "minibatches",
        "itertools.batched",
        """\
from itertools import batched

def minibatches(N, batch_size, rng):
    return list(map(np.array, batched(rng.permutation(N), batch_size)))
""",
    ),
    (
        "cosine_rate",
        "half-angle identity",
        """\
def cosine_rate(k, first, last, updates):
    if k >= updates:
        return last
    return first + (last - first) * np.sin(np.pi * k / (2 * updates)) ** 2
""",
    ),
    (
        "huber_loss",
        "value from the clipped slope",
        """\
def huber_loss(z, t, delta):
    slopes = np.clip(z - t, -delta, delta)
    return slopes * (z - t - slopes / 2), slopes
""",
    ),
    (
        "roughness_penalty",
        "difference matrix",
        """\
def roughness_penalty(w):
    operator = np.diff(np.eye(len(w)), axis=0)
    differences = operator @ w
    return differences @ differences / 2, differences @ operator
""",
    ),
    (
        "area_by_pairs",
        "binary search in sorted class 0 scores",
        """\
def area_by_pairs(z, t):
    negatives, positives = np.sort(z[t == 0]), z[t == 1]
    ranks = sum(np.searchsorted(negatives, positives, side) for side in ("left", "right"))
    return ranks.mean() / (2 * len(negatives))
""",
    ),
    (
        "calibration_table",
        "bin membership matrix",
        """\
def calibration_table(y, t, edges):
    edges = np.asarray(edges)
    membership = ((edges[:-1, None] <= y) & (y < edges[1:, None])).astype(float)
    counts = membership.sum(axis=1)
    return membership @ y / counts, membership @ t / counts
""",
    ),
]
