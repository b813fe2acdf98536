# %% [markdown]
# # 6. Gradient descent
#
# In [notebook 1](01_linear_regression.ipynb) we set the gradient to zero and solved for the best
# weights. That was good luck. For most losses, including those for classification, there is no
# closed-form solution. This notebook builds an optimizer that needs only the gradient of the cost.
# We try it on least squares, where we know the right answer.
#
# **After this notebook you can**
#
# - write gradient descent, and decide when to stop it;
# - predict the effect of a learning rate from the curvature, and choose a good one;
# - read a training curve, and diagnose slow convergence;
# - regularize by early stopping, and estimate the error of the result on test data.
#
# **Time:** about 75 minutes for the core, and 90 more for the optional sections.
# **You need:** notebooks 1 to 3. Eigenvalues are explained when we come to them.

# %%
import timeit

import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb06_gradient_descent as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. Walking downhill
#
# Imagine standing on a hillside in fog. You cannot see the valley, but you can feel the slope under
# your feet. If $\partial \mathcal{J} / \partial w_j$ is positive, raising $w_j$ raises the cost, so
# you should lower it. If it is negative, you should raise it. One rule covers both:
#
# $$w_j \leftarrow w_j - \alpha \frac{\partial \mathcal{J}}{\partial w_j}.$$
#
# The arrow means "is replaced by". The positive number $\alpha$ is the **learning rate**, or step
# size. **Gradient descent** is an *iterative* method: it starts somewhere, and applies this update
# to every parameter over and over. Here it is on $\mathcal{J}(w) = (w - 3)^2$, whose slope is
# $2(w - 3)$.

# %%
w = 0.0
for step in range(6):
    slope = 2 * (w - 3)
    print(f"step {step}: w = {w:.4f}, cost = {(w - 3) ** 2:.4f}, slope = {slope:.4f}")
    w = w - 0.3 * slope

# %% [markdown]
# The learning rate never changes, and yet the steps get shorter, because the ground levels out as
# $w$ nears 3. If the updates ever cease, the slope is zero: we are at a critical point.
#
# ### Why follow the gradient?
#
# With several weights there are endless directions to choose from. Take a step of small length
# $h$ along a *unit* vector $\mathbf{u}$, one of length 1. Weight $j$ moves by $h u_j$, which changes
# the cost by about $h u_j \, \partial \mathcal{J} / \partial w_j$. Adding up over the weights gives a
# dot product:
#
# $$\mathcal{J}(\mathbf{w} + h\mathbf{u}) - \mathcal{J}(\mathbf{w})
# \approx h\, \mathbf{u}^\top \nabla \mathcal{J} = h\, \|\nabla \mathcal{J}\| \cos\theta,$$
#
# where $\theta$ is the angle between $\mathbf{u}$ and the gradient. The cosine is 1 along the
# gradient, which is therefore the direction of fastest *increase*. It is −1 the opposite way, the
# direction of **steepest descent**. At right angles it is 0, so that is the way a contour runs.

# %%
figures.downhill_directions()

# %% [markdown]
# On the right is the cost of a line, as in notebook 1. The arrows cross the contours squarely, and
# most of them do *not* point at the minimum. The gradient knows only about the ground close by,
# which is why we need many steps. For the same reason, the argument above promises a lower cost
# only if the step is small enough.
#
# ### Question: one step by hand
#
# Let $\mathcal{J} = w_1^2 + 3 w_2^2$. Start at $(w_1, w_2) = (1, 2)$ and take one step with
# $\alpha = 0.1$. What is the new $w_2$?

# %%
### BEGIN SOLUTION
one_step_by_hand = 0.8
### END SOLUTION

# %%
check(one_step_by_hand=one_step_by_hand)

# %% [markdown]
# ### Exercise: gradient descent
#
# Now train a linear regression this way. Plan it on paper first.
#
# 1. Recall from notebook 1, or derive again, the cost's slopes along $\mathbf{w}$ and along $b$.
# 2. Put each into the update rule.
# 3. A step follows the gradient at *one* point. What must you compute before either parameter changes?
#
# <details>
# <summary>Compare your step 1</summary>
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \frac1N \sum_{i=1}^{N} \big(y^{(i)} - t^{(i)}\big)\, \mathbf{x}^{(i)},
# \qquad \frac{\partial \mathcal{J}}{\partial b} = \frac1N \sum_{i=1}^{N} \big(y^{(i)} - t^{(i)}\big).$$
#
# </details>


# %%
def gradient_descent(X, t, learning_rate, steps):
    """Take exactly `steps` steps down the squared-error cost, from w = 0 and b = 0.

    X: (N, D), t: (N,). Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        residual = X @ w + b - t
        w = w - learning_rate * X.T @ residual / len(t)
        b = b - learning_rate * residual.mean()
    return w, b
    ### END SOLUTION


# %%
check(gradient_descent)

# %% [markdown]
# Watch your optimizer learn a line. We stop it after more and more steps, and compare it with the
# closed-form solution of ordinary least squares (OLS).

# %%
x, t = ll.datasets.line()
closed_form = ll.fit(x, t)


# %%
@put_to_work
def plot_line_by_step(gradient_descent):
    plt.figure(figsize=(5.5, 3.3))
    plt.plot(x, t, "o", color="grey")
    for steps, line_style in [(0, ":"), (1, "-."), (4, "--"), (200, "-")]:
        w, b = gradient_descent(x[:, None], t, 0.1, steps)
        print(f"step {steps:3}: w = {w[0]:.3f}, b = {b:.3f}")
        plt.plot(x, w[0] * x + b, line_style, label=f"step {steps}")
    print(f"     OLS: w = {closed_form.w[0]:.3f}, b = {closed_form.b:.3f}")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# In matrix form, your update is
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \frac{\alpha}{N}\, \mathbf{X}^\top (\mathbf{y} - \mathbf{t}).$$
#
# In the library, descent is one more part to hand
# to `fit`, as `optimizer=ll.GradientDescent(learning_rate, steps)`. It starts from zero too, and the
# model keeps a `history` of the run.
#
# ## 2. How large a step?
#
# The learning rate is a hyperparameter, like the degree or $\lambda$: we have to choose it. Below,
# the left panel shows a run in weight space. The right panel is its **training curve**, the cost
# after each step. Drag the square to drop the start anywhere, and press the play button to watch the
# run. You can type any rate in the box beside its slider.
#
# **Predict first:** does the start change where the run ends? As you raise $\alpha$, will the run keep
# getting faster? Find the largest rate that still goes downhill.

# %%
figures.descent_path()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# There is only one bowl, so a run that converges ends at the star, wherever it starts. A small rate
# creeps. A larger one overshoots the floor of the valley and zigzags across it, but still gets there.
# Then, between 0.61 and 0.62, each overshoot becomes larger than the last.
#
# </details>
#
# A run whose cost grows without end is said to **diverge**. We can calculate exactly when it will.
#
# ### One weight
#
# Take a parabola with its minimum at $w^*$: $\mathcal{J} = \tfrac12 c\, (w - w^*)^2$. Its second
# derivative, $c$, is its **curvature**, and its slope is $c\,(w - w^*)$. Subtract $w^*$ from both
# sides of the update:
#
# $$w - w^* \;\leftarrow\; (w - w^*) - \alpha c\, (w - w^*) = (1 - \alpha c)(w - w^*).$$
#
# Every step multiplies the distance from the minimum by the same factor, $1 - \alpha c$.
#
# | learning rate | factor | what happens |
# |---|---|---|
# | $\alpha < 1/c$ | between 0 and 1 | approaches from one side |
# | $\alpha = 1/c$ | 0 | arrives in one step |
# | $1/c < \alpha < 2/c$ | between −1 and 0 | overshoots, by less each time |
# | $\alpha = 2/c$ | −1 | bounces forever |
# | $\alpha > 2/c$ | below −1 | overshoots, by more each time |
#
# ### Two weights that ignore each other
#
# In $\mathcal{J} = w_1^2 + 3w_2^2$, the slope along $w_1$ does not depend on $w_2$, nor the other way
# round. So descent is two separate runs on two parabolas, of curvatures 2 and 6. With $\alpha = 0.1$,
# each step multiplies $w_1$ by 0.8 and $w_2$ by 0.4. The contours are ellipses, long in the gentle
# direction and short in the sharp one.
#
# ### A tilted bowl
#
# The contours for our line are ellipses too, but tilted, because a change in $w$ alters the slope along
# $b$. To see by how much, stand at the minimum, where both slopes are zero, and move by
# $\mathbf{v} = (v_w, v_b)$. Each residual changes by $v_w x + v_b$. The slope along $b$ is the mean
# residual, so it changes by the mean of this. The slope along $w$ is the mean of the residual times $x$,
# so it changes by the mean of $v_w x^2 + v_b x$. With a bar for a mean over the examples:
#
# $$\frac{\partial \mathcal{J}}{\partial w} = \overline{x^2}\, v_w + \overline{x}\, v_b,
# \qquad \frac{\partial \mathcal{J}}{\partial b} = \overline{x}\, v_w + v_b.$$
#
# That is a matrix times $\mathbf{v}$:
#
# $$\nabla \mathcal{J} = \mathbf{H} \mathbf{v}, \qquad
# \mathbf{H} = \begin{pmatrix} \overline{x^2} & \overline{x} \\ \overline{x} & 1 \end{pmatrix}.$$
#
# $\mathbf{H}$ holds the cost's second derivatives, and is called the **Hessian**. It does for a bowl what
# $c$ does for a parabola: it turns a displacement from the minimum into a slope. But a number can only
# stretch $\mathbf{v}$, whereas a matrix can also *turn* it.
#
# Below, drag the diamond around the minimum. The arrow is one step of descent from there, along
# $-\mathbf{H}\mathbf{v}$. The right panel shows the cross-section of the cost along the dotted line.
#
# **Predict first:** from which points will the arrow point straight at the star?

# %%
figures.round_the_bowl()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# From four points, which lie on two lines: the short axis of the ellipses and the long one. They
# are at right angles. Along the short axis the cross-section is the sharpest parabola of all, and
# along the long axis it is the gentlest.
#
# </details>
#
# ### Eigenvectors
#
# In those special directions, $\mathbf{H}$ stretches $\mathbf{v}$ and does not turn it:
#
# $$\mathbf{H}\mathbf{v} = c\, \mathbf{v}.$$
#
# Such a $\mathbf{v}$ is an **eigenvector** of $\mathbf{H}$, and the number $c$ is its **eigenvalue**.
# Along that line the slope is $c$ times the displacement, just as on a parabola. So an eigenvector is
# an axis of the bowl, and its eigenvalue is the curvature along it. NumPy finds both, with the smallest
# curvature first. Let us test the equation on the sharp axis.

# %%
H = np.array([[np.mean(x**2), np.mean(x)], [np.mean(x), 1]])
curvatures, eigenvectors = np.linalg.eigh(H)  # one eigenvector in each column
v_max = np.abs(eigenvectors[:, 1])  # NumPy may return v or −v; here v is all positive
show(3, H=H, curvatures=curvatures, v=v_max, H_times_v=H @ v_max, c_times_v=curvatures[1] * v_max)

# %% [markdown]
# Now tilt your head until those axes look level and upright. You are back with two weights that ignore
# each other. Any displacement is so much along one axis plus so much along the other, and each step
# multiplies each part by its own factor, $1 - \alpha c$. Here is a run, with the two parts drawn apart.

# %%
oscillating_descent = ll.GradientDescent(
    learning_rate=0.55, steps=15, start=([-1.5], 2.0), warn=False
)
show(2, factors=1 - 0.55 * curvatures)
figures.along_the_axes(x, t, ll.fit(x, t, optimizer=oscillating_descent).history)

# %% [markdown]
# Along the gentle axis the factor is positive, and the run approaches from one side. Along the sharp
# axis it is negative, and the run overshoots at every step. The zigzag is the two together.
#
# ### The stability limit
#
# One $\alpha$ has to serve every axis, and the sharpest axis diverges first.
# So gradient descent on least squares converges from every start exactly when
#
# $$0 < \alpha < \frac{2}{c_{\max}},$$
#
# where $c_{\max}$ is the largest eigenvalue of $\mathbf{H}$. Here that is just where the explorer
# began to diverge. Below the limit, every step lowers the cost. Above it, the library warns you:

# %%
show(limit=2 / curvatures[1])
diverged_model = ll.fit(x, t, optimizer=ll.GradientDescent(learning_rate=0.62, steps=200))

# %% [markdown]
# ## 3. Choosing the rate in practice
#
# With more than two parameters we cannot draw the path, and for other losses the curvature changes
# from point to point. But we can always plot the training curve.
#
# ### Plot it yourself
#
# The cell below makes four runs, and keeps each one's costs. Draw them on one pair of axes:
#
# - in a loop over `curves.items()`, call `plt.plot(costs, label=f"α = {rate}")`, which plots the
#   costs against 0, 1, 2 and so on;
# - add `plt.xlabel("step")`, a `plt.ylabel` and `plt.legend()`, and end with `plt.show()`.
#
# One curve will dwarf the others. Fix that with `plt.yscale("log")`. Which rate is best? Could you
# tell the two slow runs apart without the legend?

# %%
curves = {}
for rate in [0.01, 0.3, 0.61, 0.65]:
    descent = ll.GradientDescent(rate, steps=40, start=([-1.5], 2.0), warn=False)
    curves[rate] = ll.fit(x, t, optimizer=descent).history.cost
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it, and what it shows</summary>
#
# ```python
# for rate, costs in curves.items():
#     plt.plot(costs, label=f"α = {rate}")
# plt.yscale("log")
# plt.xlabel("step")
# plt.ylabel("cost")
# plt.legend()
# plt.show()
# ```
#
# A good rate drops quickly and levels off. A rate beyond the limit climbs. The other two are both
# slow, for opposite reasons: one barely moves, and the other spends its steps jumping across the
# valley. Their curves are nearly the same, so when a run is slow, try a rate on either side. On costs
# that are not simple bowls, too large a rate can also make the curve jump about, or level off too
# high.
#
# </details>
#
# Rates from 0.001 to 0.1 are often a fair first guess.
# A **grid search** tries a list of them, each about three times the last:
# 0.001, 0.003, 0.01, and so on. If the winner is at an end of the list, extend the list.
#
# ## 4. Conditioning and feature scaling
#
# The sharpest axis limits the rate, but the gentlest decides how long we wait. Call their curvatures
# $c_{\max}$ and $c_{\min}$, and take the safe rate $\alpha = 1/c_{\max}$. Along the gentlest axis, each
# step multiplies the distance from the minimum by
#
# $$1 - \frac{c_{\min}}{c_{\max}} = 1 - \frac1\kappa, \qquad \text{where } \kappa = \frac{c_{\max}}{c_{\min}}.$$
#
# The ratio $\kappa$ is the **condition number**. When it is large, $\kappa$ steps only shrink that
# distance to about a third. A cost with a large $\kappa$ is **ill-conditioned**: a long, narrow
# valley. The causes are features on very different scales, features far from zero, and
# multicollinearity.
#
# The first two have an easy fix: **standardize** the features, as in
# [notebook 3](03_regularization.ipynb), so that each has mean 0 and standard deviation 1. Below is
# the cost for our line with 2 added to every input, before and after.

# %%
figures.valley_and_bowl()

# %% [markdown]
# Both panels describe the same set of lines, and have the same minimum cost. But when the contours
# are circles, the steepest way down leads straight to the bottom.
#
# Least squares is an easy case for gradient descent. Its cost never curves downwards, in any
# direction, and such a cost is called **convex**. On a convex cost, any point with zero gradient is
# as low as the cost goes. Section 11 shows what can happen on other costs.
#
# ## 5. When to stop
#
# Each step lowers the *training* cost, but we care about generalization. **Early stopping** treats
# the number of steps as a hyperparameter: it ends training where the error on held-out data is
# lowest, even if the run has not converged.
#
# ### Your experiment: is it worth stopping early?
#
# **Which of the given step counts should you use, and what MSE should you then expect on new data?**
# Design the experiment yourself. The features arrive in raw units, and the learning rate is meant for
# standardized ones. You may use your `gradient_descent`, or `ll.fit` with `features=ll.Standardize()`
# and an `optimizer`. The check tests your method as well as your result, so decide first what each of the three sets is for.


# %%
def early_stopping_experiment(train, validation, test, learning_rate, step_counts):
    """Choose how long to run gradient descent from zero, on standardized features.

    train, validation, test: each a pair (X, t), with X in raw units. step_counts: a list.
    Returns (steps, mse): the chosen entry of step_counts, and an unbiased estimate of that
    model's mean squared error (with no ½) on new data.
    """
    ### BEGIN SOLUTION
    X_train, t_train = train
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)

    def compute_mse(steps, X, t):
        w, b = gradient_descent((X_train - mean) / std, t_train, learning_rate, steps)
        return np.mean(((X - mean) / std @ w + b - t) ** 2)

    validation_mses = [compute_mse(steps, *validation) for steps in step_counts]
    best_steps = step_counts[np.argmin(validation_mses)]
    return best_steps, compute_mse(best_steps, *test)
    ### END SOLUTION


# %%
check(early_stopping_experiment)

# %% [markdown]
# We give your experiment a hard problem: predict a penguin's mass from its three measurements and 25
# columns of pure noise, with only a tenth of the penguins for training.
#
# **Predict first:** will the longest run be chosen? Will your model beat the closed-form solution,
# which has the lowest possible training cost?

# %%
penguins = ll.datasets.penguins()
noise_columns = np.random.default_rng(0).normal(size=(len(penguins.t), 25))
X_noisy = np.column_stack([penguins.X, noise_columns])
noisy_splits = ll.split(X_noisy, penguins.t / 1000, (0.1, 0.45, 0.45))


# %%
@put_to_work
def compare_with_closed_form(early_stopping_experiment):
    train, validation, (X_test, t_test) = noisy_splits
    step_counts = [3, 10, 30, 100, 300, 1000]
    steps, mse = early_stopping_experiment(train, validation, (X_test, t_test), 0.1, step_counts)
    show(3, chosen_steps=steps, early_stopping_test_mse=mse)
    show(3, closed_form_test_mse=np.mean((ll.fit(*train).predict(X_test) - t_test) ** 2))


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# A short run is chosen, and its test MSE is well below that of the closed-form solution. Descent
# fits the directions of high curvature first. It is slow along those of low curvature, where the
# training set says little and the least-squares coefficients are mostly noise. Early stopping leaves
# those near zero, much as the $\ell_2$ penalty does, so it is a form of regularization.
#
# </details>
#
# ## 6. The same in scikit-learn
#
# scikit-learn's `SGDRegressor` fits a linear regression by gradient steps. Here it is beside your
# `gradient_descent`, on the line of section 1.


# %%
@put_to_work
def compare_with_sklearn(gradient_descent):
    from sklearn.linear_model import SGDRegressor

    w, b = gradient_descent(x[:, None], t, 0.1, 200)
    regressor = SGDRegressor(
        penalty=None,
        learning_rate="constant",
        eta0=0.1 / len(t),
        max_iter=200,
        tol=None,
        random_state=0,
    ).fit(x[:, None], t)
    print(f"yours:        coefficient {w[0]:.2f}, intercept {b:.2f}")
    print(
        f"scikit-learn: coefficient {regressor.coef_[0]:.2f}, intercept {regressor.intercept_[0]:.2f}"
    )


# %% [markdown]
# `SGDRegressor` updates after *each example*, as [notebook 13](13_stochastic_gradient_descent.ipynb)
# explains, and `max_iter` counts passes over the data. So one pass at the rate $\alpha / N$ is
# close to one of your steps, but not identical. Its learning rate is called `eta0`. Its `alpha` is
# our $\lambda$, and an $\ell_2$ penalty is on by default. With `early_stopping=True` it holds out
# its own validation set.
#
# That is the end of the core. The next five sections can be taken in any order, but sections 8 and 9
# use the penguin data that section 7 prepares, so run its cells first.
#
# ## 7. More on the learning rate and conditioning (optional)
#
# ### Exercise: the largest stable rate
#
# With $D$ features and a bias there are $D + 1$ parameters, and the bowl has as many axes. Find the
# rate beyond which descent diverges. The library has no function for it.
#
# 1. Each entry of section 2's $\mathbf{H}$ is the mean of a product of two columns, taken from $x$ and a
#    column of ones. Which matrix product gives all such means, for any number of features?
# 2. Use the table for one weight in section 2: which axis fails first, and when?
#
# `np.linalg.eigvalsh(H)` gives the eigenvalues alone.
#
# <details>
# <summary>Compare your step 1</summary>
#
# With the column of ones included, as in notebook 1,
# $\mathbf{H} = \frac1N \tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}$. It is the same everywhere in weight
# space, and does not depend on the targets.
#
# </details>


# %%
def largest_stable_rate(X):
    """The learning rate below which descent converges, for least squares with a bias.

    X: (N, D), with no column of ones. Returns a number.
    """
    ### BEGIN SOLUTION
    with_ones = np.column_stack([np.ones(len(X)), X])
    return 2 / np.linalg.eigvalsh(with_ones.T @ with_ones / len(X)).max()
    ### END SOLUTION


# %%
check(largest_stable_rate)

# %% [markdown]
# If your limit is right, a run just below it goes down and a run just above it goes up.


# %%
@put_to_work
def plot_runs_near_limit(largest_stable_rate):
    limit = largest_stable_rate(x[:, None])
    show(limit=limit)

    plt.figure(figsize=(5.5, 3))
    for fraction, line_style in [(0.98, "-"), (1.02, "--")]:
        run = ll.fit(x, t, optimizer=ll.GradientDescent(fraction * limit, 40, warn=False))
        plt.semilogy(run.history.cost, line_style, label=f"{fraction:.0%} of your limit")
    plt.xlabel("step")
    plt.ylabel("cost (log scale)")
    plt.minorticks_off()
    plt.legend()
    plt.show()


# %% [markdown]
# ### Question: a broken run
#
# A classmate fits $y = wx$, with no bias, to our line's data. Their first run went uphill, so they tried
# smaller and smaller rates. Study the symptoms before you study the code.

# %%
for rate in [0.1, 0.01, 0.001, 0.0001]:
    classmate_w, classmate_costs = 0.0, []
    for _ in range(4):
        differences = t - classmate_w * x
        classmate_costs.append(f"{0.5 * np.mean(differences**2):8.3f}")
        classmate_w = classmate_w - rate * np.mean(differences * x)
    print(f"α = {rate:<7} costs:", *classmate_costs)

# %% [markdown]
# What is wrong?
#
# - **(a)** Even the smallest rate is above the limit.
# - **(b)** The run starts at a maximum of the cost.
# - **(c)** The slope that they compute has the wrong sign.
# - **(d)** The valley is too long and narrow.

# %%
### BEGIN SOLUTION
uphill_at_every_rate = "c"
### END SOLUTION

# %%
check(uphill_at_every_rate=uphill_at_every_rate)

# %% [markdown]
# ### Question: a sum in place of the mean
#
# You train on 500 examples with $\alpha = 0.2$. A friend's code minimizes the *sum* of the losses,
# not their mean. What learning rate makes it take exactly the same steps as yours?

# %%
### BEGIN SOLUTION
rate_for_summed_loss = 0.0004
### END SOLUTION

# %%
check(rate_for_summed_loss=rate_for_summed_loss)

# %% [markdown]
# ### Question: reading a curve
#
# In a least-squares fit, the cost falls from 50 to 48 over 1,000 steps, along an almost straight
# line. The weights move steadily in one direction. What should you try first?
#
# - **(a)** Stopping, since the run has converged.
# - **(b)** A larger learning rate, for longer steps.
# - **(c)** A smaller learning rate, for steadier steps.
# - **(d)** Another start, to find a better minimum.

# %%
### BEGIN SOLUTION
slow_straight_curve = "b"
### END SOLUTION

# %%
check(slow_straight_curve=slow_straight_curve)

# %% [markdown]
# ### Question: from notebook 1
#
# One column of $\mathbf{X}$ is an exact copy of another. You run descent on the squared error, at a safe
# rate and for a long time. What happens?
#
# - **(a)** It settles at one of many best fits; the start decides which.
# - **(b)** It diverges, since the matrix has no inverse.
# - **(c)** It slides along the floor of the valley and never settles.
# - **(d)** It settles at a higher cost than it would without the copy.

# %%
### BEGIN SOLUTION
descent_with_a_copied_column = "a"
### END SOLUTION

# %%
check(descent_with_a_copied_column=descent_with_a_copied_column)

# %% [markdown]
# ### Feature scaling on real data
#
# Real data are seldom as tidy as the line of section 4. Let us predict a penguin's mass, in
# kilograms, from its three measurements, giving each version of the features its own safe rate.
#
# **Predict first:** flippers are about 200 mm long. Will 1,000 steps do for the raw features?

# %%
(X_train, t_train), (X_val, t_val), (X_test, t_test) = ll.split(penguins.X, penguins.t / 1000)
scaler = ll.Standardize().learn(X_train)

cost_histories = {}
for name, inputs in [("raw", X_train), ("standardized", scaler(X_train))]:
    c = figures.curvatures(inputs)  # the eigenvalues of the Hessian
    print(f"{name:<13} c_max = {c.max():<8.2g} condition number = {c.max() / c.min():.2g}")
    descent = ll.GradientDescent(1 / c.max(), steps=1000, warn=False)
    cost_histories[name] = ll.fit(inputs, t_train, optimizer=descent).history.cost

figures.scaling_race(cost_histories, least=ll.fit(X_train, t_train).cost)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The raw condition number is in the tens of millions, and after 1,000 steps the cost is still nearly
# twice the minimum. The standardized run got there almost at once. Its condition number is not
# 1, because the three measurements are correlated, and scaling cannot remove multicollinearity.
#
# </details>
#
# ### In your own words
#
# A friend sees only the curve for the raw features above, and says: "It is almost flat, so the
# run has converged. And if it has not, I shall just make the learning rate 100 times larger." Use
# curvatures to explain what is wrong with each sentence, and say what to do instead.

# %% [markdown]
# **Your answer (`flat_but_not_finished`):**
#
# ### BEGIN SOLUTION
# The first drop removed the error along the sharpest direction. What is left lies along directions
# whose curvature is tiny compared with $c_{\max}$, where each step removes only a tiny fraction of it, so
# the curve looks flat while the minimum is still far away. The rate cannot be raised much: it is
# already $1/c_{\max}$, and beyond twice that the sharpest direction diverges. The trouble is the ratio of the
# curvatures, which no rate can change. Standardizing the features makes the curvatures similar, so
# that one rate suits them all.
# ### END SOLUTION

# %% [markdown]
# ## 8. Grid search, initialization and convergence (optional)
#
# ### Exercise: a grid search
#
# Automate the grid search of section 3. Judge each run on validation data, as for any hyperparameter.
# You may train with your own `gradient_descent`, or with `ll.fit` and
# `ll.GradientDescent(rate, steps, warn=False)`; a fitted model has a method `mean_loss(X, t)`.
#
# A run that diverges can outgrow the largest float, and its cost is then `inf` or **NaN**, "not a number".
# Take care: any test of `<` or `>` with NaN is false, and `np.argmin` picks a NaN if there is one.


# %%
def best_learning_rate(X, t, X_val, t_val, rates, steps):
    """Descend from zero on (X, t) for `steps` steps at each rate, and pick the best run.

    The best has the least mean of ½(y − t)² on (X_val, t_val). There are no ties.
    rates: a list. Some may diverge, even to NaN, but not all.
    Returns (rate, validation_cost) for the best run.
    """
    ### BEGIN SOLUTION
    best_rate, min_cost = None, np.inf
    for rate in rates:
        model = ll.fit(X, t, optimizer=ll.GradientDescent(rate, steps, warn=False))
        validation_cost = model.mean_loss(X_val, t_val)
        if validation_cost < min_cost:
            best_rate, min_cost = rate, validation_cost
    return best_rate, min_cost
    ### END SOLUTION


# %%
check(best_learning_rate)

# %% [markdown]
# Here is the whole recipe, run by your two functions. The scaling was learned from the training set, the
# rate is chosen on the validation set, and the test set is used once, beside a baseline that always
# predicts the mean.


# %%
@put_to_work
def predict_penguin_mass(gradient_descent, best_learning_rate):
    inputs, rates = scaler(X_train), [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
    rate, validation_cost = best_learning_rate(inputs, t_train, scaler(X_val), t_val, rates, 100)
    w, b = gradient_descent(inputs, t_train, rate, 100)
    y = scaler(X_test) @ w + b
    show(3, chosen_rate=rate, validation_cost=validation_cost)
    show(3, test_rmse_kg=np.sqrt(np.mean((y - t_test) ** 2)))
    show(3, baseline_rmse_kg=np.sqrt(np.mean((t_train.mean() - t_test) ** 2)))

    plt.figure(figsize=(4.5, 3.3))
    plt.plot(y, t_test, "o", label="test penguins")
    plt.plot([3, 6], [3, 6], "--", label="perfect predictions")
    plt.xlabel("predicted mass (kg)")
    plt.ylabel("true mass (kg)")
    plt.legend()
    plt.show()


# %% [markdown]
# The model's test RMSE is about half the baseline's.
#
# ### Starting and stopping
#
# Zero is the usual start for a linear model, and small random weights are another. A run can stop
# after a fixed number of steps, when the cost no longer falls, or when the gradient's norm (its
# length) is below some **tolerance**. These criteria test for convergence on the training set,
# whereas early stopping uses the validation set.

# %%
for start in ["zero", "random"]:
    descent = ll.GradientDescent(learning_rate=0.1, steps=1000, start=start, tolerance=1e-6)
    model = ll.fit(x, t, optimizer=descent)
    print(f"{start:<7} w = {model.w[0]:.4f}, b = {model.b:.4f}, {model.history.step[-1]} steps")

print(f"OLS     w = {closed_form.w[0]:.4f}, b = {closed_form.b:.4f}")

# %% [markdown]
# Both starts lead to the closed-form solution, in far fewer steps than we allowed.
#
# ### Exercise: fix the stopping criterion
#
# This function is meant to descend until the gradient's norm, $\sqrt{\sum_j g_j^2}$, is no more
# than the tolerance. It has two bugs. We try it on a bowl whose bottom is at $(3, 3)$, from two
# starts.


# %%
def buggy_descent(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = start, 0
    while steps < max_steps and np.sum(gradient(v)) > tolerance:
        v -= learning_rate * gradient(v)
        steps += 1
    return v, steps


for start in [np.array([5.0, 4.0]), np.array([5.0, 1.0])]:
    show(start=start)
    end, steps = buggy_descent(lambda v: 2 * (v - 3), start, 0.3, 0.001, 100)
    show(end=end, steps=steps, start_afterwards=start)
    print()

# %% [markdown]
# Each run gives one bug away. Write a version with neither.


# %%
def descend_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    """Descend until the gradient's norm is at most `tolerance`, or for `max_steps` steps.

    gradient: a function from (D,) to (D,). start: (D,), which must be left unchanged.
    Returns (v, steps): where it ended, and how many steps it took, which may be 0.
    """
    ### BEGIN SOLUTION
    v, steps = start, 0
    while steps < max_steps and np.linalg.norm(gradient(v)) > tolerance:
        v = v - learning_rate * gradient(v)
        steps += 1
    return v, steps
    ### END SOLUTION


# %%
check(descend_until_flat)

# %% [markdown]
# Your function now fits our line, from the start (−1.5, 2). How many more steps does each extra
# decimal place cost?


# %%
@put_to_work
def count_steps_by_tolerance(descend_until_flat):
    minimizer = np.array([closed_form.w[0], closed_form.b])
    for tolerance in [1e-1, 1e-2, 1e-3, 1e-4, 1e-5]:
        start = np.array([-1.5, 2.0])
        end, steps = descend_until_flat(lambda v: H @ (v - minimizer), start, 0.1, tolerance, 1000)
        print(f"tolerance {tolerance:<7g}{steps:4} steps: w = {end[0]:.4f}, b = {end[1]:.4f}")


# %% [markdown]
# Each costs about the same number of steps, because each step shrinks what is left by the same factor.
#
# ## 9. Weight decay (optional)
#
# ### Exercise: one step with a penalty
#
# Descent handles a smooth regularizer with no new ideas. Write $\mathcal{J}_0$ for the mean loss, and
# add the $\ell_2$ penalty of [notebook 3](03_regularization.ipynb), so that
# $\mathcal{J} = \mathcal{J}_0 + \frac{\lambda}{2} \|\mathbf{w}\|^2$.
#
# 1. Find the penalty's gradient, along $\mathbf{w}$ and along $b$.
# 2. Put the whole gradient into the update, and collect the terms in $\mathbf{w}$.
# 3. What would the update do to $\mathbf{w}$ if the loss had no slope at all?
#
# Then take a single step. The gradient is taken at the parameters that you were given.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The penalty's gradient is $\lambda \mathbf{w}$, and it does not involve the bias. So the update
# multiplies $\mathbf{w}$ by $1 - \alpha\lambda$, and subtracts the usual step.
#
# </details>


# %%
def weight_decay_step(X, t, w, b, learning_rate, lam):
    """One step of descent on the mean squared-error loss plus lam · ½‖w‖².

    X: (N, D), t: (N,), w: (D,), which must be left unchanged. b: a number.
    Returns the new (w, b).
    """
    ### BEGIN SOLUTION
    residual = X @ w + b - t
    new_w = (1 - learning_rate * lam) * w - learning_rate * X.T @ residual / len(t)
    return new_w, b - learning_rate * residual.mean()
    ### END SOLUTION


# %%
check(weight_decay_step)

# %% [markdown]
# We train on the penguins with your step: 100 times with no penalty, and then 100 times with
# $\lambda = 0.5$. If it is right, the run ends at the ridge solution.


# %%
@put_to_work
def plot_weight_decay(weight_decay_step):
    inputs, w, b, weight_history = scaler(X_train), np.zeros(3), 0.0, []
    for lam in [0.0] * 100 + [0.5] * 100:
        w, b = weight_decay_step(inputs, t_train, w, b, 0.2, lam)
        weight_history.append(np.copy(w))
    ridge = ll.fit(inputs, t_train, regularizer=ll.L2(0.5))
    show(3, by_descent=(w, b), by_ridge=(ridge.w, ridge.b))

    plt.figure(figsize=(5.5, 3))
    for name, path, line_style in zip(
        penguins.feature_names, np.transpose(weight_history), [":", "--", "-"]
    ):
        plt.plot(path, line_style, label=name)
    plt.xlabel("step")
    plt.ylabel("weight")
    plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


# %% [markdown]
# The update is
#
# $$\mathbf{w} \leftarrow (1 - \alpha\lambda)\, \mathbf{w} - \alpha \nabla_{\mathbf{w}} \mathcal{J}_0.$$
#
# Each step shrinks the weights a little before it follows the data. Hence the penalty's other name,
# **weight decay**: a weight fades away unless the data keep pushing it back. The weight vector gets
# shorter, although not every entry does. As the large weight on the flipper decays, the other two take
# over some of its work.
#
# ## 10. Why descend, if we can solve? (optional)
#
# Descent works for any cost whose gradient we can compute, and takes only a few lines. It can also be
# cheaper. A step multiplies by $\mathbf{X}$ and by $\mathbf{X}^\top$, so its work grows in proportion
# to $ND$; we write $O(ND)$. The closed-form solution needs $O(ND^2)$ to form
# $\mathbf{X}^\top \mathbf{X}$, and $O(D^3)$ to solve the system.
#
# **Predict first:** when $D$ doubles, what should happen to each of the two times?


# %%
# NBVAL_IGNORE_OUTPUT
def measure_milliseconds(N, D):
    rng = np.random.default_rng(0)
    X, t, w = rng.random((N, D)), rng.random(N), rng.random(D)
    operations = [lambda: (X @ w - t) @ X, lambda: np.linalg.solve(X.T @ X, X.T @ t)]
    return [1000 * min(timeit.repeat(operation, number=1, repeat=3)) for operation in operations]


print("    D   one gradient       closed form   ratio")
for D in [100, 200, 400, 800]:
    gradient_ms, solve_ms = measure_milliseconds(1000, D)
    print(f"{D:5}{gradient_ms:12.2f} ms{solve_ms:15.1f} ms{solve_ms / gradient_ms:8.0f}")

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The counts say that doubling $D$ doubles the time for a gradient, and multiplies that for the
# closed-form solution by between 4 and 8. Your times will follow them only roughly, since memory
# matters as well as arithmetic. The last column is how many steps you could take in the time of one
# solve. Descent wins if it needs fewer than that, which takes many features and a modest condition
# number. For a small least-squares problem, just solve.
#
# </details>
#
# ## 11. Where descent ends (optional)
#
# Descent stands still wherever the gradient is zero. That could be a minimum, a maximum or a
# **saddle point**, which curves up one way and down another, like a mountain pass. The Hessian can
# usually tell them apart. At any minimum of a smooth cost,
#
# $$\nabla \mathcal{J} = \mathbf{0} \qquad \text{and} \qquad \nabla^2 \mathcal{J} \succeq 0.$$
#
# Here $\nabla^2 \mathcal{J}$ is another name for the Hessian, and $\succeq 0$, read "is positive
# semidefinite", means that none of its eigenvalues is negative: no direction curves down. If the
# gradient is zero and they are all positive, the point is certainly a minimum.
#
# For least squares, take an eigenvector of length 1, and multiply
# $\mathbf{H}\mathbf{v} = c\,\mathbf{v}$ by $\mathbf{v}^\top$. That gives
# $c = \mathbf{v}^\top \mathbf{H} \mathbf{v} = \frac1N \|\tilde{\mathbf{X}} \mathbf{v}\|^2$, which
# cannot be negative. That proves that the cost is convex, and so each of its critical points is a
# **global minimum**: nowhere else is lower.
#
# ### Question: what kind of point?
#
# On some other cost of two parameters, descent has stopped at a point with zero gradient. The
# Hessian's eigenvalues there are 3 and −1. What is this point?
#
# - **(a)** A minimum, since the gradient is zero.
# - **(b)** A maximum, since an eigenvalue is negative.
# - **(c)** A minimum, since their sum is positive.
# - **(d)** A saddle, since the two have opposite signs.

# %%
### BEGIN SOLUTION
kind_of_critical_point = "d"
### END SOLUTION

# %%
check(kind_of_critical_point=kind_of_critical_point)

# %% [markdown]
# Convexity is easily lost. Keep the squared error, but fit the *frequency* of a wave,
# $y = \sin(wx)$. This model is not linear in its weight. The data were made with $w = 3$.
#
# **Predict first:** drag the start along the curve. From which starts will descent find the right
# frequency?

# %%
figures.bumpy_start()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With small steps, descent converges to the bottom of whichever basin it starts in. That point is a
# **local minimum**, lower than everything near it. Its slope is zero and its curvature is positive,
# and nothing that can be measured there reveals a better one nearby. Between the basins are local
# maxima: move the start from 3.7 to 3.8, across one of them, and the fit changes completely.
#
# </details>
#
# On such a cost the start matters, and the usual remedy is **random restarts**: try several random
# starts and keep the best. [Notebook 13](13_stochastic_gradient_descent.ipynb) returns to this wave
# with another remedy.
#
# ## Summary
#
# - Gradient descent repeatedly steps against the gradient. The work of a step grows in proportion
#   to $ND$.
# - The largest curvature limits the learning rate. In practice, search a grid of rates and look at
#   the training curves.
# - The number of steps grows with the condition number, so standardize the features.
# - Early stopping chooses the number of steps on validation data, and acts as a regularizer.
# - An $\ell_2$ penalty shrinks the weights at each step, so it is also called weight decay.
# - Descent finds a critical point. If the cost is convex, that is a global minimum.
#
# | symbol | meaning |
# |---|---|
# | $\alpha$ | learning rate, `learning_rate` in code |
# | $\mathbf{H}$, $\nabla^2 \mathcal{J}$ | Hessian: the matrix of second derivatives |
# | $c$ | an eigenvalue of $\mathbf{H}$: the curvature along an eigenvector, or axis of the bowl |
# | $c_{\max}$, $c_{\min}$ | the largest and the smallest curvature |
# | $\kappa$ | condition number: the largest curvature over the smallest |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Gradient descent update.** The learning rate is $\alpha > 0$, and $\mathbf{w}$ and the gradient
# have shape $(D,)$.
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \alpha \nabla_{\mathbf{w}} \mathcal{J}$$
#
# **Least-squares gradient.** $\mathbf{X}$ is $(N, D)$; the targets $\mathbf{t}$ and the predictions
# $\mathbf{y} = \mathbf{X}\mathbf{w} + b$ are $(N,)$.
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \tfrac1N \mathbf{X}^\top (\mathbf{y} - \mathbf{t})$$
#
# $$\partial \mathcal{J} / \partial b = \tfrac1N \mathbf{1}^\top (\mathbf{y} - \mathbf{t})$$
#
# **Least-squares Hessian.** $\tilde{\mathbf{X}}$ is $\mathbf{X}$ with a column of ones,
# $(N, D + 1)$, so $\mathbf{H}$ is $(D + 1, D + 1)$.
#
# $$\mathbf{H} = \tfrac1N \tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}$$
#
# **Stability limit and condition number.** $c_{\max}$ and $c_{\min}$ are the largest and smallest
# eigenvalues of $\mathbf{H}$.
#
# $$\alpha < \frac{2}{c_{\max}}, \qquad \kappa = \frac{c_{\max}}{c_{\min}}$$
#
# **Weight decay.** $\mathcal{J}_0$ is the mean loss, and the penalty is
# $\frac{\lambda}{2} \|\mathbf{w}\|^2$. The bias does not decay.
#
# $$\mathbf{w} \leftarrow (1 - \alpha\lambda)\, \mathbf{w} - \alpha \nabla_{\mathbf{w}} \mathcal{J}_0$$

# %% [markdown]
# ## Further reading
#
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, sections 2.7 and 4.3: eigenvectors, then
#   descent, the Hessian and the condition number.
# - G. Goh, "Why Momentum Really Works", *Distill*, 2017. Its first section takes descent apart along the
#   eigenvectors, and the rest shows a remedy for ill-conditioning.
# - S. Boyd and L. Vandenberghe, *Convex Optimization*, sections 9.2 and 9.3: choosing each step's length by a
#   line search, with proofs of how fast descent converges.

# %%
progress("06_gradient_descent")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(6)
