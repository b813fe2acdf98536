# %% [markdown]
# # 10. Attempt 3: the logistic function with squared error
#
# In [notebook 9](09_attempt2_least_squares.ipynb), least squares penalized a score of 10 for an
# example whose target was 1, and so a cluster of easy examples moved the boundary. But there
# is never a reason to predict more than 1, or less than 0. In this notebook we squash the score
# into that range.
#
# **After this notebook you can**
#
# - compute the logistic function safely, differentiate it, and read a score as log-odds;
# - derive a gradient through an activation function, with the chain rule;
# - describe how each example contributes to that gradient;
# - design an experiment that compares learning rates over many starts;
# - optionally, test whether a cost is convex.
#
# **Time:** about 70 minutes for the core, and 35 more for the optional sections.
# **You need:** notebooks 6, 8 and 9.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb10_attempt3_logistic_squared_error as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

X, t = ll.datasets.two_classes()

# %% [markdown]
# ## 1. Squashing the score
#
# We want a function that takes any score to a number between 0 and 1, and keeps scores in order.
# The threshold of attempt 1 stayed in range, but its derivative was zero. The **logistic function**
# is a smooth version of that step:
#
# $$\sigma(z) = \frac{1}{1 + e^{-z}}.$$
#
# For large positive $z$ the exponential vanishes, and $\sigma$ is nearly 1. For large negative $z$
# the exponential is enormous, and $\sigma$ is nearly 0. Any S-shaped function is called a
# **sigmoid**; this one is so common that code usually just calls it `sigmoid`. (This $\sigma$ has
# nothing to do with the noise level of notebooks 4 and 5.)

# %%
for z in (-10, -2, 0, 2, 10):
    print(f"z = {z:3}: σ(z) = {1 / (1 + np.exp(-z)):.5f}")

# %%
figures.logistic_function()

# %% [markdown]
# Three things to see, in the numbers and in the figure:
#
# - $\sigma(0) = \tfrac12$. So $\sigma(z) \ge \tfrac12$ exactly when $z \ge 0$: the threshold on the
#   *score* is back at 0, and the boundary is still the straight line
#   $\mathbf{w}^\top \mathbf{x} + b = 0$.
# - The curve is symmetric, $\sigma(-z) = 1 - \sigma(z)$, so the two classes are treated alike.
# - Both tails are almost flat. There $\sigma$ is said to **saturate**.
#
# ### Exercise: the logistic function, without overflow
#
# Scores can be huge, and a floating-point number cannot hold much more than $e^{709}$. Beyond that,
# `np.exp` **overflows**: it warns, and returns infinity. Multiplying top and bottom by $e^z$ gives
# a second form of $\sigma$, the same on paper but not on a computer:
#
# $$\sigma(z) = \frac{1}{1 + e^{-z}} = \frac{e^z}{1 + e^z}.$$

# %%
with np.errstate(over="ignore", invalid="ignore"):  # hides the warnings, for this cell only
    for z in (-1000.0, 1000.0):
        exp_minus_z, exp_z = np.exp(-z), np.exp(z)
        print(f"z = {z:5.0f}: first form  1 / (1 + {exp_minus_z}) = {1 / (1 + exp_minus_z)}")
        print(f"           second form {exp_z} / (1 + {exp_z}) = {exp_z / (1 + exp_z)}")

# %% [markdown]
# Each form overflows on one side. The first is lucky, and lands on the right value after its
# warning. The second gives `nan`, "not a number", which would spread to every weight in the next
# update. Write a version that never overflows. The check tests that it gives no warning.
#
# `np.where(test, a, b)` takes each entry from `a` where `test` is true, and from `b` elsewhere. It
# computes all of `a` and all of `b` first, so neither may overflow. On each form's safe side, what
# is its exponent in terms of $|z|$, which is `np.abs(z)`?


# %%
def sigmoid(z):
    """The logistic function of every entry of z, however large.

    z: an array of any shape, of floats or integers. Returns floats in the same shape.
    """
    ### BEGIN SOLUTION
    exponential = np.exp(-np.abs(z))  # at most 1, so it cannot overflow
    return np.where(z >= 0, 1, exponential) / (1 + exponential)
    ### END SOLUTION


# %%
check(sigmoid)

# %% [markdown]
# Put it to work on the running data. We take the score $z = 3x_1 + x_2$, and your `sigmoid` colors
# every point of the plane by its prediction.


# %%
@put_to_work
def plot_predictions(sigmoid):
    show(3, at_extreme_scores=sigmoid(np.array([-1000.0, 1000.0])))
    x1, x2 = np.meshgrid(np.linspace(-4, 4, 81), np.linspace(-3, 3, 61))

    plt.figure(figsize=(5.5, 3.3))
    plt.pcolormesh(x1, x2, sigmoid(3 * x1 + x2), vmin=0, vmax=1)
    plt.colorbar(label="prediction y")
    plt.plot(*X[t == 0].T, "o", mec="white", label="t = 0")
    plt.plot(*X[t == 1].T, "^", mec="black", label="t = 1")
    plt.xlabel("$x_1$")
    plt.ylabel("$x_2$")
    plt.legend(frameon=True, loc="lower right")
    plt.show()


# %% [markdown]
# The prediction changes only in a narrow band along the boundary. Elsewhere it has saturated.
#
# ### Odds and the logit
#
# Read $y$ as the probability of class 1. Its **odds** are the chance of class 1 divided by the chance
# of class 0: a probability of 0.75 is odds of 3 to 1. The inverse of $\sigma$ is the **logit**:
#
# $$z = \sigma^{-1}(y) = \log \frac{y}{1 - y}.$$
#
# So the score is the **log-odds**. Since they are linear in $\mathbf{x}$, such a model is called
# **log-linear**.
#
# ### Question: a step in the score
#
# A model predicts $y = 0.8$ for an example. One feature then grows, and the score rises by
# $\log 2$. What is the new prediction, to three decimals?

# %%
### BEGIN SOLUTION
doubled_odds = 0.889
### END SOLUTION

# %%
check(doubled_odds=doubled_odds)

# %% [markdown]
# ## 2. The model and its gradient
#
# Attempt 3 keeps the squared error. Of the recipe's four parts, **the model is what changes**: its
# prediction is now the squashed score.
#
# $$z = \mathbf{w}^\top \mathbf{x} + b, \qquad y = \sigma(z), \qquad
# \mathcal{L}_{\mathrm{SE}}(y, t) = \tfrac12 (y - t)^2.$$
#
# A function used in this way is an **activation function**. Here is what it does to the example
# with $t = 1$ that attempt 2 penalized for a confident correct prediction.

# %%
print(f"{'z':>4}{'attempt 2':>12}{'attempt 3':>12}")
for z in (-10, 0, 1, 10):
    print(f"{z:4}{0.5 * (z - 1) ** 2:12.4f}{0.5 * (ll.sigmoid(z) - 1) ** 2:12.4f}")

# %% [markdown]
# At $z = 10$ the loss has gone from 40.5 to almost nothing. More confidence in the right answer now
# always lowers the loss. (Section 4 returns to the first row.)
#
# ### Exercise: the cost
#
# Here and below you may use your own `sigmoid` or the library's `ll.sigmoid`.


# %%
def squashed_cost(X, t, w, b):
    """The cost J of attempt 3: the mean of the losses (1/2)(y - t)^2, with y = sigmoid(z).

    X: (N, D), t: (N,) of 0s and 1s, w: (D,), b: a number. Returns a number.
    """
    ### BEGIN SOLUTION
    y = ll.sigmoid(X @ w + b)
    return 0.5 * np.mean((y - t) ** 2)
    ### END SOLUTION


# %%
check(squashed_cost)

# %% [markdown]
# ### Exercise: the gradient
#
# With $\sigma$ in the way, setting the gradient to zero no longer gives linear equations, and there
# is no closed-form solution. We need the gradient descent of
# [notebook 6](06_gradient_descent.ipynb), and so we need the gradient.
#
# A weight moves the score, the score moves the prediction, and the prediction moves the loss. The
# **chain rule** multiplies the three derivatives:
#
# $$\frac{\partial \mathcal{L}}{\partial w_j}
# = \frac{\mathrm{d}\mathcal{L}}{\mathrm{d}y} \cdot \frac{\mathrm{d}y}{\mathrm{d}z} \cdot \frac{\partial z}{\partial w_j}.$$
#
# 1. **The derivative of $\sigma$.** Differentiate $(1 + e^{-z})^{-1}$. Split the result into two
#    fractions, each with $1 + e^{-z}$ below, and write both in terms of $y$.
# 2. **The chain.** Find the other two derivatives, as in notebook 1, and multiply. Do the same for
#    the bias.
# 3. **The cost.** Average over the $N$ examples, for all $D$ weights at once.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $$\sigma'(z) = \frac{e^{-z}}{(1 + e^{-z})^2} = \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}}
# = y(1 - y).$$
#
# That is the right panel of the first figure. So
#
# $$\frac{\mathrm{d}\mathcal{L}}{\mathrm{d}z} = (y - t)\, y(1 - y), \qquad
# \frac{\partial \mathcal{L}}{\partial w_j} = \frac{\mathrm{d}\mathcal{L}}{\mathrm{d}z}\, x_j, \qquad
# \frac{\partial \mathcal{L}}{\partial b} = \frac{\mathrm{d}\mathcal{L}}{\mathrm{d}z}.$$
#
# </details>


# %%
def squashed_gradient(X, t, w, b):
    """The partial derivatives of the cost J of attempt 3.

    X: (N, D), t: (N,) of 0s and 1s, w: (D,), b: a number.
    Returns (dw, db): dw has shape (D,) and db is a number.
    """
    ### BEGIN SOLUTION
    y = ll.sigmoid(X @ w + b)
    dz = (y - t) * y * (1 - y)
    return X.T @ dz / len(t), dz.mean()
    ### END SOLUTION


# %%
check(squashed_gradient)

# %% [markdown]
# Written for the whole data set, with $\odot$ for the entry-by-entry product, your gradient is
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \frac1N \mathbf{X}^\top \big[(\mathbf{y} - \mathbf{t}) \odot \mathbf{y} \odot (1 - \mathbf{y})\big].$$
#
# ## 3. The far cluster again
#
# Your cost and your gradient make a learner. We run 300 steps from zero weights on the running
# example, with and without the far cluster that moved the boundary of attempt 2.
#
# **Predict first:** the cluster took attempt 2 from 10 errors to 18. What will it do to attempt 3?

# %%
X_far, t_far = ll.datasets.far_cluster(distance=8)
X_all, t_all = np.vstack([X, X_far]), np.append(t, t_far)


# %%
@put_to_work
def train_attempt_3(squashed_cost, squashed_gradient):
    plt.figure(figsize=(5.5, 3))
    for name, data, line_style in [("without", (X, t), "-"), ("with", (X_all, t_all), "--")]:
        w, b, costs = np.zeros(2), 0.0, []
        for _ in range(300):
            costs.append(squashed_cost(*data, w, b))
            dw, db = squashed_gradient(*data, w, b)
            w, b = w - 1.0 * dw, b - 1.0 * db  # the learning rate is 1
        error_count = np.sum((X @ w + b >= 0) != t)
        print(
            f"{name:>7} the cluster: w = [{w[0]:.2f}, {w[1]:.2f}], b = {b:.2f}, {error_count} errors"
        )
        plt.plot(costs, line_style, label=f"{name} the cluster")
    plt.xlabel("step")
    plt.ylabel("cost")
    plt.legend()
    plt.show()


# %% [markdown]
# Here is the same run in the library. $\sigma$ belongs to the model, but the library computes it
# inside its loss classes, which start from the score because that is more accurate. So
# `LogisticSquaredError` means "$\sigma$, and then squared error". It has no closed-form solution,
# so we must name an optimizer; `warn=False` says that we mean to stop after 300 steps, converged or
# not.

# %%
descent = ll.GradientDescent(learning_rate=1.0, steps=300, warn=False)
good_model = ll.fit(X, t, loss=ll.LogisticSquaredError(), optimizer=descent)
attempt3 = ll.fit(X_all, t_all, loss=ll.LogisticSquaredError(), optimizer=descent)
attempt2 = ll.fit(X_all, t_all, loss=ll.LabelSquaredError())
figures.two_attempts(X_all, t_all, attempt2, attempt3)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# On the left the boundary has rotated through both classes. On the right it stays between them, with
# 10 errors whether the cluster is there or not. The far examples have $y \approx 1 = t$, so their
# losses and their gradients are both nearly zero.
# (The training curve is lower with the cluster only because the mean now includes 20 losses of
# nearly zero.)
#
# </details>
#
# ## 4. Confidently wrong
#
# Descent uses only the *derivative* of the loss. Each example contributes to the gradient in
# proportion to its $\mathrm{d}\mathcal{L}/\mathrm{d}z$. We would like the worst errors to
# contribute the most.
#
# **Predict first:** with $t = 1$, drag the score from 0 down to −10, so that the prediction gets
# worse and worse. What will the tangent do? The curves are drawn only as far out as you have dragged.

# %%
figures.loss_and_slope()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# At first it steepens, and then it goes flat. The loss cannot pass ½, because $y$ cannot be further
# than 1 from its target, so it levels off on the wrong side just as it does on the right side. With
# $t = 0$ the picture is mirrored.
#
# At $z = -10$ the residual $y - t$ is as large as it can be. But the chain rule multiplies it by
# $\sigma'$, which has saturated.
#
# </details>
#
# A gradient that shrinks towards zero because an activation function saturates is called a
# **vanishing gradient**.
#
# ### Question: which example contributes most?
#
# Three examples have $t = 1$, and features of the same size. Their predictions are 0.001, 0.3 and
# 0.9. Which contributes most to the gradient?
#
# - **(a)** The one with $y = 0.001$, which is badly wrong.
# - **(b)** The one with $y = 0.9$, which is nearly right.
# - **(c)** The one with $y = 0.3$, which is a little wrong.
# - **(d)** None: the three contribute the same amount.

# %%
### BEGIN SOLUTION
hardest_pull = "c"
### END SOLUTION

# %%
check(hardest_pull=hardest_pull)

# %% [markdown]
# ### A bad start
#
# Now let that happen to nearly all the examples at once. The good fit has two positive weights. We
# start from $\mathbf{w} = (-8, -8)$, which points the wrong way and is very confident. The
# data, the loss, the learning rate and the number of steps are those of the good fit. **Only the
# start changes.**

# %%
bad_start = ([-8.0, -8.0], 0.0)
stalled_model = ll.fit(
    X,
    t,
    loss=ll.LogisticSquaredError(),
    optimizer=ll.GradientDescent(learning_rate=1.0, steps=300, start=bad_start),
)

for name, model in [("from zero", good_model), ("from the bad start", stalled_model)]:
    first, last = model.history.cost[[0, -1]]
    error_count = np.sum(model.predict(X) != t)
    print(f"{name:>18}: cost {first:.3f} to {last:.3f}, {error_count} of {len(t)} wrong")

# %% [markdown]
# After 300 steps the cost has crept from 0.430 to 0.396, and with 65 of the 80 wrong, the model is
# still far worse than tossing a coin. The library notices, and warns us. The explorer lets the run
# go on for longer, and you can drag its start anywhere in weight space. The black circles mark the
# examples whose gradient has not vanished.
#
# **Predict first:** every start $\mathbf{w} = (-c, -c)$ with $c > 0$ has the *same* wrong boundary;
# only the confidence differs. If you drag the start from $c = 8$ to $c = 4$, will the run need half
# as many steps? What if you drag it to $(8, 8)$, which is just as confident? Press play to watch a
# run.

# %%
figures.descent_from_a_bad_start()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The training curve has a long plateau, then a steep drop. Unlike attempt 1's plateaus,
# this one slopes gently down. Set the step to 300: most examples are wrong, yet only the few beside
# the boundary are circled. The rest have saturated, and those few must turn the boundary alone.
# Halving $c$ cuts the number of steps by far more than half. From $(8, 8)$ the saturated examples
# are mostly right, so the cost is low from the start. Descent is not trapped here. It is slow, and
# slowest when it has most to learn.
#
# </details>
#
# ### Exercise: measure the plateau
#
# You may call `ll.fit`, whose `model.history.cost` holds the
# cost at the start and after every update (give the optimizer `warn=False` to keep it quiet), or
# write the loop with your own gradient.


# %%
def steps_to_escape(X, t, start, learning_rate, steps, goal):
    """How many updates of gradient descent attempt 3 needs to bring its cost below `goal`.

    X: (N, D), t: (N,) of 0s and 1s, start: a pair (w, b), which must be left unchanged.
    Returns the least k from 0 to `steps` for which the cost after k updates is below `goal`,
    or -1 if there is none.
    """
    ### BEGIN SOLUTION
    optimizer = ll.GradientDescent(learning_rate, steps, start=start, warn=False)
    costs = ll.fit(X, t, loss=ll.LogisticSquaredError(), optimizer=optimizer).history.cost
    steps_below_goal = np.flatnonzero(costs < goal)
    return steps_below_goal[0] if len(steps_below_goal) else -1
    ### END SOLUTION


# %%
check(steps_to_escape)

# %% [markdown]
# Your function now counts the steps to a cost below 0.1, from starts that are more and more
# confident in the same wrong boundary.


# %%
@put_to_work
def plot_plateau_length(steps_to_escape):
    magnitudes = [1, 2, 4, 6, 8]
    step_counts = [
        steps_to_escape(X, t, (np.full(2, -1.0 * c), 0.0), 1.0, 1200, 0.1) for c in magnitudes
    ]
    show(c=magnitudes, step_counts=step_counts)

    plt.figure(figsize=(5.5, 3))
    plt.plot(magnitudes, step_counts, "o-")
    plt.xlabel("confidence c of the wrong start")
    plt.ylabel("steps to escape")
    plt.show()


# %% [markdown]
# ### Your experiment: which learning rate is most reliable?
#
# When the run from the bad start stalled, the library's warning suggested a larger learning rate. One
# run cannot test that advice, because the result depends so much on the start.
# **Which of the given rates is most likely to reach the goal from a random start, and how likely is each?**
# Design the experiment yourself. You are given a random sample of starts, and you may use your
# `steps_to_escape`, your gradient or `ll.fit`. The check tests your method as well as your result,
# so make the comparison fair.


# %%
def learning_rate_experiment(X, t, starts, rates, steps, goal):
    """Compare learning rates by how often attempt 3 gets its cost below `goal` within `steps` updates.

    X: (N, D), t: (N,) of 0s and 1s. starts: a list of pairs (w, b), which must be left unchanged.
    rates: a list of R learning rates, of which one is the most reliable.
    Returns (best_rate, success_fractions): an entry of rates, and R numbers from 0 to 1.
    """
    ### BEGIN SOLUTION
    success_fractions = []
    for rate in rates:
        success_count = 0
        for start in starts:
            if steps_to_escape(X, t, start, rate, steps, goal) >= 0:
                success_count += 1
        success_fractions.append(success_count / len(starts))
    return rates[np.argmax(success_fractions)], np.array(success_fractions)
    ### END SOLUTION


# %%
check(learning_rate_experiment)

# %% [markdown]
# We run your experiment on the running example, from 20 random starts with large weights. The goal
# is a cost below 0.05, close to that of the good fit.
#
# **Predict first:** will some rate succeed from every start?


# %%
@put_to_work
def compare_learning_rates(learning_rate_experiment):
    draws = np.random.default_rng(0).normal(scale=10, size=(20, 3))
    starts, rates = [(draw[:2], draw[2]) for draw in draws], [1, 10, 100, 100_000]
    best_rate, success_fractions = learning_rate_experiment(X, t, starts, rates, 100, 0.05)
    show(2, rates=rates, success_fractions=success_fractions, best_rate=best_rate)


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# No rate does. A larger one crosses more plateaus in the same number of steps, but the most confident
# wrong starts still stall. A huge one jumps to huge weights, where the gradient vanishes again before
# the fit is good. Tuning the optimizer cannot remove the vanishing gradient, so we need another loss.
#
# </details>
#
# ### Question: a small gradient
#
# You train attempt 3 on new data, and stop when the gradient is tiny. What can you conclude from
# that alone?
#
# - **(a)** The weights are close to the ones of least cost.
# - **(b)** The learning rate was too small for these data.
# - **(c)** The code that computes the gradient has a bug in it.
# - **(d)** The model may be mostly right, or mostly wrong.

# %%
### BEGIN SOLUTION
small_gradient_means = "d"
### END SOLUTION

# %%
check(small_gradient_means=small_gradient_means)

# %% [markdown]
# ### In your own words
#
# One property of $\sigma$ both solved the problem of the far cluster and caused the plateau. Name
# it, and use the formula for $\mathrm{d}\mathcal{L}/\mathrm{d}z$ to explain both effects. What
# would you like that derivative to be for a confidently wrong example, and for a confidently right
# one?

# %% [markdown]
# **Your answer (`why_it_stalls`):**
#
# ### BEGIN SOLUTION
# The logistic function saturates: far from $z = 0$ its derivative $y(1 - y)$ is nearly zero. That
# derivative is a factor of $\mathrm{d}\mathcal{L}/\mathrm{d}z = (y - t)\,y(1 - y)$, and it does not
# depend on the target, so the gradient of every confident example vanishes, right or wrong. For the
# far cluster, that is what we wanted. For the confident errors, it leaves descent with almost no
# gradient, although the cost is high. I would like the derivative to stay large when the example is
# confidently wrong, and to vanish only when it is right. The factor $y - t$ on its own would do
# that.
# ### END SOLUTION

# %% [markdown]
# scikit-learn has no estimator for attempt 3, and you have seen why. It does have the next attempt,
# logistic regression. The logistic function and its inverse are in SciPy, as `scipy.special.expit`
# and `scipy.special.logit`.
#
# That is the end of the core. The next three sections can be taken in any order.
#
# ## 5. Is the cost convex? (optional)
#
# Least squares never had a plateau like this, because its cost is **convex**: as notebook 6 put it,
# it never curves down. There is a way to say that with no derivatives, which is easy to test. Take
# any two points $\mathbf{u}$ and $\mathbf{v}$, and join the graph above them by a straight line, a
# **chord**. A function is convex if it never rises above any of its chords:
#
# $$f\big((1 - \theta)\,\mathbf{u} + \theta\,\mathbf{v}\big) \;\le\; (1 - \theta)\, f(\mathbf{u}) + \theta\, f(\mathbf{v})$$
#
# for every fraction $\theta$ of the way along, from 0 to 1.
#
# Here is why that helps gradient descent. If some point $\mathbf{v}$ is much lower than where we
# stand, the chord to it slopes down, and a convex cost must set off downhill at least as steeply as
# that chord. So every critical point of a convex cost is a global minimum, and a point with a small
# gradient cannot have a much lower cost close by.
#
# To prove a function convex takes an argument about every chord. To prove that it is not takes one
# chord. Try the loss of one example with $t = 1$, half way between $z = -10$ and $z = 2$:

# %%
for name, loss in [("attempt 2", ll.LabelSquaredError()), ("attempt 3", ll.LogisticSquaredError())]:
    left, middle, right = loss.value(np.array([-10.0, -4.0, 2.0]), np.ones(3))
    print(f"{name}: loss at the midpoint {middle:.3f}, chord {(left + right) / 2:.3f}")

# %% [markdown]
# Attempt 2 lies below its chord. Attempt 3, at 0.482 against 0.254, lies above, so this loss is not
# convex. Averaging over the examples does not repair it. Here is the whole cost, along the straight
# line in weight space from the bad start to the good fit.

# %%
figures.cost_along_a_line(X, t, bad_start, good_model)

# %% [markdown]
# The cost stays high above the chord for most of the way. Standing at the left end, where the
# gradient is almost zero, descent has no way to know about the drop ahead.
#
# ### Exercise: a test for convexity
#
# The library has no function for this. Walk along a chord, and find the most by which $f$ rises
# above it. A result that is positive, beyond rounding error, proves that $f$ is not convex. A result
# of zero proves nothing about other chords.


# %%
def height_above_chord(f, u, v, n):
    """The largest amount by which f lies above its chord from u to v.

    f: a function from an array of shape (D,) to a number. u, v: (D,).
    Try n evenly spaced values of θ, from 0 to 1 with both ends included. Returns a number.
    """
    ### BEGIN SOLUTION
    heights = [f((1 - a) * u + a * v) - ((1 - a) * f(u) + a * f(v)) for a in np.linspace(0, 1, n)]
    return max(heights)
    ### END SOLUTION


# %%
check(height_above_chord)

# %% [markdown]
# Your test now examines your own cost, along two chords that end at the good fit. We pack the weights
# and the bias into one vector.


# %%
@put_to_work
def measure_two_chords(squashed_cost, height_above_chord):
    def f(v):
        return squashed_cost(X, t, v[:2], v[2])

    end = np.append(good_model.w, good_model.b)
    show(3, from_the_bad_start=height_above_chord(f, np.array([-8.0, -8.0, 0.0]), end, 51))
    show(3, from_zero=height_above_chord(f, np.zeros(3), end, 51))


# %% [markdown]
# The second chord finds nothing. The first is enough to prove that the cost is not convex.
#
# ## 6. Two more cases of saturation (optional)
#
# ### Question: a broken run
#
# A classmate takes care to start from zero. Their data are our two classes, measured in other units.
# Study the symptoms. (`predict_proba` gives the predictions $y$, where `predict` gives labels.)

# %%
X_measured = 170 + 10 * X
broken_model = ll.fit(X_measured, t, loss=ll.LogisticSquaredError(), optimizer=descent)

show(3, first_costs=broken_model.history.cost[:4], last_cost=broken_model.cost)
show(3, predictions=broken_model.predict_proba(X_measured[::16]), targets=t[::16])

# %% [markdown]
# What went wrong?
#
# - **(a)** The first step made every score huge, and the gradient is gone.
# - **(b)** In these units, no straight line can tell the two classes apart.
# - **(c)** The steps are too short for features as large as these.
# - **(d)** The weights are bouncing from side to side of the minimum.

# %%
### BEGIN SOLUTION
frozen_after_one_step = "a"
### END SOLUTION

# %%
check(frozen_after_one_step=frozen_after_one_step)

# %% [markdown]
# ### Question: from notebook 8
#
# A boundary gets 10% of the examples wrong, and no example lies on it. You multiply $\mathbf{w}$ and
# $b$ by a larger and larger number. What happens to the 0-1 cost, and to the cost of attempt 3?
#
# - **(a)** Both fall towards 0, as the model grows more confident.
# - **(b)** The first stays at 0.1, and the second nears 0.05.
# - **(c)** The first stays at 0.1, and the second grows forever.
# - **(d)** Neither changes, as the boundary stays put.

# %%
### BEGIN SOLUTION
scaled_up_weights = "b"
### END SOLUTION

# %%
check(scaled_up_weights=scaled_up_weights)

# %% [markdown]
# ## 7. Deriving the logit (optional)
#
# ### Exercise: back from a prediction to its score
#
# Section 1 stated the logit, $\sigma^{-1}$. Derive it on paper, without looking back.
#
# 1. Write $y = \sigma(z)$, and take the reciprocal of both sides.
# 2. Get $e^{-z}$ alone on one side, with a single fraction on the other.
# 3. Solve for $z$.
#
# <details>
# <summary>Compare your step 2</summary>
#
# $$e^{-z} = \frac{1 - y}{y}.$$
#
# </details>


# %%
def logit(y):
    """The score z for which sigmoid(z) = y, for every entry of y.

    y: (N,), each strictly between 0 and 1, but perhaps very near. Returns (N,).
    """
    ### BEGIN SOLUTION
    return np.log(y / (1 - y))
    ### END SOLUTION


# %%
check(logit)

# %% [markdown]
# How wide is the band in which predictions change? Your `logit` finds each prediction's score, and your
# `sigmoid` should take it back to where it started.


# %%
@put_to_work
def invert_predictions(sigmoid, logit):
    predictions = np.array([0.01, 0.1, 0.5, 0.9, 0.99, 0.999])
    scores = logit(predictions)
    show(3, predictions=predictions, scores=scores, round_trip=sigmoid(scores))


# %% [markdown]
# All the predictions from 0.01 to 0.99 come from scores between −4.6 and 4.6.
#
# ## Summary
#
# - The logistic function squashes a score into $(0, 1)$. Its inverse is the logit, and its
#   derivative is $y(1 - y)$.
# - With it, confident correct predictions have almost no loss, so distant correct examples leave the
#   boundary alone.
# - The gradient carries the factor $y(1 - y)$, so it vanishes for confident *wrong* predictions too.
# - The cost has plateaus and is not convex. A small gradient need not mean a good fit.
#
# | attempt | prediction $y$ | loss | what happens |
# |---|---|---|---|
# | 1 | 1 if $z \ge 0$, else 0 | 1 if $y \ne t$, else 0 | the gradient is zero, so descent does not move |
# | 2 | $z$ | $\tfrac12 (y - t)^2$ | confident correct predictions are penalized, and move the boundary |
# | **3** | $\sigma(z)$ | $\tfrac12 (y - t)^2$ | confident wrong predictions give almost no gradient, so descent stalls |
# | 4 | ? | ? | ? |
#
# | symbol | meaning |
# |---|---|
# | $\sigma(z)$ | logistic function, $1 / (1 + e^{-z})$ |
# | $\sigma'(z)$ | its derivative, $\sigma(z)(1 - \sigma(z))$ |
# | $\sigma^{-1}(y)$ | logit, or log-odds, $\log\big(y / (1 - y)\big)$ |
# | $\mathrm{d}\mathcal{L}/\mathrm{d}z$ | one example's factor in the gradient; here $(y - t)\,y(1 - y)$ |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Logistic function.** It acts on each entry of an array, and returns the same shape.
#
# $$\sigma(z) = \frac{1}{1 + e^{-z}}$$
#
# $$\sigma'(z) = \sigma(z)\big(1 - \sigma(z)\big)$$
#
# **Logit, or log-odds.** It is the inverse of $\sigma$, for $0 < y < 1$.
#
# $$\sigma^{-1}(y) = \log \frac{y}{1 - y}$$
#
# **Logistic function with squared error.** $\mathbf{X}$ is $(N, D)$ and $\mathbf{w}$ is $(D,)$; the
# predictions $\mathbf{y}$ and the 0/1 targets $\mathbf{t}$ are $(N,)$.
#
# $$\mathbf{y} = \sigma(\mathbf{X}\mathbf{w} + b)$$
#
# $$\mathcal{J} = \tfrac{1}{2N} \|\mathbf{y} - \mathbf{t}\|^2$$
#
# **Its gradient.** $\odot$ is the entry-by-entry product. $\boldsymbol{\delta}$ is $(N,)$, and
# vanishes where $\sigma$ saturates; $\nabla_{\mathbf{w}} \mathcal{J}$ is $(D,)$, and
# $\partial \mathcal{J} / \partial b$ is the mean of $\boldsymbol{\delta}$.
#
# $$\boldsymbol{\delta} = (\mathbf{y} - \mathbf{t}) \odot \mathbf{y} \odot (1 - \mathbf{y})$$
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \tfrac1N \mathbf{X}^\top \boldsymbol{\delta}$$

# %% [markdown]
# ## Further reading
#
# - M. Nielsen, *Neural Networks and Deep Learning*, chapter 3, "The cross-entropy cost function": the
#   same stall, in a single neuron.
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, section 6.2.2.2: why a saturating
#   output needs a loss that suits it.
# - S. Boyd and L. Vandenberghe, *Convex Optimization*, section 3.1: chords, and other tests for
#   convexity.

# %%
progress("10_attempt3_logistic_squared_error")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(10)
