# %% [markdown]
# # Homework: weighted and robust regression
#
# Least squares trusts every example equally. Here you will first tell it how much to trust each
# one, and then let it work that out for itself. You need notebooks 1 and 5 of the course.
#
# Each `check` tries your function on a few sample cases; grading uses fresh ones. Answers to
# questions are recorded now and marked later. Save the notebook and hand in the `.ipynb` file.

# %%
import numpy as np

import lecturelib as ll
from lecturelib.notebook import check, hint, load_checks, progress, show

load_checks("ASSIGNMENT")

# %% [markdown]
# ## 1. Weighted least squares
#
# Give example $i$ an importance $a^{(i)} \geq 0$, and replace the mean loss by a weighted mean:
#
# $$\mathcal{J}(\mathbf{w}, b) = \frac{\sum_i a^{(i)} \cdot \tfrac12 \big(y^{(i)} - t^{(i)}\big)^2}{\sum_i a^{(i)}}.$$
#
# ### Exercise: the weighted cost


# %%
def weighted_cost(X, t, a, w, b):
    """X: (N, D); t and a: (N,); w: (D,); b: a number. Returns a number."""
    ### BEGIN SOLUTION
    return 0.5 * np.average((X @ w + b - t) ** 2, weights=a)
    ### END SOLUTION


# %%
check(weighted_cost)

# %% [markdown]
# ### Exercise: the weighted fit
#
# Set the gradient of this cost to zero, as in notebook 1, and solve for the parameters. The
# examples with $a^{(i)} > 0$ always determine a single answer.


# %%
def weighted_fit(X, t, a):
    """X: (N, D), with no column of ones; t and a: (N,). Returns (w, b): (D,) and a number."""
    ### BEGIN SOLUTION
    design = np.column_stack([np.ones(len(X)), X])
    solution = np.linalg.lstsq(design * np.sqrt(a)[:, None], t * np.sqrt(a))[0]
    return solution[1:], solution[0]
    ### END SOLUTION


# %%
check(weighted_fit)

# %% [markdown]
# ### Question: noisy instruments
#
# The target of example $i$ has Gaussian noise with a known standard deviation $\sigma^{(i)}$. Which
# importances make the weighted fit the maximum-likelihood fit?
#
# - **(a)** $\sigma^{(i)}$
# - **(b)** $1 / \sigma^{(i)}$
# - **(c)** $1 / (\sigma^{(i)})^2$
# - **(d)** Equal ones

# %%
### BEGIN SOLUTION
importance_for_noise = "c"
### END SOLUTION

# %%
check(importance_for_noise=importance_for_noise)

# %% [markdown]
# ## 2. Letting the residuals choose
#
# One wrongly typed target is enough to drag a least-squares line:

# %%
x, t = ll.datasets.line()
t_corrupted = t.copy()
t_corrupted[-1] *= 10
show(clean_slope=ll.fit(x, t).w, corrupted_slope=ll.fit(x, t_corrupted).w)

# %% [markdown]
# Huber's remedy is to down-weight examples that lie far from the fit. With a threshold $\delta > 0$, an
# example with residual $r$ gets the importance 1 if $|r| \leq \delta$, and $\delta / |r|$ otherwise.
#
# ### Exercise: Huber's importances


# %%
def huber_importances(r, delta):
    """r: (N,) residuals, which may be zero; delta > 0. Returns an array of shape (N,)."""
    ### BEGIN SOLUTION
    return delta / np.maximum(np.abs(r), delta)
    ### END SOLUTION


# %%
check(huber_importances)

# %% [markdown]
# ### Exercise: iteratively reweighted least squares
#
# The importances need a fit, and the fit needs importances, so we alternate. Start from the ordinary
# least-squares fit. Then, `rounds` times, compute the importances from the current residuals and fit
# again with them. With `rounds=0` the result is ordinary least squares.


# %%
def robust_fit(X, t, delta, rounds):
    """X: (N, D); t: (N,); delta > 0; rounds ≥ 0. Returns (w, b): (D,) and a number."""
    ### BEGIN SOLUTION
    w, b = weighted_fit(X, t, np.ones(len(t)))
    for _ in range(rounds):
        w, b = weighted_fit(X, t, huber_importances(X @ w + b - t, delta))
    return w, b
    ### END SOLUTION


# %%
check(robust_fit)

# %% [markdown]
# ### In your own words
#
# Try `robust_fit(x[:, None], t_corrupted, 1.0, 20)`. Then corrupt the last *input* instead of the
# last target, by setting it to 300, and try again. Explain the difference.

# %% [markdown]
# **Your answer (`outlier_in_x`):**
#
# ### BEGIN SOLUTION
# With a corrupted target the robust slope is close to the clean one: that example has a large
# residual and so a small importance. With a corrupted input it is not. A point far out in x has such
# leverage that the line passes close to it, so its residual is small and it is never down-weighted.
# ### END SOLUTION

# %%
progress("ASSIGNMENT")
