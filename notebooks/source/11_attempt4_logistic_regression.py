# %% [markdown]
# # 11. Attempt 4: logistic regression
#
# Three attempts at a classifier have failed. The 0-1 loss gave no gradient
# to follow. Least squares penalized confident correct predictions. In
# [notebook 10](10_attempt3_logistic_squared_error.ipynb) the logistic function fixed that, but
# descent stalled when the model was confidently wrong. One more change, to the loss alone, gives
# the standard linear classifier.
#
# **After this notebook you can**
#
# - compute the log loss (cross-entropy) safely, derive its gradient, and train with it;
# - say what happens on separable data, and design an experiment that tests a penalty;
# - compare the four attempts, and reproduce your fit in scikit-learn;
# - optionally, explain the loss by maximum likelihood and the logistic function by Bayes' rule, and
#   test the fit on new points.
#
# **Time:** about 75 minutes for the core, and 85 more for the optional sections.
# **You need:** notebooks 7 to 10, the penalty of notebook 3 and the descent of notebook 6.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb11_attempt4_logistic_regression as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

X, t = ll.datasets.two_classes()

# %% [markdown]
# ## 1. A loss for probabilities
#
# We keep the model of attempt 3:
#
# $$z = \mathbf{w}^\top \mathbf{x} + b, \qquad y = \sigma(z) = \frac{1}{1 + e^{-z}}.$$
#
# Since $y$ lies between 0 and 1, we can read it as the model's *probability that $t = 1$*. How
# should a probability be evaluated?
#
# Two forecasters are asked whether a river will flood this winter. One gives it a chance of 10%,
# and the other 1%. It floods, which the second had all but ruled out.
# Here is their squared error, and beside
# it minus the logarithm of the probability that they gave to what happened. (As always, $\log$ is
# the natural logarithm.)

# %%
for probability in (0.1, 0.01, 0.001):
    squared, minus_log = 0.5 * (probability - 1) ** 2, -np.log(probability)
    print(f"y = {probability:<6} squared error = {squared:.3f}   -log y = {minus_log:.2f}")

# %% [markdown]
# The squared error can hardly tell them apart, 0.405 against 0.490, and even for a third forecaster
# at 0.1% it stays below $\tfrac12$. The logarithm adds another 2.30 for *every* factor of ten. That
# is our new loss, the **cross-entropy**, also called the **log loss**, which is its name in
# scikit-learn:
#
# $$\mathcal{L}_{\mathrm{CE}}(y, t) = -t \log y - (1 - t) \log(1 - y).$$
#
# The loss is $-\log y$ if $t = 1$, and $-\log(1 - y)$ if $t = 0$.

# %%
figures.cross_entropy_curves()

# %% [markdown]
# Each curve is zero at the right answer and is unbounded at the wrong one. A linear score, the
# logistic function and this loss together make **logistic regression**. Despite the name, it is a
# classifier.
#
# ### Exercise: the logistic cross-entropy
#
# On paper $y$ is never exactly 0 or 1. A computer keeps only about 16 digits, so for a large score
# $y$ is rounded to 1. Watch the loss of an example with $t = 0$, as its score goes further wrong.

# %%
with np.errstate(divide="ignore"):  # hides NumPy's warning about log 0
    for score in (10, 20, 40):
        print(f"z = {score}: -log(1 - y) = {-np.log(1 - ll.sigmoid(score)):.2f}")

# %% [markdown]
# The last should be about 40, but we have computed $\log 0$. One infinite loss makes the whole cost
# infinite, and a term multiplied by 0 is no safer, since $0 \times \infty$ gives `nan`.
#
# The fix is to skip $y$, and compute the loss straight from the score. This is the **logistic
# cross-entropy**, $\mathcal{L}_{\mathrm{LCE}}(z, t)$. Work it out on paper.
#
# 1. Put $y = \sigma(z)$ into $-\log y$, and simplify until no fraction is left.
# 2. Do the same for $-\log(1 - y)$. Recall that $1 - \sigma(z) = \sigma(-z)$.
# 3. One danger remains: $e^{1000}$ overflows. NumPy has `np.logaddexp(p, q)`, which computes
#    $\log(e^p + e^q)$ without forming either power. Write both of your terms with it.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $$-\log y = \log(1 + e^{-z}), \qquad -\log(1 - y) = \log(1 + e^{z}).$$
#
# </details>


# %%
def logistic_cross_entropy(z, t):
    """The cross-entropy of each example, from its score.

    z: (N,), scores of any size. t: (N,), each 0 or 1. Returns the N losses, shape (N,).
    """
    ### BEGIN SOLUTION
    return t * np.logaddexp(0, -z) + (1 - t) * np.logaddexp(0, z)
    ### END SOLUTION


# %%
check(logistic_cross_entropy)

# %% [markdown]
# Your function now gets the scores that broke the formula.


# %%
@put_to_work
def evaluate_extreme_scores(logistic_cross_entropy):
    z = np.array([10.0, 40.0, 1000.0])
    show(z=z, loss_if_t_is_0=logistic_cross_entropy(z, np.zeros(3)))


# %% [markdown]
# On the wrong side the log loss grows linearly with the score, where attempt 3's loss leveled off.
#
# ## 2. The gradient
#
# ### Exercise: the gradient of logistic regression
#
# A weight acts on the loss through the same chain as in notebook 10,
# $w_j \to z \to y \to \mathcal{L}$. Only the last link is new.
#
# 1. **The loss.** Differentiate $\mathcal{L}_{\mathrm{CE}}$ with respect to $y$, and put the two terms
#    over a common denominator.
# 2. **The activation.** Multiply by $\partial y / \partial z$, from notebook 10, and simplify.
# 3. **The cost.** Go on to $w_j$ and $b$, and average over the examples.
#
# You may use `ll.sigmoid`.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $$\frac{\partial \mathcal{L}}{\partial y} = -\frac{t}{y} + \frac{1 - t}{1 - y} = \frac{y - t}{y(1 - y)}.$$
#
# The denominator is the factor that stalled attempt 3, so it cancels:
#
# $$\frac{\partial \mathcal{L}}{\partial z} = \frac{y - t}{y(1 - y)} \cdot y(1 - y) = y - t.$$
#
# Linear regression has the same derivative, with $y = z$.
#
# </details>


# %%
def logistic_gradient(X, t, w, b):
    """The partial derivatives of the mean cross-entropy, for scores of any size.

    X: (N, D), t: (N,), each 0 or 1, w: (D,), b: a number.
    Returns (dw, db): dw has shape (D,) and db is a number.
    """
    ### BEGIN SOLUTION
    dz = ll.sigmoid(X @ w + b) - t
    return X.T @ dz / len(t), dz.mean()
    ### END SOLUTION


# %%
check(logistic_gradient)

# %% [markdown]
# With all the predictions in a vector $\mathbf{y}$, you have derived
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \frac1N \mathbf{X}^\top (\mathbf{y} - \mathbf{t}).$$
#
# With $\sigma$ inside it, "gradient = 0" has no closed-form solution, so we use gradient descent.
# Here is the run that stalled in notebook 10, from the same bad start, now driven by your two
# functions.


# %%
@put_to_work
def train_from_bad_start(logistic_cross_entropy, logistic_gradient):
    w, b, costs = np.array([-8.0, -8.0]), 0.0, []
    for _ in range(300):
        costs.append(np.mean(logistic_cross_entropy(X @ w + b, t)))
        dw, db = logistic_gradient(X, t, w, b)
        w, b = w - 1.0 * dw, b - 1.0 * db  # the learning rate is 1
    show(3, w=w, cost=costs[-1], error_count=np.sum((X @ w + b >= 0) != t))

    plt.figure(figsize=(5.5, 3))
    plt.plot(costs)
    plt.xlabel("step")
    plt.ylabel("cost")
    plt.show()


# %% [markdown]
# There is no plateau. After these 300 steps attempt 3 still had 65 of the 80 wrong. Attempt 4 has 9,
# in the strip where the two clouds overlap.
#
# The derivatives of the four losses, here for $t = 1$, explain it.

# %%
figures.four_losses()

# %% [markdown]
# A good loss has a large gradient magnitude on the left, where the score is wrong, and a vanishing
# one on the right. The 0-1 loss has zero gradient everywhere. Least squares has a large gradient on
# the left, but past $z = 1$ it changes sign. Attempt 3's vanishes on both sides. Only cross-entropy
# meets both conditions.
#
# Its derivative also rises steadily with $z$, so the loss is **convex**: it never curves down. Each score is
# linear in the weights, so the whole cost is convex too, and every local minimum is a global one.
#
# Logistic and linear regression both belong to a family called **generalized linear models**. Each
# member pairs a distribution for the target with a *link function*, the inverse of the activation,
# which maps the prediction $y$ to the score $z$. Each distribution has one **canonical link**, for
# which the derivative of the negative log-likelihood is exactly $y - t$: the identity for Gaussian noise,
# and the logit for 0/1 targets. (Cross-entropy is that negative log-likelihood, as section 7 shows.)
#
# ## 3. Separable data
#
# An example far out on its own side has $y \approx t$, so it hardly moves the boundary. But $y - t$ is
# never *exactly* zero, and that matters when all the examples are easy.
#
# **Predict first:** the examples below are linearly separable, and after 30 steps descent makes no
# errors on them. We run it 100 times as long. Will the weight end about 1.1, 2 or 100 times as large?

# %%
figures.growing_weights()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# About 2: it goes from 2.6 to 6.2. With no penalty the weight grows ever more slowly (the axis of steps is
# logarithmic), but it never stops, and the curve sharpens towards a step. If every example is on its
# correct side, then doubling $\mathbf{w}$ and $b$ leaves the boundary where it is and moves every $y$
# closer to its target. Any weights that separate the data can be bettered: **there is no minimum**.
# The model grows certain even about inputs between the classes, where it has seen nothing at all.
#
# </details>
#
# With many features and few examples, almost any data are separable, and the cost has no
# minimum. To keep the weights finite, use the penalty of
# [notebook 3](03_regularization.ipynb): with it, the dashed curve on the right levels off.
#
# ### Exercise: train it yourself
#
# Put the parts together. Minimize the mean cross-entropy plus $\frac{\lambda}{2} \|\mathbf{w}\|^2$
# by gradient descent, with your `logistic_gradient`.


# %%
def train_logistic(X, t, lam, learning_rate, steps):
    """Logistic regression with an L2 penalty on w, by gradient descent from w = 0 and b = 0.

    X: (N, D), t: (N,), each 0 or 1. Makes exactly `steps` updates, each of w and b together.
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        dw, db = logistic_gradient(X, t, w, b)
        w, b = w - learning_rate * (dw + lam * w), b - learning_rate * db
    return w, b
    ### END SOLUTION


# %%
check(train_logistic)

# %% [markdown]
# ### Your experiment: does a penalty help?
#
# Your learner now meets real data: 569 biopsies, each with 30 measurements on very different scales,
# to be classified as malignant ($t = 1$) or benign. The training set is small, and it is separable.
#
# **Does a well-chosen penalty give a lower log loss on new biopsies than no penalty?** Design the
# experiment, so that its two numbers are honest estimates for new data. You may use your own functions
# and anything in `ll`, such as `ll.Standardize().learn(X)`, which returns a function that scales inputs.


# %%
def measure_penalty_benefit(train, validation, test, lams, steps):
    """Compare logistic regression with the best of the penalties `lams` and with no penalty.

    train, validation, test: (X, t) pairs, not yet scaled; use all three. lams: positive numbers.
    Every model gets standardized features and `steps` steps of descent at a learning rate of 1.
    Returns (lam, penalized_loss, unpenalized_loss): the best of `lams` by log loss, and the mean
    log loss to expect on new data with that penalty and with none.
    """
    ### BEGIN SOLUTION
    standardize = ll.Standardize().learn(train[0])
    parameters = {}
    for lam in [0.0, *lams]:
        parameters[lam] = train_logistic(standardize(train[0]), train[1], lam, 1.0, steps)

    def compute_log_loss(lam, X, t):
        w, b = parameters[lam]
        return np.mean(logistic_cross_entropy(standardize(X) @ w + b, t))

    best_lam = min(lams, key=lambda lam: compute_log_loss(lam, *validation))
    return best_lam, compute_log_loss(best_lam, *test), compute_log_loss(0.0, *test)
    ### END SOLUTION


# %%
check(measure_penalty_benefit)

# %%
biopsies = ll.datasets.breast_cancer()
biopsy_sets = ll.split(biopsies.X, biopsies.t, (0.2, 0.4, 0.4), stratify=True)


# %%
@put_to_work
def run_penalty_experiment(measure_penalty_benefit):
    lam, penalized, unpenalized = measure_penalty_benefit(*biopsy_sets, [0.001, 0.01, 0.1], 2000)
    print(f"log loss: {unpenalized:.3f} with no penalty, and {penalized:.3f} with lam = {lam:g}")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The penalty lowers the log loss from 0.102 to 0.071. The unpenalized model overfits: its weights keep
# growing, so it is nearly certain even of the new biopsies that it gets wrong, and the log loss
# penalizes those heavily.
#
# </details>
#
# ## 4. The four attempts, side by side
#
# Back to the running data, with both difficulties at once: the far cluster and the bad start. Attempt
# 2 has a closed-form solution, so it has no start. The others take 300 steps at a learning rate of 1.
#
# Each panel counts its errors on the original 80 examples, and on 20,000 new points from the same
# two clouds.
#
# **Predict first:** which attempts recover if you drag the cluster (in the panel of attempt 2) in
# among its own class? Which if you
# start from zero? Last, make it five far points with the *wrong* label. Does attempt 4 survive that?

# %%
figures.four_attempts()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Attempt 1 stays wherever it starts (from zero, it calls everything class 1). Attempt 2 is good
# only while the cluster is near, and attempt 3 only from a good start. Attempt 4 handles both.
#
# The mislabeled points show its weakness. A confidently wrong example keeps a large gradient even if
# its label is the error, and five such outliers rotate the boundary. Attempt 3, started at zero,
# ignores them, for the very reason that it stalls. You must still check your labels.
#
# </details>
#
# ### In your own words
#
# Take two examples with $t = 1$: one has $z = 10$, and the other $z = -10$. For each of the four
# attempts, say roughly what $\partial \mathcal{L} / \partial z$ is on each example. Use this to
# explain why only attempt 4 treats both sensibly, and when its treatment of the second could do
# harm.

# %% [markdown]
# **Your answer (`why_attempt_four_works`):**
#
# ### BEGIN SOLUTION
# The first example should be left alone and the second corrected. Attempt 1 has slope 0 on both, so
# it corrects nothing. Attempt 2 has slopes 9 and −11: it corrects the second, but works almost as
# hard to lower a score that was right. Attempt 3 has a slope of nearly 0 on both, because of the
# factor $y(1 - y)$, so it overlooks its worst mistake. In attempt 4 that factor cancels and the
# slope is $y - t$, nearly 0 on the first and nearly −1 on the second. This does harm if the second
# example's label is an error, since it keeps a large gradient, and the further out it lies
# the larger the $\mathbf{x}$ that multiplies its slope.
# ### END SOLUTION

# %% [markdown]
# ## 5. Reading the fitted model
#
# The score is the log-odds, $z = \log\big(y / (1 - y)\big)$. So adding 1 to feature $j$, with the others
# fixed, multiplies the odds of class 1 by the same factor everywhere. That factor is the feature's
# **odds ratio**:
#
# $$\frac{\text{odds at } x_j + 1}{\text{odds at } x_j} = e^{w_j}.$$
#
# Class 1 is called *positive*, and a prediction has four possible outcomes, which a **confusion matrix**
# counts. A **true positive** is an example of class 1 that is predicted positive, and a
# **false negative** is one that is predicted negative. A **true negative** is an example of class 0
# that is predicted negative, and a **false positive** is one that is predicted positive.


# %%
@put_to_work
def describe_fitted_model(train_logistic):
    w, b = train_logistic(X, t, 0.1, 1.0, 300)
    show(3, coefficients=w, odds_ratios=np.exp(w))
    (tn, fp), (fn, tp) = ll.confusion_matrix((X @ w + b >= 0).astype(int), t)
    show(true_negatives=tn, false_positives=fp, false_negatives=fn, true_positives=tp)


# %% [markdown]
# On the running data, $x_1$ has the larger odds ratio. An odds ratio of 1 would mean that a feature has
# no effect on the prediction. [Notebook 19](19_interpreting_coefficients.ipynb) says more about
# coefficients, and [notebook 15](15_judging_a_classifier.ipynb) about the four counts.
#
# ## 6. The same in scikit-learn
#
# `LogisticRegression` minimizes the same cost with a faster optimizer, so it should find your weights.


# %%
@put_to_work
def compare_with_sklearn(logistic_cross_entropy, train_logistic):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    lam = 0.1
    w, b = train_logistic(X, t, lam, 1.0, 300)
    your_loss = np.mean(logistic_cross_entropy(X @ w + b, t))
    estimator = LogisticRegression(alpha=len(t) * lam, tol=1e-8).fit(X, t)
    sklearn_loss = log_loss(t, estimator.predict_proba(X))

    show(3, your_w=w, sklearn_coef=estimator.coef_[0])
    show(3, your_b=b, sklearn_intercept=estimator.intercept_[0])
    show(3, your_log_loss=your_loss, sklearn_log_loss=sklearn_loss)


# %% [markdown]
# scikit-learn adds its penalty to the *sum* of the losses, so its `alpha` is $N\lambda$, and it is 1 by
# default: pass `alpha=0` for no penalty. Code for versions before 1.10 passes `C`, which is `1 / alpha`.
# Its `predict_proba` returns a column for each class.
#
# That is the end of the core. The next three sections can be taken in any order.
#
# ## 7. Why this loss, and why this curve? (optional)
#
# ### The loss is a likelihood
#
# In [notebook 5](05_maximum_likelihood.ipynb), Gaussian noise led to the squared error. A target of
# 0 or 1 is more like the toss of a bent coin. Suppose that it comes up 1 with probability
# $y = \sigma(\mathbf{w}^\top \mathbf{x} + b)$, and 0 with probability $1 - y$. This is the
# **Bernoulli distribution**, and with $t$ and $1 - t$ as exponents it reads
#
# $$p(t \mid \mathbf{x}) = y^{t} (1 - y)^{1 - t}.$$
#
# If the targets are independent given the inputs, the likelihood of the training set is the product
# of these probabilities. Minus its logarithm is a sum:
#
# $$-\log \prod_{i=1}^{N} p\big(t^{(i)} \mid \mathbf{x}^{(i)}\big)
# = \sum_{i=1}^{N} \mathcal{L}_{\mathrm{CE}}\big(y^{(i)}, t^{(i)}\big) = N \mathcal{J}.$$
#
# So **to minimize the cross-entropy is to maximize the likelihood**. We can confirm it on our fit:

# %%
model = ll.fit(X, t, loss=ll.LogisticCrossEntropy())
probabilities = model.predict_proba(X)  # of class 1, for each example
likelihood = np.prod(np.where(t == 1, probabilities, 1 - probabilities))
show(3, minus_log_likelihood_over_N=-np.log(likelihood) / len(t), cost=model.cost)

# %% [markdown]
# ### The curve is a posterior
#
# Many curves squash a score into $(0, 1)$. To see why the logistic function is the natural one, we
# need a rule for reversing a conditional probability.
#
# Of 1,000 emails, say 200 are spam. The word "prize" is in 30% of the spam, which makes 60 emails,
# and in 1% of the rest, which makes 8. So an email with "prize" is spam with probability
# $60 / (60 + 8)$. That calculation is **Bayes' rule**:
#
# $$p(t = 1 \mid x) = \frac{p(x \mid t = 1)\, p(t = 1)}{p(x \mid t = 1)\, p(t = 1) + p(x \mid t = 0)\, p(t = 0)}.$$
#
# The **prior** $p(t = 1)$ is how common the class is. The **class density** $p(x \mid t = 1)$ is
# how typical this input is of the class. The **posterior** $p(t = 1 \mid x)$ is what to believe
# once you have seen the input.
#
# The rule has the form $A / (A + B)$. Divide top and bottom by $A$, and it becomes $1 / (1 + B/A)$.
# Now write $B/A$ as $e^{-z}$:
#
# $$p(t = 1 \mid x) = \sigma(z), \qquad z = \log \frac{A}{B}
# = \log \frac{p(x \mid t = 1)}{p(x \mid t = 0)} + \log \frac{p(t = 1)}{p(t = 0)}.$$

# %%
show(3, by_counting=60 / (60 + 8), by_sigma=ll.sigmoid(np.log(0.30 / 0.01) + np.log(0.2 / 0.8)))

# %% [markdown]
# *Every* two-class posterior is the logistic function of the log-odds. What logistic regression
# assumes is that the log-odds are *linear* in the features. Is that ever true?
#
# Here each class is a Gaussian, and the two have the same variance.

# %%
figures.posterior_from_densities()

# %% [markdown]
# With equal priors the posterior passes $\tfrac12$ where the densities cross. When class 1 is rare,
# it takes more evidence to believe in it: the prior changes the bias, and leaves the weight alone.
#
# ### Exercise: the posterior's weights
#
# Let each class be a round cloud in $D$ dimensions, with center $\boldsymbol{\mu}_k$ and variance
# $v$, the square of its standard deviation (`spread` in the code):
#
# $$p(\mathbf{x} \mid t = k) = C\, e^{-\|\mathbf{x} - \boldsymbol{\mu}_k\|^2 / (2v)}.$$
#
# 1. With one feature, put the two densities into the formula for $z$. The constant $C$ cancels.
# 2. Expand the squares. What multiplies $x$ is the weight, and the rest is the bias.
# 3. Repeat with vectors, and return the parameters for which
#    $p(t = 1 \mid \mathbf{x}) = \sigma(\mathbf{w}^\top \mathbf{x} + b)$ exactly.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The terms in $x^2$ cancel, which is why the log-odds are linear:
#
# $$w = \frac{\mu_1 - \mu_0}{v}, \qquad
# b = \frac{\mu_0^2 - \mu_1^2}{2v} + \log \frac{p(t = 1)}{p(t = 0)}.$$
#
# </details>


# %%
def posterior_weights(mean0, mean1, spread, prior1):
    """The weights and bias of the posterior, for two round Gaussian classes.

    mean0, mean1: (D,), the centers of class 0 and class 1.
    spread: the standard deviation. prior1: p(t = 1), strictly between 0 and 1.
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    w = (mean1 - mean0) / spread**2
    b = (mean0 @ mean0 - mean1 @ mean1) / (2 * spread**2) + np.log(prior1 / (1 - prior1))
    return w, b
    ### END SOLUTION


# %%
check(posterior_weights)

# %% [markdown]
# Our running data were made in just this way, with centers $\pm(1.3, 0.4)$, a standard deviation of
# 0.9 and equal priors. So your function gives the true posterior. Logistic regression is told nothing
# about Gaussians. Does it find the same weights?


# %%
@put_to_work
def compare_with_posterior(posterior_weights):
    center = np.array([1.3, 0.4])
    true_w, true_b = posterior_weights(-center, center, 0.9, 0.5)
    large_sample_model = ll.fit(*ll.datasets.two_classes(N=50_000), loss=ll.LogisticCrossEntropy())
    show(
        3,
        true_w=true_w,
        true_b=true_b,
        from_80_examples=model.w,
        from_50000_examples=large_sample_model.w,
    )

    imbalanced = ll.datasets.blobs([-center, center], [45_000, 5_000], spread=0.9)  # a prior of 0.1
    show(3, true_b_if_rare=posterior_weights(-center, center, 0.9, 0.1)[1])
    show(3, fitted_b_if_rare=ll.fit(*imbalanced, loss=ll.LogisticCrossEntropy()).b)
    return figures.fit_against_truth(model, true_w, true_b)


# %% [markdown]
# With 80 examples the weights are rough, though the boundary is close; with 50,000 they are nearly
# exact, and so is the bias when class 1 is rare.
# The true posterior's boundary is the best possible for new examples, since it always picks
# the likelier class, and even it has points on its wrong side. Where classes overlap, some errors
# cannot be avoided.
#
# ## 8. A spam filter (optional)
#
# This is a first look at decisions, which [notebook 15](15_judging_a_classifier.ipynb) treats in full.
# We have 4,601 emails, each described by 57 features, such as how often it uses the word
# "free". Most of the values are zero and a few are huge, so we replace each $x$ by $\log(1 + x)$
# before standardizing. We fix a small $\lambda$ in advance, explore on validation data, and keep
# the test data for the end. `stratify=True` gives each set the same share of spam. Some emails
# occur twice, and a copy of a training email is no test, so `groups=spam.X` keeps equal rows together.

# %%
spam = ll.datasets.spam()
train, (X_val, t_val), (X_test, t_test) = ll.split(spam.X, spam.t, stratify=True, groups=spam.X)

spam_filter = ll.fit(
    *train,
    features=[np.log1p, ll.Standardize()],
    loss=ll.LogisticCrossEntropy(),
    regularizer=ll.L2(1e-3),
)
y_val = spam_filter.predict_proba(X_val)
show(3, accuracy=ll.accuracy(spam_filter.predict(X_val), t_val), never_spam=np.mean(t_val == 0))

# %% [markdown]
# The filter is right on 93.3% of the validation emails; one that never predicted spam would get
# 60.8%. But accuracy lumps together two very different errors. A false positive is a
# real email that is classified as spam. A false negative is a spam message that is let
# through.
#
# `predict` gives the positive class when $z \ge 0$, that is, when $y \ge \tfrac12$. Nothing obliges
# us to use that threshold.
#
# ### Exercise: false positives and false negatives
#
# Count each kind, for any threshold on the probability.


# %%
def alarms_and_misses(y, t, threshold):
    """The false positive and false negative counts when class 1 is predicted for y >= threshold.

    y: (N,), probabilities of class 1. t: (N,), each 0 or 1.
    Returns (false_positives, false_negatives), two integers.
    """
    ### BEGIN SOLUTION
    is_positive = y >= threshold
    return np.sum(is_positive & (t == 0)), np.sum(~is_positive & (t == 1))
    ### END SOLUTION


# %%
check(alarms_and_misses)

# %% [markdown]
# ### Choosing the threshold
#
# A job offer lost in the spam folder is worse than an advertisement in the inbox. Say that a false
# positive has a misclassification cost of 9, and a false negative a cost of 1. An email is spam with
# probability $y$, so the expected cost of predicting spam is $9(1 - y)$, and that of letting it
# through is $1 \cdot y$. Predicting spam is better when
#
# $$9(1 - y) \le y, \qquad \text{that is,} \qquad y \ge 0.9.$$


# %%
@put_to_work
def compare_total_costs(alarms_and_misses):
    for threshold in (0.5, 0.9):
        fp, fn = alarms_and_misses(y_val, t_val, threshold)
        print(f"threshold {threshold}: {fp} false positives, {fn} false negatives, ", end="")
        print(f"total cost {9 * fp + fn}")


# %% [markdown]
# The higher threshold makes *more* errors, and yet the total cost falls from 278 to 123. We did not
# have to train again. That is the gain from predicting probabilities and not just labels.
#
# ### Question: a screening test
#
# A model gives the probability that a patient has a disease. A false negative costs four times as
# much as a false positive. Above what probability should the prediction be positive?

# %%
### BEGIN SOLUTION
threshold_for_screening = 0.2
### END SOLUTION

# %%
check(threshold_for_screening=threshold_for_screening)

# %% [markdown]
# ### Exercise: let the data choose the threshold
#
# That argument assumed that the probabilities are accurate. If you doubt them, try several thresholds on
# validation data and keep the one with the least total cost. The library has no function for this.


# %%
def cheapest_threshold(y, t, thresholds, alarm_price):
    """The threshold with the least total cost, alarm_price * false_positives + false_negatives.

    y: (N,), probabilities; class 1 is predicted where y >= threshold. t: (N,), each 0 or 1.
    thresholds: the candidates, in increasing order. Returns one of them: the lowest, if some tie.
    """
    ### BEGIN SOLUTION
    total_costs = []
    for threshold in thresholds:
        false_positives, false_negatives = alarms_and_misses(y, t, threshold)
        total_costs.append(alarm_price * false_positives + false_negatives)
    return thresholds[np.argmin(total_costs)]
    ### END SOLUTION


# %%
check(cheapest_threshold)

# %% [markdown]
# How near do the data come to the argument, for each cost of a false positive?


# %%
@put_to_work
def compare_thresholds(cheapest_threshold):
    for cost in (1, 3, 9):
        threshold = cheapest_threshold(y_val, t_val, np.arange(1, 20) / 20, cost)
        print(f"cost {cost}: in theory {cost / (cost + 1):.2f}, from the data {threshold:.2f}")


# %% [markdown]
# We keep 0.9, which came from the costs and held up on the validation data. With every choice
# made, we use the test data, once.

# %%
predicted_spam = spam_filter.predict_proba(X_test) >= 0.9
(_, fp), (fn, tp) = ll.confusion_matrix(predicted_spam.astype(int), t_test)
show(false_positives=fp, true_positives=tp, false_negatives=fn)
show(3, accuracy=np.mean(predicted_spam == t_test), never_spam=np.mean(t_test == 0))

# %% [markdown]
# On new mail the filter has 4 false positives (real emails lost), 262 true positives and 100 false
# negatives. Its accuracy, 88.6% against the baseline's 60.4%, is lower than we saw at a threshold of
# $\tfrac12$. We gave that up on purpose, to protect the real mail.
#
# ## 9. A closer look at the fit (optional)
#
# ### Question: before any training
#
# Our running data set has 80 examples, 40 in each class. What is the cross-entropy cost at
# $\mathbf{w} = \mathbf{0}$, $b = 0$? Give three decimals.

# %%
### BEGIN SOLUTION
cross_entropy_at_zero = 0.693
### END SOLUTION

# %%
check(cross_entropy_at_zero=cross_entropy_at_zero)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Question: the largest gradient
#
# Under cross-entropy, which of these examples has the largest
# $|\partial \mathcal{L} / \partial z|$?
#
# - **(a)** $z = 6$, $t = 1$
# - **(b)** $z = 6$, $t = 0$
# - **(c)** $z = 0$, $t = 1$
# - **(d)** $z = -1$, $t = 1$

# %% slideshow={"slide_type": "fragment"}
### BEGIN SOLUTION
cross_entropy_pull = "b"
### END SOLUTION

# %%
check(cross_entropy_pull=cross_entropy_pull)

# %% [markdown]
# ### The far cluster
#
# In [notebook 9](09_attempt2_least_squares.ipynb) we broke least squares by adding a cluster of
# class 1 far out on its own side. Here is the same test, with the errors counted on the original
# 80 examples.

# %%
figures.far_points()

# %% [markdown]
# On the right the two boundaries lie on top of each other. For the far points $y$ is almost exactly
# $t$, so they add almost nothing to the gradient. The boundary is decided by the examples that are
# near it or on the wrong side of it.
#
# ### Epoch by epoch
#
# The explorer replays attempts 3 and 4 from the bad start of section 2. An **epoch** is one pass
# through the training set; every step of our descent uses all the examples, so here it is one step.
#
# **Predict first:** from a start at zero, will the two attempts differ much?

# %%
figures.boundary_by_epoch()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Drag the marker back to epoch 0: the shading is the wrong way round in both. Attempt 4 swings its
# boundary into place in about 20 epochs, while attempt 3 barely stirs. From zero, where no example is
# confidently wrong, both do well. The difference is that attempt 4 does not depend on a lucky start.
#
# Attempt 4's error count dips, and then rises to 10, before it settles at 9 later in the run.
# Descent lowers the cross-entropy, which is only a surrogate for that count.
#
# </details>
#
# ### Question: a broken run
#
# A classmate trains on a copy of our data, and is delighted at how far the cost falls. Study the
# symptoms before you study the code. (An `ll.Objective` holds a data set and a loss, and gives
# their cost and its gradient at any weights.)

# %%
t_copy = np.where(t == 1, 1, -1)
objective = ll.Objective(X, t_copy, ll.LogisticCrossEntropy())
w, b = np.zeros(2), 0.0
for step in range(6):
    y = ll.sigmoid(X @ w + b)
    cost = np.mean(-t_copy * np.log(y) - (1 - t_copy) * np.log(1 - y))
    print(f"step {step}: cost {cost:6.3f}, w = [{w[0]:.2f}, {w[1]:.2f}], b = {b:5.2f}")
    dw, db = objective.gradient(w, b)
    w, b = w - 0.5 * dw, b - 0.5 * db

# %% [markdown]
# What do the symptoms show?
#
# - **(a)** The data are separable, so the cost has no minimum.
# - **(b)** The steps are too long, and have overshot the minimum.
# - **(c)** The targets are not the ones that this loss expects.
# - **(d)** The predictions have been rounded to 0 or 1.

# %%
### BEGIN SOLUTION
cost_below_zero = "c"
### END SOLUTION

# %%
check(cost_below_zero=cost_below_zero)

# %% [markdown]
# ### Question: from notebook 3
#
# In a training set, 30% of the examples have $t = 1$. You fit logistic regression with an enormous
# $\lambda$, all the way to the minimum. What does it predict?
#
# - **(a)** About $y = 0.3$, whatever the input.
# - **(b)** About $y = 0.5$, whatever the input.
# - **(c)** About $y = 0$, whatever the input.
# - **(d)** Either 0 or 1, according to the input.

# %%
### BEGIN SOLUTION
all_penalty_no_weights = "a"
### END SOLUTION

# %%
check(all_penalty_no_weights=all_penalty_no_weights)

# %% [markdown]
# ### The library's warning
#
# The library warns you when separable data need a penalty, as the next four examples do. (With no
# optimizer named, `ll.fit` uses Newton's method, a faster descent that takes account of the
# curvature.)

# %%
inputs, labels = [-2.0, -1.0, 1.0, 2.0], [0, 0, 1, 1]
unpenalized = ll.fit(inputs, labels, loss=ll.LogisticCrossEntropy())
penalized = ll.fit(inputs, labels, loss=ll.LogisticCrossEntropy(), regularizer=ll.L2(0.01))
show(3, penalized_w=penalized.w)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Question: one awkward example
#
# You add one example of class 0 to the separable data of section 3's figure of growing weights, at
# $x = 2$, in the midst of the other class. You train on and on, with no penalty and a small learning
# rate. What happens to the weight?
#
# - **(a)** It still grows without limit, since the others outvote this one.
# - **(b)** It falls to zero, since no line is right on every example.
# - **(c)** It swings up and down for ever, since the examples disagree.
# - **(d)** It settles at a positive value, since the gradients come to cancel.

# %% slideshow={"slide_type": "fragment"}
### BEGIN SOLUTION
separable_for_longer = "d"
### END SOLUTION

# %%
check(separable_for_longer=separable_for_longer)

# %% [markdown]
# ### On new points
#
# In [notebook 8](08_attempt1_zero_one_loss.ipynb), a search for the best threshold on $x_1$ made
# only 7 errors, and logistic regression makes 9. The next cell takes your `best_threshold` from
# that notebook, as you saved it, and sets it against your `train_logistic`.
#
# **Predict first:** which will do better on new points?


# %%
@put_to_work
def compare_generalization(best_threshold, train_logistic):
    X_new, t_new = ll.datasets.two_classes(20_000, seed=100)
    threshold = best_threshold(X[:, 0], t)
    w, b = train_logistic(X, t, 0.0, 1.0, 300)
    for name, y_train, y_new in [
        ("best threshold", X[:, 0] >= threshold, X_new[:, 0] >= threshold),
        ("logistic regression", X @ w + b >= 0, X_new @ w + b >= 0),
    ]:
        print(f"{name:>19}: {np.sum(y_train != t)} of 80 wrong, ", end="")
        print(f"and {np.mean(y_new != t_new):.1%} of the new")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The order is reversed. The search saved two errors by overfitting these 80 examples,
# and it has no use for $x_2$. Cross-entropy takes account of how far each example lies from the
# boundary, and uses both features. As in notebook 2, the training error does not tell you which model
# is better.
#
# </details>
#
# ## Summary
#
# - Logistic regression is a linear score, the logistic function and the log loss (cross-entropy).
#   Compute the loss from $z$, never from $y$.
# - The logit is the canonical link, so the gradient has the same form as in linear regression. The
#   cost is convex.
# - On separable data the cost has no minimum until you add a penalty.
# - The exponential of a coefficient is an odds ratio.
# - A confusion matrix counts true negatives, false positives, false negatives and true positives.
# - Far examples that are right leave it alone; far examples that are mislabeled do not.
# - From section 7: it is maximum likelihood for Bernoulli targets, with log-odds that are linear in
#   the features.
#
# | attempt | prediction $y$ | loss | what happens |
# |---|---|---|---|
# | 1 | 1 if $z \ge 0$, else 0 | 1 if $y \ne t$, else 0 | the gradient is zero, so descent does not move |
# | 2 | $z$ | $\tfrac12 (y - t)^2$ | confident right answers are penalized, and shift the boundary |
# | 3 | $\sigma(z)$ | $\tfrac12 (y - t)^2$ | confident wrong answers give almost no gradient, so descent stalls |
# | **4** | $\sigma(z)$ | $-t \log y - (1 - t) \log(1 - y)$ | the gradient is large for wrong answers and vanishes for right ones, so descent converges |
#
# | symbol | meaning |
# |---|---|
# | $y = \sigma(z)$ | the predicted probability that $t = 1$; the score $z$ is its log-odds |
# | $\mathcal{L}_{\mathrm{CE}}(y, t)$ | cross-entropy, or log loss |
# | $\mathcal{L}_{\mathrm{LCE}}(z, t)$ | the same loss, computed from the score |
# | $p(t)$, $p(\mathbf{x} \mid t)$, $p(t \mid \mathbf{x})$ | prior, class density, posterior |
# | $\boldsymbol{\mu}_k$, $v$ | center and variance of a Gaussian class |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Logistic regression.** $\mathbf{X}$ is $(N, D)$ and $\mathbf{w}$ is $(D,)$. The scores
# $\mathbf{z}$ and the probabilities $\mathbf{y}$ are $(N,)$.
#
# $$\mathbf{z} = \mathbf{X}\mathbf{w} + b, \qquad \mathbf{y} = \sigma(\mathbf{z})$$
#
# **Log loss (cross-entropy)**, averaged over the 0/1 targets $\mathbf{t}$, of shape $(N,)$.
#
# $$\begin{aligned} \mathcal{J} = -\tfrac1N \big[ & \mathbf{t}^\top \log \mathbf{y} \\
# & + (1 - \mathbf{t})^\top \log(1 - \mathbf{y}) \big] \end{aligned}$$
#
# **Log loss from the score**, for one example. Compute the logarithm with `np.logaddexp`.
#
# $$\mathcal{L}_{\mathrm{LCE}}(z, t) = \log(1 + e^{z}) - t z$$
#
# **Gradient**, with the penalty $\frac{\lambda}{2} \|\mathbf{w}\|^2$. The first is $(D,)$, and the
# second is a number.
#
# $$\begin{aligned} \nabla_{\mathbf{w}} \mathcal{J} &= \tfrac1N \mathbf{X}^\top (\mathbf{y} - \mathbf{t}) + \lambda \mathbf{w} \\
# \partial \mathcal{J} / \partial b &= \tfrac1N \mathbf{1}^\top (\mathbf{y} - \mathbf{t}) \end{aligned}$$
#
# **Odds.** The odds ratio of feature $j$ is $e^{w_j}$.
#
# $$\frac{y}{1 - y} = e^{\mathbf{w}^\top \mathbf{x} + b}$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, sections 4.2 and 4.3: the posterior of
#   Gaussian classes, and logistic regression by Newton's method.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 4.4: a
#   medical example, and how to read the weights.

# %%
progress("11_attempt4_logistic_regression")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(11)
