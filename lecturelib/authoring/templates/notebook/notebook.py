# %% [markdown]
# # ASSIGNMENT
#
# Each `check` tries your answer on a few sample cases; grading uses others too. Save the notebook
# and hand in the `.ipynb` file.

# %%
import numpy as np

from lecturelib.notebook import check, hint, load_checks, progress

load_checks("ASSIGNMENT")

# %%
### PRIVATE
# Students receive no cell that starts with the line above.
from lecturelib.checking import Case, Lesson

lesson = Lesson("ASSIGNMENT")

# %% [markdown]
# ### Exercise: the worst residual
#
# Return the size of the largest error that a linear model makes, $\max_i |y^{(i)} - t^{(i)}|$.


# %%
def worst_residual(X, t, w, b):
    """X: (N, D), t: (N,), w: (D,), b: a number. Returns a number."""
    ### BEGIN SOLUTION
    return np.max(np.abs(X @ w + b - t))
    ### END SOLUTION


# %%
### PRIVATE
exercise = lesson.exercise("worst_residual", points=2, hints=["Compute all N residuals first."])


@exercise.cases
def _(rng):
    for N, D in [(5, 3), (3, 2), (20, 4)]:
        X, w = rng.normal(size=(N, D)), rng.normal(size=D)
        yield Case(X, rng.normal(size=N), w, rng.normal())
    yield Case(X, X @ w + 9, w, 1.0, note="every prediction is too low")


@exercise.mistake("signed", "A large negative residual is a large error too.")
def _(X, t, w, b):
    return np.max(X @ w + b - t)


# %%
check(worst_residual)

# %% [markdown]
# ### Exercise: counting outliers
#
# Return how many of the residuals are larger in size than `limit`.


# %%
def count_outliers(residuals, limit):
    ### BEGIN SOLUTION
    return int(np.sum(np.abs(residuals) > limit))
    ### END SOLUTION


# %%
### TEST outlier_tests points=2
assert count_outliers(np.array([0.5, 3.0, 4.0]), 1) == 2
### BEGIN HIDDEN TESTS
assert count_outliers(np.array([-3.0, 1.0, 0.0]), 1) == 1
### END HIDDEN TESTS

# %% [markdown]
# ### In your own words
#
# Why might the worst residual be a poor cost to minimize?

# %% [markdown]
# **Your answer (`worst_as_cost`):**
#
# ### BEGIN SOLUTION
# A single wrongly recorded example decides the whole fit.
# ### END SOLUTION

# %%
### PRIVATE
lesson.written("worst_as_cost", points=2)

# %%
progress("ASSIGNMENT")
