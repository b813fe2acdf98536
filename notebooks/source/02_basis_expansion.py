# %% [markdown]
# # 2. Basis expansion
#
# [Notebook 1](01_linear_regression.ipynb) fitted straight lines, and the world is full of curves.
# One small trick lets the same method fit almost any curve. It works so well that it brings a new
# danger: a model can fit its examples perfectly and still have learned very little.
#
# **After this notebook you can**
#
# - fit curves with polynomials and radial basis functions, and say why the model is still linear;
# - tell underfitting from overfitting by the training and test errors, and measure a learning curve;
# - choose a hyperparameter on a validation set, and estimate generalization on a test set;
# - compare how basis functions behave beyond the data.
#
# **Time:** about 75 minutes for the core, and 80 more for the optional sections.
# **You need:** notebooks 0 and 1.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb02_basis_expansion as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. Feature maps
#
# Least squares never asks where the columns of $\mathbf{X}$ came from, so we are free to make our
# own. The five targets below lie on the parabola $t = 1 - 2x + 3x^2$. Hand the fit two columns, $x$
# and $x^2$, as if they were separate measurements.

# %%
five = np.array([-2.0, -1.0, 0.0, 1.0, 2.0])

two_columns = np.column_stack([five, five * five])
parabola = ll.fit(two_columns, 1 - 2 * five + 3 * five**2)
show(two_columns=two_columns, w=parabola.w, b=parabola.b)

# %% [markdown]
# Linear regression has found a parabola. In general, a **feature map** $\boldsymbol{\psi}$ turns the
# $D$ inputs of an example into a new vector of features, of any length that we like, and we fit
#
# $$y = \mathbf{w}^\top \boldsymbol{\psi}(\mathbf{x}) + b = \sum_j w_j \psi_j(\mathbf{x}) + b.$$
#
# Each $\psi_j$ is a **basis function**, and the method is called **basis expansion**. It is one
# kind of **feature engineering**: computing, from the raw inputs, features that make the pattern
# easier to learn. The prediction is a curved function of $\mathbf{x}$, but it is still
# **linear in the parameters**: a weighted sum of numbers that we can compute before fitting. That
# is all that notebook 1 relied on, so its cost, gradient and normal equations hold unchanged, with
# the rows $\boldsymbol{\psi}(\mathbf{x}^{(i)})^\top$ in place of the rows of $\mathbf{X}$.
#
# ### Exercise: polynomial features
#
# For one input, the **polynomial map** of degree $M$ is
# $\boldsymbol{\psi}(x) = (x, x^2, \dots, x^M)$, which gives the model
#
# $$y = b + w_1 x + w_2 x^2 + \dots + w_M x^M.$$
#
# Many books, and the lecture, begin the map with $x^0 = 1$ and call its weight $w_0$. That
# coefficient is our intercept $b$, so none of our maps has a constant column.


# %%
def polynomial_map(x, degree):
    """The columns x, x², ..., x^degree, in that order.

    x: (N,), degree: a whole number, at least 1. Returns an array of shape (N, degree).
    """
    ### BEGIN SOLUTION
    return np.column_stack([x**power for power in range(1, degree + 1)])
    ### END SOLUTION


# %%
check(polynomial_map)

# %% [markdown]
# Your map can now bend the line that you fitted in notebook 1. The next cell reads your
# `least_squares` from that notebook's saved file, and hands it your new columns.


# %%
@put_to_work
def fit_polynomials(polynomial_map, least_squares):
    x, t = ll.datasets.sinusoid(N=30, noise=0.2, seed=0)
    grid = np.linspace(0, 1, 100)  # evenly spaced inputs, at which to draw the curve

    plt.figure(figsize=(5.5, 3))
    plt.plot(x, t, "o")
    for degree, line_style in [(1, "--"), (3, "-")]:
        w, b = least_squares(polynomial_map(x, degree), t)
        show(3, w=w)
        plt.plot(grid, polynomial_map(grid, degree) @ w + b, line_style, label=f"degree {degree}")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# With several inputs, the polynomial map holds every product of up to $M$ of them. For two inputs
# and degree 2 that is $(x_1, x_2, x_1^2, x_1 x_2, x_2^2)$. A mixed product such as $x_1 x_2$ is an
# **interaction**: it lets the effect of one input depend on another.
#
# ### Question: still linear?
#
# Three of these models can be fitted by linear least squares after a feature map. Which cannot?
#
# - **(a)** $y = w_1 \log x + w_2 \sqrt{x} + b$
# - **(b)** $y = w_1 x_1 + w_2 x_1 x_2 + b$
# - **(c)** $y = w_1 \sin(w_2 x) + w_3 x + b$
# - **(d)** $y = w_1 \operatorname{sign}(x - 3) + b$

# %%
### BEGIN SOLUTION
linear_in_the_weights = "c"
### END SOLUTION

# %%
check(linear_in_the_weights=linear_in_the_weights)

# %% [markdown]
# ## 2. Radial and Fourier basis functions
#
# Any functions will do as a basis: logarithms, steps, ratios, or whatever your knowledge of the
# problem suggests. Two more families are used so often that they have names.
#
# A **radial basis function (RBF)** depends only on the distance from its center $\mu_j$. The
# **Gaussian map** puts a bell-shaped RBF at each of several centers. Each RBF is 1 at its center
# and nearly 0 a few widths away, so its coefficient changes the curve only nearby. Its shape is
# $\exp(-u^2 / 2)$, moved and stretched; in code, the exponential is `np.exp`.
#
# The **Fourier map** suits anything that repeats with a known period, such as a day or a year. Its
# features are sine and cosine waves that repeat once, twice, three times and so on in each period.
#
# The explorer spreads the centers evenly over the examples, and gives the waves period 1.
#
# **Predict first:** all the examples lie between 0 and 1. Outside that range, in the grey bands,
# the RBFs fade away. What will the other two families predict there?

# %%
figures.basis_functions()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The fit only chooses how much of each grey curve to use. Among the examples, any family with
# enough members does well, except that the waves struggle at the two ends: they must finish where
# they began, and these data do not. Outside, the families differ. Powers grow without bound, waves
# repeat, and radial basis functions decay and leave only the intercept.
# **Beyond the data, the prediction comes from your choice of basis.**
#
# </details>
#
# The library's versions are `ll.Polynomial`, `ll.Fourier` and `ll.Gaussian`. Give one to `ll.fit` as
# `features=`, and the model applies it for you, both when it fits and when it predicts.
#
# ## 3. How many features?
#
# We borrow an experiment from Bishop's *Pattern Recognition and Machine Learning*,
# in which we know the right answer. Ten inputs are spread evenly
# from 0 to 1. Each target is $\sin(2\pi x)$ plus random noise, whose typical size, or **standard
# deviation**, is 0.3. The fit sees only the ten examples, never the sine.
#
# **Predict first:** of the degrees 0, 1, 3 and 9, which will come closest to the examples? Which
# will come closest to the sine?

# %%
x, t = ll.datasets.sinusoid(N=10, noise=0.3, seed=4)
models = {M: ll.fit(x, t, features=ll.Polynomial(M)) for M in (0, 1, 3, 9)}
figures.four_fits(x, t, models)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Degree 0 is a constant and degree 1 a line. Neither can bend, so neither follows the pattern.
# Degree 3 leaves a small residual at each example, and comes closest to the sine. Degree 9 has ten
# parameters for ten examples, so it can pass through every one, and it does. But the examples
# contain noise, and to reach them all the curve swings wildly in between.
#
# </details>
#
# A model that is too simple to follow the pattern **underfits**. One that learns the noise in its
# training set along with the pattern **overfits**. You can often see that in the coefficients. (You need
# not follow the next cell's code.)

# %%
print("  " + "".join(f"{f'M = {M}':>12}" for M in models))
print("b " + "".join(f"{model.b:12.2g}" for model in models.values()))
for j in range(9):
    rounded = [f"{float(f'{m.w[j]:.3g}'):,g}" if j < M else "" for M, m in models.items()]
    print(f"w{j + 1}" + "".join(f"{weight:>12}" for weight in rounded))

# %% [markdown]
# The sine never leaves the range from −1 to 1, yet degree 9 uses coefficients in the hundreds of
# thousands. Their signs alternate, and they are tuned to cancel almost exactly at the ten inputs.
# Between the inputs nothing makes them cancel.
#
# ### Exercise: the size of a typical error
#
# The cost and the MSE are in *squared* units, which are hard to picture. We want a metric in the
# target's own units, called the root mean squared error, or **RMSE**. (Bishop writes
# $E_{\mathrm{RMS}}$.)
#
# 1. Suppose that every residual had the same size $E$. What would the cost be?
# 2. Real residuals differ. Find the $E$ that would give the same cost as they do.
#
# As a test, residuals of 1 and −7 give $E = 5$. Since $E$ rises with the cost, it ranks models in the
# same order.


# %%
def rms_residual(y, t):
    """The RMSE of the predictions y.

    y: (N,), t: (N,). Returns a number.
    """
    ### BEGIN SOLUTION
    return np.sqrt(np.mean((y - t) ** 2))
    ### END SOLUTION


# %%
check(rms_residual)

# %% [markdown]
# ## 4. Generalization
#
# We already know the targets of the training set. What we want is **generalization**: good
# predictions on examples that the model has never seen. So we measure generalization on a
# **test set**, made of examples from the same source that played no part in the fit. The RMSE on
# these is the **test error**, and that on the training set is the **training error**. Here we can
# simply make more examples, with another seed.

# %%
x_test, t_test = ll.datasets.sinusoid(N=1000, noise=0.3, seed=1000, even=False)

# %% [markdown]
# We fit each degree to the ten examples, and measure both errors.
#
# **Predict first:** as the degree grows, can the training error ever rise? Can the test error?

# %%
figures.errors_by_degree((x, t), (x_test, t_test))

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The training error can never rise with $M$, because a polynomial
# of higher degree can copy a lower one by setting its extra weights to zero. So the training error
# cannot tell us when to stop. The test error falls and then rises again. Nor can any model expect a
# test error below 0.3, since new targets differ even from the true sine by their noise. (At the lowest
# degrees the training error is the larger of the two, by the luck of these ten examples.)
#
# </details>
#
# | | training error | test error | what helps |
# |---|---|---|---|
# | **underfitting** | high | high, and about the same | better or more features |
# | **overfitting** | low | much higher | more examples, or a less flexible model |
#
# ### Question: what would help?
#
# A model of room temperature has a training error of 2.0 °C and a test error of 2.1 °C. You have
# good reason to think that the noise is only about 0.2 °C. What is the most promising next step?
#
# - **(a)** Add some more features to the model.
# - **(b)** Collect many more examples.
# - **(c)** Remove the weakest features.
# - **(d)** Stop, since the two errors agree.

# %%
### BEGIN SOLUTION
diagnosing_a_fit = "a"
### END SOLUTION

# %%
check(diagnosing_a_fit=diagnosing_a_fit)

# %% [markdown]
# ### Your experiment: how much data does a flexible model need?
#
# A **learning curve** plots a model's error against the number of training examples. On ten examples,
# degree 3 beats degree 9.
# **From what training-set size does the more flexible model generalize better?**
#
# Design the experiment, and write it as a function. You get several independent training sets, and one
# *held-out* set, which no fit may use. To train on $n$ examples, take the first $n$ of a training set:
# `x[:n]` and `t[:n]`. The check relies on this choice of examples. Your conclusion
# should be about the two models, and not about the luck of one training set. Return the size, and as
# evidence the two learning curves. You may use `ll.fit`, `ll.Polynomial` and `ll.rms_error(y, t)`, or
# your own functions.


# %%
def find_crossover_size(training_sets, held_out, degrees, sizes):
    """The smallest of `sizes` at which the flexible polynomial generalizes better.

    training_sets: a list of pairs (x, t), each with at least max(sizes) examples.
    held_out: a pair (x, t). degrees: a pair (simple, flexible).
    sizes: an increasing list. The flexible model wins at one of them at least.
    Returns (size, curves). curves has shape (2, len(sizes)), and holds the typical RMSE on new
    examples at each size: row 0 for the simple model, and row 1 for the flexible one.
    """
    ### BEGIN SOLUTION
    x_new, t_new = held_out
    curves = np.zeros((2, len(sizes)))
    for row, degree in enumerate(degrees):
        for column, n in enumerate(sizes):
            errors = []
            for x, t in training_sets:
                model = ll.fit(x[:n], t[:n], features=ll.Polynomial(degree))
                errors.append(ll.rms_error(model.predict(x_new), t_new))
            curves[row, column] = np.mean(errors)
    return sizes[np.argmax(curves[1] < curves[0])], curves
    ### END SOLUTION


# %%
check(find_crossover_size)


# %% [markdown]
# Your experiment now compares degrees 3 and 9, on 20 training sets from the sinusoid.


# %%
@put_to_work
def plot_learning_curves(find_crossover_size):
    rng, sizes = np.random.default_rng(0), [40, 100, 250, 640]
    inputs = rng.uniform(size=(20, 640))
    targets = ll.datasets.sine(inputs) + rng.normal(scale=0.3, size=inputs.shape)
    held_out = ll.datasets.sinusoid(N=2000, noise=0.3, seed=2000)
    size, curves = find_crossover_size(list(zip(inputs, targets)), held_out, (3, 9), sizes)
    show(3, crossover_size=size, degree_3=curves[0], degree_9=curves[1])

    plt.figure(figsize=(5.5, 3))
    plt.semilogx(sizes, curves[0], "o--", label="degree 3")
    plt.semilogx(sizes, curves[1], "s-", label="degree 9")
    plt.axhline(0.3, color="grey", linestyle=":", label="noise")
    plt.xticks(sizes, sizes)
    plt.minorticks_off()
    plt.xlabel("training examples N")
    plt.ylabel("held-out RMSE")
    plt.legend()
    plt.show()


# %% [markdown]
# With more examples the noise averages out, and both learning curves fall. That of degree 3 levels off
# above the noise, because a cubic is not quite a sine. That of degree 9 starts higher and ends lower.
# Degree 9 is not too complex in itself. It is too complex *for a small training set*.

# %% [markdown]
# ## 5. Choosing the degree
#
# The degree is a **hyperparameter**: a setting that we fix before the fit, unlike the parameters
# $\mathbf{w}$ and $b$ that the fit finds. The number of waves and the width of an RBF are
# hyperparameters too.
#
# It is tempting to try every degree and keep the one with the least test error. But choosing is a
# kind of fitting. The winner would owe part of its low error to luck on those particular examples, and
# we would have nothing left to measure it with. In section 4 we used the test set to study
# overfitting, and could make a new one at will. Real examples are scarce, so we cut them into three
# sets at the start.
#
# | set | its job | how often it is used |
# |---|---|---|
# | **training** | fit the parameters | once for each candidate |
# | **validation** | choose the hyperparameters | once for each candidate |
# | **test** | measure the final model | once, at the very end |
#
# `ll.split` shuffles the examples and divides them into these sets. Suppose that 60 examples are all
# we have.

# %%
x_all, t_all = ll.datasets.sinusoid(N=60, noise=0.3, seed=1, even=False)
train, validation, test = ll.split(x_all, t_all, fractions=(1 / 3, 1 / 3, 1 / 3), seed=0)
show(sizes=[len(x_part) for x_part, t_part in (train, validation, test)])

# %% [markdown]
# Each set is a pair `(x, t)`, and a star, as in `ll.fit(*train)`, passes the pair as two arguments.
# (With plenty of data, 60%, 20% and 20% is a more usual split.)
#
# ### Exercise: choose the degree
#
# Write the search for the best degree. You may use `ll.fit`, `ll.Polynomial` and
# `ll.rms_error(y, t)`, or your own functions, but not `ll.grid_search`.


# %%
def choose_degree(x_train, t_train, x_val, t_val, degrees):
    """Fit a polynomial of each degree to the training set, and compare them on the validation set.

    x_train, t_train: (N,). x_val, t_val: (N_val,). degrees: a list, in any order, each at least 1.
    Returns (best, errors): the degree with the least validation error (there are no ties), and a
    list or array of the validation RMSEs, in the order of `degrees`.
    """
    ### BEGIN SOLUTION
    errors = []
    for degree in degrees:
        model = ll.fit(x_train, t_train, features=ll.Polynomial(degree))
        errors.append(ll.rms_error(model.predict(x_val), t_val))
    return degrees[np.argmin(errors)], errors
    ### END SOLUTION


# %%
check(choose_degree)

# %% [markdown]
# Your function chooses the degree. Only then do we open the test set. Beside the test RMSE goes that of
# the baseline from notebook 1, which always predicts the mean training target.


# %%
@put_to_work
def select_and_test_degree(choose_degree, rms_residual):
    best, errors = choose_degree(*train, *validation, list(range(1, 10)))
    show(2, validation_errors=errors, best_degree=best)

    model = ll.fit(*train, features=ll.Polynomial(int(best)))
    x_new, t_new = test
    baseline = np.full(len(t_new), train[1].mean())
    show(2, test_error=rms_residual(model.predict(x_new), t_new))
    show(2, baseline_error=rms_residual(baseline, t_new))


# %% [markdown]
# The validation set chooses degree 3. Its test error is 0.27, against the baseline's 0.82. That is
# even a little below the noise, which can only be luck: an RMSE from 20 examples is a rough
# estimate of generalization.
#
# ## 6. The same in scikit-learn
#
# In scikit-learn a feature map is a *transformer*, and `make_pipeline` joins it to an estimator. The
# estimator is the pipeline's last step, which has the index `-1`. Here are your cubic fit and its validation RMSE, computed both ways.


# %%
@put_to_work
def compare_with_scikit_learn(polynomial_map, rms_residual):
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import root_mean_squared_error
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures

    (x_train, t_train), (x_val, t_val) = train, validation
    model = ll.fit(polynomial_map(x_train, 3), t_train)
    your_rmse = rms_residual(model.predict(polynomial_map(x_val, 3)), t_val)

    cubic = make_pipeline(PolynomialFeatures(3, include_bias=False), LinearRegression())
    cubic.fit(x_train[:, None], t_train)
    their_rmse = root_mean_squared_error(t_val, cubic.predict(x_val[:, None]))
    show(your_w=model.w, coef_=cubic[-1].coef_)
    show(your_RMSE=your_rmse, their_RMSE=their_rmse)


# %% [markdown]
# The results agree. Two conventions differ: scikit-learn needs `X` to have two axes even for one
# feature, and `PolynomialFeatures` adds a column of ones unless you pass `include_bias=False`.
#
# That is the end of the core. Section 9 uses the data of section 8, and the others stand alone.
#
# ## 7. Writing radial basis functions (optional)
#
# ### Exercise: Gaussian features
#
# The *standard* Gaussian RBF is $\exp(-u^2 / 2)$. Its center is at $u = 0$, and its width is 1.
#
# 1. Move it, so that its peak is at $x = \mu$. What is $u$?
# 2. Stretch it to the width $\delta$, so that at $x = \mu + \delta$ it is as high as the standard
#    RBF is at $u = 1$. What is $u$ now?
# 3. Make every input meet every center. A loop will do. Or use notebook 0's trap on purpose: a
#    column minus a vector gives every pair.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $u = (x - \mu) / \delta$: the distance from the center, counted in widths.
#
# </details>


# %%
def gaussian_map(x, centres, width):
    """Entry [i, j] is the RBF at centres[j], evaluated at x[i].

    x: (N,), centres: (M,), width: a positive number. Returns an array of shape (N, M).
    """
    ### BEGIN SOLUTION
    return np.exp(-((x[:, None] - centres) ** 2) / (2 * width**2))
    ### END SOLUTION


# %%
check(gaussian_map)

# %% [markdown]
# The width matters. Here are 12 of your RBFs, fitted at two widths to the 30 examples of
# section 1.
#
# **Predict first:** what will the fit do between the centers when the RBFs are very narrow?


# %%
@put_to_work
def compare_rbf_widths(gaussian_map):
    x, t = ll.datasets.sinusoid(N=30, noise=0.2, seed=0)
    centres, grid = np.linspace(0, 1, 12), np.linspace(0, 1, 300)

    plt.figure(figsize=(5.5, 3))
    plt.plot(x, t, "o")
    for width, line_style in [(0.02, "--"), (0.1, "-")]:
        model = ll.fit(gaussian_map(x, centres, width), t)
        y = model.predict(gaussian_map(grid, centres, width))
        plt.plot(grid, y, line_style, label=f"width {width}")
        print(f"width {width}: cost {model.cost:.4f}")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Narrow RBFs do not overlap, so between the centers the fit falls back towards the intercept. A
# width near the spacing of the centers gives a smooth curve.
#
# </details>
#
# ### Plot it yourself
#
# The library's `ll.grid_search` does for any hyperparameter what your `choose_degree` does for the
# degree. Below, it tries 15 widths for six RBFs. Plot their validation errors, `search.losses`, against `widths`, and
# label the axes. The widths grow by equal ratios, so add `plt.xscale("log")`. Is the choice of width
# a delicate one?

# %%
widths = np.geomspace(0.01, 2, 15)
search = ll.grid_search(
    lambda width: ll.fit(*train, features=ll.Gaussian(6, width)),  # a function with no name
    widths,
    validation,
    metric=ll.rms_error,
)
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.plot(widths, search.losses, "o-")
# plt.xscale("log")
# plt.xlabel("RBF width")
# plt.ylabel("validation RMSE")
# plt.show()
# ```
#
# Very narrow RBFs do badly. Once they overlap, a broad range of widths does about equally well.
#
# </details>
#
# ## 8. A real curve: carbon dioxide (optional)
#
# The observatory on Mauna Loa, in Hawaii, has measured the CO₂ in the air since 1958. We have
# weekly readings, in parts per million (ppm). The level climbs from year to year, and it also falls
# and rises within each year as northern plants grow and decay. That calls for waves.
#
# ### Exercise: Fourier features
#
# For a period $P$, the $k$th **harmonic** is a sine and a cosine that each repeat exactly $k$ times
# as $x$ goes from 0 to $P$. We need both because a weighted sum of the two is the same wave shifted
# sideways, so the fit can put the peak wherever the data want it.
#
# 1. A sine repeats whenever its angle grows by $2\pi$. What must the angle be at $x = P$?
# 2. The angle is proportional to $x$. Write it for any $x$.
#
# NumPy has `np.sin`, `np.cos` and `np.pi`.
#
# <details>
# <summary>Compare your step 1</summary>
#
# It takes $k$ whole turns, so the angle at $x = P$ is $2\pi k$.
#
# </details>


# %%
def fourier_map(x, harmonics, period):
    """The columns sin and cos for k = 1, then sin and cos for k = 2, up to k = harmonics.

    x: (N,), harmonics: a whole number, at least 1, period: a positive number.
    Returns an array of shape (N, 2 * harmonics).
    """
    ### BEGIN SOLUTION
    columns = []
    for k in range(1, harmonics + 1):
        angle = 2 * np.pi * k * x / period
        columns += [np.sin(angle), np.cos(angle)]
    return np.column_stack(columns)
    ### END SOLUTION


# %%
check(fourier_map)

# %% [markdown]
# Take the readings before 1980, subtract a smooth trend, and lay all the years on top of each other.
# How many of your harmonics does it take to follow the seasons?

# %%
co2 = ll.datasets.co2()
year, ppm = co2["year"], co2.t
early, late = year < 1980, year >= 1990  # arrays of True and False, for picking out rows


# %%
@put_to_work
def fit_seasonal_cycle(fourier_map):
    decades = (year[early] - 1970) / 10
    trend = ll.fit(decades, ppm[early], features=ll.Polynomial(3))
    season = ppm[early] - trend.predict(decades)
    month, grid = 12 * (year[early] % 1), np.linspace(0, 12, 100)

    plt.figure(figsize=(5.5, 3))
    plt.plot(month, season, ".", markersize=2)
    for harmonics, line_style in [(1, "--"), (2, "-")]:
        model = ll.fit(fourier_map(month, harmonics, 12), season)
        y = model.predict(fourier_map(grid, harmonics, 12))
        plt.plot(grid, y, line_style, label=f"harmonics = {harmonics}")
        print(f"harmonics = {harmonics}: cost {model.cost:.3f}")
    plt.xlabel("months since New Year")
    plt.ylabel("ppm above the trend")
    plt.legend()
    plt.show()


# %% [markdown]
# The summer's fall is quicker than the winter's rise, which one harmonic cannot follow and two can.
# So we set two maps side by side: a polynomial for the **trend**, and two harmonics for the
# **season**. Any function of the inputs can serve as `features`.
#
# We want to forecast, and that changes how we split. After a shuffle, each held-out week would sit
# among training weeks, and we would only be testing how well the model predicts between examples
# (**interpolation**). To test how it does beyond its data (**extrapolation**), we split by time:
# train before 1980, validate on the 1980s, and test from 1990 on.

# %%
middle = ~early & ~late


def fit_trend_and_season(M):
    def compute_trend_and_season(X):
        decades = (X - 1970) / 10  # small numbers, so that their powers do not lose precision
        return np.column_stack([ll.Polynomial(M)(decades), ll.Fourier(2, period=1)(X)])

    return ll.fit(year[early], ppm[early], features=compute_trend_and_season)


trends = {M: fit_trend_and_season(M) for M in range(1, 7)}
print("M  training error  validation error")
for M, model in trends.items():
    errors = [ll.rms_error(model.predict(year[rows]), ppm[rows]) for rows in (early, middle)]
    print(f"{M}{errors[0]:16.2f}{errors[1]:18.2f}")

# %%
figures.co2_forecasts(year[~late], ppm[~late], {M: trends[M] for M in (3, 1, 5)}, cuts=[1980])

# %% [markdown]
# From degree 2 upwards the training errors are almost the same, and before 1980 you can hardly tell
# degree 3 from degree 5. After 1980 the highest power takes over, and degree 5 leaves the chart.
# The straight line underfits, and falls behind. Validation chooses degree 3, with an error of 0.54
# ppm.
#
# Now for the test years. Our baseline says that nothing changes: it always predicts the mean of
# 1979, the last year that the model saw.
#
# **Predict first:** will the test error be near 0.54 too?

# %%
no_change = np.full(late.sum(), ppm[early & (year >= 1979)].mean())
show(3, test_error=ll.rms_error(trends[3].predict(year[late]), ppm[late]))
show(3, baseline=ll.rms_error(no_change, ppm[late]))
figures.co2_forecasts(year, ppm, {3: trends[3]}, cuts=[1980, 1990])

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The forecast is far better than the baseline, but its error of 2.82 ppm is about five times its
# validation error, and the residuals all lean one way.
#
# </details>
#
# ### In your own words
#
# We followed the rules. Give two reasons why the test error differs from the validation error as it
# does. Would a shuffled split have given a better warning? Would you trust this model for the year
# 2050?

# %% [markdown]
# **Your answer (`why_the_forecast_drifts`):**
#
# ### BEGIN SOLUTION
# The test years lie further from the training years than the validation years do, and a small error
# in a polynomial's coefficients grows with distance. Also, nothing makes CO₂ follow a cubic: it
# depends on what people burn, which can change in ways that the earlier readings do not show.
# (Degree 3 was the best of six on the 1980s, too, so its error there may include some luck.) A
# shuffled split would have been more hopeful still, because it only tests interpolation between
# neighboring weeks. I would not trust the model for 2050, where the prediction is set by our choice
# of a cubic and not by any data.
# ### END SOLUTION

# %% [markdown]
# ## 9. A forecast that goes back in time (optional)
#
# ### Exercise: fix the forecast
#
# A colleague fits a quadratic trend, and sensibly shifts the years to make them small. The function
# below reproduces a steady rise of 1 ppm a year perfectly. But ask it to carry that rise on, and it
# goes back in time.


# %%
def buggy_forecast(years, t, new_years):
    model = ll.fit(years - years.mean(), t, features=ll.Polynomial(2))
    return model.predict(new_years - new_years.mean())


known_years, steady_rise = np.arange(1970.0, 1975.0), np.arange(325.0, 330.0)
show(for_1970_to_1974=buggy_forecast(known_years, steady_rise, known_years))
show(for_1975_to_1977=buggy_forecast(known_years, steady_rise, np.arange(1975.0, 1978.0)))

# %% [markdown]
# Find the bug, and write a version without it. You may use `ll.fit`.


# %%
def mended_forecast(years, t, new_years):
    """Fit a quadratic to (years, t) by least squares, and predict the targets at new_years.

    years, t: (N,). new_years: (N_new,). Returns an array of shape (N_new,).
    """
    ### BEGIN SOLUTION
    origin = years.mean()
    model = ll.fit(years - origin, t, features=ll.Polynomial(2))
    return model.predict(new_years - origin)
    ### END SOLUTION


# %%
check(mended_forecast)

# %% [markdown]
# Here are both versions on the real readings before 1980, forecasting the ten years that follow.


# %%
@put_to_work
def forecast_the_eighties(mended_forecast):
    known, future = (year[early], ppm[early]), np.linspace(1980, 1990, 11)

    plt.figure(figsize=(5.5, 3))
    plt.plot(year[~late], ppm[~late], ".", markersize=2, label="readings")
    plt.plot(future, buggy_forecast(*known, future), "--", label="buggy")
    plt.plot(future, mended_forecast(*known, future), label="fixed")
    plt.xlabel("year")
    plt.ylabel("CO₂ (ppm)")
    plt.legend()
    plt.show()


# %% [markdown]
# ## 10. Changing the examples (optional)
#
# Here are the fits of section 3 again. Drag an example to move it, and click an empty place to add one.
#
# **Predict first:** if you lift one of the middle examples a little, where will the degree-9 curve
# move most? And how many examples must you add, and where, to stop it from oscillating?

# %%
figures.points_under_a_curve()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The curve moves most near the two ends, far from the example that you touched: every power of $x$
# reaches everywhere, and near the ends there is least to hold it. Degree 3 hardly moves. Just two
# more examples, one in each of the outermost intervals, remove the worst oscillations.
#
# </details>
#
# The next explorer changes the number of examples and their noise.
#
# **Predict first:** will degree 9 still overfit ten examples if there is no noise? Will 200
# examples rescue degree 1? Then go back to ten examples and redraw the noise, at degrees 3 and 9.
# To change the degree, drag the marker along the test error.

# %%
figures.degree_and_data()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Without noise, degree 9 is excellent: there is only the pattern to learn. No amount of data rescues
# degree 1. And as you redraw the noise, degree 3 keeps its shape while degree 9 changes completely.
# [Notebook 4](04_bias_variance.ipynb) turns that observation into a formula.
#
# </details>
#
# ## 11. More on feature maps and validation (optional)
#
# ### Question: several inputs
#
# How many features does the polynomial map of degree 2 make from four inputs?

# %%
### BEGIN SOLUTION
quadratic_feature_count = 14
### END SOLUTION

# %%
check(quadratic_feature_count=quadratic_feature_count)

# %% [markdown]
# ### Question: from notebook 1
#
# You fit degree 9, with a bias, to only six examples, all at different inputs. What is true of the
# normal equations?
#
# - **(a)** They have no solution, as six examples are too few.
# - **(b)** They have many solutions, all with a cost of zero.
# - **(c)** They have one solution, with four weights at zero.
# - **(d)** They have one solution, and it has huge weights.

# %%
### BEGIN SOLUTION
six_examples_degree_nine = "b"
### END SOLUTION

# %%
check(six_examples_degree_nine=six_examples_degree_nine)

# %% [markdown]
# ### Question: a broken run
#
# A classmate splits the 60 examples of section 5 by hand, and finds that no degree is any good. Study
# the symptoms before the code.

# %%
print("M  training error  validation error")
for M in (1, 2, 3, 4, 5):
    their_model = ll.fit(x_all[:40], t_all[:40], features=ll.Polynomial(M))
    training_rmse = ll.rms_error(their_model.predict(x_all[:40]), t_all[:40])
    validation_rmse = ll.rms_error(their_model.predict(x_all[40:]), t_all[40:])
    print(f"{M}{training_rmse:16.2f}{validation_rmse:18.2f}")
show(2, some_inputs=x_all[::6])

# %% [markdown]
# What is wrong?
#
# - **(a)** Forty examples are too few for these degrees, so all the fits overfit.
# - **(b)** The validation inputs all lie beyond the training inputs.
# - **(c)** These degrees are too low, so all the fits underfit.
# - **(d)** The validation examples have leaked into the fits.

# %%
### BEGIN SOLUTION
no_degree_is_good = "b"
### END SOLUTION

# %%
check(no_degree_is_good=no_degree_is_good)

# %% [markdown]
# ### Question: which error do you report?
#
# You fit 200 different feature maps and keep the one with the least validation error. Which number
# is the fairest estimate of its error in use?
#
# - **(a)** Its error on the examples that it was trained on
# - **(b)** Its validation error, as it was not trained on those
# - **(c)** The mean of the validation errors of all 200 maps
# - **(d)** Its error on a third set, not yet used

# %%
### BEGIN SOLUTION
score_to_report = "d"
### END SOLUTION

# %%
check(score_to_report=score_to_report)

# %% [markdown]
# ## Summary
#
# - Feature engineering, here with polynomials or RBFs, lets linear regression fit curves. The model
#   stays linear in its parameters.
# - A model that is too simple underfits. One that is too flexible for its data overfits: it has a
#   small training error, a large test error, and often huge coefficients.
# - More examples cure overfitting, but not underfitting. A learning curve shows which you have.
# - Fit on the training set, choose on the validation set, and use the test set once.
# - A held-out RMSE measures generalization only to examples like those held out. Beyond the data,
#   the basis decides.
#
# | symbol | in code | meaning |
# |---|---|---|
# | $\boldsymbol{\psi}(\mathbf{x})$ | `features` | feature map; $\psi_j$ is one basis function |
# | $M$ | `degree` | degree of a polynomial, or the number of RBFs |
# | $k$, $P$ | `k`, `period` | number of a harmonic; the period |
# | $\mu_j$, $\delta$ | `centres`, `width` | center and width of a Gaussian RBF |
# | RMSE | `ll.rms_error` | root mean squared error, in the units of $t$ |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Basis expansion.** The feature map $\boldsymbol{\psi}$ gives $M$ features. Row $i$ of
# $\boldsymbol{\Psi}$, shape $(N, M)$, is $\boldsymbol{\psi}(\mathbf{x}^{(i)})^\top$. $\mathbf{w}$
# has shape $(M,)$ and $\mathbf{y}$ has shape $(N,)$.
#
# $$\mathbf{y} = \boldsymbol{\Psi}\mathbf{w} + b\,\mathbf{1}$$
#
# **Polynomial features.** For one input and degree $M$; shape $(M,)$.
#
# $$\boldsymbol{\psi}(x) = (x, x^2, \dots, x^M)$$
#
# **Gaussian radial basis functions.** Entry $(i, j)$ of $\boldsymbol{\Psi}$, for the center $\mu_j$ and
# the width $\delta$.
#
# $$\Psi_{ij} = \exp\left(-\frac{(x^{(i)} - \mu_j)^2}{2\delta^2}\right)$$
#
# **RMSE.** $\mathbf{y}$ and $\mathbf{t}$ have shape $(N,)$. The result is a number, in the units of
# $t$.
#
# $$\mathrm{RMSE} = \sqrt{\mathrm{MSE}} = \frac{\|\mathbf{y} - \mathbf{t}\|}{\sqrt N}$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, sections 1.1 and 3.1: the sinusoid
#   experiment, and more families of basis functions.
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*,
#   sections 7.1 to 7.4: polynomials, steps, and splines, which swing far less at the ends.

# %%
progress("02_basis_expansion")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(2)
