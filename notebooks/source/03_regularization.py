# %% [markdown]
# # 3. Regularization
#
# In [notebook 2](02_basis_expansion.ipynb) we stopped a polynomial from overfitting by lowering its
# degree. That is a coarse control: a feature is either in or out, and we must know which to drop first.
# Here we keep every feature, and penalize large coefficients.
#
# **After this notebook you can**
#
# - derive and write ridge regression, and say what $\lambda$ does at each extreme;
# - say why we standardize the features and leave the bias out of the penalty;
# - read a regularization path, and say how the lasso differs from ridge;
# - choose $\lambda$ and the penalty by cross-validation, without data leakage.
#
# **Time:** about 75 minutes for the core, and 85 more for the optional sections.
# **You need:** notebooks 1 and 2.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb03_regularization as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. A penalty on large weights
#
# The degree-9 polynomial needed weights in the hundreds of thousands to pass through ten noisy
# examples. Large weights let a small change in the input make a large change in the prediction, and
# we rarely believe in curves like that. We can tell the fit so.
#
# A **regularizer**, or **penalty**, $\mathcal{R}(\mathbf{w})$ says how much we dislike a choice of
# weights before we have seen any data. From now on the cost has two terms:
#
# $$\mathcal{J}(\mathbf{w}, b) = \underbrace{\frac1N \sum_{i=1}^{N} \mathcal{L}\big(y^{(i)}, t^{(i)}\big)}_{\text{large if the fit is poor}}
# + \underbrace{\lambda\, \mathcal{R}(\mathbf{w})}_{\text{large for large weights}}.$$
#
# (The lecture calls this sum $\mathcal{J}_{\mathrm{reg}}$.) The hyperparameter $\lambda \ge 0$ sets
# the balance between the two: a weight may grow only if it saves more in loss than it adds in
# penalty. In code it is `lam`, because `lambda` is a Python keyword. The commonest choice is the
# **$\ell_2$ regularizer**, half the *squared* length of the weight vector:
#
# $$\mathcal{R}(\mathbf{w}) = \tfrac12 \|\mathbf{w}\|_2^2 = \tfrac12 \sum_j w_j^2.$$
#
# With squared error, this method is called **ridge regression**. The bias is not in the penalty,
# because a large bias only lifts the curve and makes it no wilder. Here are the ten examples of
# notebook 2 again, with 200 more for validation.
#
# **Predict first:** if you drag one example up and down, will the curve move more with
# $\lambda = 10^{-5}$ or with $10^{-16}$? To change $\lambda$, drag the marker along the validation
# curve; each step multiplies it by ten.

# %%
figures.penalty_on_degree_nine()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With $\lambda = 10^{-16}$ the curve passes through every example, so moving one makes it
# oscillate. As $\lambda$ grows the training error only rises, because the fit accepts more loss for
# smaller weights. The validation error falls and then rises. On the left of the chart the model
# overfits and on the right it underfits, so a *large* $\lambda$ acts like a *low* degree. Around
# $\lambda = 10^{-5}$ the curve follows the sine, although it still has all nine weights, and no
# single example can make it swing. (On the far right the training error is the larger, by the luck
# of these ten examples.)
#
# </details>
#
# Useful values range over many powers of ten, so we always search for $\lambda$ by multiplying it,
# not by adding to it.
#
# ### Exercise: the ridge cost
#
# Write $\mathcal{J}$ for the loss $\tfrac12 (y - t)^2$ and the $\ell_2$ regularizer.


# %%
def ridge_cost(X, t, w, b, lam):
    """The mean squared-error loss plus lam times R(w), each with its ½.

    X: (N, D), t: (N,), w: (D,), b and lam: numbers. Returns a number.
    """
    ### BEGIN SOLUTION
    return 0.5 * np.mean((X @ w + b - t) ** 2) + 0.5 * lam * np.sum(w**2)
    ### END SOLUTION


# %%
check(ridge_cost)

# %% [markdown]
# Your cost draws the next figure, for three examples with one feature. We hold $b$ at its best value
# and vary $w$. Watch where the minimum goes.


# %%
@put_to_work
def plot_ridge_costs(ridge_cost):
    X, t = np.array([[-1.0], [0.0], [1.0]]), np.array([1.0, 4.0, 4.0])
    weights = np.linspace(-0.5, 2.5, 61)

    plt.figure(figsize=(5.5, 3))
    for lam, line_style in [(0, "-"), (1, "--"), (6, ":")]:
        costs = [ridge_cost(X, t, np.array([w]), 3.0, lam) for w in weights]
        print(
            f"lam = {lam}: least cost {np.min(costs):.3f}, at w = {weights[np.argmin(costs)]:.2f}"
        )
        plt.plot(weights, costs, line_style, label=f"λ = {lam}")
    plt.ylim(0, 3)
    plt.xlabel("weight w")
    plt.ylabel("cost")
    plt.legend()
    plt.show()


# %% [markdown]
# At $\lambda = 0$ we have least squares. As $\lambda$ grows the weight **shrinks** towards zero.
#
# ### Question: an enormous penalty
#
# What does ridge regression predict as $\lambda \to \infty$?
#
# - **(a)** Exactly zero, whatever the input is
# - **(b)** The mean target, whatever the input is
# - **(c)** Whatever the best straight line predicts
# - **(d)** Whatever plain least squares would predict

# %%
### BEGIN SOLUTION
enormous_lambda = "b"
### END SOLUTION

# %%
check(enormous_lambda=enormous_lambda)

# %% [markdown]
# ## 2. Solving ridge regression
#
# ### Exercise: ridge regression
#
# As in notebook 1, set the partial derivatives to zero. If there is a feature map, let $\mathbf{X}$
# stand for its output. Write $\bar{\mathbf{x}}$ for the vector of column means, and $\bar t$ for the
# mean target.
#
# 1. **The bias.** It is not in the penalty, so its derivative is still the mean residual. Set that to
#    zero, and solve for $b$ in terms of $\mathbf{w}$.
# 2. **Centering.** Put this $b$ into a residual. Show that the bias disappears if you use **centered**
#    arrays $\mathbf{X}_c$ and $\mathbf{t}_c$, in which each column has had its mean subtracted.
# 3. **The gradient.** You know the gradient of the mean loss. Add that of the penalty.
# 4. **The equations.** Set it to zero, and rearrange it as (a matrix) $\mathbf{w}$ = (a vector). To take
#    $\mathbf{w}$ out as a factor, write $\mathbf{w} = \mathbf{I}\mathbf{w}$, where the *identity matrix*
#    $\mathbf{I}$ has ones on its diagonal and zeros elsewhere.
#
# With one feature the matrices are just numbers, so you can test your result by hand against the
# three minima above. In code, `X.mean(axis=0)` gives the mean of each column, and `np.eye(D)` is
# $\mathbf{I}$.
#
# <details>
# <summary>Compare your steps 1 to 3</summary>
#
# The mean residual is zero when $b = \bar t - \mathbf{w}^\top \bar{\mathbf{x}}$. A residual is then
# $\mathbf{w}^\top (\mathbf{x} - \bar{\mathbf{x}}) - (t - \bar t)$. The derivative of
# $\frac{\lambda}{2} w_j^2$ is $\lambda w_j$, so
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \frac1N \mathbf{X}_c^\top (\mathbf{X}_c \mathbf{w} - \mathbf{t}_c) + \lambda \mathbf{w}.$$
#
# In step 4, watch where the $N$ goes.
#
# </details>


# %%
def ridge(X, t, lam):
    """The weights and bias that minimize the ridge cost. The bias is not penalized.

    X: (N, D), not centered and with no column of ones. t: (N,). lam: a positive number.
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    N, D = X.shape
    X_c, t_c = X - X.mean(axis=0), t - t.mean()
    w = np.linalg.solve(X_c.T @ X_c + N * lam * np.eye(D), X_c.T @ t_c)
    return w, t.mean() - X.mean(axis=0) @ w
    ### END SOLUTION


# %%
check(ridge)

# %% [markdown]
# Your equations give the closed-form solution of ridge regression:
#
# $$\mathbf{w} = \big(\mathbf{X}_c^\top \mathbf{X}_c + N\lambda \mathbf{I}\big)^{-1} \mathbf{X}_c^\top \mathbf{t}_c,$$
#
# $$b = \bar t - \mathbf{w}^\top \bar{\mathbf{x}}.$$
#
# It is ordinary least squares with $N\lambda$ added along the diagonal of a $(D, D)$ matrix. Your
# `ridge` can now regularize the polynomial that you built in notebook 2.

# %%
x_ten, t_ten = ll.datasets.sinusoid(N=10, noise=0.3, seed=4)


# %%
@put_to_work
def regularize_degree_nine(polynomial_map, ridge):
    grid = np.linspace(0, 1, 100)

    plt.figure(figsize=(5.5, 3))
    plt.plot(x_ten, t_ten, "o")
    for lam, line_style in [(1e-9, "--"), (1e-5, "-"), (0.1, ":")]:
        w, b = ridge(polynomial_map(x_ten, 9), t_ten, lam)
        print(f"lam = {lam:<7g} largest weight {np.abs(w).max():.1f}")
        plt.plot(grid, polynomial_map(grid, 9) @ w + b, line_style, label=f"λ = {lam:g}")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# On paper, your equations have exactly one solution for any $\lambda > 0$, even with
# multicollinearity or more features than examples, because the penalty curves upwards in every
# direction. In the library, this fit is `ll.fit(X, t, regularizer=ll.L2(lam))`.
#
# ### Question: from notebook 1
#
# By accident a table has the same column twice. With least squares, many weights tied for the least
# cost. What does ridge regression do with the two copies?
#
# - **(a)** It shares the weight equally between them.
# - **(b)** It gives all the weight to one of them.
# - **(c)** It gives them large weights of opposite sign.
# - **(d)** It still finds a tie among many weights.

# %%
### BEGIN SOLUTION
ridge_on_twin_columns = "a"
### END SOLUTION

# %%
check(ridge_on_twin_columns=ridge_on_twin_columns)

# %% [markdown]
# ## 3. Units should not matter
#
# The penalty depends on the units of the features. Measure a flipper in meters instead of
# millimeters, and its weight must be a thousand times as large to make the same predictions, so its
# penalty is a million times as large.
#
# For the rest of this notebook, imagine that we could weigh only a tenth of the penguins. The others
# are our test set. To the three measurements we add three binary features, as columns of 1s and 0s.

# %%
penguins = ll.datasets.penguins()
names = ["bill length", "bill depth", "flipper", "is male", "is Gentoo", "on Dream Island"]
indicators = [
    penguins["sex"] == "male",
    penguins["species"] == "Gentoo",
    penguins["island"] == "Dream",
]
X_all = np.column_stack([penguins.X, *indicators])
(X_train, t_train), (X_test, t_test) = ll.split(X_all, penguins.t, fractions=(0.1, 0.9), seed=0)
show(training=X_train.shape, test=X_test.shape)

for unit, in_mm in [("millimeters", 1), ("meters", 1000)]:
    model = ll.fit(X_train[:, 2] / in_mm, t_train, regularizer=ll.L2(1))
    print(f"flipper in {unit}: {model.w[0] / in_mm:.2f} g for each extra mm")

# %% [markdown]
# With the same birds and the same $\lambda$, the flipper either matters or is all but ignored. The
# cure is to **standardize**: shift and stretch each feature so that its training column has mean 0 and
# standard deviation 1, whatever its units were. The penalty then treats all the features alike. (A
# column's **standard deviation** is the root mean square distance of its entries from their mean.)
#
# ### Exercise: standardize
#
# 1. Which shift gives a column the mean 0? Which stretch then gives it the standard deviation 1?
# 2. The model will be fitted to the standardized training rows. Later, a single new penguin arrives.
#    What must you do to its measurements, so that the weights mean the same for it?
#
# NumPy's `std` takes an `axis`, as `mean` does.


# %%
def standardise_both(X_train, X_new):
    """Standardize the columns of both arrays, as a model fitted on X_train would.

    X_train: (N, D), with no constant column. X_new: (N_new, D). Leave both unchanged.
    Returns (Z_train, Z_new), with the same shapes.
    """
    ### BEGIN SOLUTION
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_train - mean) / std, (X_new - mean) / std
    ### END SOLUTION


# %%
check(standardise_both)

# %% [markdown]
# With your `standardise_both` in front of your `ridge`, the units should no longer matter. We predict
# the masses of three new birds, with the lengths in millimeters and then in meters.


# %%
@put_to_work
def compare_units(standardise_both, ridge):
    for unit, in_mm in [("millimeters", 1), ("meters", 1000)]:
        units = np.array([in_mm, in_mm, in_mm, 1, 1, 1])
        Z_train, Z_new = standardise_both(X_train / units, X_test[:3] / units)
        w, b = ridge(Z_train, t_train, 1.0)
        print(f"in {unit:<12}", np.round(Z_new @ w + b))


# %% [markdown]
# The means and standard deviations are learned from data, so they are part of the model. **Learn them
# from the training set alone, and apply the same ones to every other example.** Computing them before
# the split lets the held-out examples influence the fit, which makes the held-out error too
# optimistic. Any such use of held-out data is **data leakage**. In the library,
# `features=ll.Standardize()` does all this.
#
# ## 4. The lasso
#
# Another way to measure the weights is the **$\ell_1$ norm**, the sum of their absolute values:
#
# $$\mathcal{R}(\mathbf{w}) = \|\mathbf{w}\|_1 = \sum_j |w_j|.$$
#
# With squared error, this is the **lasso**, short for *least absolute shrinkage and selection
# operator*. Compare the two methods' **regularization paths**, which
# show each weight as $\lambda$ varies.

# %%
figures.weight_paths(X_train, t_train, names)

# %%
for regularizer in (ll.L2(1), ll.L1(200)):
    model = ll.fit(X_train, t_train, features=ll.Standardize(), regularizer=regularizer)
    print(regularizer, "has", np.sum(model.w == 0), "weights that are exactly zero")
    show(3, w=model.w)

# %% [markdown]
# Under ridge every coefficient shrinks in the end, and on the far right they are tiny but not zero.
# The lasso sets them to exactly zero: first the two bill measurements, whose weights are small from
# the start, then the three binary features, and last the flipper. Having many coefficients that are
# exactly zero is called **sparsity**. A sparse model ignores those features, so the lasso performs
# *feature selection*. A coefficient need not shrink steadily: bill length's grows for a while under
# ridge, and the flipper's under the lasso, as each takes over work from related features. (The two
# $\lambda$ axes are not comparable, since one multiplies squared grams and the other grams.)
#
# The sparsity comes from the corner that $|w_j|$ has at zero, where $w_j^2$ is smooth. Sections 7
# and 8 show how.
#
# Of several strongly correlated features, the lasso tends to keep one, and which one can be luck.
# The **elastic net** mixes the two penalties, in a proportion $r$ between 0 and 1:
#
# $$\mathcal{R}(\mathbf{w}) = r\, \|\mathbf{w}\|_1 + \tfrac{1 - r}{2}\, \|\mathbf{w}\|_2^2.$$
#
# The elastic net keeps the lasso's sparsity, and shares weight among correlated features as ridge does.
#
# ## 5. Choosing λ by cross-validation
#
# The training error is always least at $\lambda = 0$, so we need held-out examples. But we have only 33
# penguins. A validation set of six or seven would give a very noisy estimate, and a larger one would
# leave too few to train on.
#
# **$k$-fold cross-validation** lets every example do both jobs. Divide the training set into $k$
# **folds**; 5 and 10 are usual. Then:
#
# 1. For each $\lambda$, hold out each fold in turn. Fit on the other folds, and measure the mean loss
#    on the held-out one. Leave the penalty out of this measurement: we care only about the predictions.
# 2. Average the $k$ losses, and choose the $\lambda$ whose average is least.
# 3. Fit once more with that $\lambda$, on the whole training set.
#
# Everything that is learned from data, standardizing included, is learned afresh inside each fold,
# to avoid data leakage. The test set takes no part. `ll.k_fold` divides the row indices; here it
# does so for nine examples.

# %%
for train, held_out in ll.k_fold(9, k=3):
    print("fit on rows", np.sort(train), "and evaluate on rows", np.sort(held_out))

# %% [markdown]
# ### Question: how many fits?
#
# You compare 8 values of $\lambda$ by 5-fold cross-validation, following all three steps. How many
# models do you fit in all?

# %%
### BEGIN SOLUTION
fits_in_cross_validation = 41
### END SOLUTION

# %%
check(fits_in_cross_validation=fits_in_cross_validation)

# %% [markdown]
# Back to the penguins. Suspecting curves and interactions, we expand the six features to degree 2. We
# first subtract a typical value from each, so that a square is not nearly a copy of its feature.

# %%
typical_values = np.array([44, 17, 200, 0.4, 0.4, 0.4])
quadratic_train = ll.Polynomial(2)(X_train - typical_values)
quadratic_test = ll.Polynomial(2)(X_test - typical_values)
show(training=quadratic_train.shape, test=quadratic_test.shape)


# %% [markdown]
# ### Your experiment: ridge or lasso?
#
# **Which penalty, at which $\lambda$, should you use on a table, and what RMSE can you honestly promise
# on new examples?** Design the experiment, and write it as a function. Both methods work on
# standardized features. The model that you deliver should learn from every training example.
#
# Any sound way of choosing passes. You may use your own functions and the whole library. For example,
# `ll.cross_validate(X, t, lams, ll.L1, features=ll.Standardize())` does steps 1 and 2 for the lasso.
# Its result has `.losses`, one for each $\lambda$, and `.best`, the $\lambda$ with the least. The
# check includes tables on which an unsound method reaches another conclusion.


# %%
def select_penalty(X_train, t_train, X_test, t_test, lams):
    """Choose between ridge and the lasso, and estimate the error of the chosen model.

    X_train: (N, D), t_train: (N,), X_test: (N_test, D), t_test: (N_test,).
    lams: an array of the values of λ to consider, for both penalties.
    Returns (penalty, lam, rmse): "ridge" or "lasso", a value from lams, and the RMSE to report.
    """
    ### BEGIN SOLUTION
    regularizers = {"ridge": ll.L2, "lasso": ll.L1}
    results = []
    for name, regularizer in regularizers.items():
        search = ll.cross_validate(X_train, t_train, lams, regularizer, features=ll.Standardize())
        results.append((search.losses.min(), name, search.best))
    _, penalty, lam = min(results)
    regularizer = regularizers[penalty](lam)
    model = ll.fit(X_train, t_train, features=ll.Standardize(), regularizer=regularizer)
    return penalty, lam, ll.rms_error(model.predict(X_test), t_test)
    ### END SOLUTION


# %%
check(select_penalty)


# %% [markdown]
# Here is your experiment on the 27 features, beside three untuned models that we chose in advance.


# %%
@put_to_work
def compare_penalties(select_penalty):
    lams = np.logspace(-2, 2, 9)  # from 0.01 to 100, by equal ratios
    penalty, lam, rmse = select_penalty(quadratic_train, t_train, quadratic_test, t_test, lams)
    print(f"27 features, {penalty} with λ = {lam:.2g}: test RMSE {rmse:.0f} g")
    for name, training_rows, test_rows, features in [
        ("27 features, no penalty", quadratic_train, quadratic_test, ll.Standardize()),
        ("6 features, no penalty", X_train, X_test, None),
        ("baseline, the mean mass", X_train, X_test, ll.Polynomial(0)),
    ]:
        model = ll.fit(training_rows, t_train, features=features)
        print(f"{name}: test RMSE {ll.rms_error(model.predict(test_rows), t_test):.0f} g")


# %% [markdown]
# With no penalty, 27 features generalize worse than the baseline. With a tuned penalty, the very same
# features do far better, although not as well as the six plain ones. So the products had nothing to
# add, and the penalty removed most of their harm.
#
# ## 6. The same in scikit-learn
#
# `StandardScaler` standardizes, and `Ridge` fits. Here are your coefficients for the six features at
# $\lambda = 0.1$, and scikit-learn's.


# %%
@put_to_work
def compare_with_scikit_learn(standardise_both, ridge):
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    N, lam = len(t_train), 0.1
    w, b = ridge(standardise_both(X_train, X_test)[0], t_train, lam)
    estimator = make_pipeline(StandardScaler(), Ridge(alpha=N * lam)).fit(X_train, t_train)[-1]
    show(your_w=w)
    show(coef_=estimator.coef_)
    show(your_b=b, intercept_=estimator.intercept_)


# %% [markdown]
# They agree only because we passed `alpha=N * lam`: `Ridge` adds its penalty to the *sum* of the
# squared residuals, and we add ours to the mean loss. `Lasso` and `ElasticNet` use the mean, so
# their `alpha` is our $\lambda$. The elastic net's $r$ is called `l1_ratio`.
#
# That is the end of the core. Section 9 needs section 8, and the others stand alone. In section 12
# you write cross-validation yourself.
#
# ## 7. The geometry of sparsity (optional)
#
# Instead of penalizing large weights, we could forbid them. Put a bound $\mu$ on their norm, and
#
# $$\text{minimize the mean loss} \quad \text{subject to} \quad \|\mathbf{w}\|_p \le \mu,$$
#
# with $p = 2$ for ridge and $p = 1$ for the lasso. This **constraint** gives the same fits as the
# penalty. Each $\lambda$ has its $\mu$, and a larger $\lambda$ means a tighter bound.
#
# <details>
# <summary>Why the fits are the same</summary>
#
# Take the penalized solution for some $\lambda$, and let $\mu$ be its norm $\|\mathbf{w}\|_p$. If
# any weights within that bound had a lower loss, they would have a lower penalized cost too, which
# is impossible.
#
# </details>
#
# With two weights we can draw it. The bound allows a disc for $p = 2$, and a diamond for $p = 1$.
# Weights of equal mean loss lie on ellipses around the least-squares solution, the star. Let an
# ellipse grow from the star: the first allowed point that it touches is the answer.
#
# **Predict first:** as the bound tightens, will the lasso give a zero for more positions of the
# star, or for fewer? Drag the star in either panel. Drag the left edge of a shape to change the
# bound.

# %%
figures.disc_and_diamond()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The diamond's corners stick out and catch the ellipse from a wide range of directions, the more so
# when the bound is tight. The corners lie on the axes, where one weight is exactly zero. The disc has
# no corners, so the touching point slides smoothly round it, and is on an axis only by coincidence. A
# bound that is large enough to include the star changes nothing: that is $\lambda = 0$.
#
# </details>
#
# ### In your own words
#
# Give two situations in which exact zeros are helpful. Then look back at section 4, where the lasso
# with $\lambda = 200$ set the weight of bill depth, the second in the list, to zero. Does that show
# that bill depth tells us nothing about a penguin's mass?

# %% [markdown]
# **Your answer (`reading_a_zero`):**
#
# ### BEGIN SOLUTION
# Zeros help when features are costly, such as medical tests, because a feature with no weight need
# not be measured at all. They also help when there are very many features of which only a few are
# likely to matter: the model is then small enough to read, and the rest add no noise. A zero does not
# show that the feature is uninformative. In notebook 1, bill depth alone did predict mass. It only
# says that, at this λ and on these 33 birds, it adds too little *beside the features that were kept*
# to outweigh its penalty. Among correlated features, another sample might keep a different one.
# ### END SOLUTION

# %% [markdown]
# ## 8. The algebra of sparsity (optional)
#
# Take a single centered feature $x$ and centered targets $r$ (a new letter, because in section 9 they
# will be only what *remains* of the targets). Multiplying out the square gives
#
# $$\frac{1}{2N} \sum_i \big(w x^{(i)} - r^{(i)}\big)^2 = \tfrac12 a w^2 - \rho w + \text{constant},$$
#
# $$\text{where} \quad a = \frac1N \sum_i \big(x^{(i)}\big)^2, \quad \rho = \frac1N \sum_i x^{(i)} r^{(i)}.$$
#
# The slope of this is $aw - \rho$, so $|\rho|$ is the gradient magnitude of the loss at $w = 0$.
# Ridge adds the slope $\lambda w$, and the total is zero at $w = \rho / (a + \lambda)$. The lasso
# adds $\lambda |w|$ to the cost, and that has a corner at zero.
#
# ### Exercise: the soft threshold
#
# Find the lasso's best $w$, taking each side of the corner in turn.
#
# 1. Suppose that $w > 0$. What is the slope of the whole cost, and where does it vanish? For which
#    $\rho$ is that $w$ really positive?
# 2. Do the same for $w < 0$.
# 3. For the remaining values of $\rho$, where is the minimum?
#
# Your three cases can be written as $w = \operatorname{soft}(\rho, \lambda) / a$. Write that function,
# the **soft threshold**, for a whole array. Python's `if` takes one number at a time, but `np.sign`,
# `np.abs`, `np.maximum(a, b)` and `np.where(test, a, b)` work entry by entry. (The last gives `a`
# where the test is true, and `b` elsewhere.)
#
# <details>
# <summary>Compare your three cases</summary>
#
# For $w > 0$ the slope is $aw - \rho + \lambda$. It vanishes at $w = (\rho - \lambda)/a$, which is
# positive only if $\rho > \lambda$. The other side is its mirror image. If $|\rho| \le \lambda$, the
# cost rises on both sides of zero, and the minimum is the corner itself.
#
# </details>


# %%
def soft_threshold(v, threshold):
    """soft(ρ, λ), with each entry of v in turn as ρ, and `threshold` as λ.

    v: an array of shape (D,), which must be left unchanged, or a single number.
    threshold: a number, at least 0. The result has the shape of v.
    """
    ### BEGIN SOLUTION
    return np.sign(v) * np.maximum(np.abs(v) - threshold, 0)
    ### END SOLUTION


# %%
check(soft_threshold)

# %% [markdown]
# Here is what sparsity is good for. Of 60 true weights only four are not zero, and we have a noisy
# estimate of each. Your function cleans them up.


# %%
@put_to_work
def threshold_estimates(soft_threshold):
    truth = np.zeros(60)
    truth[[8, 21, 37, 50]] = [3, -2.5, 2, -3]
    noisy = truth + np.random.default_rng(0).normal(scale=0.4, size=60)
    cleaned = soft_threshold(noisy, 0.8)
    show(2, error_before=ll.rms_error(noisy, truth), error_after=ll.rms_error(cleaned, truth))
    show(exact_zeros=np.sum(cleaned == 0))

    plt.figure(figsize=(5.5, 3))
    plt.plot(noisy, "x", label="noisy")
    plt.plot(cleaned, "o", label="after the threshold")
    plt.xlabel("which weight")
    plt.ylabel("estimate")
    plt.legend(loc="upper left", bbox_to_anchor=(1, 1))  # beside the plot
    plt.show()


# %% [markdown]
# The small estimates become exactly zero, but the large ones shrink too. Ridge
# scales every weight down instead, and so has no flat stretch:

# %%
figures.shrinking_one_weight()

# %% [markdown]
# ### Question: the reason for the zeros
#
# Why does the lasso give exact zeros when ridge does not?
#
# - **(a)** Its penalty is the larger one, whatever the weights.
# - **(b)** Its solver rounds the smallest weights to zero at the end.
# - **(c)** Its penalty counts the weights that are not zero.
# - **(d)** Its penalty is as steep at a tiny weight as at a large one.

# %%
### BEGIN SOLUTION
why_lasso_has_zeros = "d"
### END SOLUTION

# %%
check(why_lasso_has_zeros=why_lasso_has_zeros)

# %% [markdown]
# ## 9. Fitting the lasso, one weight at a time (optional)
#
# With several features the lasso has no closed-form solution. But we can solve it for *one* weight,
# and that is enough. Hold the other weights still, let $\mathbf{r}$ be the part of the targets that
# they leave unexplained, and we are back to a single feature. Doing this for each weight in turn is
# one **sweep** of **coordinate descent**. It is what you did in notebook 1, one slider at a time.
#
# Here it is with no penalty, for two standardized features. Then $a = 1$, and each weight is just
# $\rho$.

# %%
two = X_train[:, [0, 2]]
standardize = ll.Standardize().learn(two)  # learns the means and standard deviations
bill, flipper = standardize(two).T
mass = t_train - t_train.mean()

w_bill = w_flipper = 0.0
for sweep in range(1, 31):
    w_bill = np.mean(bill * (mass - w_flipper * flipper))
    w_flipper = np.mean(flipper * (mass - w_bill * bill))  # with the new w_bill
    if sweep in (1, 2, 3, 10, 30):
        print(f"after sweep {sweep:2}: w = [{w_bill:.3g}, {w_flipper:.3g}]")
show(3, closed_form_solution=ll.fit(two, t_train, features=ll.Standardize()).w)

# %% [markdown]
# The bill goes first and takes too much of the credit, then hands it over sweep by sweep. No update can
# raise the cost, and for least squares, ridge and the lasso the sweeps approach the true minimum.
#
# ### Exercise: the lasso by coordinate descent
#
# Extend that loop to the lasso, for any number of features. Center $\mathbf{X}$ and $\mathbf{t}$, but
# do not rescale them. Start from $\mathbf{w} = \mathbf{0}$. In each sweep, update the weights from
# first to last, always using the latest values of the others. Work out these three things first.
#
# 1. When it is the turn of column $j$, what is $\mathbf{r}$?
# 2. Section 8 gave the best single weight. What are $a$ and $\rho$ here?
# 3. After the last sweep, what is the bias?
#
# Use your own soft threshold, or `ll.soft_threshold`.
#
# <details>
# <summary>Compare your step 1</summary>
#
# $\mathbf{r} = \mathbf{t}_c - \sum_{k \ne j} w_k \mathbf{x}_k$, where $\mathbf{x}_k$ is column $k$ of
# $\mathbf{X}_c$. Column $j$'s own part is not subtracted.
#
# </details>


# %%
def lasso_by_coordinates(X, t, lam, sweeps):
    """The weights and bias after exactly `sweeps` sweeps of the method above.

    X: (N, D), not centered, with no constant column. t: (N,). lam: a positive number.
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    X_c, t_c = X - X.mean(axis=0), t - t.mean()
    w = np.zeros(X.shape[1])
    for _ in range(sweeps):
        for j, column in enumerate(X_c.T):
            r = t_c - X_c @ w + w[j] * column
            w[j] = soft_threshold(np.mean(column * r), lam) / np.mean(column**2)
    return w, t.mean() - X.mean(axis=0) @ w
    ### END SOLUTION


# %%
check(lasso_by_coordinates)

# %% [markdown]
# Watch your lasso set coefficients to zero, on the penguins with $\lambda = 200$. The library fits the
# lasso by another method, so it makes an independent test.


# %%
@put_to_work
def plot_sweeps(lasso_by_coordinates):
    Z = ll.Standardize().learn(X_train)(X_train)
    sweeps = range(1, 16)
    history = np.array([lasso_by_coordinates(Z, t_train, 200.0, n)[0] for n in sweeps])
    show(3, after_100_sweeps=lasso_by_coordinates(Z, t_train, 200.0, 100)[0])
    show(3, from_the_library=ll.fit(Z, t_train, regularizer=ll.L1(200)).w)

    plt.figure(figsize=(5.5, 3))
    for name, weights, marker in zip(names, history.T, "o^sDvP"):
        plt.plot(sweeps, weights, marker=marker, label=name)
    plt.xlabel("sweep")
    plt.ylabel("weight")
    plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()


# %% [markdown]
# ## 10. Other conventions for λ (optional)
#
# Books and libraries disagree about the $\frac1N$ and the halves. That made no difference in notebook
# 1, but now it changes the balance between the two terms. To convert, multiply their whole cost by
# whatever turns its first term into ours, which does not move the minimum, and read off $\lambda$.
# Write $\lambda'$ for their value, and SSE for the sum of the squared residuals.
#
# | their cost | used by | our $\lambda$ | added to $\mathbf{X}^\top \mathbf{X}$ |
# |---|---|---|---|
# | $\frac{1}{2N} \mathrm{SSE} + \frac{\lambda'}{2} \lVert\mathbf{w}\rVert^2$ | us; the lecture's main form | $\lambda'$ | $N\lambda' \mathbf{I}$ |
# | $\frac12 \mathrm{SSE} + \frac{\lambda'}{2} \lVert\mathbf{w}\rVert^2$ | Bishop | $\lambda' / N$ | $\lambda' \mathbf{I}$ |
# | $\mathrm{SSE} + \lambda' \lVert\mathbf{w}\rVert^2$ | scikit-learn's `Ridge` | $\lambda' / N$ | $\lambda' \mathbf{I}$ |
# | $\mathrm{SSE} + \frac{\lambda'}{2} \lVert\mathbf{w}\rVert^2$ | the lecture's second form | $\lambda' / (2N)$ | $\frac{\lambda'}{2} \mathbf{I}$ |
#
# The slides pair the last of these with the solution
# $(\mathbf{X}^\top \mathbf{X} + \lambda' \mathbf{I})^{-1} \mathbf{X}^\top \mathbf{t}$. That is an
# error: this solution belongs to the two middle rows. The lecture writes the lasso as
# $\mathrm{SSE} + \lambda' \|\mathbf{w}\|_1$; dividing by $2N$ shows that our $\lambda$ is
# $\lambda' / (2N)$.
#
# <details>
# <summary>A caution about tiny values of λ</summary>
#
# A computer keeps only about 16 digits. A $\lambda$ as tiny as $10^{-16}$ is lost in rounding, and
# `np.linalg.solve` may then fail or return nonsense, as it would with no penalty. The library uses a
# more careful method there.
#
# </details>
#
# ### Question: convert it
#
# A paper minimizes $\mathrm{SSE} + 5 \|\mathbf{w}\|^2$ on 50 examples. Which `lam` gives the same
# fit in `ll.L2(lam)`?

# %%
### BEGIN SOLUTION
converted_lambda = 0.1
### END SOLUTION

# %%
check(converted_lambda=converted_lambda)

# %% [markdown]
# ## 11. Why the intercept is not penalized (optional)
#
# The lecture absorbs the bias into $\mathbf{w}$ with a column of ones, which puts it in the penalty.
# That shortens the algebra, but it has a drawback. Suppose that our ten targets are temperatures in
# °C, and a colleague records them in kelvin, 273.15 higher. Once converted back, her predictions
# ought to be ours. (With `bias=False`, the library adds no bias of its own.)

# %%
celsius, powers = t_ten, ll.Polynomial(9)(x_ten)
with_ones = np.column_stack([np.ones(10), powers])

for name, X, bias in [("free bias", powers, True), ("penalized bias", with_ones, False)]:
    celsius_predictions = ll.fit(X, celsius, regularizer=ll.L2(0.01), bias=bias).predict(X)
    kelvin_predictions = (
        ll.fit(X, celsius + 273.15, regularizer=ll.L2(0.01), bias=bias).predict(X) - 273.15
    )
    max_difference = np.abs(celsius_predictions - kelvin_predictions).max()
    print(f"{name}: we disagree by up to {max_difference:.1f} degrees")

# %% [markdown]
# A free bias absorbs the shift, and nothing else changes. A penalized bias cannot be so large, so
# the other weights are distorted to compensate, and the fit depends on where someone put the zero
# of a thermometer. So we never penalize the bias.
#
# ## 12. Writing cross-validation (optional)
#
# ### Exercise: choose λ
#
# Write steps 1 and 2 of section 5, for ridge regression on standardized features. You may use
# `ll.fit`, with `ll.Standardize` and `ll.L2`, or your own functions, but not
# `ll.cross_validate` or `ll.grid_search`.
# A fitted model's `model.mean_loss(X, t)` is the mean of $\tfrac12 (y - t)^2$ on any examples,
# and `X[rows]` picks out the rows whose numbers are in the array `rows`.


# %%
def choose_lambda(X, t, lams, folds):
    """Cross-validate ridge regression, standardizing afresh on each fold's training rows.

    X: (N, D), t: (N,), lams: an array of positive numbers, in any order.
    folds: a list of pairs (training rows, held-out rows), as from ll.k_fold.
    Returns (best, losses): the value in lams with the least loss (there are no ties), and a list or
    array that holds, for each value, the held-out mean loss averaged over the folds.
    """
    ### BEGIN SOLUTION
    losses = np.zeros(len(lams))
    for i, lam in enumerate(lams):
        for train, held_out in folds:
            model = ll.fit(X[train], t[train], features=ll.Standardize(), regularizer=ll.L2(lam))
            losses[i] += model.mean_loss(X[held_out], t[held_out]) / len(folds)
    return lams[np.argmin(losses)], losses
    ### END SOLUTION


# %%
check(choose_lambda)

# %% [markdown]
# Your `choose_lambda` tunes a degree-9 polynomial on 25 examples, with no validation set at all.


# %%
@put_to_work
def tune_a_polynomial(choose_lambda):
    x, t = ll.datasets.sinusoid(N=25, noise=0.3, seed=4)
    lams = np.logspace(-10, 1, 12)  # the powers of ten from 1e-10 to 10
    best, losses = choose_lambda(ll.Polynomial(9)(x), t, lams, ll.k_fold(25, k=5))
    show(3, best_lam=best, its_loss=np.min(losses))

    plt.figure(figsize=(5.5, 3))
    plt.semilogx(lams, losses, "o-")
    plt.minorticks_off()
    plt.xlabel("λ")
    plt.ylabel("held-out mean loss")
    plt.show()


# %% [markdown]
# Here are the 5-fold cross-validation curves for the 27 penguin features of section 5, over a wider
# range of $\lambda$.

# %%
lams = np.logspace(-3, 3, 13)
searches = {
    name: ll.cross_validate(quadratic_train, t_train, lams, regularizer, features=ll.Standardize())
    for name, regularizer in [("Ridge", ll.L2), ("Lasso", ll.L1)]
}
figures.fold_curves(searches)


# %% [markdown]
# Each grey curve is what one small validation set would have told us, and they disagree. Their mean is
# steadier. Its minimum lies inside the range that we searched; if it were at an end, we would widen
# the range.
#
# ### Question: a broken run
#
# A classmate cross-validates ridge on the same 27 features, and reports that a penalty only does
# harm. Compare the symptoms with the curves above before you study the code.

# %%
for lam in [1e-4, 1e-2, 1, 100]:
    their_model = ll.fit(
        quadratic_train, t_train, features=ll.Standardize(), regularizer=ll.L2(lam)
    )
    errors = [
        ll.rms_error(their_model.predict(quadratic_train[rows]), t_train[rows])
        for _, rows in ll.k_fold(33, k=5)
    ]
    print(f"lam = {lam:<7g} mean RMSE over the folds: {np.mean(errors):.0f} g")

# %% [markdown]
# What is wrong?
#
# - **(a)** The search should go on to still smaller values of $\lambda$.
# - **(b)** Five folds are too few to give a steady estimate.
# - **(c)** The fits have seen the rows that evaluate them.
# - **(d)** The features are still in their own units.

# %%
### BEGIN SOLUTION
penalty_only_harms = "c"
### END SOLUTION

# %%
check(penalty_only_harms=penalty_only_harms)

# %% [markdown]
# ## Summary
#
# - The cost is the mean loss plus $\lambda \mathcal{R}(\mathbf{w})$. Too small a $\lambda$ overfits, and
#   too large a one underfits.
# - Ridge shrinks the weights smoothly, and has a closed-form solution.
# - The lasso's penalty has corners, so it gives sparsity. Coordinate descent fits it. The elastic
#   net mixes the two penalties.
# - Leave the bias out of the penalty, and standardize with the training set's statistics, to avoid
#   data leakage.
# - Choose $\lambda$ by cross-validation, and check the formula before you borrow someone else's value.
#
# | symbol | in code | meaning |
# |---|---|---|
# | $\lambda$ | `lam` | strength of the penalty |
# | $\mathcal{R} = \tfrac12 \lVert\mathbf{w}\rVert_2^2$ | `ll.L2(lam)` | $\ell_2$ regularizer: ridge |
# | $\mathcal{R} = \lVert\mathbf{w}\rVert_1$ | `ll.L1(lam)` | $\ell_1$ regularizer: lasso |
# | $\mathbf{X}_c$, $\mathbf{t}_c$ | `X_c`, `t_c` | centered features and targets |
# | $\mu$ | | bound for the weights, in the constraint form |
# | $\operatorname{soft}(v, c)$ | `ll.soft_threshold` | $v$ moved towards zero by $c$, stopping there |
# | $k$ | `k` | number of folds |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Regularized cost.** $\mathbf{y}$ and $\mathbf{t}$ have shape $(N,)$, and $\mathbf{w}$ has shape
# $(D,)$. The intercept $b$ is not penalized.
#
# $$\mathcal{J} = \frac{1}{2N} \|\mathbf{y} - \mathbf{t}\|^2 + \lambda\, \mathcal{R}(\mathbf{w})$$
#
# **Penalties.** Each is a number. The elastic net's proportion $r$ lies between 0 and 1.
#
# $$\begin{aligned} \text{ridge: } & \tfrac12 \|\mathbf{w}\|_2^2 \\ \text{lasso: } & \|\mathbf{w}\|_1 \\
# \text{elastic net: } & r \|\mathbf{w}\|_1 + \tfrac{1 - r}{2} \|\mathbf{w}\|_2^2 \end{aligned}$$
#
# **Closed-form solution of ridge regression.** $\mathbf{X}_c$, shape $(N, D)$, and $\mathbf{t}_c$,
# shape $(N,)$, have had their means $\bar{\mathbf{x}}$ and $\bar t$ subtracted. $\mathbf{I}$ has
# shape $(D, D)$.
#
# $$\begin{aligned} \mathbf{w} &= \big(\mathbf{X}_c^\top \mathbf{X}_c + N\lambda \mathbf{I}\big)^{-1} \mathbf{X}_c^\top \mathbf{t}_c \\
# b &= \bar t - \mathbf{w}^\top \bar{\mathbf{x}} \end{aligned}$$
#
# **Standardization.** The mean $\bar x_j$ and the standard deviation $s_j$ of column $j$ come from the
# training set alone. $\mathbf{Z}$ has the shape of $\mathbf{X}$.
#
# $$Z_{ij} = (X_{ij} - \bar x_j) / s_j$$
#
# **Soft threshold.** The lasso's shrinkage by $\lambda$, entry by entry; the result has the shape
# of $\mathbf{v}$.
#
# $$\operatorname{soft}(\mathbf{v}, \lambda) = \operatorname{sign}(\mathbf{v}) \max(|\mathbf{v}| - \lambda,\, 0)$$

# %% [markdown]
# ## Further reading
#
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*,
#   sections 5.1 and 6.2: cross-validation, ridge and the lasso, at a gentle pace.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, sections 3.4 and
#   7.10.2: which directions ridge shrinks most, and a wrong way to cross-validate.

# %%
progress("03_regularization")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(3)
