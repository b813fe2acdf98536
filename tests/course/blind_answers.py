"""Answers in varied styles to the exercises of lessons 00 to 15.

They are model-written, from the student notebooks alone, and their causes and labels are
model-labelled. They are not the work of real students.

WRONG_ANSWERS holds (exercise, cause, source, label), and CORRECT_ANSWERS holds (exercise, style,
source). A source is a cell that assumes `np` and `ll`. A label is the name of a known mistake, or
text that the message must contain. It is None where the checker knows no cause.
"""

WRONG_ANSWERS = [
    # Conventions of other textbooks and libraries
    (
        "add_ones",
        "Appends the column of ones last, as in homogeneous coordinates, instead of first.",
        """\
def add_ones(X):
    return np.pad(X, ((0, 0), (0, 1)), constant_values=1)
""",
        "ones_last",
    ),
    (
        "cost",
        "Uses Bishop's sum-of-squares error, which is summed over the examples instead of "
        "averaged.",
        """\
def cost(X, t, w, b):
    residual = t - (X @ w + b)
    return 0.5 * np.linalg.norm(residual) ** 2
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
        "Orders the columns by decreasing power, as np.polyfit does, instead of increasing power.",
        """\
def polynomial_map(x, degree):
    return np.vander(x, degree + 1)[:, :-1]
""",
        "highest_first",
    ),
    (
        "gaussian_map",
        "Treats width as the RBF kernel's gamma, giving exp(-width * d^2) instead of exp(-d^2 / "
        "(2 width^2)).",
        """\
def gaussian_map(x, centres, width):
    squared_distance = np.subtract.outer(x, centres) ** 2
    return np.exp(-width * squared_distance)
""",
        "width_as_gamma",
    ),
    (
        "fourier_map",
        "Uses the Fourier series on [-L, L] with L = period, so the angle is pi k x / period "
        "instead of 2 pi k x / period.",
        """\
def fourier_map(x, harmonics, period):
    angles = np.outer(x, np.arange(1, harmonics + 1)) * np.pi / period
    return np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(len(x), -1)
""",
        "pi_for_two_pi",
    ),
    (
        "ridge",
        "Penalises the bias along with the weights by applying the full identity to the "
        "augmented matrix.",
        """\
def ridge(X, t, lam):
    N, D = X.shape
    design = np.c_[np.ones(N), X]
    theta = np.linalg.solve(design.T @ design / N + lam * np.eye(D + 1), design.T @ t / N)
    return theta[1:], theta[0]
""",
        "bias_penalised",
    ),
    (
        "standardise_both",
        "Uses the sample standard deviation (ddof=1) instead of the RMS distance from the mean.",
        """\
def standardise_both(X_train, X_new):
    mean = X_train.mean(axis=0)
    scale = np.sqrt(np.diag(np.atleast_2d(np.cov(X_train, rowvar=False))))
    return (X_train - mean) / scale, (X_new - mean) / scale
""",
        "N_minus_one",
    ),
    (
        "choose_lambda",
        "Returns negated losses, following scikit-learn's higher-is-better scores, although the "
        "chosen lambda is right.",
        """\
def choose_lambda(X, t, lams, folds):
    def score_fold(lam, train, held):
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
        gram = Z[train].T @ Z[train] + len(train) * lam * np.eye(X.shape[1])
        w = np.linalg.solve(gram, Z[train].T @ t[train])
        return -0.5 * np.mean((Z[held] @ w + t[train].mean() - t[held]) ** 2)

    scores = [np.mean([score_fold(lam, *fold) for fold in folds]) for lam in lams]
    return lams[np.argmax(scores)], scores
""",
        "`losses` has the wrong sign. `best` is right.",
    ),
    (
        "lasso_by_coordinates",
        "Minimises the residual sum of squares plus lam * |w|, so the threshold is lam / (2N) "
        "instead of lam.",
        """\
def lasso_by_coordinates(X, t, lam, sweeps):
    Xc, tc = X - X.mean(axis=0), t - t.mean()
    w = np.zeros(X.shape[1])
    for _ in range(sweeps):
        for j, column in enumerate(Xc.T):
            rho = column @ (tc - Xc @ w + w[j] * column)
            w[j] = np.sign(rho) * max(abs(rho) - lam / 2, 0) / (column @ column)
    return w, t.mean() - X.mean(axis=0) @ w
""",
        "summed_squares_objective",
    ),
    (
        "prediction_variance",
        "Divides by F - 1 (ddof=1) instead of taking a plain mean over the F fits.",
        """\
def prediction_variance(Y):
    return np.trace(np.atleast_2d(np.cov(Y.T))) / Y.shape[1]
""",
        "L_minus_one",
    ),
    (
        "gaussian_nll",
        "Follows the defaults of PyTorch's GaussianNLLLoss: it averages over the examples and "
        "drops the log(2 pi) / 2 constant.",
        """\
def gaussian_nll(y, t, sigma):
    variance = sigma**2
    return np.mean(0.5 * (np.log(variance) + (y - t) ** 2 / variance))
""",
        "pytorch_default",
    ),
    (
        "likeliest_sigma",
        "Returns R's residual standard error, dividing by N - D - 1 instead of N.",
        """\
def likeliest_sigma(X, t):
    design = np.c_[np.ones(len(t)), X]
    residual = t - design @ np.linalg.lstsq(design, t)[0]
    return np.sqrt(residual @ residual / (len(t) - design.shape[1]))
""",
        "corrected",
    ),
    (
        "waiting_time_loss",
        "Parameterises the exponential distribution by its rate, although y is its mean.",
        """\
def waiting_time_loss(y, t):
    return y * t - np.log(y)
""",
        "rate_for_mean",
    ),
    (
        "gradient_descent",
        "Descends PyTorch's MSELoss, which has no factor 1/2, so every gradient is doubled.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        output_gradient = 2 * (X @ w + b - t) / t.size
        w = w - learning_rate * output_gradient @ X
        b = b - learning_rate * output_gradient.sum()
    return w, b
""",
        "mse_gradient",
    ),
    (
        "weight_decay_step",
        "Decays the bias too, as torch.optim.SGD does for every parameter.",
        """\
def weight_decay_step(X, t, w, b, learning_rate, lam):
    residual = X @ w + b - t
    pairs = [(w, X.T @ residual / len(t)), (b, residual.mean())]
    return tuple(p - learning_rate * (gradient + lam * p) for p, gradient in pairs)
""",
        "bias_decays",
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
        "voting_gate",
        "Returns the McCulloch-Pitts threshold as b, so the bias is +k instead of -k.",
        """\
def voting_gate(D, k):
    threshold = k
    return np.ones(D), threshold
""",
        "always_on",
    ),
    (
        "constraint_rows",
        "Negates the matrix to suit linprog's A_ub convention, so the product gives minus the "
        "margins.",
        """\
def constraint_rows(X, t):
    signs = np.where(t == 1, -1.0, 1.0)
    return np.diag(signs) @ np.c_[np.ones(len(t)), X]
""",
        "signs_reversed",
    ),
    (
        "one_hot_least_squares",
        "Returns W with shape (D, K), as Keras stores it, instead of (K, D).",
        """\
def one_hot_least_squares(X, T):
    kernel = np.linalg.pinv(X - X.mean(axis=0)) @ T
    return kernel, T.mean(axis=0) - X.mean(axis=0) @ kernel
""",
        "not_transposed",
    ),
    (
        "logistic_cross_entropy",
        "Uses the formula for -1/+1 labels on 0/1 targets, so every example with t = 0 costs "
        "log 2.",
        """\
def logistic_cross_entropy(z, t):
    margin = t * z
    return np.logaddexp(0, -margin)
""",
        "signed_label_formula",
    ),
    (
        "train_logistic",
        "Scales the penalty by 1/N, as in Ng's course, so its gradient is lam * w / N instead "
        "of lam * w.",
        """\
def train_logistic(X, t, lam, learning_rate, steps):
    m, n = X.shape
    w, b = np.zeros(n), 0.0
    for _ in range(steps):
        error = ll.sigmoid(X @ w + b) - t
        w = w - (learning_rate / m) * (X.T @ error + lam * w)
        b = b - (learning_rate / m) * error.sum()
    return w, b
""",
        "penalty_over_N",
    ),
    (
        "minibatches",
        "Drops the last incomplete batch, like a DataLoader with drop_last=True.",
        """\
def minibatches(N, batch_size, rng):
    batch_count = N // batch_size
    order = rng.permutation(N)[: batch_count * batch_size]
    return list(order.reshape(batch_count, batch_size))
""",
        "last_batch_dropped",
    ),
    (
        "huber_loss",
        "Implements PyTorch's SmoothL1Loss, so the values and slopes are Huber's divided by delta.",
        """\
def huber_loss(z, t, delta):
    r = z - t
    is_quadratic = np.abs(r) < delta
    values = np.where(is_quadratic, 0.5 * r**2 / delta, np.abs(r) - 0.5 * delta)
    return values, np.where(is_quadratic, r / delta, np.sign(r))
""",
        "smooth_l1",
    ),
    (
        "threshold_from_prices",
        "Reads prices as [decision, true class], as in Elkan's paper, which transposes the matrix.",
        """\
def threshold_from_prices(prices):
    (c00, c01), (c10, c11) = prices
    return (c10 - c00) / (c10 - c00 + c01 - c11)
""",
        "transposed",
    ),
    # Pasted or adapted code with leftovers
    (
        "predict",
        "Keeps the ReLU of a pasted dense layer, so negative predictions become 0.",
        """\
def predict(X, w, b):
    out = X.reshape(X.shape[0], -1).dot(w) + b
    out = np.maximum(0, out)
    return out
""",
        "Your result has 0 wherever the expected one is negative.",
    ),
    (
        "cost_gradient",
        "Keeps a default L2 term, 0.01 * w, from pasted ridge code.",
        """\
def cost_gradient(X, t, w, b, reg=0.01):
    dscores = (X.dot(w) + b - t) / X.shape[0]
    dw = X.T.dot(dscores)
    dw += reg * w
    return dw, np.sum(dscores)
""",
        "this line should not be there.",
    ),
    (
        "numerical_gradient",
        "Overwrites the argument h with the constant 1e-4 from the pasted snippet.",
        """\
def numerical_gradient(f, v, h):
    h = 1e-4
    offsets = h * np.eye(len(v))
    return np.array([(f(v + offset) - f(v - offset)) / (2 * h) for offset in offsets])
""",
        "fixed_step",
    ),
    (
        "rms_residual",
        "Keeps the division by the target range from a normalised RMSE snippet.",
        """\
def rms_residual(y, t):
    rmse = np.sqrt(np.square(np.subtract(t, y)).mean())
    return rmse / (t.max() - t.min())
""",
        "`/ (t.max() - t.min())` in `rmse / (t.max() - t.min())`",
    ),
    (
        "choose_degree",
        "Keeps a sorted() call from plotting code, so the errors are in increasing degree "
        "instead of the order of degrees.",
        """\
def choose_degree(x_train, t_train, x_val, t_val, degrees):
    results = {}
    for degree in sorted(degrees):
        model = ll.fit(x_train, t_train, features=ll.Polynomial(degree))
        results[degree] = ll.rms_error(model.predict(x_val), t_val)
    return min(results, key=results.get), list(results.values())
""",
        "sorted_degrees",
    ),
    (
        "ridge_cost",
        "Keeps the w[1:] slice from code that stored the bias in w[0], so the first weight is "
        "not penalised.",
        """\
def ridge_cost(X, t, w, b, lam):
    m = len(t)
    J = np.sum((X @ w + b - t) ** 2) / (2 * m)
    return J + lam / 2 * np.sum(w[1:] ** 2)
""",
        "first_weight_skipped",
    ),
    (
        "error_two_ways",
        "Keeps the factor 1/2 from the cost function in the measured error.",
        """\
def error_two_ways(Y, T_test, h, sigma):
    measured = np.sum((Y - T_test) ** 2) / (2 * Y.size)
    predicted = np.mean((Y.mean(axis=0) - h) ** 2) + Y.var(axis=0).mean() + sigma**2
    return measured, predicted
""",
        "`measured` is always 0.5 times the expected one. `predicted` is right.",
    ),
    (
        "laplace_nll",
        "Keeps the Gaussian normaliser log(s sqrt(2 pi)) instead of log(2s).",
        """\
def laplace_nll(y, t, s):
    sigma = s
    return np.sum(np.log(sigma * np.sqrt(2 * np.pi)) + np.abs(y - t) / sigma)
""",
        "gaussian_constant",
    ),
    (
        "best_learning_rate",
        "Keeps gradient clipping from a neural network training loop, so the runs are not plain "
        "gradient descent.",
        """\
def best_learning_rate(X, t, X_val, t_val, rates, steps):
    results = []
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(steps):
            r = X @ w + b - t
            w = w - rate * np.clip(X.T @ r / len(t), -1, 1)
            b = b - rate * np.clip(r.mean(), -1, 1)
        results.append((0.5 * np.mean((X_val @ w + b - t_val) ** 2), rate))
    validation_cost, rate = min(results)
    return rate, validation_cost
""",
        None,
    ),
    (
        "separate_by_program",
        "Keeps the non-negativity bounds of a linprog example, so it returns None when a "
        "negative parameter is required.",
        """\
from scipy.optimize import linprog

def separate_by_program(X, t):
    A = (2 * t - 1)[:, None] * np.c_[np.ones(len(t)), X]
    bounds = [(0, None)] * A.shape[1]
    result = linprog(np.zeros(A.shape[1]), A_ub=-A, b_ub=-np.ones(len(t)), bounds=bounds)
    return (result.x[1:], result.x[0]) if result.success else None
""",
        "default_bounds",
    ),
    (
        "zero_one_cost",
        "Keeps the 0.5 cutoff from code for probabilities and applies it to the raw score.",
        """\
def zero_one_cost(X, t, w, b):
    probabilities = X @ w + b
    predictions = (probabilities >= 0.5).astype(int)
    return 1 - np.mean(predictions == t)
""",
        "at_half",
    ),
    (
        "label_regression",
        "Keeps a sigmoid from logistic regression code, so the score is thresholded at 0 "
        "instead of 1/2.",
        """\
def label_regression(X, t, X_new):
    theta = np.linalg.pinv(np.c_[np.ones(len(X)), X]) @ t
    y = ll.sigmoid(theta[0] + X_new @ theta[1:])
    return (y >= 0.5).astype(int)
""",
        "threshold_zero",
    ),
    (
        "winning_class",
        "Keeps the + 1 from a MATLAB port, so the classes are numbered from 1.",
        """\
def winning_class(X, W, b):
    all_theta = np.c_[b, W]
    scores = np.c_[np.ones(len(X)), X] @ all_theta.T
    return np.argmax(scores, axis=1) + 1
""",
        "Your result is always too large by 1. Does an index or a count start at 1",
    ),
    (
        "logit",
        "Keeps np.log2 from a pasted log-odds score in bits, so the result is divided by ln 2.",
        """\
def logit(y):
    odds = y / (1 - y)
    return np.log2(odds)
""",
        "Your result is always 1.443 times the expected one. Is a logarithm",
    ),
    (
        "squashed_gradient",
        "Passes the activation to a pasted sigmoid derivative that expects the score, so "
        "sigmoid is applied twice in that factor.",
        """\
def compute_sigmoid_derivative(z):
    return ll.sigmoid(z) * (1 - ll.sigmoid(z))

def squashed_gradient(X, t, w, b):
    activation = ll.sigmoid(X @ w + b)
    delta = (activation - t) * compute_sigmoid_derivative(activation)
    return X.T @ delta / len(t), delta.mean()
""",
        "squashed_twice",
    ),
    (
        "one_hot",
        "Keeps a line that infers K from the largest label, so trailing absent classes get no "
        "column.",
        """\
def one_hot(t, K):
    K = np.max(t) + 1
    categorical = np.zeros((t.size, K))
    categorical[np.arange(t.size), t] = 1
    return categorical
""",
        "K_from_largest_label",
    ),
    (
        "softmax_cross_entropy",
        "Keeps label smoothing of 0.1 from a pasted image classifier loss.",
        """\
def softmax_cross_entropy(Z, T, smoothing=0.1):
    log_probabilities = Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)
    targets = T * (1 - smoothing) + smoothing / T.shape[1]
    return -(targets * log_probabilities).sum(axis=1)
""",
        "label_smoothing",
    ),
    (
        "logistic_sgd",
        "Keeps momentum of 0.9 from a pasted optimizer, so the updates are not plain SGD.",
        """\
def logistic_sgd(X, t, epochs, schedule):
    design = np.c_[np.ones(len(t)), X]
    theta, velocity = np.zeros((2, design.shape[1]))
    for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
        error = ll.sigmoid(design[rows] @ theta) - t[rows]
        velocity = 0.9 * velocity + design[rows].T @ error / len(rows)
        theta = theta - schedule(k) * velocity
    return theta[1:], theta[0]
""",
        "`0.9 * velocity +` in `0.9 * velocity + design[rows].T @",
    ),
    (
        "cosine_rate",
        "Keeps the modulo of a warm-restart schedule, so the rate returns to first at k = "
        "updates instead of staying at last.",
        """\
def cosine_rate(k, first, last, updates):
    T_cur = k % updates
    return last + 0.5 * (first - last) * (1 + np.cos(np.pi * T_cur / updates))
""",
        "warm_restarts",
    ),
    (
        "area_by_pairs",
        "Keeps max(auc, 1 - auc) from feature-ranking code, so an area below 0.5 is reflected.",
        """\
def area_by_pairs(z, t):
    differences = z[t == 1][:, None] - z[t == 0]
    auc = np.mean(differences > 0) + 0.5 * np.mean(differences == 0)
    return max(auc, 1 - auc)
""",
        "reflected",
    ),
    # Explicit loops with a loop bug
    (
        "predict",
        "Adds the bias inside the feature loop, so it is counted D times.",
        """\
def predict(X, w, b):
    y = np.zeros(len(X))
    for i in range(len(X)):
        for j in range(len(w)):
            y[i] += X[i, j] * w[j] + b
    return y
""",
        "bias_per_feature",
    ),
    (
        "cost",
        "Initialises the prediction outside the example loop, so it accumulates across examples.",
        """\
def cost(X, t, w, b):
    total, y = 0.0, b
    for i in range(len(t)):
        for j in range(len(w)):
            y = y + w[j] * X[i, j]
        total += 0.5 * (y - t[i]) ** 2
    return total / len(t)
""",
        "prediction_not_reset",
    ),
    (
        "numerical_gradient",
        "Does not restore each entry after perturbing it, so later partial derivatives are "
        "taken with earlier entries lowered by h.",
        """\
def numerical_gradient(f, v, h):
    point = v.astype(float)
    gradient = np.zeros(len(v))
    for j in range(len(v)):
        point[j] += h
        upper = f(point)
        point[j] -= 2 * h
        gradient[j] = (upper - f(point)) / (2 * h)
    return gradient
""",
        "not_restored",
    ),
    (
        "polynomial_map",
        "Squares the running column on each iteration, giving the powers 1, 2, 4, 8 instead of "
        "1, 2, 3, 4.",
        """\
def polynomial_map(x, degree):
    columns, power = [], x
    for _ in range(degree):
        columns.append(power)
        power = power * power
    return np.column_stack(columns)
""",
        "repeated_squaring",
    ),
    (
        "fourier_map",
        "Writes to the columns k and k + 1 instead of 2k and 2k + 1, so harmonics overwrite "
        "each other and the last columns stay 0.",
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
        "expectation_and_variance",
        "Accumulates the variance in the same loop as the mean, so deviations are taken from a "
        "partial sum.",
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
        "degree_study",
        "Never resets the list of predictions between degrees, so each degree is pooled with "
        "all earlier ones.",
        """\
def degree_study(x, T, x_test, h, degrees):
    biases, variances, predictions = [], [], []
    for degree in degrees:
        for t in T:
            predictions.append(ll.fit(x, t, features=ll.Polynomial(degree)).predict(x_test))
        biases.append(np.mean((np.mean(predictions, axis=0) - h) ** 2))
        variances.append(np.var(predictions, axis=0).mean())
    return biases, variances
""",
        "fits_pile_up",
    ),
    (
        "interval_probability",
        "Advances the position before evaluating the density, so every midpoint is one strip "
        "too far right.",
        """\
def interval_probability(density, low, high, strips):
    width = (high - low) / strips
    position, area = low + width / 2, 0.0
    for _ in range(strips):
        position += width
        area += density(position) * width
    return area
""",
        "one_strip_right",
    ),
    (
        "gradient_descent",
        "Never zeroes the gradient accumulators between steps, so each step uses the sum of all "
        "gradients so far.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    N, D = X.shape
    w, b, dw, db = np.zeros(D), 0.0, np.zeros(D), 0.0
    for _ in range(steps):
        for i in range(N):
            residual = X[i] @ w + b - t[i]
            dw += residual * X[i] / N
            db += residual / N
        w, b = w - learning_rate * dw, b - learning_rate * db
    return w, b
""",
        "gradient_not_reset",
    ),
    (
        "descend_until_flat",
        "Returns the last loop index, so the step count is max_steps - 1 when the tolerance is "
        "never met.",
        """\
def descend_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    v, step = start.copy(), 0
    for step in range(max_steps):
        g = gradient(v)
        if np.linalg.norm(g) <= tolerance:
            break
        v = v - learning_rate * g
    return v, step
""",
        "count_short",
    ),
    (
        "separable_pairs",
        "Breaks out of the inner loop at the first separable pair, so at most one pair is "
        "reported for each j.",
        """\
def separable_pairs(X, t):
    pairs = []
    for j in range(X.shape[1]):
        for k in range(j + 1, X.shape[1]):
            if ll.separating_weights(X[:, [j, k]], t) is not None:
                pairs.append((j, k))
                break
    return pairs
""",
        "first_partner_only",
    ),
    (
        "best_threshold",
        "Never updates the least error count, so it returns the last candidate that beats "
        "predicting all 0.",
        """\
def best_threshold(x, t):
    best, least_errors = x.max() + 1, np.sum(t == 1)
    for r in np.unique(x):
        errors = np.sum((x >= r) != t)
        if errors < least_errors:
            best = r
    return best
""",
        "`least_errors` is not updated when this test is met.",
    ),
    (
        "random_search_curve",
        "Compares each cost with the previous guess's cost only, instead of the least cost so far.",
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
        "Omits the break after an out-of-range score, so a row is counted once for each such "
        "score.",
        """\
def fraction_not_probabilities(Z):
    row_count = 0
    for row in Z:
        for score in row:
            if score < 0 or score > 1:
                row_count += 1
    return row_count / len(Z)
""",
        "entries_per_row",
    ),
    (
        "steps_to_escape",
        "Returns -1 inside the loop, so only the initial cost is ever compared with goal.",
        """\
def steps_to_escape(X, t, start, learning_rate, steps, goal):
    w, b = start
    for k in range(steps + 1):
        y = ll.sigmoid(X @ w + b)
        if 0.5 * np.mean((y - t) ** 2) < goal:
            return k
        dz = (y - t) * y * (1 - y)
        w, b = w - learning_rate * X.T @ dz / len(t), b - learning_rate * dz.mean()
        return -1
""",
        "gives_up",
    ),
    (
        "cheapest_threshold",
        "Never resets the two counters between thresholds, so the bill only grows and the first "
        "threshold always wins.",
        """\
def cheapest_threshold(y, t, thresholds, alarm_price):
    bills, alarms, misses = [], 0, 0
    for threshold in thresholds:
        for probability, target in zip(y, t):
            if probability >= threshold and target == 0:
                alarms += 1
            elif probability < threshold and target == 1:
                misses += 1
        bills.append(alarm_price * alarms + misses)
    return thresholds[np.argmin(bills)]
""",
        "always_first",
    ),
    (
        "softmax",
        "Recomputes the row sum while normalising in place, so later entries are divided by a "
        "changed sum.",
        """\
def softmax(Z):
    Y = np.exp(Z - Z.max(axis=1, keepdims=True))
    for i in range(Y.shape[0]):
        for k in range(Y.shape[1]):
            Y[i, k] /= Y[i].sum()
    return Y
""",
        "later iterations read entries of `Y`",
    ),
    (
        "general_sgd",
        "Restarts the update index at each epoch, so the schedule restarts too.",
        """\
def general_sgd(gradient, X, T, start, epochs, schedule):
    W, b = start
    history = []
    for epoch in epochs:
        for k, rows in enumerate(epoch):
            dW, db = gradient(X[rows], T[rows], W, b)
            W, b = W - schedule(k) * dW, b - schedule(k) * db
        history.append((W, b))
    return history
""",
        "schedule_restarts",
    ),
    (
        "roughness_penalty",
        "Starts the loop at index 0, so w[-1] wraps around and adds a term between the last and "
        "first weights.",
        """\
def roughness_penalty(w):
    value, gradient = 0.0, np.zeros(len(w))
    for j in range(len(w)):
        difference = w[j] - w[j - 1]
        value += 0.5 * difference**2
        gradient[j] += difference
        gradient[j - 1] -= difference
    return value, gradient
""",
        "wraps_round",
    ),
    (
        "calibration_table",
        "Never advances the lower edge, so each bin includes all earlier bins.",
        """\
def calibration_table(y, t, edges):
    predicted, observed, lower = [], [], edges[0]
    for upper in edges[1:]:
        mask = (y >= lower) & (y < upper)
        predicted.append(y[mask].mean())
        observed.append(t[mask].mean())
    return np.array(predicted), np.array(observed)
""",
        "no_lower_edge",
    ),
    # Two independent faults
    (
        "average_miss",
        "Flattens only y, so a column t broadcasts to (N, N), and takes the absolute value "
        "after the mean instead of before.",
        """\
def average_miss(y, t):
    return abs(np.mean(y.ravel() - t))
""",
        "absolute_value_last",
    ),
    (
        "cost_gradient",
        "Reverses the sign of the residual, and sums db instead of averaging it.",
        """\
def cost_gradient(X, t, w, b):
    residual = t - X @ w - b
    return X.T @ residual / len(t), residual.sum()
""",
        "The sign is reversed: the residual is y − t, not t − y.",
    ),
    (
        "gaussian_map",
        "Omits the 1/2 in the exponent, and returns shape (M, N) instead of (N, M).",
        """\
def gaussian_map(x, centres, width):
    return np.exp(-(((x - centres[:, None]) / width) ** 2))
""",
        "Your basis functions are too narrow: the exponent has",
    ),
    (
        "ridge",
        "Omits the factor N on lam, and returns the mean target as the bias without subtracting "
        "w times the column means.",
        """\
def ridge(X, t, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + lam * np.eye(X.shape[1]), Xc.T @ (t - t.mean()))
    return w, t.mean()
""",
        "original X's means.” and “You added λI. Our",
    ),
    (
        "standardise_both",
        "Divides by the variance instead of the standard deviation, and centres X_new on its "
        "own mean.",
        """\
def standardise_both(X_train, X_new):
    scale = X_train.var(axis=0)
    return (X_train - X_train.mean(axis=0)) / scale, (X_new - X_new.mean(axis=0)) / scale
""",
        "its square root.” and “`X_new` is centered on",
    ),
    (
        "shrunk_mean_terms",
        "Scales the variance by c instead of c^2, and returns sigma instead of sigma^2 as the "
        "noise.",
        """\
def shrunk_mean_terms(c, h, sigma, N):
    return (c * h - h) ** 2, c * sigma**2 / N, sigma
""",
        "not by c.” and “`sigma` is a standard",
    ),
    (
        "gaussian_nll",
        "Counts the log normaliser once instead of N times, and divides the squared error by 2 "
        "sigma instead of 2 sigma^2.",
        """\
def gaussian_nll(y, t, sigma):
    return np.log(sigma * np.sqrt(2 * np.pi)) + np.sum((y - t) ** 2) / (2 * sigma)
""",
        "examples brings one.” and “You divided the squared",
    ),
    (
        "uneven_noise_fit",
        "Divides the rows by sigmas^2 instead of sigmas, and leaves the column of ones unscaled.",
        """\
def uneven_noise_fit(X, t, sigmas):
    design = np.c_[np.ones(len(t)), X / sigmas[:, None] ** 2]
    theta = np.linalg.lstsq(design, t / sigmas**2)[0]
    return theta[1:], theta[0]
""",
        "the number 2 is wrong (the same error is made 2 times).",
    ),
    (
        "largest_stable_rate",
        "Omits the column of ones from the Hessian, and uses 1 instead of 2 over the largest "
        "eigenvalue.",
        """\
def largest_stable_rate(X):
    return 1 / np.linalg.eigvalsh(X.T @ X / len(X)).max()
""",
        "can diverge too.” and “That is 1/c_max, a",
    ),
    (
        "zero_one_slopes",
        "Divides the central differences by h instead of 2h, and omits the bias from the scores "
        "used for dw.",
        """\
def zero_one_slopes(X, t, w, b, h):
    def compute_cost(weights, bias=0.0):
        return np.mean((X @ weights + bias >= 0) != t)

    dw = [(compute_cost(w + e) - compute_cost(w - e)) / h for e in h * np.eye(len(w))]
    return np.array(dw), (compute_cost(w, b + h) - compute_cost(w, b - h)) / h
""",
        "The two points are 2h apart, so divide by 2h, not h.",
    ),
    (
        "signed_error_rate",
        "Counts a score of exactly 0 as an error for both classes, and returns a count instead "
        "of a fraction.",
        """\
def signed_error_rate(X, s, w, b):
    return np.sum(s * (X @ w + b) <= 0)
""",
        "Your result is the expected one multiplied by the number of rows of",
    ),
    (
        "overshoot_share",
        "Counts any score outside [0, 1] as overshooting whatever its target, and uses absolute "
        "instead of squared errors.",
        """\
def overshoot_share(z, t):
    losses = np.abs(z - t)
    return losses[(z > 1) | (z < 0)].sum() / losses.sum()
""",
        None,
    ),
    (
        "squashed_cost",
        "Adds the bias after the sigmoid instead of before it, and omits the factor 1/2.",
        """\
def squashed_cost(X, t, w, b):
    y = ll.sigmoid(X @ w) + b
    return np.mean((y - t) ** 2)
""",
        "½ in front.” and “The bias is part",
    ),
    (
        "posterior_weights",
        "Uses spread as the variance without squaring it, and inverts the prior odds.",
        """\
def posterior_weights(mean0, mean1, spread, prior1):
    b = (mean0 @ mean0 - mean1 @ mean1) / (2 * spread) + np.log((1 - prior1) / prior1)
    return (mean1 - mean0) / spread, b
""",
        "goes on top.” and “You divided by `spread`.",
    ),
    (
        "alarms_and_misses",
        "Flags with > instead of >=, and returns the two counts in reverse order.",
        """\
def alarms_and_misses(y, t, threshold):
    flagged = y > threshold
    return int(np.sum(~flagged & (t == 1))), int(np.sum(flagged & (t == 0)))
""",
        "the `>` in `y > threshold` is the wrong operator",
    ),
    (
        "softmax_gradient",
        "Omits the bias from the logits, and divides by N * K instead of N.",
        """\
def softmax_gradient(X, T, W, b):
    dZ = (ll.softmax(X @ W.T) - T) / T.size
    return dZ.T @ X, dZ.sum(axis=0)
""",
        "never uses its argument `b`",
    ),
    (
        "accuracy_when_sure",
        "Returns the count of answered examples instead of the fraction, and divides the "
        "correct answers by N instead of that count.",
        """\
def accuracy_when_sure(Y, t, level):
    answered = Y.max(axis=1) >= level
    return answered.sum(), np.mean(answered & (Y.argmax(axis=1) == t))
""",
        "the number answered.” and “That is the number",
    ),
    (
        "minibatch_variance",
        "Uses ddof=1 for the column variance, and applies the finite population correction when "
        "replace is True instead of False.",
        """\
def minibatch_variance(G, batch_size, replace):
    variance = G.var(axis=0, ddof=1) / batch_size
    return variance * (len(G) - batch_size) / (len(G) - 1) if replace else variance
""",
        "not with it.” and “v divides by N,",
    ),
    (
        "hinge_loss",
        "Uses the 0/1 targets as signs without converting them, and omits the minus sign of the "
        "slope.",
        """\
def hinge_loss(z, t):
    return np.maximum(0, 1 - t * z), np.where(t * z < 1, t, 0.0)
""",
        "into ±1 first.” and “The slopes are reversed:",
    ),
    (
        "bootstrap_interval",
        "Resamples y but not t, and takes the 5th and 95th percentiles instead of the 2.5th and "
        "97.5th.",
        """\
def bootstrap_interval(metric, y, t, samples):
    values = [metric(y[rows], t) for rows in samples]
    return np.percentile(values, 5), np.percentile(values, 95)
""",
        None,
    ),
    # Conceptual misunderstandings and typos
    (
        "least_squares",
        "Fits each feature by its own univariate regression, which ignores correlation between "
        "features.",
        """\
def least_squares(X, t):
    Xc = X - X.mean(axis=0)
    w = Xc.T @ (t - t.mean()) / (Xc**2).sum(axis=0)
    return w, t.mean() - X.mean(axis=0) @ w
""",
        "per_column_slopes",
    ),
    (
        "mended_forecast",
        "Centres new_years on their own mean instead of the training mean.",
        """\
def mended_forecast(years, t, new_years):
    coefficients = np.polyfit(years - years.mean(), t, 2)
    return np.polyval(coefficients, new_years - new_years.mean())
""",
        "own_mean",
    ),
    (
        "soft_threshold",
        "Clips v to [-threshold, threshold], returning the part that soft thresholding removes.",
        """\
def soft_threshold(v, threshold):
    return np.sign(v) * np.minimum(np.abs(v), threshold)
""",
        "clipped",
    ),
    (
        "squared_bias",
        "Averages the signed bias over the test inputs before squaring, so opposite biases cancel.",
        """\
def squared_bias(Y, h):
    return (Y.mean(axis=0) - h).mean() ** 2
""",
        "squared_last",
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
        "plateau_edges",
        "Assumes the range is symmetric about b, using the smallest absolute score for both edges.",
        """\
def plateau_edges(X, w, b):
    distance = np.abs(X @ w + b).min()
    return b - distance, b + distance
""",
        "symmetric",
    ),
    (
        "spoiler_example",
        "Returns the class 1 mean, a typical example, instead of a distant one that would move "
        "the boundary.",
        """\
def spoiler_example(X, t):
    return X[t == 1].mean(axis=0)
""",
        "harmless",
    ),
    (
        "sigmoid",
        "Uses the non-negative branch for every entry, computing sigmoid(|z|), which is wrong "
        "for negative z.",
        """\
def sigmoid(z):
    return 1 / (1 + np.exp(-np.abs(z)))
""",
        "one_form",
    ),
    (
        "height_above_chord",
        "Weights the chord's endpoints in the opposite order to the evaluated point's.",
        """\
def height_above_chord(f, u, v, n):
    return max(
        f((1 - theta) * u + theta * v) - (theta * f(u) + (1 - theta) * f(v))
        for theta in np.linspace(0, 1, n)
    )
""",
        "chord_reversed",
    ),
    (
        "logistic_gradient",
        "Thresholds the probabilities to hard labels before subtracting t, which gives the "
        "perceptron update.",
        """\
def logistic_gradient(X, t, w, b):
    error = np.round(ll.sigmoid(X @ w + b)) - t
    return X.T @ error / len(t), error.mean()
""",
        "thresholded",
    ),
    (
        "logistic_as_softmax",
        "Uses -w and +w (and -b and +b) without halving, so the logit difference is doubled.",
        """\
def logistic_as_softmax(w, b):
    return np.array([-w, w]), np.array([-b, b])
""",
        "not_halved",
    ),
    (
        "example_gradients",
        "Multiplies every row of X by the mean residual instead of that example's own residual.",
        """\
def example_gradients(X, t, w, b):
    return np.mean(ll.sigmoid(X @ w + b) - t) * X
""",
        "mean_residual",
    ),
    (
        "honest_test_score",
        "Returns the chosen model's validation error instead of its test error.",
        """\
def honest_test_score(train, validation, test, lams):
    X, t = train
    mean, scale = X.mean(axis=0), X.std(axis=0)
    Z = (X - mean) / scale

    def compute_error(lam, data):
        w = np.linalg.solve(Z.T @ Z / len(t) + lam * np.eye(Z.shape[1]), Z.T @ t / len(t))
        return ll.rms_error((data[0] - mean) / scale @ w + t.mean(), data[1])

    best = min(lams, key=lambda lam: compute_error(lam, validation))
    return best, compute_error(best, validation)
""",
        "validation_reported",
    ),
    (
        "precision_and_recall",
        "Confuses precision with specificity, returning the fraction of class 0 that is not "
        "flagged.",
        """\
def precision_and_recall(flagged, t):
    return np.mean(~flagged[t == 0]), np.mean(flagged[t == 1])
""",
        "specificity_for_precision",
    ),
    (
        "roc_points",
        "Divides false alarms by the number flagged (the false discovery rate) instead of the "
        "size of class 0.",
        """\
def roc_points(z, t):
    flagged = z >= np.unique(z)[::-1, None]
    alarm_rates = flagged[:, t == 0].sum(axis=1) / flagged.sum(axis=1)
    return np.r_[0, alarm_rates], np.r_[0, flagged[:, t == 1].mean(axis=1)]
""",
        "false_discovery_rate",
    ),
]

CORRECT_ANSWERS = [
    (
        "predict",
        "Einstein summation.",
        """\
def predict(X, w, b):
    return np.einsum("nd,d->n", X, w) + b
""",
    ),
    (
        "average_miss",
        "Flat iterators and the standard library's mean.",
        """\
from statistics import fmean

def average_miss(y, t):
    return fmean(abs(float(p) - float(q)) for p, q in zip(y.flat, t.flat))
""",
    ),
    (
        "cost_gradient",
        "Complex-step differentiation.",
        """\
def cost_gradient(X, t, w, b):
    parameters = np.r_[b, w] + 1e-30j * np.eye(len(w) + 1)
    residuals = parameters[:, 1:] @ X.T + parameters[:, :1] - t
    gradient = (0.5 * np.mean(residuals * residuals, axis=1)).imag / 1e-30
    return gradient[1:], gradient[0]
""",
    ),
    (
        "least_squares",
        "Truncated SVD of the centred features.",
        """\
def least_squares(X, t):
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    mask = s > 1e-13 * np.linalg.norm(X)
    w = Vt[mask].T @ (U[:, mask].T @ (t - t.mean()) / s[mask])
    return w, float(np.mean(t - X @ w))
""",
    ),
    (
        "r_squared",
        "Baseline error from pairwise target differences.",
        """\
def r_squared(y, t):
    return 1 - 2 * np.mean((y - t) ** 2) / np.mean(np.subtract.outer(t, t) ** 2)
""",
    ),
    (
        "polynomial_map",
        "Cumulative product of a broadcast column.",
        """\
def polynomial_map(x, degree):
    return np.cumprod(np.broadcast_to(x[:, None], (len(x), degree)), axis=1, dtype=float)
""",
    ),
    (
        "rms_residual",
        "Variadic math.hypot.",
        """\
import math

def rms_residual(y, t):
    return math.hypot(*(y - t)) / math.sqrt(len(t))
""",
    ),
    (
        "fourier_map",
        "Complex exponentials split into imaginary and real parts.",
        """\
def fourier_map(x, harmonics, period):
    phasors = np.exp(2j * np.pi * np.outer(x, range(1, harmonics + 1)) / period)
    return np.dstack([phasors.imag, phasors.real]).reshape(len(x), 2 * harmonics)
""",
    ),
    (
        "ridge",
        "Ordinary least squares with appended penalty rows.",
        """\
def ridge(X, t, lam):
    N, D = X.shape
    design = np.block([[np.ones((N, 1)), X], [np.zeros((D, 1)), np.sqrt(N * lam) * np.eye(D)]])
    theta = np.linalg.lstsq(design, np.r_[t, np.zeros(D)])[0]
    return theta[1:], theta[0]
""",
    ),
    (
        "soft_threshold",
        "Moreau decomposition: subtracts the projection onto the interval.",
        """\
def soft_threshold(v, threshold):
    return v - np.clip(v, -threshold, threshold)
""",
    ),
    (
        "lasso_by_coordinates",
        "Covariance updates on a precomputed Gram matrix.",
        """\
def lasso_by_coordinates(X, t, lam, sweeps):
    Xc = X - X.mean(axis=0)
    gram, covariance = Xc.T @ Xc / len(t), Xc.T @ (t - t.mean()) / len(t)
    w = np.zeros(len(gram))
    for update in range(sweeps * len(w)):
        j = update % len(w)
        w[j] = 0
        rho = covariance[j] - gram[j] @ w
        w[j] = sorted([rho - lam, 0, rho + lam])[1] / gram[j, j]
    return w, np.mean(t - X @ w)
""",
    ),
    (
        "expectation_and_variance",
        "Variance as half the expected squared difference of two independent draws.",
        """\
def expectation_and_variance(values, probabilities):
    squared_differences = np.subtract.outer(values, values) ** 2
    return probabilities @ values, probabilities @ squared_differences @ probabilities / 2
""",
    ),
    (
        "prediction_variance",
        "Welford's online algorithm.",
        """\
def prediction_variance(Y):
    mean = squared_deviations = 0.0
    for count, row in enumerate(Y, start=1):
        difference = row - mean
        mean = mean + difference / count
        squared_deviations = squared_deviations + difference * (row - mean)
    return np.mean(squared_deviations) / len(Y)
""",
    ),
    (
        "gaussian_nll",
        "Multivariate normal formula with a log determinant.",
        """\
def gaussian_nll(y, t, sigma):
    variances = np.full(len(t), float(sigma) ** 2)
    log_determinant = np.log(2 * np.pi * variances).sum()
    return (log_determinant + (y - t) @ ((y - t) / variances)) / 2
""",
    ),
    (
        "interval_probability",
        "Odd-indexed points of a grid with twice the resolution.",
        """\
def interval_probability(density, low, high, strips):
    midpoints = np.linspace(low, high, 2 * strips + 1)[1::2]
    return (high - low) * np.mean([density(point) for point in midpoints])
""",
    ),
    (
        "uneven_noise_fit",
        "Precision-weighted centring followed by a pseudoinverse.",
        """\
def uneven_noise_fit(X, t, sigmas):
    precisions = 1.0 / sigmas**2
    x_mean = np.average(X, axis=0, weights=precisions)
    t_mean = np.average(t, weights=precisions)
    w = np.linalg.pinv((X - x_mean) / sigmas[:, None]) @ ((t - t_mean) / sigmas)
    return w, t_mean - x_mean @ w
""",
    ),
    (
        "gradient_descent",
        "Matrix power of the affine update in homogeneous coordinates.",
        """\
def gradient_descent(X, t, learning_rate, steps):
    design = np.c_[np.ones(len(t)), X]
    update = np.eye(design.shape[1] + 1)
    update[:-1] -= learning_rate * design.T @ np.c_[design, -1.0 * t] / len(t)
    theta = np.linalg.matrix_power(update, steps)[:-1, -1]
    return theta[1:], theta[0]
""",
    ),
    (
        "largest_stable_rate",
        "Spectral norm of the design matrix.",
        """\
def largest_stable_rate(X):
    return 2 * len(X) / np.linalg.norm(np.insert(X, 0, 1, axis=1), 2) ** 2
""",
    ),
    (
        "descend_until_flat",
        "Generator of iterates with a separate stopping test.",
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
        "Heaviside step function with the value 1 at zero.",
        """\
def classify(X, w, b):
    return np.heaviside(X @ w + b, 1)
""",
    ),
    (
        "voting_gate",
        "Unequal weights with a half-unit offset.",
        """\
def voting_gate(D, k):
    return 1 + np.arange(D) / (4 * D * D), 0.5 - k
""",
    ),
    (
        "xor_features",
        "Cosine of the input sum as the third feature.",
        """\
def xor_features(X):
    return np.c_[X, np.cos(np.pi * X.sum(axis=1))]
""",
    ),
    (
        "best_threshold",
        "Error counts by binary search in each sorted class.",
        """\
def best_threshold(x, t):
    candidates = np.r_[x, x.max() + abs(x.max()) + 1]
    misses = np.searchsorted(np.sort(x[t == 1]), candidates)
    true_negatives = np.searchsorted(np.sort(x[t == 0]), candidates)
    return candidates[np.argmin(misses - true_negatives)]
""",
    ),
    (
        "plateau_edges",
        "Bisection in the sorted critical biases.",
        """\
from bisect import bisect_right

def plateau_edges(X, w, b):
    critical_biases = sorted(-(X @ w))
    index = bisect_right(critical_biases, b)
    return critical_biases[index - 1], critical_biases[index]
""",
    ),
    (
        "random_search_curve",
        "itertools.accumulate over a generator of costs.",
        """\
from itertools import accumulate

def random_search_curve(X, t, guesses):
    costs = (np.logical_xor(X @ row[1:] + row[0] >= 0, t).mean() for row in guesses)
    return np.fromiter(accumulate(costs, min), dtype=float)
""",
    ),
    (
        "overshoot_share",
        "Overshoot as the distance beyond a margin of 1/2.",
        """\
def overshoot_share(z, t):
    excess = np.maximum((2.0 * t - 1) * (z - 0.5) - 0.5, 0)
    return (np.linalg.norm(excess) / np.linalg.norm(z - t)) ** 2
""",
    ),
    (
        "one_hot_least_squares",
        "QR factorisation with the bias column last.",
        """\
def one_hot_least_squares(X, T):
    Q, R = np.linalg.qr(np.c_[X, np.ones(len(X))])
    parameters = np.linalg.solve(R, Q.T @ T)
    return parameters[:-1].T, parameters[-1]
""",
    ),
    (
        "sigmoid",
        "Branch-free ratio of exponentials with non-positive exponents.",
        """\
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    return np.exp(np.minimum(z, 0)) / (np.exp(np.minimum(z, 0)) + np.exp(-np.maximum(z, 0)))
""",
    ),
    (
        "squashed_gradient",
        "Sigmoid and its derivative computed in log space.",
        """\
def squashed_gradient(X, t, w, b):
    z = X @ w + b
    y = np.exp(-np.logaddexp(0, -z))
    dz = (y - t) * np.exp(-np.logaddexp(0, z) - np.logaddexp(0, -z))
    return np.mean(X.T * dz, axis=1), dz.mean()
""",
    ),
    (
        "logistic_cross_entropy",
        "Softplus of the negated margin, by log1p.",
        """\
def logistic_cross_entropy(z, t):
    margin = np.where(t == 1, z, -z)
    return np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0)
""",
    ),
    (
        "posterior_weights",
        "Bias from the midpoint of the class means.",
        """\
def posterior_weights(mean0, mean1, spread, prior1):
    w = (mean1 - mean0) / spread / spread
    return w, np.log(prior1) - np.log1p(-prior1) - w @ (mean0 + mean1) / 2
""",
    ),
    (
        "alarms_and_misses",
        "Counter of (decision, target) pairs.",
        """\
from collections import Counter

def alarms_and_misses(y, t, threshold):
    counts = Counter((bool(p >= threshold), int(target)) for p, target in zip(y, t))
    return counts[True, 0], counts[False, 1]
""",
    ),
    (
        "softmax",
        "Reciprocal of summed pairwise logit differences, computed in log space.",
        """\
def softmax(Z):
    differences = Z[:, None, :] - Z[:, :, None]
    return np.exp(-np.logaddexp.reduce(differences.astype(float), axis=2))
""",
    ),
    (
        "softmax_cross_entropy",
        "Log-sum-exp of the logits relative to the true class.",
        """\
def softmax_cross_entropy(Z, T):
    true_logits = np.take_along_axis(Z, T.argmax(axis=1)[:, None], axis=1)
    return np.logaddexp.reduce((Z - true_logits).astype(float), axis=1)
""",
    ),
    (
        "minibatches",
        "itertools.batched over a permutation.",
        """\
from itertools import batched

def minibatches(N, batch_size, rng):
    return [np.array(batch) for batch in batched(rng.permutation(N), batch_size)]
""",
    ),
    (
        "cosine_rate",
        "Half-angle identity with clamping by np.interp.",
        """\
def cosine_rate(k, first, last, updates):
    angle = np.interp(k, [0, updates], [0, np.pi / 2])
    return first * np.cos(angle) ** 2 + last * np.sin(angle) ** 2
""",
    ),
    (
        "huber_loss",
        "Value derived from the clipped slope, with no branches.",
        """\
def huber_loss(z, t, delta):
    slopes = np.clip(z - t, -delta, delta)
    return slopes * (z - t - slopes / 2), slopes
""",
    ),
    (
        "roughness_penalty",
        "Finite difference operator as an explicit matrix.",
        """\
def roughness_penalty(w):
    operator = np.diff(np.eye(len(w)), axis=0)
    return np.sum((operator @ w) ** 2) / 2, operator.T @ (operator @ w)
""",
    ),
    (
        "roc_points",
        "Cumulative per-class histograms of the distinct scores.",
        """\
def roc_points(z, t):
    indices = np.unique(-z, return_inverse=True)[1] + 1
    counts = [np.bincount(indices, weights=t == label).cumsum() for label in (0, 1)]
    return counts[0] / counts[0][-1], counts[1] / counts[1][-1]
""",
    ),
    (
        "area_by_pairs",
        "Mean sign of the pairwise differences, rescaled to [0, 1].",
        """\
def area_by_pairs(z, t):
    return (1 + np.sign(np.subtract.outer(z[t == 1], z[t == 0])).mean()) / 2
""",
    ),
]
