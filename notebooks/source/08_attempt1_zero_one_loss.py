# %% [markdown]
# # 8. Attempt 1: the 0-1 loss
#
# [Notebook 7](07_linear_classifiers.ipynb) found a perfect boundary when there was one, and had
# nothing to offer when there was not. For classes that overlap we go back to the recipe: choose a
# loss, and minimize its mean. But which loss? It will take us four attempts, all on the same data,
# and each failure will show what the next attempt needs. Throughout, the score is
# $z = \mathbf{w}^\top \mathbf{x} + b$.
#
# | attempt | prediction $y$ | loss | what happens |
# |---|---|---|---|
# | **1 (this notebook)** | 1 if $z \ge 0$, else 0 | 1 if $y \ne t$, else 0 | we are about to see |
# | 2 | ? | ? | ? |
# | 3 | ? | ? | ? |
# | 4 | ? | ? | ? |
#
# **After this notebook you can**
#
# - compute the error rate of a classifier, and describe its shape in weight space;
# - find its gradient, by calculus and by experiment;
# - minimize it by search, say why that does not scale, and say what a surrogate loss is for.
#
# **Time:** about 75 minutes for the core, and 40 more for the optional sections.
# **You need:** notebook 7, gradient descent from notebook 6, and finite differences from notebook 1.

# %%
import itertools
import math

import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb08_attempt1_zero_one_loss as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. Count the errors
#
# These are the data for all four attempts.

# %%
X, t = ll.datasets.two_classes()
show(shape_of_X=X.shape, separating_weights=ll.separating_weights(X, t))

# %%
figures.running_data(X, t)

# %% [markdown]
# Notebook 7's fast search for a perfect boundary, the linear program, returns `None`: every line
# makes some errors. Yet some lines are plainly better than others, and the natural way to rank them
# is to count. The **0-1 loss** is 1 for a wrong prediction and 0 for a right one:
#
# $$\mathcal{L}_{0\text{-}1}(y, t) = \mathbb{I}[y \ne t]
# = \begin{cases} 0 & \text{if } y = t \\ 1 & \text{if } y \ne t. \end{cases}$$
#
# The **indicator** $\mathbb{I}[\cdot]$ is 1 when the statement inside it is true, and 0 when it is
# false. As always the cost is the mean loss, which here is the fraction of examples that are wrong:
#
# $$\mathcal{J}(\mathbf{w}, b) = \frac1N \sum_{i=1}^{N} \mathbb{I}\big[y^{(i)} \ne t^{(i)}\big].$$
#
# This is the **error rate**, or misclassification rate. One minus it is the **accuracy**. Here it is
# for four scores, by hand.

# %%
losses = []
for z_i, t_i in [(2.0, 1), (-0.1, 1), (-9.0, 1), (-3.0, 0)]:
    y_i = 1 if z_i >= 0 else 0
    losses.append(0 if y_i == t_i else 1)
    print(f"z = {z_i:4}, y = {y_i}, t = {t_i}, loss = {losses[-1]}")
show(J=sum(losses) / 4)

# %% [markdown]
# The second example is barely wrong and the third is very wrong, yet they have the same loss. Keep
# that in mind.
#
# ### Exercise: the 0-1 cost
#
# Write the cost for a whole data set. Later exercises can call this function. If you get stuck, run
# `hint(zero_one_cost)` in a new cell.


# %%
def zero_one_cost(X, t, w, b):
    """The fraction of examples that are misclassified, when y is 1 where z ≥ 0.

    X: (N, D), t: (N,), of 0s and 1s, w: (D,), b: a number. Returns a number.
    """
    ### BEGIN SOLUTION
    y = X @ w + b >= 0
    return np.mean(y != t)
    ### END SOLUTION


# %%
check(zero_one_cost)

# %% [markdown]
# Let your cost judge some lines. We hold $\mathbf{w} = (1, 0.3)$ still, and slide the bias in tiny steps.
#
# **Predict first:** the line moves smoothly. Will the cost change smoothly?


# %%
@put_to_work
def plot_cost_by_bias(zero_one_cost):
    biases = np.linspace(-4, 4, 801)
    costs = [zero_one_cost(X, t, np.array([1.0, 0.3]), b) for b in biases]
    show(far_left=costs[0], minimum=min(costs), far_right=costs[-1])

    plt.figure(figsize=(5.5, 3))
    plt.plot(biases, costs)
    plt.xlabel("bias b")
    plt.ylabel("0-1 cost")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The cost is **piecewise constant**, like a staircase. While the line sweeps through empty space,
# no prediction changes and the cost stays level. When the line passes over an example, the cost
# jumps. At either end every example gets the same prediction, and as the classes are equal in size,
# half are wrong. That is our baseline.
#
# </details>
#
# ### Minimize it by hand
#
# Scaling $\mathbf{w}$ and $b$ together changes no prediction, so we can keep $\mathbf{w}$ at length 1
# and just turn it. At 0° it points along $x_1$. The right panel shows the cost over half a turn,
# for your current bias.
#
# Drag the outer ring to turn the line, and the inner one to slide it, or drag the diamond along the
# curve. See how few errors you can make, and remember your best result.

# %%
figures.boundary_and_staircase()

# %% [markdown]
# The stairs do not even lead steadily down: there are local minima on the way, from which both
# directions go up.
#
# You probably found a good line all the same. But you could see the whole picture, and an optimizer
# cannot.
#
# ### Question: the smallest change in the cost
#
# A training set has 250 examples and 4 features. What is the smallest amount, other than zero, by
# which its 0-1 cost can change?

# %%
### BEGIN SOLUTION
smallest_stair = 0.004
### END SOLUTION

# %%
check(smallest_stair=smallest_stair)

# %% [markdown]
# ## 2. Hand it to gradient descent
#
# We have a model and a loss, and notebook 6 gave us an optimizer. In the call to `fit`, the loss is
# the part that we are testing. We start from a poor line, so that there is plenty of room to
# improve.

# %%
w_start, b_start = np.array([1.0, -2.0]), 1.0
descent = ll.GradientDescent(learning_rate=0.1, steps=1000, start=(w_start, b_start), warn=False)

attempt_1 = ll.fit(X, t, loss=ll.ZeroOne(), optimizer=descent)
show(w=attempt_1.w, b=attempt_1.b)
show(cost_before=attempt_1.history.cost[0], cost_after=attempt_1.cost)

# %% [markdown]
# After 1,000 steps the parameters are exactly where they began, and the cost is still 0.4. Perhaps we
# chose a bad learning rate, or an unlucky start?
#
# The map below shows the cost over $w_2$ and $b$, with $w_1 = 1$; dark is low. The middle panel
# magnifies the cost around the current point.
#
# **Predict first:** drag the start anywhere outside the dark region. Is there any learning rate that
# takes you into it? Try your best, and press play.

# %%
figures.descent_on_a_plateau()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The diamond never leaves its ring. From far away the map looks like a valley, and you can see which
# way is down. But a gradient is local, and the close-up shows that the cost is constant around the
# current point.
#
# </details>
#
# ## 3. The gradient of the 0-1 cost
#
# Follow a weight's effect on the loss of one example. It acts through the score, so by the chain rule
#
# $$\frac{\partial \mathcal{L}_{0\text{-}1}}{\partial w_j}
# = \frac{\partial \mathcal{L}_{0\text{-}1}}{\partial z} \, \frac{\partial z}{\partial w_j}
# = \frac{\partial \mathcal{L}_{0\text{-}1}}{\partial z} \, x_j.$$
#
# Everything hangs on the first factor. For $t = 0$ the loss is $\mathbb{I}[z \ge 0]$, and for $t = 1$
# it is $\mathbb{I}[z < 0]$:

# %%
figures.loss_against_score()

# %% [markdown]
# 1. Away from $z = 0$ the loss is flat, so $\partial \mathcal{L}_{0\text{-}1} / \partial z = 0$. At
#    $z = 0$ it jumps, and has no derivative at all. (The library uses 0 there too.)
# 2. So every example's partial derivatives are $0 \cdot x_j = 0$, and likewise for the bias.
# 3. The gradient of the cost is their mean, so it is $\mathbf{0}$ wherever it exists.
# 4. The update is $\mathbf{w} \leftarrow \mathbf{w} - \alpha \cdot \mathbf{0}$, for any $\alpha$.
#
# Notebook 1's method fares no better. There we found the minimum by looking for a critical point.
# Here almost *every* point is a critical point, the worst as well as the best.
#
# With fewer examples the shape of the cost is easier to see. Here it is for every tenth example.

# %%
figures.terraces(X[::10], t[::10])

# %% [markdown]
# Each edge is one example's line in weight space, as in notebook 7: the weights that give it a score
# of 0. The lines cut the plane into level **plateaus**. The cost is not continuous, let alone smooth,
# and it is not convex. More examples make the plateaus smaller, but never tilt them.
#
# ### Exercise: the numerical gradient
#
# Do not take the calculus on trust. In notebook 1 you checked a gradient by measuring it, with
# central finite differences. Build that method for this cost.
#
# 1. Move one parameter up by $h$, and then down by $h$, while the others stay still.
# 2. A slope is a rise over a run. What is the rise between those two points, and what is the run?
# 3. Do the same for every weight, and for the bias.
#
# Leave `w` as it is. `moved = w` only gives the same array a second name; `moved = w.copy()` makes a new one.
#
# <details>
# <summary>Compare your step 2</summary>
#
# With $\mathbf{e}_j$ the vector that is 1 at index $j$ and 0 elsewhere,
#
# $$\frac{\partial \mathcal{J}}{\partial w_j} \approx
# \frac{\mathcal{J}(\mathbf{w} + h\mathbf{e}_j, b) - \mathcal{J}(\mathbf{w} - h\mathbf{e}_j, b)}{2h}.$$
#
# </details>


# %%
def zero_one_slopes(X, t, w, b, h):
    """Central finite differences of the 0-1 cost, with the step h.

    X: (N, D), t: (N,), w: (D,), which must be left unchanged. b and h: numbers.
    Returns (dw, db): dw has shape (D,) and db is a number.
    """
    ### BEGIN SOLUTION
    steps = h * np.eye(len(w))
    dw = [zero_one_cost(X, t, w + d, b) - zero_one_cost(X, t, w - d, b) for d in steps]
    db = zero_one_cost(X, t, w, b + h) - zero_one_cost(X, t, w, b - h)
    return np.array(dw) / (2 * h), db / (2 * h)
    ### END SOLUTION


# %%
check(zero_one_slopes)

# %% [markdown]
# Your numerical gradient now drives a descent, from the same poor start as before.
#
# **Predict first:** will it move with $h = 0.000001$? With $h = 0.8$?


# %%
@put_to_work
def descend_on_numerical_gradient(zero_one_cost, zero_one_slopes):
    plt.figure(figsize=(5.5, 3))
    for h, line_style in [(1e-6, "--"), (0.8, "-")]:
        w, b, costs = w_start.copy(), b_start, []
        show(3, h=h, first_gradient=zero_one_slopes(X, t, w_start.copy(), b_start, h))
        for _ in range(40):
            costs.append(zero_one_cost(X, t, w, b))
            dw, db = zero_one_slopes(X, t, w, b, h)
            w, b = w - 0.9 * dw, b - 0.9 * db
        plt.plot(costs, line_style, label=f"h = {h:g}")
    plt.xlabel("step")
    plt.ylabel("0-1 cost")
    plt.legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# A tiny $h$ gives exact zeros, as the calculus said. A large one reaches across the edges to other
# plateaus, and the run goes downhill. That is not the gradient, and it costs two passes through the data
# for every parameter. But it is a clue: a *smoothed* version of this cost would have a useful
# gradient.
#
# </details>
#
# ### Question: a gradient of zero
#
# You compute the gradient of the 0-1 cost at some weights, and it is exactly zero. What have you
# learned?
#
# - **(a)** These weights make the fewest errors.
# - **(b)** There is a bug in the gradient's code.
# - **(c)** The learning rate is too small for these data.
# - **(d)** Nothing at all about how good these weights are.

# %%
### BEGIN SOLUTION
zero_gradient_means = "d"
### END SOLUTION

# %%
check(zero_gradient_means=zero_gradient_means)

# %% [markdown]
# ### Question: from notebook 3
#
# To give the cost a gradient, a friend adds an $\ell_2$ penalty to it, and runs descent with a small
# learning rate. What happens?
#
# - **(a)** Nothing moves, since the gradient is still zero.
# - **(b)** The cost becomes a bowl, and descent finds a good line.
# - **(c)** The weights and the bias shrink, so the line stays put.
# - **(d)** The weights shrink towards 0, whatever the data are.

# %%
### BEGIN SOLUTION
penalty_on_a_plateau = "d"
### END SOLUTION

# %%
check(penalty_on_a_plateau=penalty_on_a_plateau)

# %% [markdown]
# ### Question: a broken run
#
# A classmate evaluates four very different lines on our data, and says: "I see what you mean about
# plateaus." Study the symptoms before you study the code.

# %%
classmate_targets = t.reshape(-1, 1)
for classmate_w in [[1, 0], [-1, 0], [1, -2], [0, 1]]:
    classmate_cost = ll.ZeroOne().value(X @ classmate_w, classmate_targets).mean()
    print(f"w = {classmate_w!s:<8} cost = {classmate_cost:.4f}")

# %% [markdown]
# What is wrong?
#
# - **(a)** Nothing: these four lines all happen to lie on one plateau.
# - **(b)** With no bias, no line can do better than a guess.
# - **(c)** Each prediction is compared with all of the targets.
# - **(d)** The scores are thresholded at ½, where 0 is correct.

# %%
### BEGIN SOLUTION
every_line_scores_half = "c"
### END SOLUTION

# %%
check(every_line_scores_half=every_line_scores_half)

# %% [markdown]
# ## 4. Could we search instead?
#
# Perhaps the optimizer is to blame, and not the loss. There are only finitely many plateaus, so why
# not visit them all?
#
# Start with a single feature, and the rule that predicts 1 where $x \ge r$. (That is $w = 1$ and
# $b = -r$.) Here are a few thresholds on the first feature of our data.

# %%
for r in (-1.0, -0.5, 0.0, 0.5, 1.0):
    print(f"r = {r:4}: {np.sum((X[:, 0] >= r) != t):2} errors")

# %% [markdown]
# ### Exercise: the best threshold
#
# A grid like that can step over a narrow plateau. Find a short list of thresholds that is *certain* to
# hold a best one.
#
# 1. As $r$ rises, at which values can a prediction change?
# 2. So how many different sets of predictions can $N$ examples have? Pick one threshold for each.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The predictions change only when $r$ passes an example, so there are at most $N + 1$ sets. They include
# "all 1" and "all 0".
#
# </details>


# %%
def best_threshold(x, t):
    """A threshold r for which the rule "predict 1 where x ≥ r" makes the fewest errors.

    x: (N,), in any order, and values may repeat. t: (N,), of 0s and 1s.
    Returns a number, which may lie outside the range of x. If several tie, any of them passes.
    """
    ### BEGIN SOLUTION
    candidates = np.append(x, x.max() + 1)
    error_counts = [np.sum((x >= r) != t) for r in candidates]
    return candidates[np.argmin(error_counts)]
    ### END SOLUTION


# %%
check(best_threshold)

# %% [markdown]
# This is an exact optimizer for the 0-1 cost, with one feature. It should find the global minimum.


# %%
@put_to_work
def plot_errors_by_threshold(best_threshold):
    x = X[:, 0]
    r = best_threshold(x, t)
    error_count = np.sum((x >= r) != t)
    show(error_count=error_count)

    thresholds = np.linspace(-1.5, 1.5, 1201)
    plt.figure(figsize=(5.5, 3))
    plt.plot(
        thresholds, [np.sum((x >= value) != t) for value in thresholds], label="every threshold"
    )
    plt.plot(r, error_count, "D", markersize=8, label="yours")
    plt.xlabel("threshold r")
    plt.ylabel("errors")
    plt.legend()
    plt.show()


# %% [markdown]
# The plane can be searched exactly too. Any line can be slid and turned until it touches two examples,
# without passing over any. So it is enough to try the line through each *pair* of examples, facing
# either way. As long as no three examples are in line, a tiny shift then puts both of the pair on
# their correct sides, so we count errors among the others only.

# %%
counts = []
for i, j in itertools.combinations(range(len(X)), 2):
    direction = X[j] - X[i]
    z = (X - X[i]) @ [-direction[1], direction[0]]  # weights at right angles to the line
    is_error = np.delete((z >= 0) != t, [i, j])  # leaves out the pair
    counts += [np.sum(is_error), np.sum(~is_error)]  # facing the other way, ~ swaps right and wrong
show(lines_tried=len(counts), min_error_count=min(counts), min_cost=min(counts) / len(X))

# %% [markdown]
# So the true minimum is 7 errors, a cost of 0.0875. How close did you get by hand? Remember this
# number in the next three notebooks: no line does better on these examples.
#
# That is the minimum on the *training* set. A boundary that threads its way between these particular
# examples need not be the best for new ones, as section 5 will show.
#
# It took 6,320 lines to be sure. With $D$ features a boundary is determined by $D$ examples, and
# faces either way. So there are $2 \binom{N}{D}$ boundaries to try, where $\binom{N}{D}$ counts the
# ways to choose $D$ examples from $N$. For a modest training set of 1,000 examples:

# %%
for D in (1, 2, 3, 10, 30):
    boundaries = 2 * math.comb(1000, D)
    print(f"D = {D:2}: {boundaries:.0e} boundaries")
show(1, years_for_D_10=2 * math.comb(1000, 10) / 1e9 / (3600 * 24 * 365))

# %% [markdown]
# At a billion boundaries a second, ten features would take tens of millions of years. Cleverer
# searches exist, but minimizing the 0-1 cost is **NP-hard**. That puts it among the problems for
# which nobody knows a method that is always exact and whose time grows only as a fixed power of the
# problem's size, here $N$ and $D$. Most computer scientists believe that there is none.
#
# ### Question: what is hard?
#
# Which of these should we not expect to have?
#
# - **(a)** A fast way to find the best boundary for any data set
# - **(b)** A boundary of least 0-1 cost, even in principle
# - **(c)** A fast way to find the best boundary for separable data
# - **(d)** A fast way to compute a boundary's 0-1 cost

# %%
### BEGIN SOLUTION
what_np_hard_rules_out = "a"
### END SOLUTION

# %%
check(what_np_hard_rules_out=what_np_hard_rules_out)

# %% [markdown]
# ## 5. A loss that can be optimized
#
# The trouble began when we applied the threshold *before* the loss. The threshold throws away the
# size of the score, so the loss cannot tell a barely wrong score from a very wrong one, and cannot
# reward a step in the right direction.
#
# The way out is to train on a **surrogate loss**: a substitute for the 0-1 loss that is computed
# from the score $z$, before any threshold, and has a useful gradient. It need not be smooth
# everywhere: notebook 14 uses one with a corner, the hinge loss. Swapping a hard problem for an easier one
# like this is called **relaxation**. We still *judge* the classifier by its error rate. We just do
# not use its gradient.
#
# ### Question: what must a surrogate do?
#
# A positive example has the score −3, so it is misclassified. What must be true of a loss, if gradient
# descent is to correct this?
#
# - **(a)** It equals the 0-1 loss at every score.
# - **(b)** It falls as the score rises from −3.
# - **(c)** It depends only on the predicted label.
# - **(d)** It is far larger than 1 for every error.

# %%
### BEGIN SOLUTION
surrogate_needs = "b"
### END SOLUTION

# %%
check(surrogate_needs=surrogate_needs)

# %% [markdown]
# We already know one loss with a useful gradient. What if we pretend that the targets 0 and 1 are
# ordinary numbers, and use the squared error $\tfrac12 (z - t)^2$? Keep the data, the optimizer and
# the start, and change one argument. (This loss also moves the threshold to ½. The next notebook
# says why.)

# %%
attempt_2 = ll.fit(X, t, loss=ll.LabelSquaredError(), optimizer=descent)
show(error_rate_1=ll.error_rate(attempt_1.predict(X), t))
show(error_rate_2=ll.error_rate(attempt_2.predict(X), t))

# %%
figures.fitted_boundaries(X, t, [attempt_1, attempt_2])

# %% [markdown]
# The same optimizer now moves, and the error rate on these training examples falls to 0.125, against
# the minimum of 0.0875. So the loss was the part to blame.
#
# Has the surrogate given up much? Our data are made up, so we can draw 100,000 new examples, and compare
# it with a line that has the minimum training error: a best threshold on $x_1$ from section 4.

# %%
X_new, t_new = ll.datasets.two_classes(100_000, seed=1)
threshold = 0.015  # minimizes the training error
show(3, threshold_on_training=ll.error_rate(X[:, 0] >= threshold, t))
show(2, threshold_on_new=ll.error_rate(X_new[:, 0] >= threshold, t_new))
show(2, surrogate_on_new=ll.error_rate(attempt_2.predict(X_new), t_new))

# %% [markdown]
# On new examples the surrogate is the better of the two, so it generalizes better. The threshold's
# lead came from overfitting these 80 examples. (Both lines do better than they did in training,
# because our 80 happen to overlap more than is usual.)
#
# A surrogate is not the thing that we care about, and the two can disagree. The next notebook explains
# this second attempt, and then finds data on which they disagree badly.
#
# ### In your own words
#
# A colleague objects: "Our customers only care how often we are wrong. Training on any other loss is
# solving the wrong problem." Reply in four or five sentences. Say why you would neither descend on
# the error rate nor search for its minimum, and what you would still use it for.

# %% [markdown]
# **Your answer (`why_not_count_mistakes`):**
#
# ### BEGIN SOLUTION
# The error rate is the right thing to care about, but its gradient is useless: a small change to the
# weights almost never changes a prediction, so its gradient is zero and descent stays where it
# starts. Exact search works for one or two features, but the number of boundaries explodes with
# more. A surrogate loss rewards moving a wrong score
# towards the right side, so it can be minimized quickly. It may indeed disagree with the error rate.
# So I would still use the error rate to choose between models on validation data, and to report the
# result on test data.
# ### END SOLUTION

# %% [markdown]
# ## 6. The same in scikit-learn
#
# scikit-learn has no estimator that minimizes the 0-1 loss, but it has the loss as a metric. Here
# it is beside your cost, for the poor line of section 2.


# %%
@put_to_work
def compare_with_sklearn(zero_one_cost):
    from sklearn.metrics import accuracy_score, zero_one_loss

    y = attempt_1.predict(X)
    show(3, yours=zero_one_cost(X, t, w_start, b_start), sklearn=zero_one_loss(t, y))
    show(3, accuracy=accuracy_score(t, y))


# %% [markdown]
# scikit-learn's metrics take the targets first and the predictions second, the reverse of ours. A
# name that ends in `_score` is a metric for which higher is better, and has nothing to do with our
# score $z$. A classifier's `score` method returns its accuracy.
#
# That is the end of the core. The next four sections can be taken in any order.
#
# ## 7. The surrogate and the error rate (optional)
#
# ### Plot it yourself
#
# Descent on the surrogate of section 5 never looks at the error rate. Does the error rate fall at
# every step all the same? The cell below finds both after each of the first 60 steps. Plot
# `surrogate` and `errors` on one pair of axes, with a logarithmic vertical scale. Add labels and a
# legend, and end with `plt.show()`.

# %%
history = attempt_2.history
surrogate = history.cost[:61]
errors = [ll.error_rate(X @ history.w[k] + history.b[k] >= 0.5, t) for k in range(61)]
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it, and what it shows</summary>
#
# ```python
# plt.plot(surrogate, label="squared-error cost")
# plt.plot(errors, "--", label="error rate")
# plt.yscale("log")
# plt.xlabel("step")
# plt.ylabel("cost")
# plt.legend()
# plt.show()
# ```
#
# The surrogate falls smoothly at every step. The error rate follows it in jumps, and sometimes
# rises.
#
# </details>
#
# ## 8. A shortcut with a bug (optional)
#
# ### Exercise: too good to be true
#
# With the signs $t_\pm = 2t - 1$ of notebook 7 as targets (`s` in the code), an error is a score of
# the wrong sign, and that suggests a neat shortcut. But the function below says that the classifier
# with no weights at all is perfect, on data that no line separates.


# %%
def buggy_error_rate(X, s, w, b):
    return np.mean(s * (X @ w + b) < 0)


show(with_zero_weights=buggy_error_rate(X, 2 * t - 1, np.zeros(2), 0.0))

# %% [markdown]
# Find the bug, and write a version that always agrees with the 0-1 cost.


# %%
def signed_error_rate(X, s, w, b):
    """The fraction of examples that are misclassified, when we predict +1 where z ≥ 0, else −1.

    X: (N, D), s: (N,), of −1s and +1s, w: (D,), b: a number. Returns a number.
    """
    ### BEGIN SOLUTION
    return np.mean(np.where(X @ w + b >= 0, 1, -1) != s)
    ### END SOLUTION


# %%
check(signed_error_rate)

# %% [markdown]
# The bug is no rarity when inputs and weights are whole numbers. Here are both versions on the AND gate,
# with $\mathbf{w} = (1, 1)$ and several biases. Only one of these biases computes AND.


# %%
@put_to_work
def compare_error_rates(signed_error_rate):
    corners, t_and = ll.datasets.gate("AND")
    print("bias   buggy   yours")
    for b in [-3.0, -2.0, -1.0, 0.0]:
        classifier = corners, 2 * t_and - 1, np.ones(2), b
        print(f"{b:4g}{buggy_error_rate(*classifier):8.2f}{signed_error_rate(*classifier):8.2f}")


# %% [markdown]
# ## 9. The edges of a plateau (optional)
#
# ### Exercise: how wide is the plateau?
#
# Hold $\mathbf{w}$ still. How far can the bias fall, and how far can it rise, before any prediction
# changes? You can read the answer from the scores, with no search. If the only score were 0.3 and the
# bias were 2, the lower edge would be at a bias of 1.7.


# %%
def plateau_edges(X, w, b):
    """The ends of the range of biases that give the same predictions as b does.

    X: (N, D), w: (D,), b: a number. At least one example is predicted as each class.
    Returns (low, high): the predictions stay the same exactly when low ≤ bias < high.
    """
    ### BEGIN SOLUTION
    z = X @ w + b
    return b - z[z >= 0].min(), b - z[z < 0].max()
    ### END SOLUTION


# %%
check(plateau_edges)

# %% [markdown]
# Here is the plateau on which descent was stuck. Your two edges should meet its two ends.


# %%
@put_to_work
def plot_plateau(zero_one_cost, plateau_edges):
    low, high = plateau_edges(X, w_start, b_start)
    show(3, low=low, high=high)
    biases = np.linspace(0.7, 1.3, 601)

    plt.figure(figsize=(5.5, 3))
    plt.plot(biases, [zero_one_cost(X, t, w_start, b) for b in biases])
    plt.axvspan(low, high, color="C1", alpha=0.3, label="your plateau")
    plt.xlabel("bias b")
    plt.ylabel("0-1 cost")
    plt.legend()
    plt.show()


# %% [markdown]
# ## 10. Random search (optional)
#
# ### Exercise: the best cost so far
#
# If the best is out of reach, we might settle for good. **Random search** guesses many sets of
# parameters and keeps the best so far. It needs no gradient. Write the function that gives its
# training curve.


# %%
def random_search_curve(X, t, guesses):
    """The least 0-1 cost found so far, after each guess in turn.

    X: (N, D), t: (N,). guesses: (G, D + 1), where each row is a bias followed by D weights.
    Returns shape (G,): entry g is the least cost among the rows 0 to g, inclusive.
    """
    ### BEGIN SOLUTION
    costs = [zero_one_cost(X, t, guess[1:], guess[0]) for guess in guesses]
    return np.minimum.accumulate(costs)
    ### END SOLUTION


# %%
check(random_search_curve)

# %% [markdown]
# Your search now tackles two classes like ours, with 2, 10 and 100 features. Their centers are
# equally far apart each time, so the boundary halfway between the centers is about equally good in
# all three. Its cost is the dashed line.
#
# **Predict first:** in which of the three will 500 guesses reach that line?


# %%
@put_to_work
def compare_search_by_dimension(zero_one_cost, random_search_curve):
    _, panels = plt.subplots(1, 3, figsize=(9, 2.7), sharey=True)
    for axes, D in zip(panels, [2, 10, 100]):
        center = np.full(D, 1.36 / np.sqrt(D))
        X, t = ll.datasets.blobs([-center, center], 100, spread=0.9)
        curve = random_search_curve(X, t, np.random.default_rng(D).normal(size=(500, D + 1)))
        halfway = zero_one_cost(X, t, center, 0.0)
        print(f"D = {D:3}: best guess {curve[-1]:.3f}, halfway boundary {halfway:.3f}")

        axes.semilogx(np.arange(1, len(curve) + 1), curve, label="best so far")
        axes.axhline(halfway, color="C1", linestyle="--", label="halfway boundary")
        axes.set(title=f"D = {D}", xlabel="guesses")
        axes.set_xticks([1, 10, 100], ["1", "10", "100"])
        axes.minorticks_off()
    panels[0].set(ylabel="0-1 cost", ylim=(0, None))
    panels[2].legend(loc="upper right")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With two features, guessing works well. With 10 it already falls short, and with 100 it is nowhere near.
# In many dimensions a random direction is almost always nearly at right angles to the one that you want,
# and a bad guess teaches the search nothing about where to look next. That is just what a gradient
# would tell it.
#
# </details>
#
# ## Summary
#
# - The mean 0-1 loss is the error rate. In weight space it is piecewise constant, with level
#   plateaus.
# - Its gradient is zero wherever it exists, so gradient descent never moves.
# - Exact search is easy with one or two features and NP-hard in general. Random search fails as the
#   features grow in number.
# - So we train on a surrogate loss of the score, which has a useful gradient, and judge by the
#   error rate.
#
# | attempt | prediction $y$ | loss | what happens |
# |---|---|---|---|
# | **1** | 1 if $z \ge 0$, else 0 | 1 if $y \ne t$, else 0 | the gradient is zero, so descent does not move |
# | 2 | $z$ | $\tfrac12 (y - t)^2$ | ? |
# | 3 | ? | ? | ? |
# | 4 | ? | ? | ? |
#
# | symbol | meaning |
# |---|---|
# | $\mathbb{I}[\cdot]$ | indicator: 1 if the statement is true, else 0 |
# | $\mathcal{L}_{0\text{-}1}(y, t)$ | 0-1 loss, $\mathbb{I}[y \ne t]$; in code, `ll.ZeroOne()` |
# | $\mathcal{J}$ | here the error rate; for any predictions, `ll.error_rate(y, t)` |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **0-1 loss.** $\mathbb{I}[\cdot]$ is 1 if the statement is true, and 0 if not. The prediction $y$
# and the target $t$ are 0 or 1.
#
# $$\mathcal{L}_{0\text{-}1}(y, t) = \mathbb{I}[y \ne t]$$
#
# **Error rate.** $\mathbf{X}$ is $(N, D)$ and $\mathbf{w}$ is $(D,)$; $\mathbf{y}$ and $\mathbf{t}$
# are $(N,)$. The accuracy is $1 - \mathcal{J}$.
#
# $$\mathbf{y} = \mathbb{I}[\mathbf{X}\mathbf{w} + b \ge 0]$$
#
# $$\mathcal{J} = \tfrac1N \mathbf{1}^\top \mathbb{I}[\mathbf{y} \ne \mathbf{t}]$$
#
# **Gradient of the error rate.** It has shape $(D,)$, and is zero wherever it exists, so we train
# on a surrogate loss.
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \mathbf{0}$$
#
# **Central finite difference.** $\mathbf{e}_j$ is $(D,)$, with 1 at index $j$ and 0 elsewhere, and
# $h$ is a small step.
#
# $$\frac{\partial \mathcal{J}}{\partial w_j} \approx \frac{\mathcal{J}(\mathbf{w} + h\mathbf{e}_j) - \mathcal{J}(\mathbf{w} - h\mathbf{e}_j)}{2h}$$

# %% [markdown]
# ## Further reading
#
# - S. Shalev-Shwartz and S. Ben-David, *Understanding Machine Learning*, sections 9.1 and 12.3: why
#   separable data are easy and the rest are hard, and surrogate losses.
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, section 8.1.2: why training on a surrogate
#   can give a better error rate on new data.

# %%
progress("08_attempt1_zero_one_loss")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(8)
