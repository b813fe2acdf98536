# %% [markdown]
# # 1. Linear regression
#
# In [notebook 0](00_start_here.ipynb) the library drew a line through some penguins. Which line,
# and how did it find it? By the end of this notebook you will have written that fit yourself.
#
# **After this notebook you can**
#
# - say what makes one line better than another, as a loss and a cost;
# - derive the gradient of the cost;
# - solve the normal equations, and recognize multicollinearity;
# - draw data, a fit and its residuals with matplotlib, and repeat your fit in scikit-learn.
#
# **Time:** about 75 minutes for the core, and 60 more for the optional sections.
# **You need:** notebook 0, and the chain rule.

# %%
import time

import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb01_linear_regression as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. What makes a line good?
#
# Our **model** predicts with a weighted sum of the $D$ features, plus a bias:
#
# $$y = \sum_{j=1}^{D} w_j x_j + b = \mathbf{w}^\top \mathbf{x} + b.$$
#
# Statisticians and scikit-learn call each weight $w_j$ a **coefficient**, and the bias $b$ the
# **intercept**: the prediction when every feature is 0. We use both pairs of names. With one
# feature the graph is a line, whose slope is the coefficient. With two it is a plane. With more we
# cannot draw it, but the algebra stays the same.

# %%
figures.line_and_plane()

# %% [markdown]
# No line passes through all of those points, so we need a way to compare imperfect lines. The
# **residual** of an example is $y - t$: positive when we predict too much, negative when too little.
# A **loss** turns one prediction into one number that says how bad it is. The usual choice is the
# **squared error**,
#
# $$\mathcal{L}(y, t) = \tfrac12 (y - t)^2.$$
#
# Squaring stops errors of opposite sign from cancelling, and makes a large error far worse than a
# small one. The $\tfrac12$ is only there to cancel a 2 when we differentiate.
#
# The **cost** is the loss averaged over the training set:
#
# $$\mathcal{J}(\mathbf{w}, b) = \frac1N \sum_{i=1}^{N} \mathcal{L}\big(y^{(i)}, t^{(i)}\big)
# = \frac{1}{2N} \sum_{i=1}^{N} \big(\mathbf{w}^\top \mathbf{x}^{(i)} + b - t^{(i)}\big)^2.$$
#
# A loss belongs to one example; the cost belongs to a choice of parameters. (Other books call them
# the pointwise loss and the empirical or average loss.) Without the $\tfrac12$, the average is the
# **mean squared error (MSE)**, so our cost is half the MSE:
#
# $$\mathrm{MSE} = \frac1N \sum_{i=1}^{N} \big(y^{(i)} - t^{(i)}\big)^2 = 2\mathcal{J}.$$
#
# Take care when you read other books. *An Introduction to Statistical Learning*, statsmodels and
# scikit-learn call the target $y$ and the prediction $\hat y$. Their residual is $y - \hat y$,
# target minus prediction, which has the opposite sign to ours. The books also write $\beta_j$ for a
# coefficient and $\beta_0$ for the intercept. The MSE and the fit are the same.
#
# Here is the line $y = x + 1$ on three
# examples, small enough to follow by hand.

# %%
inputs, targets = [0.0, 1.0, 2.0], [1.0, 4.0, 4.0]

losses = []
for x_i, t_i in zip(inputs, targets):
    y_i = 1.0 * x_i + 1.0
    losses.append(0.5 * (y_i - t_i) ** 2)
    print(f"y = {y_i}, t = {t_i}, residual = {y_i - t_i:4}, loss = {losses[-1]}")
show(J=sum(losses) / 3, MSE=2 * sum(losses) / 3)

# %% [markdown]
# ### Fit a line by hand
#
# The left panel shows the data and your line, with the residuals in grey. The right panel shows
# **weight space**, where a whole line is the single point $(w, b)$. Each grey contour joins points
# of equal cost, as those on a map join points of equal height. Drag the line by either of its
# handles, or drag the point, and watch the other follow.
#
# **Predict first:** if you find the best $w$, and then the best $b$, are you done? Try it with the
# sliders, and see how low you can get the cost.

# %%
figures.fit_by_hand()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The cost is shaped like a bowl, with a single minimum. Its contours are tilted: most of these
# inputs are positive, so a steeper line needs a lower intercept. Moving $b$ therefore changes which
# $w$ is best, and one slider at a time makes you zigzag. We want a method that sets all the
# parameters at once.
#
# </details>
#
# ### Your first plot
#
# The course draws its elaborate figures for you, but you will want to look at things for yourself.
# The usual tool is **matplotlib**, which the first cell loaded as `plt`. Each call below adds one
# thing to the picture. Change the line's slope, and run the cell again.

# %%
x_line, t_line = ll.datasets.line()  # the explorer's 20 examples

plt.figure(figsize=(5.5, 3))  # a new picture; its width and height in inches
plt.plot(x_line, t_line, "o", label="examples")  # across, then up; "o" draws dots
plt.plot(x_line, 1.0 * x_line + 1.0, label="y = x + 1")  # with no "o", the points are joined
plt.xlabel("x")
plt.ylabel("t")
plt.legend()  # lists the labels
plt.show()

# %% [markdown]
# ### Exercise: the cost
#
# Write $\mathcal{J}$ for any number of examples and features. You need no loop: notebook 0 made all
# $N$ predictions at once, and arithmetic on arrays works entry by entry. If you get stuck, run
# `hint(cost)` in a new cell.


# %%
def cost(X, t, w, b):
    """The squared-error cost J of a linear model.

    X: (N, D), t: (N,), w: (D,), b: a number. Returns a number.
    """
    ### BEGIN SOLUTION
    residual = X @ w + b - t
    return 0.5 * np.mean(residual**2)
    ### END SOLUTION


# %%
check(cost)

# %% [markdown]
# A cost is already enough to learn with, given enough time. This *random search* draws 500 lines,
# evaluates each with your `cost`, and keeps the best. Two things in it are new. `x_line[:, None]`
# turns a vector into a matrix with one column. `default_rng(0)` is a source of random numbers; the
# 0 is its **seed**, and the same seed always gives the same numbers.


# %%
@put_to_work
def run_random_search(cost):
    candidates = np.random.default_rng(0).uniform(-2, 4, size=(500, 2))  # each row is a (w, b)
    costs = [cost(x_line[:, None], t_line, np.array([w]), b) for w, b in candidates]
    w, b = candidates[np.argmin(costs)]  # argmin gives the index of the minimum
    show(3, w=w, b=b, its_cost=np.min(costs))

    plt.figure(figsize=(5.5, 3))
    plt.plot(x_line, t_line, "o", label="examples")
    plt.plot(x_line, w * x_line + b, label="the best guess")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# That works for two parameters. With twenty, a lifetime of guesses would not come as close.
#
# ### Question: sum or mean?
#
# Some books leave out the $\frac1N$, and minimize the *sum* of the losses. On the same data, how does
# their best line compare with ours?
#
# - **(a)** Its slope and bias are $N$ times as large.
# - **(b)** Its slope and bias are $N$ times smaller.
# - **(c)** It has our slope, but another bias.
# - **(d)** It has our slope, and it has our bias too.

# %%
### BEGIN SOLUTION
sum_or_mean = "d"
### END SOLUTION

# %%
check(sum_or_mean=sum_or_mean)

# %% [markdown]
# ### Question: from notebook 0
#
# Someone computes the cost as `0.5 * np.mean((y - t) ** 2)`. Their 20 predictions are perfect, but
# `y` has shape `(20,)` and `t` has shape `(20, 1)`. The targets are not all equal. What do they get?
#
# - **(a)** The number 0, as they should
# - **(b)** An error about the two shapes
# - **(c)** A single number above zero
# - **(d)** An array that holds 20 zeros

# %%
### BEGIN SOLUTION
cost_with_a_column = "c"
### END SOLUTION

# %%
check(cost_with_a_column=cost_with_a_column)

# %% [markdown]
# ## 2. The gradient of the cost
#
# At the minimum of a smooth function the slope is zero in every direction. To use that, we need the
# slope of $\mathcal{J}$ along each parameter. A **partial derivative** is the slope along one
# variable while the others are held still:
#
# $$\frac{\partial f}{\partial v_1} = \lim_{h \to 0} \frac{f(v_1 + h, v_2) - f(v_1, v_2)}{h}.$$
#
# To compute one, treat the other variables as constants. For example, let $f = (3v_1 + v_2 - 5)^2$,
# and call the bracket $u$. By the chain rule,
#
# $$\frac{\partial f}{\partial v_1} = \frac{\mathrm{d}f}{\mathrm{d}u} \frac{\partial u}{\partial v_1} = 2u \cdot 3,
# \qquad \frac{\partial f}{\partial v_2} = 2u \cdot 1.$$
#
# The vector of all the $\partial \mathcal{J} / \partial w_j$ is the **gradient**,
# $\nabla_{\mathbf{w}} \mathcal{J}$. A negative entry says that raising that weight a little would
# lower the cost. As long as any partial derivative is not zero, we can do better.
#
# ### Exercise: the gradient
#
# Work it out on paper first.
#
# 1. **The prediction.** Find $\partial y / \partial w_j$ and $\partial y / \partial b$. How many
#    terms of $y$ contain $w_j$?
# 2. **The loss.** It depends on the parameters only through $y$. Find
#    $\mathrm{d}\mathcal{L} / \mathrm{d}y$, and use the chain rule.
# 3. **The cost.** The derivative of a mean is the mean of the derivatives. For the line $y = x + 1$
#    on our three examples, you should get $-4/3$ for $w$ and $-1$ for $b$.
# 4. **All the weights at once.** The sum for $w_j$ runs down *column* $j$ of $\mathbf{X}$. But `@`
#    works along the rows of the matrix on its left. The transpose `X.T` turns columns into rows.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $$\frac{\partial y}{\partial w_j} = x_j, \qquad \frac{\partial y}{\partial b} = 1,
# \qquad \frac{\mathrm{d}\mathcal{L}}{\mathrm{d}y} = y - t.$$
#
# So for one example, each slope is the residual times whatever the parameter multiplies:
#
# $$\frac{\partial \mathcal{L}}{\partial w_j} = (y - t)\, x_j,
# \qquad \frac{\partial \mathcal{L}}{\partial b} = y - t.$$
#
# </details>


# %%
def cost_gradient(X, t, w, b):
    """The partial derivatives of the cost J.

    X: (N, D), t: (N,), w: (D,), b: a number.
    Returns (dw, db): dw has shape (D,) and db is a number.
    """
    ### BEGIN SOLUTION
    residual = X @ w + b - t
    return X.T @ residual / len(t), residual.mean()
    ### END SOLUTION


# %%
check(cost_gradient)

# %% [markdown]
# In matrix form, with $\mathbf{y} = \mathbf{X}\mathbf{w} + b$, you have found
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \frac1N \mathbf{X}^\top (\mathbf{y} - \mathbf{t}).$$
#
# We need not guess any more. To lower the cost, lower each parameter whose partial derivative is
# positive, and raise the others: that is, subtract a small multiple of the gradient. We start from a
# bad line, and take 30 such steps. The first ten lines are drawn in grey. This is *gradient
# descent*, the subject of notebook 6.


# %%
@put_to_work
def run_gradient_descent(cost_gradient):
    plt.figure(figsize=(5.5, 3))
    plt.plot(x_line, t_line, "o")
    w, b = np.array([-1.0]), 3.0
    for step in range(30):
        if step < 10:
            plt.plot(x_line, w * x_line + b, color="grey", linewidth=0.5)
        dw, db = cost_gradient(x_line[:, None], t_line, w, b)
        w, b = w - 0.2 * dw, b - 0.2 * db
    show(3, w=w, b=b)

    plt.plot(x_line, w * x_line + b, label="after 30 steps")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# ## 3. Solving for the best line
#
# A point where every partial derivative is zero is a **critical point**. Our cost is a sum of
# squares of linear functions, which is *convex*: it curves upwards everywhere, so any critical
# point is a minimum. For most models we can only approach one step by step, as in [notebook
# 6](06_gradient_descent.ipynb). Here there is a **closed-form solution**: a formula that gives the
# answer with no iteration.
#
# First absorb the bias, with the column of ones from notebook 0. We mark the longer arrays with a
# tilde:
#
# $$\tilde{\mathbf{X}} = \begin{pmatrix} 1 & \mathbf{x}^{(1)\top} \\ \vdots & \vdots \\ 1 & \mathbf{x}^{(N)\top} \end{pmatrix},
# \qquad \tilde{\mathbf{w}} = \begin{pmatrix} b \\ \mathbf{w} \end{pmatrix},
# \qquad \mathbf{y} = \tilde{\mathbf{X}} \tilde{\mathbf{w}}.$$
#
# The bias is now one more weight, so your formula for the gradient covers it too. Write that formula
# with tildes, set it to zero, and move the targets to the other side. You should reach the
# **normal equations**:
#
# $$\big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)\, \tilde{\mathbf{w}} = \tilde{\mathbf{X}}^\top \mathbf{t}.$$
#
# <details>
# <summary>Compare your steps</summary>
#
# The gradient is $\frac1N \tilde{\mathbf{X}}^\top (\mathbf{y} - \mathbf{t})$. Put in
# $\mathbf{y} = \tilde{\mathbf{X}} \tilde{\mathbf{w}}$, set it to zero, and multiply by $N$:
#
# $$\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}} \tilde{\mathbf{w}} - \tilde{\mathbf{X}}^\top \mathbf{t} = \mathbf{0}.$$
#
# </details>
#
# This is a system of linear equations. If the matrix on the left has an inverse, the closed-form
# solution is
#
# $$\tilde{\mathbf{w}} = \big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)^{-1} \tilde{\mathbf{X}}^\top \mathbf{t}.$$
#
# Fitting a linear model by minimizing the MSE, with no regularizer, is called
# **ordinary least squares** (OLS). With one feature, and then for our three examples, the system
# reads
#
# $$\begin{pmatrix} N & \sum x \\ \sum x & \sum x^2 \end{pmatrix} \begin{pmatrix} b \\ w \end{pmatrix}
# = \begin{pmatrix} \sum t \\ \sum x t \end{pmatrix}, \qquad
# \begin{pmatrix} 3 & 3 \\ 3 & 5 \end{pmatrix} \begin{pmatrix} b \\ w \end{pmatrix} = \begin{pmatrix} 9 \\ 12 \end{pmatrix}.$$

# %%
b, w = np.linalg.solve([[3, 3], [3, 5]], [9, 12])
residuals = w * np.array(inputs) + b - targets
show(w=w, b=b, residuals=residuals, their_sum=residuals.sum(), sum_times_x=residuals @ inputs)

# %% [markdown]
# The residuals are not zero, but those two sums are, and so the gradient is: no change to $w$ or $b$
# can help.
#
# ## 4. Multicollinearity
#
# Suppose that the second feature is nearly a copy of the first. Such features are called
# *collinear*. In general, **multicollinearity** means that one feature is nearly a weighted sum of
# the others. Below, the *difference* is the typical distance between the two features. The targets
# were made with the weights $(1, 1)$, plus small random errors called **noise**. We redraw the
# noise 30 times and fit each time, so each diamond on the right is one fit.
#
# **Predict first:** as the difference between the two features shrinks, what gets worse: the
# coefficients, the predictions, or both? Lower it from 1 to 0.05 and see. Then drag the square
# along the cloud of fits and then across it, and read its cost.

# %%
figures.collinear_features()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The contours stretch into a valley along the line $w_1 + w_2 = 2$. The data determine the *sum* of
# the coefficients, and say less and less about how to share it, so a little noise sends the fit far
# along the valley. The predictions hardly suffer.
#
# </details>
#
# So multicollinearity makes the coefficients unstable, and leaves the predictions sound. At a
# difference of zero the features are equal, and infinitely many weights tie for the least cost. The
# matrix $\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}$ is then **singular**: it has no inverse. This
# happens whenever one column is a weighted sum of the others, and so always when there are more
# parameters than examples. The normal equations still have solutions; the closed-form solution is
# what fails. Here is a small singular system, whose second equation is just twice the first. Its
# *rank*, the number of independent columns, is only 1.

# %%
A, c = np.array([[1.0, 1.0], [2.0, 2.0]]), np.array([2.0, 4.0])
try:
    np.linalg.inv(A)
except np.linalg.LinAlgError:
    print("A has no inverse.")
show(independent_columns=np.linalg.matrix_rank(A), one_solution=np.linalg.lstsq(A, c)[0])

# %% [markdown]
# `np.linalg.lstsq(A, c)` finds the $\mathbf{v}$ that makes $\|\mathbf{A}\mathbf{v} - \mathbf{c}\|$
# least. (The double bars mean the length of a vector: the square root of the sum of its squared
# entries.) It takes a matrix of any shape, and breaks ties by taking the shortest $\mathbf{v}$. It
# returns four things, of which the first is $\mathbf{v}$.
#
# **Solve, don't invert.** An error message is the lucky case. More often rounding makes a singular
# matrix look barely invertible, and `inv` returns enormous, meaningless numbers without complaint.
# Even when an inverse exists, computing it is more work and less accurate than solving. So use
# `solve` for a square system that you know is not singular, and `lstsq` otherwise.
#
# ### Exercise: least squares
#
# Fit a linear model with an intercept, by ordinary least squares. Which matrix, times which vector,
# do you want to be near to what? Your function must cope with repeated features; where several
# answers tie, any of them passes.


# %%
def least_squares(X, t):
    """The weights and bias of least cost.

    X: (N, D), with no column of ones. t: (N,).
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    with_ones = np.column_stack([np.ones(len(X)), X])
    parameters = np.linalg.lstsq(with_ones, t)[0]
    return parameters[1:], parameters[0]
    ### END SOLUTION


# %%
check(least_squares)

# %% [markdown]
# ### Question: the same length twice
#
# A table gives each flipper's length in millimeters, and by accident again in inches. You fit
# with both columns, using `lstsq`. Compared with the fit on millimeters alone, what happens?
#
# - **(a)** The predictions stay the same, but many weights now tie.
# - **(b)** The cost falls, as there is one more weight to adjust.
# - **(c)** The cost has no minimum, as the matrix has no inverse.
# - **(d)** The predictions grow, as the flipper is counted twice.

# %%
### BEGIN SOLUTION
repeated_feature = "a"
### END SOLUTION

# %%
check(repeated_feature=repeated_feature)

# %% [markdown]
# ## 5. Back to the penguins
#
# The table has three measurements. Your `least_squares` fits mass to each one alone, and then to all
# three together. To judge a cost we need a point of comparison. The simplest is the **baseline**
# that ignores the features and always predicts the mean target.
#
# **Predict first:** will a feature's coefficient be about the same alone as beside the others?

# %%
penguins = ll.datasets.penguins()
X, t = penguins.X, penguins.t


# %%
@put_to_work
def compare_coefficients(cost, least_squares):
    w, b = least_squares(X, t)
    print(f"{'grams per mm of':<18}{'alone':>8}{'together':>10}")
    for j, name in enumerate(penguins.feature_names):
        w_alone, _ = least_squares(X[:, [j]], t)
        print(f"{name:<18}{w_alone[0]:8.1f}{w[j]:10.1f}")
    show(3, MSE_together=2 * cost(X, t, w, b), MSE_baseline=2 * cost(X, t, np.zeros(3), t.mean()))


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Alone, a millimeter of bill length goes with 86.8 g of mass. Beside the other two measurements it
# goes with only 3.3 g. Once we know the flipper, the bill has little to add. Bill depth even changes
# its sign, from −193.0 to 17.8.
#
# </details>
#
# A coefficient says how the prediction changes when its feature changes *and the others stay
# fixed*. The defaults of `ll.fit` are exactly the ordinary least squares that you have just
# written.
#
# ### Plot it yourself
#
# The quickest way to find fault with a fit is to look at its residuals. The cell below fits mass to
# the flipper alone. Plot `mass_residuals` against `flipper` as dots, label both axes, and end with
# `plt.show()`. `plt.axhline(0)` adds a level line at zero. Do you see any pattern?

# %%
flipper = penguins["flipper_length_mm"]
mass_residuals = ll.fit(flipper, t).predict(flipper) - t
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.plot(flipper, mass_residuals, "o")
# plt.axhline(0, color="grey")
# plt.xlabel("flipper length (mm)")
# plt.ylabel("residual y − t (g)")
# plt.show()
# ```
#
# The cloud is centered on zero and has no tilt, as the normal equations demand. It does arch a
# little: the line predicts too little at both ends. Notebook 2 will let it bend.
#
# </details>
#
# ### Question: a broken run
#
# A classmate also fits mass to the flipper alone, and plots the residuals. Study the symptoms before
# the code.

# %%
their_fit = np.linalg.lstsq(flipper[:, None], t)[0]
their_residuals = flipper[:, None] @ their_fit - t
show(3, mean_residual=their_residuals.mean())

plt.figure(figsize=(5.5, 3))
plt.plot(flipper, their_residuals, "o")
plt.axhline(0, color="grey")
plt.xlabel("flipper length (mm)")
plt.ylabel("residual y − t (g)")
plt.show()

# %% [markdown]
# Why is their plot so different from yours?
#
# - **(a)** The line has no bias, so it must pass through the origin.
# - **(b)** The true relation is a curve, which no line is able to follow.
# - **(c)** Many birds share a flipper length, so the system is singular.
# - **(d)** The losses were summed, so the slope is too large.

# %%
### BEGIN SOLUTION
tilted_residuals = "a"
### END SOLUTION

# %%
check(tilted_residuals=tilted_residuals)

# %% [markdown]
# ## 6. The same in scikit-learn
#
# scikit-learn is the standard Python library for these models. Each model is an *estimator*: you create
# it, call `fit(X, y)`, and then call `predict`. What it has learned is in the attributes whose
# names end in `_`. Its `LinearRegression` is ordinary least squares. A *metric* is a number that
# measures the quality of predictions, such as the MSE.


# %%
@put_to_work
def compare_with_scikit_learn(cost, least_squares):
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error

    w, b = least_squares(X, t)
    estimator = LinearRegression().fit(X, t)
    show(your_w=w, coef_=estimator.coef_)
    show(your_b=b, intercept_=estimator.intercept_)
    show(twice_your_cost=2 * cost(X, t, w, b), MSE=mean_squared_error(t, estimator.predict(X)))


# %% [markdown]
# The coefficients and the intercept are yours. The conventions differ: scikit-learn calls the targets
# `y`, its metrics take the targets first and the predictions second, and its MSE has no $\tfrac12$.
#
# That is the end of the core. The next five sections can be taken in any order.
#
# ## 7. Testing a gradient (optional)
#
# ### Finite differences
#
# Outside this course nobody will check your derivatives, so you need a way to check them yourself.
# The definition suggests one: take a small step $h$, and measure. A step to each side is far more
# accurate than a step to one, because the errors from the curve's bend cancel. For $f(v) = v^3$,
# whose slope at 2 is exactly 12 (the 6 asks `show` for six digits):

# %%
h = 0.01
show(6, one_side=((2 + h) ** 3 - 2**3) / h, both_sides=((2 + h) ** 3 - (2 - h) ** 3) / (2 * h))

# %% [markdown]
# The second is called a **central finite difference**. To test a gradient, measure in this way along
# one parameter at a time.
#
# ### Exercise: a gradient with no calculus
#
# Carry the idea over to a function of a vector.
#
# 1. For the partial derivative along entry $j$, at which two points must you measure $f$?
# 2. How far apart are they?
# 3. How will you make those points without changing `v` itself?
#
# In Python a function can be an argument like any other: inside your code, call it as `f(...)`. And
# take care: `u = v` gives the *same* array a second name, whereas `u = v.copy()` makes a new one.


# %%
def numerical_gradient(f, v, h):
    """The gradient of f at v, by central differences with the step h.

    f: a function from an array of shape (D,) to a number. v: (D,), which must be left unchanged.
    Returns an array of shape (D,).
    """
    ### BEGIN SOLUTION
    return np.array([(f(v + h * e) - f(v - h * e)) / (2 * h) for e in np.eye(len(v))])
    ### END SOLUTION


# %%
check(numerical_gradient)

# %% [markdown]
# Now three of your functions can check each other, on the line $y = x + 1$ and our three examples. If
# all are right, measuring the slope of your cost gives the same numbers as your calculus.


# %%
@put_to_work
def compare_gradients(cost, cost_gradient, numerical_gradient):
    X, t = np.array(inputs)[:, None], np.array(targets)

    def compute_cost(v):  # v holds w and then b
        return cost(X, t, v[:1], v[1])

    dw, db = cost_gradient(X, t, np.array([1.0]), 1.0)
    show(by_calculus=np.append(dw, db))
    show(by_measuring=numerical_gradient(compute_cost, np.array([1.0, 1.0]), 0.01))


# %% [markdown]
# Measuring takes two evaluations of the cost for each parameter, so it is for testing a gradient,
# not for training.
#
# ## 8. What a coefficient tells us (optional)
#
# Here are two of the fits from section 5. On the right, perfect predictions would lie on the dashed
# line.

# %%
figures.penguin_fits(penguins, ll.fit(X, t))

# %% [markdown]
# ### In your own words
#
# A friend sees that bill depth alone has the coefficient −193.0, and concludes: "A penguin with a
# deeper bill is lighter, so deep bills must make it harder to feed." Use the left panel to explain
# where the negative coefficient comes from, and say what a coefficient does and does not tell us.

# %% [markdown]
# **Your answer (`reading_a_weight`):**
#
# ### BEGIN SOLUTION
# The table mixes three species. Gentoos are much heavier than the others and have shallower bills,
# so a line through all the birds slopes down, although within each species deeper bills go with
# heavier birds. The coefficient reflects the difference between species, which the model was not
# given. A coefficient describes an association in these data, given the other features in the
# model. It can change when a feature is added, and it does not say what causes what.
# ### END SOLUTION

# %% [markdown]
# ## 9. Is that a good fit? (optional)
#
# ### Exercise: a metric with no units
#
# An MSE in squared grams is hard to read. The *coefficient of determination*, $R^2$, puts it on a
# fixed scale. Find its formula from these three demands.
#
# 1. Perfect predictions have $R^2 = 1$.
# 2. The baseline, which always predicts the mean target, has $R^2 = 0$.
# 3. Equal increases in the MSE lower $R^2$ by equal amounts, even below 0.
#
# The library has no function for it.
#
# <details>
# <summary>Compare your reasoning</summary>
#
# By demand 3, $R^2$ is a straight-line function of the MSE. Demands 1 and 2 give two points on
# that line: its height is 1 where the MSE is 0, and 0 where the MSE is the baseline's.
#
# </details>


# %%
def r_squared(y, t):
    """The fraction of the baseline's squared error that the predictions y remove.

    y: (N,), t: (N,), not all equal. Returns a number.
    """
    ### BEGIN SOLUTION
    return 1 - np.sum((y - t) ** 2) / np.sum((t.mean() - t) ** 2)
    ### END SOLUTION


# %%
check(r_squared)

# %% [markdown]
# How much of the baseline's error can each measurement remove?


# %%
@put_to_work
def compare_features(least_squares, r_squared):
    choices = {"bill length": [0], "bill depth": [1], "flipper": [2], "all three": [0, 1, 2]}
    r_squared_values = []
    for name, columns in choices.items():
        w, b = least_squares(X[:, columns], t)
        r_squared_values.append(r_squared(X[:, columns] @ w + b, t))
        print(f"{name:<12}{r_squared_values[-1]:6.3f}")

    plt.figure(figsize=(5.5, 2.2))
    plt.barh(list(choices), r_squared_values)
    plt.xlabel("R²")
    plt.show()


# %% [markdown]
# The values do not add up, because the measurements are correlated: the flipper alone does almost
# as well as all three.
#
# ## 10. Why we write it with matrices (optional)
#
# Code that uses whole arrays in place of loops is **vectorized**. It is shorter, it has no indices to
# get wrong, and it looks like the mathematics. It is also faster. Python works out afresh what `*`
# and `+` mean on every pass of a loop, whereas `@` hands the whole job to a compiled library, tuned
# for your processor. The same style of code runs faster still on a graphics card.
#
# **Predict first:** for one prediction with 200,000 features, is the gain nearer 2 times or 200?

# %%
# NBVAL_IGNORE_OUTPUT
many_w, many_x = np.random.default_rng(0).normal(size=(2, 200_000))

start = time.perf_counter()
total = 0.0
for j in range(len(many_x)):
    total += many_w[j] * many_x[j]
loop_time = time.perf_counter() - start

times = []
for _ in range(20):  # so quick that we take the best of several runs
    start = time.perf_counter()
    total = many_w @ many_x
    times.append(time.perf_counter() - start)

show(2, loop_ms=1000 * loop_time, vectorized_ms=1000 * min(times), gain=loop_time / min(times))

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Your timings are your own, but the gain is usually in the hundreds or thousands.
#
# </details>
#
# ### Question: how big is the system?
#
# You have 1,000 examples with 4 features, and the model has a bias. How many entries does the matrix
# $\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}$ of the normal equations have?

# %%
### BEGIN SOLUTION
normal_matrix_entries = 25
### END SOLUTION

# %%
check(normal_matrix_entries=normal_matrix_entries)

# %% [markdown]
# ## 11. Least squares as a projection (optional)
#
# There is another way to picture a fit, with one axis for each *example*. All $N$ targets are then a
# single point $\mathbf{t}$, and all $N$ predictions a single point $\mathbf{y}$. The cost is the
# squared distance between them, over $2N$.
#
# We can draw this for two examples, one feature and no bias. The feature's column is a vector
# $\mathbf{a}$, and the predictions $\mathbf{y} = w\mathbf{a}$ can be anywhere on the line along it,
# but nowhere else.
#
# **Predict first:** if you make the column twice as long, what happens to the coefficient, and to
# the predictions? Try it. Then drag the targets about, and watch the angle between the residual
# $\mathbf{y} - \mathbf{t}$ and the line.

# %%
figures.projection()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The nearest point of a line is the foot of the perpendicular, so the angle is always a right angle.
# The predictions are the **projection** of the targets onto the line. A column twice as long spans
# the same line: the weight halves, and the predictions stay where they were.
#
# </details>
#
# With more columns, the predictions $\tilde{\mathbf{X}} \tilde{\mathbf{w}}$ fill a plane or a larger
# flat space, called the **column space**. The best of them leaves a residual that is perpendicular
# to every column. Perpendicular vectors have a dot product of zero, so
#
# $$\tilde{\mathbf{X}}^\top (\mathbf{y} - \mathbf{t}) = \mathbf{0}.$$
#
# These are the normal equations again, with no calculus; *normal* is an old word for perpendicular.
# The picture also explains multicollinearity: a repeated column adds no new direction, so the
# projection stays where it was.
#
# For the penguins the space has 333 axes, but a right angle still obeys Pythagoras. The baseline is
# in the column space too, so it makes a right-angled triangle with the fit and the targets.

# %%
fitted, baseline = ll.fit(X, t).predict(X) / 1000, t.mean() / 1000  # in kilograms
explained, unexplained = np.sum((fitted - baseline) ** 2), np.sum((fitted - t / 1000) ** 2)
show(baseline_to_fit=explained, fit_to_targets=unexplained, their_sum=explained + unexplained)
show(baseline_to_targets=np.sum((t / 1000 - baseline) ** 2))

# %% [markdown]
# ## Summary
#
# - The model is linear. Its weights are also called coefficients, and its bias the intercept.
# - The loss measures one prediction's error. The cost is the mean loss: here, half the MSE.
# - Each partial derivative of the cost is the mean of residual × feature. Finite differences test it.
# - Setting the gradient to zero gives the normal equations, and so the closed-form solution of
#   ordinary least squares. Solve them; do not invert.
# - Multicollinearity leaves the predictions sound but the coefficients unstable.
#
# | symbol | meaning |
# |---|---|
# | $y - t$ | residual; most other books use the opposite sign |
# | $\mathcal{L}(y, t)$ | loss on one example; here $\tfrac12 (y - t)^2$ |
# | $\mathcal{J}(\mathbf{w}, b)$ | cost: the mean loss on the training set |
# | $\nabla_{\mathbf{w}} \mathcal{J}$ | gradient: one partial derivative for each weight, shape $(D,)$ |
# | $\tilde{\mathbf{X}}$, $\tilde{\mathbf{w}}$ | design matrix and weights with the bias absorbed |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Linear model.** $\mathbf{X}$ has shape $(N, D)$, the coefficients $\mathbf{w}$ have shape
# $(D,)$, and the intercept $b$ is a number. The predictions $\mathbf{y}$ and the targets
# $\mathbf{t}$ have shape $(N,)$.
#
# $$\mathbf{y} = \mathbf{X}\mathbf{w} + b\,\mathbf{1}$$
#
# **Squared-error cost.** A number: half the mean squared error.
#
# $$\mathcal{J} = \frac{1}{2N} \|\mathbf{y} - \mathbf{t}\|^2 = \tfrac12\, \mathrm{MSE}$$
#
# **Gradient.** Shape $(D,)$ for the coefficients, and a number for the intercept.
#
# $$\begin{aligned} \nabla_{\mathbf{w}} \mathcal{J} &= \tfrac1N \mathbf{X}^\top (\mathbf{y} - \mathbf{t}) \\
# \partial \mathcal{J} / \partial b &= \tfrac1N \mathbf{1}^\top (\mathbf{y} - \mathbf{t}) \end{aligned}$$
#
# **Normal equations.** $\tilde{\mathbf{X}}$ is $\mathbf{X}$ with a first column of ones, shape
# $(N, D + 1)$. $\tilde{\mathbf{w}}$ holds $b$ and then $\mathbf{w}$, shape $(D + 1,)$.
#
# $$\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\, \tilde{\mathbf{w}} = \tilde{\mathbf{X}}^\top \mathbf{t}$$
#
# **Closed-form solution of ordinary least squares.** It needs the $(D + 1, D + 1)$ matrix to be
# invertible.
#
# $$\tilde{\mathbf{w}} = \big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)^{-1} \tilde{\mathbf{X}}^\top \mathbf{t}$$

# %% [markdown]
# ## Further reading
#
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*,
#   sections 3.1 to 3.3: a gentle account, with residual plots and the uncertainty of a coefficient.
# - C. Bishop, *Pattern Recognition and Machine Learning*, sections 3.1.1 and 3.1.2: the normal
#   equations, and their geometry.
# - Matplotlib's [Pyplot tutorial](https://matplotlib.org/stable/tutorials/pyplot.html): more ways to
#   use `plt`.

# %%
progress("01_linear_regression")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(1)
