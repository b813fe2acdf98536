# %% [markdown]
# # 4. Bias and variance
#
# In [notebook 2](02_basis_expansion.ipynb) the error on new data fell and then rose as the degree
# grew. In [notebook 3](03_regularization.ipynb) it did the same as $\lambda$ shrank. Why always a U,
# and why does it never reach zero? The error turns out to be a sum of three parts, each with its own
# cause and its own cure.
#
# **After this notebook you can**
#
# - compute an expectation and a variance, and use their rules;
# - split the expected squared error into bias², variance and irreducible error;
# - measure each term by simulation, and say how $\lambda$, the degree and more data move it.
#
# **Time:** about 75 minutes for the core, and 50 more for the optional sections.
# **You need:** notebooks 2 and 3. School probability is enough.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb04_bias_variance as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. The training set that you might have had
#
# Your training set is partly an accident. Measure again, and the noise will be different, and so
# will the fit. Here are three training sets from the same sinusoid, each fitted with a straight line
# and with a polynomial of degree 9.

# %%
figures.three_training_sets()

# %% [markdown]
# Both models differ from the dashed curve, in different ways. The line makes much the *same* error
# every time: that will be its **bias**. The polynomial makes a *different* error every time,
# because it follows the noise: that will be its **variance**. To put numbers on these, we need a
# way to talk about the average over all the training sets that we might have had.
#
# ## 2. Expectation and variance
#
# A **random variable** is a number that depends on chance, such as the number $a$ that a die shows. Its
# **expectation** $\mathbb{E}[a]$ is its average in the long run. Its **variance** is its expected
# squared distance from that center:
#
# $$\operatorname{Var}[a] = \mathbb{E}\big[(a - \mathbb{E}[a])^2\big].$$
#
# The square root of the variance is the **standard deviation**, a typical distance in the units of
# $a$. When we cannot work these out exactly, we can *simulate*: draw many values, and take plain
# means. Here are both ways for a fair die.

# %%
center = (1 + 2 + 3 + 4 + 5 + 6) / 6
show(exact_expectation=center, exact_variance=sum((k - center) ** 2 / 6 for k in range(1, 7)))

rolls = np.random.default_rng(0).integers(1, 7, size=100_000)
show(simulated_expectation=rolls.mean(), simulated_variance=np.mean((rolls - rolls.mean()) ** 2))

# %% [markdown]
# No roll ever shows 3.5: an expectation need not be a value that you expect to see.
#
# ### Exercise: a loaded die
#
# Compute both quantities exactly, for values that need not be equally likely. Say that $a$ takes the
# value $a_k$ with probability $p_k$.
#
# 1. In 1,000 trials, about how many times does $a_k$ turn up? What, then, is the mean of all 1,000
#    results?
# 2. The variance is an expectation too. Of which values, and with which probabilities?
#
# <details>
# <summary>Compare your step 1</summary>
#
# About $1000\, p_k$ times. Add up the results and divide by 1,000, and you have
#
# $$\mathbb{E}[a] = \sum_k p_k\, a_k.$$
#
# </details>


# %%
def expectation_and_variance(values, probabilities):
    """The expectation and variance of a random variable.

    It equals values[k] with probability probabilities[k]. Both have shape (K,), and the
    probabilities add up to 1. Returns (expectation, variance), two numbers.
    """
    ### BEGIN SOLUTION
    expectation = probabilities @ values
    return expectation, probabilities @ (values - expectation) ** 2
    ### END SOLUTION


# %%
check(expectation_and_variance)

# %% [markdown]
# ### Three rules and an identity
#
# Let $a$ and $a'$ be random, and $c$ a fixed number. Two random variables are **independent** if
# knowing one tells you nothing about the other, as with two dice.
#
# 1. Expectations behave like any average: $\mathbb{E}[a + a'] = \mathbb{E}[a] + \mathbb{E}[a']$,
#    $\mathbb{E}[ca] = c\,\mathbb{E}[a]$ and $\mathbb{E}[c] = c$.
# 2. Stretching by $c$ stretches squared distances by $c^2$, and shifting leaves them alone:
#    $\operatorname{Var}[ca] = c^2 \operatorname{Var}[a]$ and $\operatorname{Var}[a + c] = \operatorname{Var}[a]$.
# 3. *If they are independent*, $\mathbb{E}[aa'] = \mathbb{E}[a]\,\mathbb{E}[a']$, and variances add:
#    $\operatorname{Var}[a + a'] = \operatorname{Var}[a] + \operatorname{Var}[a']$.
#
# So doubling one die should give four times the variance, but adding two dice only twice, because
# a high roll is often offset by a low one. NumPy's `var` computes a variance.

# %%
other_rolls = np.random.default_rng(1).integers(1, 7, size=100_000)
show(3, one_die=rolls.var(), doubled=(2 * rolls).var(), two_dice=(rolls + other_rolls).var())

# %% [markdown]
# Now for the question that this notebook turns on: how far, in expected square, is a random $a$ from
# a fixed number $c$? Write $m = \mathbb{E}[a]$, and go from $c$ to $a$ by way of $m$:
#
# $$\begin{aligned} (a - c)^2 &= \big((a - m) + (m - c)\big)^2 \\
# &= (a - m)^2 + 2\,(m - c)(a - m) + (m - c)^2. \end{aligned}$$
#
# Take the expectation of each term, by rule 1. The first gives the variance. The last is not random.
# The middle one vanishes, because $\mathbb{E}[a - m] = m - m = 0$. That leaves
#
# $$\mathbb{E}\big[(a - c)^2\big] = \big(\mathbb{E}[a] - c\big)^2 + \operatorname{Var}[a]. \qquad (\star)$$
#
# In words: **expected squared distance is squared offset plus variance.**
#
# ### Question: kitchen scales
#
# You weigh a 100 g mass many times on some cheap scales. The readings average 103 g, with a standard
# deviation of 2 g. What is the expected squared error of one reading, in squared grams?

# %%
### BEGIN SOLUTION
scales_squared_error = 13
### END SOLUTION

# %%
check(scales_squared_error=scales_squared_error)

# %% [markdown]
# ## 3. The three parts of the error
#
# Suppose that targets come from a true curve $h$, plus noise:
#
# $$t = h(x) + \varepsilon, \qquad \mathbb{E}[\varepsilon] = 0, \qquad \operatorname{Var}[\varepsilon] = \sigma^2.$$
#
# Fix one test input $x$. Two things are random. The new target $t$ depends on its own noise. Our
# prediction $y$ depends on which training set $\mathcal{D}$ we happened to get. The new example was
# not in the training set, so the two are independent. We want the expected squared error. (We drop
# the loss's $\tfrac12$ in this notebook; it would only halve every term.)
#
# **Step 1: take out the noise.** The residual is $y - t = (y - h) - \varepsilon$, so
#
# $$\mathbb{E}\big[(y - t)^2\big] = \mathbb{E}\big[(y - h)^2\big] - 2\,\mathbb{E}\big[(y - h)\,\varepsilon\big] + \mathbb{E}\big[\varepsilon^2\big].$$
#
# By rule 3 the middle expectation is $\mathbb{E}[y - h]\,\mathbb{E}[\varepsilon] = 0$. The last is
# the variance $\sigma^2$, because $\varepsilon$ is centered on 0. Already we learn something: the best
# possible prediction is $y = h(x)$, and it still has an expected squared error of $\sigma^2$. No
# model can remove this part, so it is called the **irreducible error**, or simply the noise. As
# $h(x) = \mathbb{E}[t]$, **the squared error asks us to predict the mean target** at each input.
#
# **Step 2: split what is left.** The truth $h$ is fixed and $y$ is random, so $(\star)$ applies to
# $\mathbb{E}[(y - h)^2]$. With $\bar y = \mathbb{E}[y]$, the prediction averaged over training sets,
#
# $$\mathbb{E}\big[(y - t)^2\big] = \underbrace{(\bar y - h)^2}_{\text{bias}^2}
# + \underbrace{\mathbb{E}\big[(y - \bar y)^2\big]}_{\text{variance}}
# + \underbrace{\sigma^2}_{\text{irreducible error}}.$$
#
# **Step 3: average over the inputs.** This holds at every $x$, so it holds for the averages over the
# test inputs too. (Books write that average as an integral, $\int \dots\, p(x)\, \mathrm{d}x$, in
# which $p(x)$ says how common each input is.) This is the **bias-variance decomposition**.
#
# | term | compares | is large when |
# |---|---|---|
# | **bias²** | the average fit with the truth | the method is too rigid: it underfits |
# | **variance** | each fit with the average fit | the method follows the noise: it overfits |
# | irreducible error | the new target with the truth | the inputs do not determine the target |
#
# Bias and variance belong to a *method*, not to any one fit. "Bias" is a statistician's word for a
# systematic error.
#
# ### Question: which bias?
#
# You fit a line to one training set and find $b = 5$. What does that tell you about the
# decomposition?
#
# - **(a)** The bias² term is 25, the square of $b$.
# - **(b)** The fitted line is 5 too high on average.
# - **(c)** It says nothing about any term.
# - **(d)** The variance is small, as the bias is so large.

# %%
### BEGIN SOLUTION
which_bias = "c"
### END SOLUTION

# %%
check(which_bias=which_bias)

# %% [markdown]
# <details>
# <summary>Once you have answered: a warning about the word</summary>
#
# The bias of the decomposition is **not the intercept $b$**, which has the same name by bad luck.
#
# </details>
#
# ### Question: from notebook 2
#
# Degree 9 is fitted to ten examples, with no penalty. Keep the ten inputs, and redraw the noise again
# and again. What is the variance of the prediction at one of those ten inputs?
#
# - **(a)** $\sigma^2$, since the curve passes through that one target
# - **(b)** $0$, since the training error is zero in every fit
# - **(c)** $\sigma^2 / 10$, since the fit averages over all ten targets
# - **(d)** Far above $\sigma^2$, since the weights are so enormous

# %%
### BEGIN SOLUTION
variance_of_an_interpolant = "a"
### END SOLUTION

# %%
check(variance_of_an_interpolant=variance_of_an_interpolant)

# %% [markdown]
# ## 4. Measuring the terms
#
# For curves we simulate, with an experiment from Bishop's *Pattern Recognition and Machine Learning*.
# Make $F = 100$ training sets of $N = 25$ examples, from $h(x) = \sin 2\pi x$ and noise with
# $\sigma = 0.3$. Fit each by ridge regression, with 24 radial basis functions and $b$: 25 parameters
# in all. A mean over the $F$ fits then stands in for each expectation. Our training sets all share the
# same evenly spaced inputs, so that the noise is the only thing that differs between them.
#
# First, a loop that follows the prediction at a single test input, $x = 0.25$, where the truth is 1.
# Like Bishop, we give $\lambda$ by its natural logarithm: $\ln \lambda = -8$ is a weak penalty, and
# $-0.5$ a strong one.

# %%
x = np.linspace(0, 1, 25)
noise = np.random.default_rng(0).normal(scale=0.3, size=(100, 25))  # scale is σ
T = ll.datasets.sine(x) + noise  # one row for each training set

for ln_lam in [-8, -3.5, -0.5]:
    at_peak = []
    for t in T:
        model = ll.fit(x, t, features=ll.Gaussian(24), regularizer=ll.L2(np.exp(ln_lam)))
        at_peak.append(model.predict([0.25])[0])
    print(
        f"ln λ = {ln_lam:4}: average {np.mean(at_peak):.2f}, "
        f"standard deviation {np.std(at_peak):.2f}"
    )

# %% [markdown]
# With a small $\lambda$ the predictions are centered near 1 but scatter widely. With a large one they
# agree closely, on the wrong answer. Here is the same thing at every $x$.

# %%
figures.fits_and_average()

# %% [markdown]
# Read the variance from the top row, as the spread of the fits. Read the bias from the bottom
# row, as the distance between the two curves. On the left every single fit is poor, and yet their
# average is almost perfect: their oscillations come from the noise, and cancel. On the right the
# penalty flattens every fit in the same way, and no averaging can undo that.
#
# ### Exercise: bias²
#
# Collect the predictions in a table $\mathbf{Y}$, with **one row for each of the $F$ fits and one
# column for each of $P$ test inputs**. Turn the bias² of section 3 into a computation on this table.
#
# 1. What stands in for $\bar y = \mathbb{E}[y]$ at each test input? What shape has it?
# 2. There is a subtraction, a square and an average over the inputs still to do. In which order? A
#    fit that is too high here and too low there must not come out as unbiased.
#
# To average in one direction only, give `mean` an `axis`. The axis that you name is the one that
# disappears:

# %%
A = np.array([[1, 2, 3], [5, 6, 7]])
show(everything=A.mean(), axis_0=A.mean(axis=0), axis_1=A.mean(axis=1))


# %%
def squared_bias(Y, h):
    """The squared difference between the average fit and the truth, averaged over the test inputs.

    Y: (F, P), one row for each fit. h: (P,), the truth at the test inputs. Returns a number.
    """
    ### BEGIN SOLUTION
    average_fit = Y.mean(axis=0)
    return np.mean((average_fit - h) ** 2)
    ### END SOLUTION


# %%
check(squared_bias)

# %% [markdown]
# The function below makes the table $\mathbf{Y}$ for any $\lambda$.

# %%
x_test = np.linspace(0, 1, 100)
h = ll.datasets.sine(x_test)


def compute_predictions(ln_lam):
    """Given a column of targets for each training set, ll.fit makes all the fits at once."""
    fits = ll.fit(x, T.T, features=ll.Gaussian(24), regularizer=ll.L2(np.exp(ln_lam)))
    return fits.predict(x_test).T


# %% [markdown]
# ### Exercise: fix the variance
#
# The variance compares each fit with the average fit, and does not need the truth at all.
# Here is an attempt that looks reasonable. But give it three fits that agree exactly, and it reports
# that they vary.


# %%
def buggy_variance(Y):
    return np.mean((Y - Y.mean()) ** 2)


identical_fits = np.array([[0.0, 1.0, 0.0, -1.0]] * 3)
show(should_be_zero=buggy_variance(identical_fits))

# %% [markdown]
# Work out what it measures instead, and write a version that is right.


# %%
def prediction_variance(Y):
    """The variance of the F predictions at each test input, averaged over the test inputs.

    Y: (F, P), one row for each fit. Use plain means, as for the die. Returns a number.
    """
    ### BEGIN SOLUTION
    return np.mean((Y - Y.mean(axis=0)) ** 2)
    ### END SOLUTION


# %%
check(prediction_variance)

# %% [markdown]
# **Predict first:** sketch bias² and variance against $\ln \lambda$. Is their sum least where the bias²
# is least, where the variance is least, or somewhere else?


# %%
@put_to_work
def plot_trade_off(squared_bias, prediction_variance):
    ln_lams = np.arange(-10, 0, 0.5)
    tables = [compute_predictions(ln_lam) for ln_lam in ln_lams]
    biases = np.array([squared_bias(Y, h) for Y in tables])
    variances = np.array([prediction_variance(Y) for Y in tables])
    show(least_sum_at_ln_lam=ln_lams[np.argmin(biases + variances)])

    plt.figure(figsize=(5.5, 3))
    plt.plot(ln_lams, biases, "-.", label="bias²")
    plt.plot(ln_lams, variances, "--", label="variance")
    plt.plot(ln_lams, biases + variances, color="black", label="their sum")
    plt.xlabel("ln λ")
    plt.ylabel("squared error")
    plt.legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# As $\lambda$ grows the variance falls, and the bias², at first too small to see, climbs steeply. The
# left arm of the U is variance, and the right arm is bias. Its lowest point is near
# $\ln \lambda = -3.5$, where neither term is at its least.
#
# </details>
#
# ### Question: a broken run
#
# A classmate repeats the experiment at $\ln \lambda = -8$, and reports a method with no variance at
# all. Here are 20 of their fits. Study the symptoms before the code.

# %%
their_fits = []
for _ in range(20):
    inputs, targets = ll.datasets.sinusoid(N=25, noise=0.3, seed=0)
    their_model = ll.fit(inputs, targets, features=ll.Gaussian(24), regularizer=ll.L2(np.exp(-8)))
    their_fits.append(their_model.predict(x_test))

plt.figure(figsize=(5.5, 3))
plt.plot(x_test, h, "--", label="true curve")
plt.plot(x_test, np.transpose(their_fits), color="grey", linewidth=0.6)
plt.xlabel("x")
plt.ylabel("prediction y")
plt.legend()
plt.show()

# %% [markdown]
# What is wrong?
#
# - **(a)** The penalty is so strong that it forces all the fits together.
# - **(b)** Twenty fits are too few for any variance to show.
# - **(c)** The training sets all have the same inputs.
# - **(d)** The training sets all have the very same noise.

# %%
### BEGIN SOLUTION
study_with_no_variance = "d"
### END SOLUTION

# %%
check(study_with_no_variance=study_with_no_variance)

# %% [markdown]
# ## 5. The trade-off
#
# `ll.bias_variance` runs this experiment. Below, drag
# the marker along the sum, and watch the spread of the fits. The sum now includes the irreducible
# error, which lifts the whole U. At every $\lambda$, the measured test error agrees with it.

# %%
figures.trade_off()

# %% [markdown]
# That the terms add up is a theorem. That one falls whenever the other rises is only a tendency. For
# instance, if the training *inputs* are redrawn as well, the variance can rise again at large
# $\lambda$: a flattened fit depends on whether the inputs fell on the crest or in the trough.
#
# ### More data, less noise
#
# The best $\lambda$ depends on the data as well as on the model.
#
# **Predict first:** with more examples, will the best $\lambda$ be larger or smaller? And with more
# noise? To change the noise, drag its dotted line.

# %%
figures.data_and_noise()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Raise $N$, and the fits draw together. There is less variance to reduce, so the star moves left, to a
# weaker penalty, and sinks towards the dotted line of the irreducible error without ever crossing
# it. Raise $\sigma$, and that line rises, the variance rises with it, and the star moves right. Few
# or noisy examples call for strong regularization; many clean ones can support a flexible model.
#
# </details>
#
# ### Question: four times the data
#
# You go from 100 examples to 400, and keep a fairly large $\lambda$, say $\ln \lambda = -2$. Which
# terms fall to about a quarter of what they were?
#
# - **(a)** The noise, but neither of the other two terms
# - **(b)** The bias² and the variance, but not the noise
# - **(c)** The bias², the variance and the noise alike
# - **(d)** The variance, but not the other two

# %%
### BEGIN SOLUTION
more_data_same_lambda = "d"
### END SOLUTION

# %%
check(more_data_same_lambda=more_data_same_lambda)

# %% [markdown]
# ### Your experiment: bias or variance?
#
# A colleague hands you a learning method as a function, without its source.
# **Is the error that it could avoid mostly bias², or mostly variance?** You know the true curve and
# the noise, so you can find out.
#
# Design the experiment, and write it as a function. Return the verdict, and your estimates of both
# terms. Each estimate must be accurate to 15% of the two terms' sum, and it is up to you to make it
# so. You may use your earlier functions. Draw all your random numbers from `rng`.


# %%
def find_dominant_term(learner, h, sigma, rng):
    """Whether bias² or variance is the larger part of a learning method's error.

    learner: a function. Given one training set's targets, shape (P,), it fits a model and returns
    its predictions at the same P inputs. h: (P,), the truth at those inputs.
    sigma: the standard deviation of the Gaussian noise in a target. rng: a NumPy generator.
    Returns (term, bias_squared, variance): "bias" or "variance", and two numbers.
    """
    ### BEGIN SOLUTION
    predictions = []
    for _ in range(200):
        noisy_targets = h + rng.normal(scale=sigma, size=len(h))
        predictions.append(learner(noisy_targets))
    Y = np.array(predictions)
    bias_squared, variance = squared_bias(Y, h), prediction_variance(Y)
    term = "bias" if bias_squared > variance else "variance"
    return term, bias_squared, variance
    ### END SOLUTION


# %%
check(find_dominant_term)


# %% [markdown]
# Your experiment now examines three methods on our 25 inputs. The last is not a linear model of $x$ at
# all: it predicts the mean target of the three nearest examples.


# %%
@put_to_work
def diagnose_three_methods(find_dominant_term):
    nearest = np.argsort(np.abs(np.arange(25)[:, None] - np.arange(25)), kind="stable")[:, :3]
    learners = {
        "degree 1": lambda t: np.polyval(np.polyfit(x, t, 1), x),
        "degree 9": lambda t: np.polyval(np.polyfit(x, t, 9), x),
        "3 neighbors": lambda t: t[nearest].mean(axis=1),
    }
    for name, learner in learners.items():
        rng = np.random.default_rng(0)
        term, bias_squared, variance = find_dominant_term(learner, ll.datasets.sine(x), 0.3, rng)
        print(f"{name:<12} bias² {bias_squared:.3f}, variance {variance:.3f}: mostly {term}")


# %% [markdown]
# The line needs more flexibility. The other two need more examples, or more smoothing.
#
# ### With real data
#
# We could measure these terms because we knew $h$ and could make training sets at will. In practice you
# have one training set and no $h$, so you still choose $\lambda$ or $M$ on validation data, as in
# notebooks 2 and 3. What the decomposition gives you is a diagnosis. A validation error far above the
# training error points to variance. Two errors that are high and close together point to bias, or
# to irreducible error.
#
# ### In your own words
#
# Two teams fit the same data, in which the noise is known to have variance 1. Team A's MSEs are 3.9
# on the training set and 4.1 on the validation set. Team B's are 0.2 and 4.1. Each can collect more
# examples or change $\lambda$. What would you advise each to do, and why? How low can they hope to
# get?

# %% [markdown]
# **Your answer (`bias_or_variance`):**
#
# ### BEGIN SOLUTION
# Team A's errors are close together and far above the irreducible error, so most of their error is
# bias². They should lower $\lambda$, or add features; more examples would mainly cut the variance,
# which is already small. Team B's training error is below the noise, so their model has fitted the
# noise, and the large difference between the two errors points to variance. They should raise
# $\lambda$, which adds some bias, or collect more examples, which does not. Neither can expect an
# error below 1 on new data, since even the true curve has that.
# ### END SOLUTION

# %% [markdown]
# That is the end of the core. The next five sections can be taken in any order.
#
# ## 6. Shrinking a mean (optional)
#
# Take the smallest learning problem there is. There are no inputs, the truth is one number $h$, and we
# have $N$ independent noisy targets. The natural prediction is their mean, which is right on average.
# Another estimator *shrinks* the mean by a factor $c$, as ridge shrinks a weight:
#
# $$y = c \cdot \frac1N \sum_{i=1}^{N} t^{(i)}.$$
#
# We simulate it with $h = 1$, $\sigma = 2$ and $N = 4$.
#
# **Predict first:** can a prediction that is too small on average beat one that is right on average?

# %%
rng = np.random.default_rng(0)
training_sets = 1 + rng.normal(scale=2, size=(200_000, 4))  # one row for each training set
new_targets = 1 + rng.normal(scale=2, size=200_000)

for c in [1, 0.75, 0.5, 0.25, 0]:
    y = c * training_sets.mean(axis=1)
    print(f"c = {c:4.2f}: MSE {np.mean((y - new_targets) ** 2):.1f}")

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# It can. Halving the mean lowers the error from 5.0 to 4.5: we add a little bias², and remove more
# variance. Shrink further and the bias² grows faster than the variance falls. This is the U, with
# nothing else in the way.
#
# </details>
#
# ### Exercise: the terms on paper
#
# Use the three rules to find $\mathbb{E}[y]$ and $\operatorname{Var}[y]$ for the shrunk mean, and from
# them the three terms. Write formulas, not a simulation.


# %%
def shrunk_mean_terms(c, h, sigma, N):
    """The exact decomposition for y = c × (the mean of N independent targets).

    Every target, the new one included, has expectation h and standard deviation sigma.
    Returns (bias_squared, variance, noise), three numbers.
    """
    ### BEGIN SOLUTION
    return (c * h - h) ** 2, c**2 * sigma**2 / N, sigma**2
    ### END SOLUTION


# %%
check(shrunk_mean_terms)

# %% [markdown]
# If your formulas are right, their sum passes through the simulated errors.


# %%
@put_to_work
def compare_formulas_with_simulation(shrunk_mean_terms):
    factors = np.linspace(0, 1, 21)
    terms = np.array([shrunk_mean_terms(c, 1.0, 2.0, 4) for c in factors])
    means = training_sets.mean(axis=1)
    simulated = [np.mean((c * means - new_targets) ** 2) for c in factors[::5]]
    show(best_c=factors[np.argmin(terms.sum(axis=1))])

    plt.figure(figsize=(5.5, 3))
    plt.plot(factors, terms.sum(axis=1), label="sum of your terms")
    plt.plot(factors[::5], simulated, "o", label="simulated")
    plt.xlabel("shrinking factor c")
    plt.ylabel("expected squared error")
    plt.legend()
    plt.show()


# %% [markdown]
# ### Question: an enormous penalty
#
# In the experiment of section 4, what does the variance approach as $\lambda \to \infty$?
#
# - **(a)** $0$, since every weight is driven to zero
# - **(b)** $\sigma^2 / N$, that of a mean of $N$ targets
# - **(c)** $\sigma^2$, since no method can get below the noise
# - **(d)** Infinity, since the error grows with the penalty

# %%
### BEGIN SOLUTION
variance_at_huge_lambda = "b"
### END SOLUTION

# %%
check(variance_at_huge_lambda=variance_at_huge_lambda)

# %% [markdown]
# ## 7. The same study for the degree (optional)
#
# Nothing in the derivation mentioned ridge. It applies to anything that makes a model more or less
# flexible, such as the degree $M$ of a polynomial.
#
# ### Exercise: your own study
#
# For each degree, fit every training set with `ll.fit(x, t, features=ll.Polynomial(M))`, predict at
# the test inputs, and measure the two terms. You may use your earlier functions, but not
# `ll.bias_variance`.


# %%
def degree_study(x, T, x_test, h, degrees):
    """Bias² and variance of unpenalized polynomial fits, defined as in section 4.

    x: (N,), the training inputs. T: (F, N), one row of targets for each training set.
    x_test: (P,). h: (P,), the truth at x_test. degrees: a list of whole numbers.
    Returns (bias_squared, variance): two lists or arrays, in the order of `degrees`.
    """
    ### BEGIN SOLUTION
    bias_squared, variance = [], []
    for M in degrees:
        Y = np.array([ll.fit(x, t, features=ll.Polynomial(M)).predict(x_test) for t in T])
        bias_squared.append(squared_bias(Y, h))
        variance.append(prediction_variance(Y))
    return bias_squared, variance
    ### END SOLUTION


# %%
check(degree_study)

# %% [markdown]
# Here is your study, on the first 40 training sets of section 4.


# %%
@put_to_work
def study_each_degree(degree_study):
    return figures.by_degree(degree_study(x, T[:40], x_test, h, list(range(10))))


# %% [markdown]
# Flexibility now grows to the right, so the roles are mirrored: bias dominates on the left and
# variance on the right. Every extra weight adds variance, whether it is useful or not. The bias²
# falls in steps, because the sinusoid's right half is its left half upside down. Odd powers of
# $x - \tfrac12$ share that symmetry, but even powers do not, and so are no help. Degrees 3 and 5
# nearly tie, with different mixtures of the two terms.
#
# Most of the bias² that is left from degree 5 on is not real. An average of only $F$ fits keeps $1/F$
# of their variance, and our measurement counts that as bias².
#
# ## 8. If you compare with the book (optional)
#
# Bishop adds the penalty to the *sum* of the losses, and we add it to
# their *mean*. So his $\lambda$ is $N$ times ours, and his $\ln \lambda$ is ours plus $\ln N$:

# %%
show(2, ln_N=np.log(25), bishops_ln_lam=np.array([-8, -3.5, -0.5]) + np.log(25))

# %% [markdown]
# ## 9. Expectation and variance in pictures (optional)
#
# This die shows a six half of the time. Does its running average settle where your
# `expectation_and_variance` says?


# %%
@put_to_work
def roll_a_loaded_die(expectation_and_variance):
    faces, probabilities = np.arange(1.0, 7.0), np.array([0.1, 0.1, 0.1, 0.1, 0.1, 0.5])
    expectation, variance = expectation_and_variance(faces, probabilities)
    throws = np.random.default_rng(0).choice(faces, p=probabilities, size=10_000)
    show(3, expectation=expectation, mean_of_throws=throws.mean())
    show(3, variance=variance, variance_of_throws=throws.var())

    counts = np.arange(1, 10_001)
    plt.figure(figsize=(5.5, 3))
    plt.semilogx(counts, np.cumsum(throws) / counts, label="average so far")
    plt.axhline(expectation, color="black", linestyle="--", label="expectation")
    plt.minorticks_off()
    plt.xlabel("throws")
    plt.ylabel("value")
    plt.legend()
    plt.show()


# %% [markdown]
# Here is the identity $(\star)$ of section 2 as a picture. The random $a$ is a reading
# from some scales, picked at random from those shown, and $c$ is the true mass of 100 g. Drag the
# readings, or click to add more.
#
# **Predict first:** can the error be large while the variance is zero? Can it be large while the
# offset is zero?

# %%
figures.offset_and_scatter()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Heap the readings together away from 100 g, and all the error is offset. Spread them evenly on both
# sides of it, and all the error is variance. Wherever you put them, the two bars are equally long.
#
# </details>
#
# ## 10. Testing the decomposition (optional)
#
# ### Exercise: does it add up?
#
# We can put the derivation to the test. Give each fit of section 4 fresh noisy targets at the test
# inputs, and *measure* the MSE over all fits and inputs. The decomposition *predicts* that number
# without seeing those targets. Compute both; you may call your `squared_bias` and
# `prediction_variance`.


# %%
def error_two_ways(Y, T_test, h, sigma):
    """The test error, as measured and as the decomposition predicts it. Neither has a ½.

    Y: (F, P), the predictions. T_test: (F, P), a fresh noisy target for each prediction.
    h: (P,), the truth. sigma: the standard deviation of the noise.
    Returns (measured, predicted), two numbers.
    """
    ### BEGIN SOLUTION
    measured = np.mean((Y - T_test) ** 2)
    return measured, squared_bias(Y, h) + prediction_variance(Y) + sigma**2
    ### END SOLUTION


# %%
check(error_two_ways)

# %% [markdown]
# On the check's tiny tables the two numbers can be far apart, because the identity is about
# expectations, and a few rolls of a die need not average 3.5. Here they are with 100 fits and 100 test
# inputs.


# %%
@put_to_work
def compare_measured_and_predicted(error_two_ways):
    T_test = h + np.random.default_rng(1).normal(scale=0.3, size=(100, 100))
    for ln_lam in [-8, -3.5, -0.5]:
        measured, predicted = error_two_ways(compute_predictions(ln_lam), T_test, h, 0.3)
        print(f"ln λ = {ln_lam:4}: measured {measured:.3f}, predicted {predicted:.3f}")


# %% [markdown]
# ## Summary
#
# - The expected squared error has three parts: bias², variance and irreducible error.
# - Bias compares the average fit with the truth. Variance compares each fit with the average fit.
# - A larger $\lambda$ or a lower degree usually trades variance for bias, and some bias is worth having.
# - More examples cut the variance. No choice of model removes the irreducible error.
#
# | symbol | meaning |
# |---|---|
# | $\mathbb{E}[a]$, $\operatorname{Var}[a]$ | expectation and variance of a random variable |
# | $h(x)$ | the truth: the expected target at $x$ |
# | $\varepsilon$, $\sigma$ | the noise in a target, and its standard deviation |
# | $\mathcal{D}$ | a training set |
# | $\bar y$ | the prediction averaged over training sets |
# | $\bar y - h$ | the bias, which is not the intercept $b$ |
# | $\mathbf{Y}$ | the predictions of $F$ fits at $P$ test inputs, shape $(F, P)$ |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Squared offset plus variance.** For a random number $a$ and a fixed number $c$.
#
# $$\mathbb{E}\big[(a - c)^2\big] = \big(\mathbb{E}[a] - c\big)^2 + \operatorname{Var}[a]$$
#
# **Bias-variance decomposition.** At one input, $h$ is the truth, $\sigma^2$ is the variance of the
# noise, and $\bar y$ is the prediction $y$ averaged over training sets. All are numbers.
#
# $$\begin{aligned} \mathbb{E}\big[(y - t)^2\big] &= (\bar y - h)^2 && \text{bias}^2 \\
# &+ \operatorname{Var}[y] && \text{variance} \\ &+ \sigma^2 && \text{irreducible} \end{aligned}$$
#
# **Measured bias².** $\mathbf{Y}$, shape $(F, P)$, holds the predictions of $F$ fits at $P$ inputs.
# Its mean row $\bar{\mathbf{y}}$ and the truth $\mathbf{h}$ have shape $(P,)$.
#
# $$\text{bias}^2 = \frac1P \|\bar{\mathbf{y}} - \mathbf{h}\|^2$$
#
# **Measured variance.** $\mathbf{y}_f$, shape $(P,)$, is row $f$ of $\mathbf{Y}$.
#
# $$\text{variance} = \frac{1}{FP} \sum_{f=1}^{F} \|\mathbf{y}_f - \bar{\mathbf{y}}\|^2$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, section 3.2: this experiment, and the
#   decomposition written with integrals.
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*,
#   section 2.2.2: how the U changes with the shape of the true curve.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 7.3: the
#   terms worked out for linear models and for nearest neighbors.

# %%
progress("04_bias_variance")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(4)
