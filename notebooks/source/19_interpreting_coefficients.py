# %% [markdown]
# # 19. Interpreting coefficients
#
# So far we have judged a model by its predictions. But people also read the model itself. A biologist
# asks how many grams go with a millimeter of flipper, and a doctor asks how much a measurement raises
# a risk. A linear model seems to answer with one number, its coefficient $w_j$. Here we find out what
# that number means, what it does not mean, and how far another sample could move it.
#
# **After this notebook you can**
#
# - state what a coefficient of a linear or a logistic regression means, with its units;
# - explain why a coefficient depends on the other features, and is not a causal effect;
# - compute standard errors by formula and by the bootstrap, and read a regression summary;
# - test by simulation whether a confidence interval does what it promises.
#
# **Time:** about 75 minutes for the core, and 40 more for the optional sections. **You need:**
# notebooks 5 and 11, and the bootstrap of [notebook 15](15_judging_a_classifier.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb19_interpreting_coefficients as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. A coefficient has units
#
# We predict a penguin's body mass from three measurements, by ordinary least squares. We want the
# coefficients, and not an estimate of the error on new data, so we fit all the rows.

# %%
penguins = ll.datasets.penguins()
names, mass = penguins.feature_names, penguins.t
measurements = np.column_stack([penguins[name] for name in names])
mass_model = ll.fit(measurements, mass)

for name, coefficient in zip(names, mass_model.w):
    print(f"{name:<18}{coefficient:8.1f} g per mm")
print(f"{'intercept':<18}{mass_model.b:8.0f} g")

# %% [markdown]
# Read the third line like this: *of two penguins with the same bill length and bill depth, the one
# whose flipper is 1 mm longer is predicted to be 50.8 g heavier.* The intercept is the prediction for
# a penguin whose measurements are all 0 mm. It positions the plane, and describes no bird.
#
# ### Exercise: standardized coefficients
#
# It is tempting to rank the features by their coefficients. But the size of a coefficient depends on
# the unit of its feature. A **standardized coefficient** has no units. It is the coefficient that you
# would get after standardizing every feature *and* the target: the change in the prediction, in
# standard deviations of $t$, for one standard deviation of $x_j$.
#
# You need no second fit. If $x_j$ rises by one standard deviation, how far does the prediction move?
# How many standard deviations of $t$ is that?


# %%
def standardized_coefficients(X, t, w):
    """The coefficients w, converted to standard deviations of t per standard deviation of a feature.

    X: (N, D), t: (N,), w: (D,), in the original units. Returns an array of shape (D,).
    """
    ### BEGIN SOLUTION
    return w * X.std(axis=0) / t.std()
    ### END SOLUTION


# %%
check(standardized_coefficients)

# %% [markdown]
# **Predict first:** we now record the bill depth in meters. Which of the three coefficients will be the
# largest? Which standardized coefficient?


# %%
@put_to_work
def compare_units(standardized_coefficients):
    for unit, factor in [("mm", 1), ("m", 0.001)]:
        X = measurements * [1, factor, 1]
        w = ll.fit(X, mass).w
        print(f"With the bill depth in {unit}:")
        show(3, coefficients=w, standardized=standardized_coefficients(X, mass, w))


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The coefficient of the bill depth grows 1,000 times and becomes the largest, although no prediction
# has changed. The standardized coefficients stay as they were, and the flipper's 0.884 dominates.
#
# </details>
#
# ## 2. A coefficient depends on the other features
#
# Here is the bill depth as the only feature.

# %%
depth, species = penguins["bill_depth_mm"], penguins["species"]
show(3, grams_per_mm_of_depth=ll.fit(depth, mass).w[0])

# %% [markdown]
# A deeper bill goes with a *lighter* bird. The explorer shows this fit as a solid line. Its menu adds
# the species to the model by one-hot encoding, which gives each species its own intercept and all of
# them one slope. You can also drag the Gentoo penguins as a group.
#
# **Predict first:** what will the slope be once the species is in the model? And which of the two
# slopes will change when you drag the Gentoos?

# %%
figures.explore_confounding()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With the species in the model, the slope changes sign. Within each species, a deeper bill goes with a
# heavier bird. But Gentoos are heavy and have shallow bills, and the single line mostly joins one group
# to the others. Dragging the group changes that line at will, and leaves the slope within the species
# as it was. A reversal like this is called Simpson's paradox.
#
# </details>
#
# A variable that influences both a feature and the target is a *confounder*. If the model omits it, the
# feature's coefficient absorbs part of its effect, and this distortion is called **confounding**.
# Adding the confounder as a feature is called *adjusting* for it.
#
# Neither slope is a miscalculation. Each compares examples that agree on *the other features of that
# model*. Neither says what would happen if you changed $x_j$: you can adjust only for what was
# recorded, so confounding may always remain. A randomized experiment removes it, because then nothing
# but chance sets the feature.
#
# ### In your own words
#
# A hospital regresses the length of a patient's stay on the dose of a painkiller. The coefficient is
# large and positive, and a manager proposes to shorten stays by lowering doses. What does the
# coefficient say? Name a likely confounder, and explain how it would produce this sign. What would give
# better evidence?

# %% [markdown]
# **Your answer (`dose_and_length_of_stay`):**
#
# ### BEGIN SOLUTION
# The coefficient says that patients who received higher doses stayed longer on average. It compares
# different patients, and does not say what a lower dose would do to one of them. The severity of the
# illness is a likely confounder: it raises both the dose and the stay, so the coefficient would be
# positive even if the drug had no effect, or shortened stays. Adjusting for severity would reduce the
# confounding, but only as far as severity is measured well. Assigning doses at random, within a safe
# range, would remove it.
# ### END SOLUTION

# %% [markdown]
# ## 3. Odds ratios
#
# In logistic regression, the linear function is the logarithm of the odds, $y / (1 - y)$. So adding
# $\delta$ to $x_j$ adds $w_j \delta$ to the log-odds, which *multiplies* the odds by a fixed factor, the
# odds ratio:
#
# $$\frac{y}{1 - y} = e^{\mathbf{w}^\top \mathbf{x} + b}, \qquad
# \frac{\text{new odds}}{\text{old odds}} = e^{w_j \delta}.$$
#
# We fit the breast cancer biopsies with two features of the cell nuclei, and no penalty.

# %%
biopsies = ll.datasets.breast_cancer()
nuclei = np.column_stack([biopsies["mean_radius"], biopsies["mean_texture"]])
biopsy_model = ll.fit(nuclei, biopsies.t, loss=ll.LogisticCrossEntropy())
show(3, coefficients=biopsy_model.w, odds_ratios=np.exp(biopsy_model.w))

# %% [markdown]
# At the same texture, one more unit of radius multiplies the odds of malignancy by 2.88.
#
# ### Exercise: from an odds ratio to a probability
#
# A patient wants a probability. Convert the probability to odds, apply the odds ratio, and convert back.


# %%
def probability_after_change(p, coefficient, delta):
    """The predicted probabilities after one feature rises by delta, with the others fixed.

    p: (N,), the probabilities before, strictly between 0 and 1. coefficient: that feature's, a
    number. delta: a number. Returns an array of shape (N,).
    """
    ### BEGIN SOLUTION
    odds = p / (1 - p) * np.exp(coefficient * delta)
    return odds / (1 + odds)
    ### END SOLUTION


# %%
check(probability_after_change)

# %% [markdown]
# **Predict first:** a report says that one more unit of radius makes malignancy "2.88 times as likely".
# For which biopsies is that nearly true?


# %%
@put_to_work
def compare_odds_and_probability(probability_after_change):
    before = np.array([0.01, 0.1, 0.5, 0.9])
    after = probability_after_change(before, biopsy_model.w[0], 1.0)
    for old, new in zip(before, after):
        print(f"probability {old:.2f} becomes {new:.3f}, which is {new / old:.2f} times as large")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Only for those with a small probability, where the odds and the probability are nearly equal. A
# probability of 0.5 cannot grow 2.88 times. The odds ratio is the same for every biopsy, and the change
# in probability is not.
#
# </details>
#
# ## 4. Standard errors
#
# Another sample of penguins would give other coefficients. The standard deviation of a coefficient over
# such samples is its standard error. For least squares, one sample is enough to estimate it.
#
# Take the model of notebook 5, with independent noise of one variance $\sigma^2$. Let
# $\tilde{\mathbf{X}}$ be $\mathbf{X}$ with a first column of ones, and let $\tilde{\mathbf{w}}$ hold the
# intercept and then the coefficients. The closed-form solution is linear in the targets, so their noise
# passes straight through it. The result is described by a **covariance matrix**. Its diagonal holds the
# variance of each parameter over repeated samples, and its other entries say how two parameters vary
# together:
#
# $$\operatorname{Cov}(\tilde{\mathbf{w}}) = \sigma^2 \big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)^{-1}.$$
#
# <details>
# <summary>The derivation</summary>
#
# The estimate is $\mathbf{A}\mathbf{t}$, with
# $\mathbf{A} = (\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}})^{-1} \tilde{\mathbf{X}}^\top$. The targets
# have the covariance $\sigma^2 \mathbf{I}$, so the estimate has
# $\mathbf{A} (\sigma^2 \mathbf{I}) \mathbf{A}^\top$. Write out $\mathbf{A}\mathbf{A}^\top$, and one
# inverse cancels.
#
# </details>
#
# Its shape is $(D + 1, D + 1)$, and a standard error is the square root of a variance. We estimate
# $\sigma^2$ from the residuals $r_i = y_i - t_i$. The fit has used $D + 1$ parameters to make them
# small, so we divide by the remaining **degrees of freedom**, and not by $N$:
#
# $$\hat\sigma^2 = \frac{1}{N - D - 1} \sum_{i=1}^{N} r_i^2.$$
#
# ### Exercise: standard errors
#
# Here you need the entries of the inverse itself, so `np.linalg.inv` is the right tool. `np.diag`
# returns the diagonal of a matrix.


# %%
def standard_errors(X, residuals):
    """The standard errors of a least-squares fit with an intercept.

    X: (N, D), with no column of ones. residuals: (N,), those of the fit.
    Returns an array of shape (D + 1,): the intercept's first, then each coefficient's.
    """
    ### BEGIN SOLUTION
    N, D = X.shape
    design = np.column_stack([np.ones(N), X])
    noise_variance = residuals @ residuals / (N - D - 1)
    return np.sqrt(noise_variance * np.diag(np.linalg.inv(design.T @ design)))
    ### END SOLUTION


# %%
check(standard_errors)

# %% [markdown]
# Your function supplies the **regression summary** that statistics packages print. Because $\sigma$ is
# estimated, the summary uses *Student's t distribution*, which is like a Gaussian with slightly heavier
# tails. You need only read the output.


# %%
@put_to_work
def print_regression_summary(standard_errors):
    from scipy import stats

    estimates = np.append(mass_model.b, mass_model.w)
    errors = standard_errors(measurements, mass_model.predict(measurements) - mass)
    degrees_of_freedom = len(mass) - len(estimates)
    distribution = stats.t(degrees_of_freedom)
    critical_value = distribution.ppf(0.975)

    show(3, critical_value=critical_value)
    print(f"{'':<18}{'coef':>9}{'std err':>9}{'t':>7}{'P>|t|':>7}{'[0.025':>9}{'0.975]':>9}")
    for name, estimate, error in zip(["intercept", *names], estimates, errors):
        statistic, margin = estimate / error, critical_value * error
        print(
            f"{name:<18}{estimate:9.1f}{error:9.1f}{statistic:7.2f}"
            f"{2 * distribution.sf(abs(statistic)):7.3f}{estimate - margin:9.1f}{estimate + margin:9.1f}"
        )


# %% [markdown]
# | column | meaning |
# |---|---|
# | `coef`, `std err` | the estimate and its standard error |
# | `t` | the **t statistic**: the estimate divided by its standard error. It has nothing to do with our target $t$ |
# | `P>\|t\|` | the **p-value**: if the true coefficient were 0, the probability of a t statistic at least this far from 0 |
# | `[0.025`, `0.975]` | the 95% confidence interval: the estimate ± 1.97 standard errors. The factor is near 2 unless $N$ is small |
#
# The flipper's coefficient is known to within about 5 g per mm. A coefficient whose interval excludes 0
# is called *statistically significant*, which does not mean large or causal.
#
# ### Question: reading the summary
#
# The bill depth has a p-value of 0.198. What may you conclude?
#
# - **(a)** The probability that its true coefficient is 0 is about 20%.
# - **(b)** Given the other two features, its sign is not established.
# - **(c)** The bill depth of a penguin is unrelated to its body mass.
# - **(d)** It accounts for about 20% of the variance of the mass.

# %%
### BEGIN SOLUTION
large_p_value = "b"
### END SOLUTION

# %%
check(large_p_value=large_p_value)

# %% [markdown]
# **Predict first:** a second observer measures every flipper again, and differs from the first by about
# 0.5 mm. We fit the mass to both measurements. What happens to the standard error of the flipper's
# coefficient? And to the RMSE?


# %%
@put_to_work
def add_second_measurement(standard_errors):
    flipper = penguins["flipper_length_mm"]
    repeated = flipper + np.random.default_rng(0).normal(scale=0.5, size=len(flipper))
    for columns in ([flipper], [flipper, repeated]):
        X = np.column_stack(columns)
        model = ll.fit(X, mass)
        residuals = model.predict(X) - mass
        print(f"D = {len(columns)}: training RMSE = {np.sqrt(np.mean(residuals**2)):.0f} g")
        show(3, coefficients=model.w, errors=standard_errors(X, residuals)[1:])


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The standard error grows from 1.54 to more than 40, and the RMSE hardly moves. This is the
# multicollinearity of notebook 1. Each coefficient describes a change in one column with the other held
# fixed, which the data almost never show. Their sum is still well determined, and so are the predictions.
#
# </details>
#
# ## 5. What an interval promises
#
# The "95%" describes the procedure: over many samples, 95% of the confidence intervals should contain
# the true coefficient. The fraction that really do is the **coverage**. In a simulation we know the
# truth, so we can count. The explorer draws up to 100 samples from one line, and computes an interval
# for the slope from each. Press play.
#
# **Predict first:** how many of the 100 intervals will exclude the true slope? Will fewer do so if each
# sample has four times as many examples?

# %%
figures.explore_coverage()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# About 5 exclude it, at any $N$. Four times the data make the intervals half as wide, but they also
# halve the error of the estimates, so the coverage stays near 95%. From one sample you cannot tell
# whether yours is among the 5.
#
# </details>
#
# A prediction has two kinds of interval. The confidence interval is for the *mean* target at
# $\mathbf{x}$, and reflects only our uncertainty about the line. The **prediction interval** is for the
# target of *one new example*, so it includes that example's noise too. With a leading 1 in
# $\tilde{\mathbf{x}}$, their standard errors are
#
# $$\mathrm{SE}_{\text{mean}}^2 = \tilde{\mathbf{x}}^\top \operatorname{Cov}(\tilde{\mathbf{w}})\, \tilde{\mathbf{x}},
# \qquad \mathrm{SE}_{\text{new}}^2 = \mathrm{SE}_{\text{mean}}^2 + \hat\sigma^2.$$

# %%
figures.plot_intervals(penguins["flipper_length_mm"], mass)

# %% [markdown]
# ### Question: a million penguins
#
# Suppose that we had measured a million penguins. What would become of the two intervals?
#
# - **(a)** Only the confidence interval would shrink to almost nothing.
# - **(b)** Only the prediction interval would shrink to almost nothing.
# - **(c)** Both of the intervals would shrink to almost nothing.
# - **(d)** Both would widen, to include the most extreme of the birds.

# %%
### BEGIN SOLUTION
intervals_with_more_data = "a"
### END SOLUTION

# %%
check(intervals_with_more_data=intervals_with_more_data)

# %% [markdown]
# ## 6. Checking the assumptions
#
# The formula assumes a linear mean, independent examples and one noise variance. A **residual plot**,
# of the residuals against the predictions, checks the first and the last. It should show a level band of
# even width. A curve means that the model lacks a feature, and a funnel means heteroscedasticity.
#
# Engel's data give the income and the food expenditure of 235 households. The slope is the part of each
# extra franc that goes on food.

# %%
engel = ll.datasets.engel()
income, food = engel["income"], engel.t
food_model = ll.fit(income, food)
food_residuals = food_model.predict(income) - food

plt.figure(figsize=(5.5, 3))
plt.plot(food_model.predict(income), food_residuals, ".")
plt.axhline(0, color="gray", linewidth=1)
plt.xlabel("predicted food expenditure (francs)")
plt.ylabel("residual $y - t$ (francs)")
plt.show()

# %% [markdown]
# That is a funnel, and the richest household lies far from the rest.
#
# ### Exercise: bootstrap standard errors
#
# The bootstrap does not assume one noise variance. Draw $N$ rows with replacement, fit the model to
# them, and repeat. The standard deviation of each parameter over those fits estimates its standard
# error. Unlike in notebook 15, the model is refitted every time. You may use `ll.fit`.


# %%
def bootstrap_standard_errors(X, t, samples):
    """The standard deviation of each least-squares parameter over bootstrap samples.

    X: (N, D), t: (N,). samples: (R, N), each row the row indices of one sample.
    Returns an array of shape (D + 1,), with the intercept's first. The variance over the samples
    may divide by R or by R - 1.
    """
    ### BEGIN SOLUTION
    models = [ll.fit(X[rows], t[rows]) for rows in samples]
    return np.std([[model.b, *model.w] for model in models], axis=0, ddof=1)
    ### END SOLUTION


# %%
check(bootstrap_standard_errors)

# %% [markdown]
# **Predict first:** will the formula and the bootstrap agree about the flipper's coefficient? About
# Engel's slope? If not, which will be larger?


# %%
@put_to_work
def compare_formula_and_bootstrap(standard_errors, bootstrap_standard_errors):
    for label, X, t in [("flipper", measurements, mass), ("income", income[:, None], food)]:
        model = ll.fit(X, t)
        samples = np.random.default_rng(0).integers(len(t), size=(400, len(t)))
        print(
            f"{label:<8} coefficient {model.w[-1]:.3g}, standard error "
            f"{standard_errors(X, model.predict(X) - t)[-1]:.2g} by the formula and "
            f"{bootstrap_standard_errors(X, t, samples)[-1]:.2g} by the bootstrap"
        )


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# They agree for the penguins. For Engel's slope, the bootstrap's standard error is more than three times
# the formula's. The rich households have the most influence on the slope and also the most noise, but the
# formula gives them the average noise.
#
# </details>
#
# ### Your experiment: does the interval keep its promise?
#
# Two methods disagree, and a simulation can judge. **If each example has its own noise level, how often
# does "slope ± 2 standard errors", by the formula of section 4, contain the true slope?**
#
# Design the experiment. The inputs `x` stay fixed. The true line is `slope * x`, and the noise of
# example $i$ is Gaussian with the standard deviation `noise_std[i]`. The analyst whom you simulate knows
# none of that, and fits a slope and an intercept. You may call your earlier functions; they take one
# feature as the column `x[:, None]`.
#
# A coverage that is measured in $R$ trials has its own standard error, of at most $0.5 / \sqrt{R}$.
# Choose $R$ to make that 0.025 or less. Do not use many more trials, because the check has a time limit.


# %%
def simulate_coverage(x, slope, noise_std, rng):
    """How often the fitted slope ± 2 standard errors contains the true slope.

    x, noise_std: (N,). slope: a number. rng: the generator to draw from.
    Returns (coverage, fitted_slopes): a fraction, and the slope fitted in each trial, shape (R,).
    """
    ### BEGIN SOLUTION
    trial_count = 400
    targets = slope * x + noise_std * rng.normal(size=(trial_count, len(x)))
    fitted_slopes, intercepts = np.polyfit(x, targets.T, 1)  # one fit for each column
    covered_count = 0
    for t, w, b in zip(targets, fitted_slopes, intercepts):
        error = standard_errors(x[:, None], w * x + b - t)[1]
        covered_count += abs(w - slope) <= 2 * error
    return covered_count / trial_count, fitted_slopes
    ### END SOLUTION


# %%
check(simulate_coverage)

# %% [markdown]
# We run your experiment on Engel's incomes, once with constant noise and once with noise in proportion
# to the income. Both levels are estimated from the residuals.


# %%
@put_to_work
def simulate_engel_households(simulate_coverage):
    noise_models = {
        "constant noise": np.full(len(income), food_residuals.std()),
        "proportional noise": (food_residuals / income).std() * income,
    }
    plt.figure(figsize=(5.5, 3))
    for (label, noise_std), style in zip(noise_models.items(), ["step", "stepfilled"]):
        rng = np.random.default_rng(0)
        coverage, slopes = simulate_coverage(income, food_model.w[0], noise_std, rng)
        print(
            f"{label}: coverage {coverage:.2f}, standard deviation of the slope {np.std(slopes):.3f}"
        )
        plt.hist(slopes, bins=40, range=(0.35, 0.62), histtype=style, alpha=0.7, lw=2, label=label)
    plt.xlabel("fitted slope")
    plt.ylabel("trials")
    plt.legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With constant noise the coverage is near 95%. With proportional noise it is only about 55%. The slopes
# are still centered on the truth, so heteroscedasticity does not bias the coefficient. It invalidates the
# standard error: the slopes spread more than twice as widely as the formula says. (The bootstrap's figure
# is larger still, because the richest household is unusually far off even for this noise model.)
#
# You can see the coverage fall in the explorer of section 5 too. Drag the noise at the ends up, and the
# noise at the center down.
#
# </details>
#
# So plot the residuals before you trust a summary. If you see a funnel, use the bootstrap, or the
# *robust* standard errors that statistics packages offer.
#
# ## 7. The same in scikit-learn
#
# scikit-learn calls the coefficients `coef_` and the intercept `intercept_`. Here it reproduces your
# standardized coefficients by a second fit, and your bootstrap standard errors.


# %%
@put_to_work
def compare_with_scikit_learn(standardized_coefficients, bootstrap_standard_errors):
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import scale

    show(3, your_coefficients=standardized_coefficients(measurements, mass, mass_model.w))
    show(3, sklearn_coefficients=LinearRegression().fit(scale(measurements), scale(mass)).coef_)

    samples = np.random.default_rng(0).integers(len(mass), size=(50, len(mass)))
    refits = [LinearRegression().fit(measurements[rows], mass[rows]).coef_ for rows in samples]
    show(2, your_errors=bootstrap_standard_errors(measurements, mass, samples)[1:])
    show(2, sklearn_errors=np.std(refits, axis=0, ddof=1))  # divides by R - 1


# %% [markdown]
# scikit-learn is built for prediction, and reports no standard errors or p-values. For the summary of
# section 4, people use the statsmodels package: `OLS(t, add_constant(X)).fit().summary()`. Note also that
# scikit-learn's `LogisticRegression` has a penalty by default, which pulls odds ratios toward 1.
#
# That is the end of the core.
#
# ## 8. Intervals for a prediction (optional)
#
# ### Exercise: two standard errors
#
# Compute the two standard errors of section 5, for several new inputs at once.


# %%
def prediction_standard_errors(X, residuals, X_new):
    """The standard errors for the mean target, and for one new target, at each row of X_new.

    X: (N, D) and residuals: (N,) are those of a least-squares fit with an intercept. X_new: (M, D).
    Returns (se_mean, se_new), each of shape (M,).
    """
    ### BEGIN SOLUTION
    design, new_design = (np.column_stack([np.ones(len(rows)), rows]) for rows in (X, X_new))
    noise_variance = residuals @ residuals / (len(X) - design.shape[1])
    covariance = noise_variance * np.linalg.inv(design.T @ design)
    mean_variance = np.sum(new_design @ covariance * new_design, axis=1)
    return np.sqrt(mean_variance), np.sqrt(mean_variance + noise_variance)
    ### END SOLUTION


# %%
check(prediction_standard_errors)

# %% [markdown]
# **Predict first:** we fit half of the penguins. What fraction of the other half will lie within two
# standard errors of their predictions, for each kind of standard error?


# %%
@put_to_work
def count_covered_penguins(prediction_standard_errors):
    (X, t), (X_test, t_test) = ll.split(measurements, mass, (0.5, 0.5))
    model = ll.fit(X, t)
    se_mean, se_new = prediction_standard_errors(X, model.predict(X) - t, X_test)
    distances = np.abs(model.predict(X_test) - t_test)
    show(2, in_confidence_interval=np.mean(distances <= 2 * se_mean))
    show(2, in_prediction_interval=np.mean(distances <= 2 * se_new))


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The prediction intervals contain about 95% of the new birds. The confidence intervals contain only
# about a fifth, and never promised more: they are about the mean.
#
# </details>
#
# ## 9. An interval for an odds ratio (optional)
#
# ### Exercise: standard errors of logistic regression
#
# With many examples, the covariance of a maximum-likelihood estimate is close to the inverse Hessian of
# the negative log-likelihood. For logistic regression with no penalty, that is
#
# $$\operatorname{Cov}(\tilde{\mathbf{w}}) \approx
# \Big(\sum_{i=1}^{N} y_i (1 - y_i)\, \tilde{\mathbf{x}}_i \tilde{\mathbf{x}}_i^\top\Big)^{-1}.$$
#
# There is no $\sigma^2$ to estimate, because the probability $y_i$ fixes the variance of its target.


# %%
def logistic_standard_errors(X, y):
    """The standard errors of an unpenalized logistic regression with an intercept.

    X: (N, D), with no column of ones. y: (N,), the fitted probabilities.
    Returns an array of shape (D + 1,), with the intercept's first.
    """
    ### BEGIN SOLUTION
    design = np.column_stack([np.ones(len(X)), X])
    hessian = design.T @ (design * (y * (1 - y))[:, None])
    return np.sqrt(np.diag(np.linalg.inv(hessian)))
    ### END SOLUTION


# %%
check(logistic_standard_errors)

# %% [markdown]
# We compute the confidence interval of each coefficient, and exponentiate its ends.


# %%
@put_to_work
def print_odds_ratio_intervals(logistic_standard_errors):
    errors = logistic_standard_errors(nuclei, biopsy_model.predict_proba(nuclei))[1:]
    for name, coefficient, error in zip(["radius", "texture"], biopsy_model.w, errors):
        low, ratio, high = np.exp(coefficient + 1.96 * error * np.array([-1, 0, 1]))
        print(f"{name:<8} odds ratio {ratio:.2f}, 95% confidence interval {low:.2f} to {high:.2f}")


# %% [markdown]
# This is how medical papers report a logistic regression. The intervals are not symmetric, and "no
# association" is an odds ratio of 1. Both intervals exclude it.
#
# ## 10. Two more questions (optional)
#
# ### Question: from notebook 4
#
# You fit the two flipper measurements of section 4 by ridge regression. Over repeated samples, how do
# its coefficients compare with those of least squares?
#
# - **(a)** They vary less, and are still right on average.
# - **(b)** They vary more, because the penalty adds a second source of error.
# - **(c)** They vary just as much, since the noise is the same.
# - **(d)** They vary less, but are biased toward zero.

# %%
### BEGIN SOLUTION
ridge_coefficient_spread = "d"
### END SOLUTION

# %%
check(ridge_coefficient_spread=ridge_coefficient_spread)

# %% [markdown]
# ### Question: a broken run
#
# A classmate merges the penguins with another table, fits the model of section 1 again, and is
# pleased: the bill depth is now significant. Study the symptoms before you study the code.

# %%
merged_rows = np.arange(4 * len(mass)) % len(mass)


@put_to_work
def compare_with_merged_table(standard_errors):
    tables = {
        "ours": (measurements, mass),
        "theirs": (measurements[merged_rows], mass[merged_rows]),
    }
    for label, (X, t) in tables.items():
        model = ll.fit(X, t)
        residuals = model.predict(X) - t
        print(f"{label}: training RMSE = {np.sqrt(np.mean(residuals**2)):.0f} g")
        show(3, coefficients=model.w, errors=standard_errors(X, residuals)[1:])


# %% [markdown]
# What happened?
#
# - **(a)** The features were rescaled to other units.
# - **(b)** The birds with the largest residuals were dropped.
# - **(c)** Each bird is counted as several observations.
# - **(d)** A penalty has reduced the variance of the fit.

# %%
### BEGIN SOLUTION
halved_standard_errors = "c"
### END SOLUTION

# %%
check(halved_standard_errors=halved_standard_errors)

# %% [markdown]
# ## Summary
#
# - A coefficient compares examples that differ by one unit in its feature and agree on the model's other
#   features. Standardized coefficients remove the units.
# - Confounding can change a coefficient's size and its sign. A regression alone does not show a cause.
# - A logistic coefficient is the logarithm of an odds ratio, which is not a ratio of probabilities.
# - Standard errors shrink as $1 / \sqrt{N}$, and multicollinearity inflates them.
# - A confidence interval is for a parameter or a mean. A prediction interval is for one new target.
# - The formula needs independent examples and constant noise. The bootstrap of rows needs only the first.

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Standardized coefficient**, where $s_j$ and $s_t$ are the standard deviations of feature $j$ and of
# the target:
#
# $$w_j \, s_j / s_t$$
#
# **Odds ratio** of a logistic regression, when feature $j$ rises by $\delta$:
#
# $$e^{w_j \delta}$$
#
# **Noise variance**, from the residuals $\mathbf{r}$, of shape $(N,)$, of a fit to $D$ features:
#
# $$\hat\sigma^2 = \frac{\mathbf{r}^\top \mathbf{r}}{N - D - 1}$$
#
# **Covariance of the least-squares parameters**, of shape $(D + 1, D + 1)$, where $\tilde{\mathbf{X}}$,
# of shape $(N, D + 1)$, includes a column of ones:
#
# $$\mathbf{C} = \hat\sigma^2 \big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)^{-1}$$
#
# **95% confidence interval** of a coefficient, approximately, with the standard error $\sqrt{C_{jj}}$:
#
# $$w_j \pm 2 \sqrt{C_{jj}}$$
#
# **95% prediction interval** around the prediction $y$, approximately, at $\tilde{\mathbf{x}}$ of shape
# $(D + 1,)$:
#
# $$y \pm 2 \sqrt{\tilde{\mathbf{x}}^\top \mathbf{C}\, \tilde{\mathbf{x}} + \hat\sigma^2}$$

# %% [markdown]
# ## Further reading
#
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*, sections
#   3.1 to 3.3: regression summaries, the two intervals, and residual plots.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, sections 3.2 and
#   4.4: the sampling distribution of the coefficients, and two worked studies whose tables your functions
#   can reproduce.

# %%
progress("19_interpreting_coefficients")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(19)
