# %% [markdown]
# # 14. Mix and match
#
# [Notebook 0](00_start_here.ipynb) promised that a learning algorithm is a model, a loss, a
# regularizer and an optimizer, and that you can swap any of the four. So far we have chosen the
# parts for you. Here you make your own, and take one problem from a clean table to a number that you
# could defend.
#
# **After this notebook you can**
#
# - write a new loss, and say what `ll.fit` needs from a loss and from a regularizer;
# - say what the Huber, hinge and Poisson losses are for;
# - run a project with no data leakage, whose test error can be trusted;
# - optionally, write a regularizer, and fit your own table.
#
# **Time:** about 75 minutes for the core, and 60 more for the optional sections.
# **You need:** notebooks 0 to 13 and 16. We explain the little that you need about Python classes.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.drawing.targets import target_shares
from lecturelib.figures import nb14_mix_and_match as figures
from lecturelib.notebook import check, hint, progress, put_to_work, show

# %% [markdown]
# ## 1. Why the parts can be swapped
#
# Every method in this course computes a score $z = \mathbf{w}^\top \boldsymbol{\psi}(\mathbf{x}) + b$,
# and minimises a cost of the same form:
#
# $$\mathcal{J}(\mathbf{w}, b) = \frac1N \sum_{i=1}^{N} \mathcal{L}\big(z^{(i)}, t^{(i)}\big)
# + \lambda\, \mathcal{R}(\mathbf{w}).$$
#
# (Where the model passes $z$ through $\sigma$ or softmax, the loss compares that $y$ with $t$. The
# library merges the two steps into one function of $z$, which is more accurate.) The loss depends on
# the weights only through $z$, and $\nabla_{\mathbf{w}} z = \boldsymbol{\psi}(\mathbf{x})$. So
# whatever the loss, the chain rule gives
#
# $$\nabla_{\mathbf{w}} \mathcal{J} = \frac1N \sum_{i=1}^{N}
# \underbrace{\frac{\partial \mathcal{L}}{\partial z^{(i)}}}_{\text{loss}}\;
# \underbrace{\boldsymbol{\psi}\big(\mathbf{x}^{(i)}\big)}_{\text{model}}
# + \lambda \underbrace{\nabla \mathcal{R}(\mathbf{w})}_{\text{regularizer}}.$$
#
# Each part supplies its own piece, and the optimizer sees only the total. A new loss therefore has
# just two things to provide: its **value**, and its **slope** $\partial \mathcal{L} / \partial z$.
# The size of the slope, the **gradient magnitude**, is how strongly one example influences the fit.
#
# ### A loss for the bakery
#
# The baker of notebook 0 would rather bake ten loaves too many than ten too few. Choose a number
# $\tau$ between 0 and 1, and set a loss of $\tau$ for each unit too few and $1 - \tau$ for each unit too
# many. (This $\tau$ is not notebook 12's temperature.) That gives the **pinball loss**:
#
# $$\mathcal{L}(z, t) = \begin{cases} \tau\,(t - z) & z < t \\ (1 - \tau)(z - t) & z \ge t, \end{cases}
# \qquad \frac{\partial \mathcal{L}}{\partial z} = \begin{cases} -\tau & z < t \\ 1 - \tau & z > t. \end{cases}$$
#
# We hand both formulas to `fit` as a **class**, a bundle of functions (its *methods*) and settings.
# The first line below says that `Pinball` is a kind of `ll.Loss`, and inherits whatever it does not
# define. Writing `Pinball(0.9)` makes an *instance* and runs `__init__`. Every method receives that
# instance as its first parameter, `self`, which is where settings are kept.


# %%
class Pinball(ll.Loss):
    def __init__(self, tau):
        self.tau = tau

    def value(self, z, t):  # z and t are (N,). Return one loss per example: fit takes the mean
        return np.where(z < t, self.tau * (t - z), (1 - self.tau) * (z - t))

    def derivative(self, z, t):  # dL/dz, also one per example
        return np.where(z < t, -self.tau, 1 - self.tau)


# %% [markdown]
# We try it on Engel's households from [notebook 5](05_maximum_likelihood.ipynb). We
# leave the optimizer to `fit`. This loss has a corner, where the slope jumps, so the default solver
# takes longer than on a smooth one, but it still finds the minimum.
#
# **Predict first:** with $\tau = 0.9$, what fraction of the points will end up below the line?

# %%
engel = ll.datasets.engel()

lines = {}
for tau in (0.1, 0.5, 0.9):
    lines[tau] = ll.fit(engel.X, engel.t, loss=Pinball(tau))
    below = engel.t < lines[tau].predict(engel.X)
    print(f"tau = {tau}: fraction below the line = {below.mean():.1f}")

figures.quantile_lines(engel, lines)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The fraction is $\tau$. Each point above the line contributes $-\tau$ to the intercept's gradient,
# and each point below contributes $1 - \tau$; at $\tau = 0.9$ they cancel with nine below for every
# one above. The lines fan out because richer households differ more, which is heteroscedasticity.
# With one short class we have built **quantile regression**.
#
# </details>
#
# Before it starts, `fit` tests your derivative with the finite differences of
# [notebook 1](01_linear_regression.ipynb). Here is what happens if we lose a sign:


# %%
class WrongSignPinball(Pinball):  # keeps Pinball's value, and replaces its derivative
    def derivative(self, z, t):
        return np.where(z < t, self.tau, 1 - self.tau)


try:
    ll.fit(engel.X, engel.t, loss=WrongSignPinball(0.9))
except ValueError as error:
    print(error)

# %% [markdown]
# It is only a spot check, at a few scores, so a loss with several pieces deserves a test of each.
#
# ## 2. Three more losses
#
# | loss | for | the idea |
# |---|---|---|
# | **Huber** | continuous targets with outliers | squared error up to a residual of $\delta$, and a straight line beyond |
# | **hinge** | two classes | zero loss for an example that is safely on the right side |
# | **Poisson** | counts: 0, 1, 2, ... | predict $y = e^z$, and expect large counts to vary more |
#
# You will build the first now, and the other two in sections 7 and 8. The top row shows each loss, and
# the bottom row its slope.
#
# **Read the plots:** under which of the three is one example's gradient magnitude unbounded? Under
# which is it zero over a whole range of scores? Drag a dot from end to end to see.

# %%
figures.new_losses()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Huber's slope follows that of squared error and then levels off, so no gradient magnitude exceeds
# $\delta$. The hinge's is either 1 or exactly 0, whereas cross-entropy's never quite reaches 0.
# Poisson is asymmetric: its slope is limited for scores that are too low, and grows without limit for
# scores that are too high.
#
# </details>
#
# ### Exercise: the Huber loss
#
# Squared error makes the best use of Gaussian noise, but an outlier moves it far. Absolute error
# resists that, but has a corner, round which gradient descent oscillates. Huber's loss takes the best
# of each. With the residual $r = z - t$, it is $\tfrac12 r^2$ while $|r| \le \delta$. Work out the
# rest.
#
# 1. What are the value and the slope of $\tfrac12 r^2$ at $r = \delta$?
# 2. Beyond that point the loss is a straight line, with no jump and no corner where they join. Write
#    down that line.
# 3. The loss is the same for $-r$ as for $r$. What is its slope below $-\delta$?
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The line passes through $(\delta, \tfrac12 \delta^2)$ with slope $\delta$, so for $r > \delta$ it is
# $\tfrac12 \delta^2 + \delta (r - \delta) = \delta\big(r - \tfrac12 \delta\big)$.
#
# </details>


# %%
def huber_loss(z, t, delta):
    """The Huber loss of each example, and its derivative with respect to z.

    z: (N,), t: (N,), delta: a positive number. Returns (values, slopes), each of shape (N,).
    """
    ### BEGIN SOLUTION
    r = z - t
    is_quadratic = np.abs(r) <= delta
    values = np.where(is_quadratic, 0.5 * r**2, delta * (np.abs(r) - 0.5 * delta))
    return values, np.where(is_quadratic, r, delta * np.sign(r))
    ### END SOLUTION


# %%
check(huber_loss)

# %% [markdown]
# You have derived, with $r = z - t$,
#
# $$\mathcal{L} = \begin{cases} \tfrac12 r^2 & |r| \le \delta \\ \delta\big(|r| - \tfrac12 \delta\big) & |r| > \delta. \end{cases}$$
#
# Now hand it to `fit`. The class below makes a loss out of any function that returns values and
# slopes. The data lie along a line of slope 1, but five targets were written down far too low.


# %%
class LossFrom(ll.Loss):
    def __init__(self, function, task="regression"):
        self.function, self.task = function, task

    def value(self, z, t):
        return self.function(z, t)[0]

    def derivative(self, z, t):
        return self.function(z, t)[1]

    def __repr__(self):  # what messages call it
        return "your loss"


# %%
@put_to_work
def compare_on_outliers(huber_loss):
    x = np.linspace(0, 10, 40)
    t = x + np.random.default_rng(0).normal(scale=0.5, size=40)
    t[[27, 31, 33, 36, 38]] -= 9
    squared = ll.fit(x, t)
    huber = ll.fit(x, t, loss=LossFrom(lambda z, t: huber_loss(z, t, 0.7)))
    show(2, slope_by_squared_error=squared.w[0], slope_by_huber=huber.w[0])

    plt.figure(figsize=(5.5, 3))
    plt.plot(x, t, "o", color="grey", markersize=4, label="examples")
    plt.plot(x, squared.predict(x), "--", label="squared error")
    plt.plot(x, huber.predict(x), label="Huber, δ = 0.7")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# ### Question: a change of units
#
# You predict penguins' masses in kilograms with $\delta = 0.5$, and most residuals are a few tenths
# of a kilogram. A friend runs the same code, with the same $\delta$, on the masses in grams. Neither
# of you uses a regularizer. What does your friend get?
#
# - **(a)** Exactly the same line, in grams.
# - **(b)** Nearly the line of absolute error.
# - **(c)** Nearly the line of plain least squares.
# - **(d)** No line, as the cost has no minimum.

# %%
### BEGIN SOLUTION
huber_in_grams = "b"
### END SOLUTION

# %%
check(huber_in_grams=huber_in_grams)

# %% [markdown]
# ### Question: a broken run
#
# We fit the penguins' masses twice, with the same features and the same optimizer. One run converges,
# and the other is far from converging.

# %%
penguins = ll.datasets.penguins()
descent = ll.GradientDescent(learning_rate=0.5, steps=100, warn=False)
for candidate_loss in (ll.SquaredError(), figures.Huber(2)):
    run = ll.fit(
        penguins.X, penguins.t, features=ll.Standardize(), loss=candidate_loss, optimizer=descent
    )
    print(candidate_loss)
    show(cost_every_25_steps=run.history.cost[::25], mean_prediction=run.predict(penguins.X).mean())

# %% [markdown]
# What is wrong with the second run?
#
# - **(a)** The cost is not convex, and descent is in a local minimum.
# - **(b)** The rate is too large, so it hops across the minimum.
# - **(c)** Each slope is capped, so that every step is a very short one.
# - **(d)** It ignores outliers, and here all are outliers.

# %%
### BEGIN SOLUTION
crawling_huber = "c"
### END SOLUTION

# %%
check(crawling_huber=crawling_huber)

# %% [markdown]
# ### Question: from notebook 5
#
# Forty examples lie along a line, with $x$ between 0 and 10. In one of them, $x = 5$ is mistyped as
# 5,000, and its target is left alone. What does the Huber fit do?
#
# - **(a)** It becomes nearly flat, to pass close to that example.
# - **(b)** It hardly moves, since the slope of that example is capped.
# - **(c)** It keeps its slope, and only the bias is shifted.
# - **(d)** It grows much steeper, to reach out to that example.

# %%
### BEGIN SOLUTION
huber_and_a_wild_input = "a"
### END SOLUTION

# %%
check(huber_and_a_wild_input=huber_and_a_wild_input)

# %% [markdown]
# ## 3. A new regularizer
#
# A regularizer says which weights we prefer before we see the data. L2 prefers weights near zero.
# But suppose that we have weighed only six Chinstrap penguins, and already have a good model of the
# Adélies, with weights $\mathbf{u}$. It makes more sense to prefer weights near those:
#
# $$\mathcal{R}(\mathbf{w}) = \tfrac12 \|\mathbf{w} - \mathbf{u}\|^2, \qquad
# \nabla \mathcal{R} = \mathbf{w} - \mathbf{u}.$$
#
# The two methods are now `value` and `gradient` (not `derivative`, since there are $D$ weights).
# **Both leave $\lambda$ out**, since `fit` multiplies by it, and neither sees the bias. If
# $\lambda$ is your only setting, you need no `__init__`.


# %%
class ShiftedL2(ll.Regularizer):
    def __init__(self, lam, u):
        super().__init__(lam)  # ll.Regularizer looks after lam
        self.u = u

    def value(self, w):  # one number
        return 0.5 * np.sum((w - self.u) ** 2)

    def gradient(self, w):  # (D,)
        return w - self.u


adelie = penguins["species"] == "Adelie"
chinstrap_rows = np.flatnonzero(penguins["species"] == "Chinstrap")[:6]
u = ll.fit(penguins.X[adelie], penguins.t[adelie]).w

print(f"{'grams per mm of':<16}", *(f"{name:>18}" for name in penguins.feature_names))
for lam in (0, 1, 10, 1000):
    w = ll.fit(
        penguins.X[chinstrap_rows], penguins.t[chinstrap_rows], regularizer=ShiftedL2(lam, u)
    ).w
    print(f"{f'lam = {lam}':<16}", *(f"{weight:18.0f}" for weight in w))
print(f"{'the Adelies':<16}", *(f"{weight:18.0f}" for weight in u))

# %% [markdown]
# With $\lambda = 0$, six birds decide four parameters, and the weights are not to be trusted. As
# $\lambda$ grows they move to the Adélies' weights, where L2 would have sent them to zero.
#
# A penalty with corners, such as L1, has a method `shrink` in place of `gradient`; run `ll.L1??` to
# see it. And a new *feature map* needs no class at all: `features=np.log` works, as does any function
# from `X` to an array with one row per example.
#
# ## 4. Pick everything
#
# Here is the whole course on one panel. The caption gives the call that made the picture, which you
# can paste into a cell. (`figures` holds finished versions of the new losses, so nothing here waits on
# your answers.) The descents are kept short, and the caption passes on any warning. The ringed
# example is yours to drag.
#
# **Predict first**, for each of these, which part you must change. Then try it. The last three are
# optional.
#
# 1. The outliers lift the first fit off the wave. Bring it back.
# 2. On the counts, with straight features, get a curve that never goes below zero.
# 3. On the ring, start from straight features and cross-entropy, and get the error rate below 0.1.
# 4. On the two clouds, find a loss under which descent learns nothing.
# 5. On the wave, with squared error, make descent diverge. Then fix it in two different ways.
# 6. On the wave, drag your example to the top. Which losses let it bend the fit?

# %%
figures.pick_everything()

# %% [markdown]
# <details>
# <summary>The answers</summary>
#
# The outliers and the counts call for another **loss**: Huber or absolute error, and Poisson. The
# ring calls for another **model**, since no loss or optimizer can bend a straight boundary; degree 2
# is enough. The 0-1 loss gives descent no slope to follow. Divergence belongs to the **optimizer**:
# lower the learning rate, or solve exactly. Your example's gradient grows without limit under squared
# error, but under Huber and absolute error it soon makes no difference how far you drag it.
#
# </details>
#
# When a fit disappoints, look in this order. If the training curve is rising, bouncing or still
# falling, blame the optimizer. If it has settled and the fit is poor even on the training data, blame
# the features, the loss or too large a $\lambda$. If the fit is good there and poor on new data, it is
# overfitting: raise $\lambda$, use fewer features or find more examples.
#
# ## 5. One project, with no data leakage
#
# The RAND Health Insurance Experiment assigned American families to insurance plans, and recorded the
# care that they used. Each row is one person for one year. **Can we predict the number of visits to a
# doctor from the person's plan and health?**
#
# **Step 1: fix the metric, and split.** We will judge by RMSE, in visits, against the baseline that
# always predicts the training mean. We settle that before seeing any result. (You will run
# these cells again on a table of your own, so they also cater for targets that are classes.)

# %%
table = ll.datasets.rand_health()  # section 9 shows how to put your own table here
groups = table.X  # rows that are equal here stay in the same set; None shuffles single rows
kind = table.target_kind  # a guess, which you may overrule: "amounts", "counts" or "classes"
print(table, f"({kind})")
show(different_rows_of_X=len(np.unique(table.X, axis=0)))

train, validation, test = ll.split(table.X, table.t, (0.6, 0.2, 0.2), groups=groups)  # (X, t) pairs
show(train=len(train[1]), validation=len(validation[1]), test=len(test[1]))

if kind == "classes":  # the baseline always predicts the commonest class
    classes, counts = np.unique(train[1], return_counts=True)
    metric, baseline_prediction = ll.error_rate, classes[counts.argmax()]
else:
    metric, baseline_prediction = ll.rms_error, train[1].mean()

# %% [markdown]
# The first four features describe the plan, and the other five the person's health. Among 20,190 rows
# there are only 2,760 different inputs: people appear in several years, and different people can have
# the same features. A plain shuffle would put one person on both sides of the split, and reward a
# model for remembering them. So we pass `groups`, which keeps identical inputs together. (A column that
# identified people would be better, but this table has none. Do not group rows that are equal only
# because the features are categorical: that would hold out whole categories.)
#
# **Step 2: look at the training data**, and only at those.

# %%
target_shares(train[1], table.target_name, kind)

# %% [markdown]
# The targets are counts, mostly small, with a long tail. That suggests the Poisson loss. But Poisson
# noise has a variance equal to its mean, and here the variance is 20.9 against a mean of 2.83. Unless
# the features explain the difference, that noise model is wrong too. We let both losses compete.
#
# **Step 3: fit on the training set, and compare on the validation set.** We try two losses, two
# degrees and four values of $\lambda$. Their costs are in different units, so we compare them by the
# one metric of step 1. The features are standardised before and after the expansion, with means and
# standard deviations that `fit` learns from the training rows.
#
# **Predict first:** by how much will the best recipe beat the baseline: 2%, 20% or 50%?

# %%
losses = {
    "amounts": [ll.SquaredError()],
    "counts": [ll.SquaredError(), figures.Poisson()],
    "classes": [ll.SoftmaxCrossEntropy()],
}[kind]
degrees = (1, 2) if len(table.feature_names) <= 20 else (1,)  # degree 2 makes about D²/2 columns

lams, models, errors = (0.01, 0.1, 1, 10), {}, {}
print(f"{'validation error at lam =':<32}", *(f"{lam:>9}" for lam in lams))
for loss in losses:
    for degree in degrees:
        name = f"{loss}, degree {degree}"
        features = [ll.Standardize(), ll.Polynomial(degree), ll.Standardize()]
        for lam in lams:
            models[name, lam] = ll.fit(*train, features=features, loss=loss, regularizer=ll.L2(lam))
            errors[name, lam] = metric(models[name, lam].predict(validation[0]), validation[1])
        print(f"{name:<32}", *(f"{errors[name, lam]:#9.4g}" for lam in lams))

winner = min(errors, key=errors.get)
baseline = metric(np.full(len(validation[1]), baseline_prediction), validation[1])
print(f"{'the baseline':<32} {baseline:#9.4g}")
print(f"Best: {winner[0]}, lam = {winner[1]}.")
if errors[winner] < baseline:
    print(f"It has {1 - errors[winner] / baseline:.0%} less error than the baseline.")
else:
    print("It does not beat the baseline.")

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The winner is plain ridge regression, with 4.038 against the baseline's 4.130: a gain of 2%.
# The best Poisson model, at 4.042, is as good as level with it, and another split could reverse the
# two. The extra features of degree 2 do not help. A loss that suits the targets need not win.
#
# </details>
#
# Is so small a gain worth anything? Sort the validation rows by what the winner predicts, and cut them
# into four groups of equal size, from the lowest predictions to the highest:

# %%
chosen = models[winner]
predicted, actual = chosen.predict(validation[0]), validation[1]
if kind == "classes":  # a row for each true class, and a column for each predicted one
    show(confusion_matrix=ll.confusion_matrix(predicted, actual))
else:
    order = np.argsort(predicted.round(8), kind="stable")
    bins = np.array_split(actual[order], min(4, len(actual)))
    show(3, group_means=[t.mean() for t in bins], group_stds=[t.std() for t in bins])

# %% [markdown]
# The model does tell groups apart: the top one averages 4.33 visits, and the bottom one 2.24. But
# within each group the standard deviation is larger than the mean. As far as these features go, most
# of that is the irreducible error of [notebook 4](04_bias_variance.ipynb), which no choice of parts
# can remove.
#
# **Step 4: test, once.** Every choice was made on the validation set.

# %%
show(
    3,
    test_error=metric(chosen.predict(test[0]), test[1]),
    test_baseline=metric(np.full(len(test[1]), baseline_prediction), test[1]),
)

# %% [markdown]
# Our result is 4.51 visits, against 4.66 for the baseline. That is a good deal higher than on the
# validation set, but so is the baseline, which is far too simple to overfit. A few very large
# counts make the RMSE differ from one sample to the next. Always put a baseline beside a metric, on
# the same rows.
#
# ### Question: one more try
#
# Disappointed, you try twenty more recipes, evaluate each on the test set, and report the lowest RMSE.
# As an estimate of that recipe's error on new people, what is that number?
#
# - **(a)** Likely to be too low, since the test set helped to choose it.
# - **(b)** Fair, since no weights were fitted to the test rows.
# - **(c)** Likely to be too high, since the test set is worn out.
# - **(d)** Fairer than before, since it rests on more recipes.

# %%
### BEGIN SOLUTION
after_the_test = "a"
### END SOLUTION

# %%
check(after_the_test=after_the_test)

# %% [markdown]
# ### In your own words
#
# Write four or five sentences for a clinic's manager, who has not taken this course. Say what the
# model predicts, how well, how you know, and what it should and should not be used for.

# %% [markdown]
# **Your answer (`project_report`):**
#
# ### BEGIN SOLUTION
# The model predicts a person's yearly visits to a doctor from their insurance plan and their health.
# We built it on one part of the records, picked it from sixteen candidates on a second part, and
# tested it once on a third that had played no part in either. There its typical error (RMSE) was 4.51
# visits, against 4.66 for guessing the average for everyone, so it says very little about any one
# patient. It does separate groups who visit seldom from groups who visit often, so it could help to
# plan for a large number of patients. The records come from one American experiment, so it should be
# checked on the clinic's own records first.
# ### END SOLUTION

# %% [markdown]
# ### Exercise: remove the data leakage
#
# In the projects, data leakage came from a column that gives the answer away. More widely, a leak is
# any route by which held-out data influence what they are meant to judge. This function runs without
# complaint and returns a plausible number, but it has two leaks.


# %%
def leaky_test_score(train, validation, test, lams):
    scale = ll.Standardize().learn(np.vstack([train[0], validation[0], test[0]]))
    fits = [ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam)) for lam in lams]
    errors = [ll.rms_error(model.predict(scale(test[0])), test[1]) for model in fits]
    best = np.argmin(errors)
    return lams[best], errors[best]


# %% [markdown]
# Write the honest version. It should still standardise, and it may call the library.


# %%
def honest_test_score(train, validation, test, lams):
    """Choose lam for ridge regression on standardised features, by RMSE, and test the choice.

    train, validation, test: (X, t) pairs. lams: a list of values, of which none tie.
    Fit on the training set alone, and do not refit after choosing.
    Returns (lam, error): the chosen value, and its model's RMSE on the test set.
    """
    ### BEGIN SOLUTION
    fits = [ll.fit(*train, features=ll.Standardize(), regularizer=ll.L2(lam)) for lam in lams]
    best = np.argmin([ll.rms_error(model.predict(validation[0]), validation[1]) for model in fits])
    return lams[best], ll.rms_error(fits[best].predict(test[0]), test[1])
    ### END SOLUTION


# %%
check(honest_test_score)

# %% [markdown]
# How optimistic do the leaks make the estimate? We run both functions on 40 small samples of the
# penguins. Each has 6 birds to train on, 6 to validate and 6 to test.


# %%
@put_to_work
def measure_leakage_bias(honest_test_score):
    rng, lams = np.random.default_rng(0), [0.01, 0.1, 1, 10]
    leaky, honest = [], []
    for _ in range(40):
        samples = rng.permutation(len(penguins.t))[:18].reshape(3, 6)
        parts = [(penguins.X[rows], penguins.t[rows]) for rows in samples]
        leaky.append(leaky_test_score(*parts, lams)[1])
        honest.append(honest_test_score(*parts, lams)[1])
    show(3, mean_leaky_error=np.mean(leaky), mean_honest_error=np.mean(honest))

    plt.figure(figsize=(4.5, 3.4))
    plt.plot(honest, leaky, "o", markersize=4, label="one sample")
    plt.plot([200, 1200], [200, 1200], ":", color="grey", label="equal errors")
    plt.xlabel("honest test RMSE (g)")
    plt.ylabel("leaky test RMSE (g)")
    plt.legend()
    plt.show()


# %% [markdown]
# The leaky function claims a lower error on average, because it picks whichever $\lambda$ happens to
# suit those six test birds.
#
# That is the end of the core. The next five sections can be taken in any order.
#
# ## 6. A regularizer of your own (optional)
#
# ### Exercise: a penalty on roughness
#
# Sometimes the features have an order, like the radial basis functions (RBFs) of
# [notebook 2](02_basis_expansion.ipynb), and we expect neighbours to have similar weights. So we
# penalise the steps between them:
#
# $$\mathcal{R}(\mathbf{w}) = \tfrac12 \sum_{j=1}^{D-1} (w_{j+1} - w_j)^2.$$
#
# Take care with the gradient: most weights appear in two terms, but the first and last in only one.


# %%
def roughness_penalty(w):
    """The roughness R(w), without lambda, and its gradient.

    w: (D,), with D at least 2. Returns (value, gradient): a number, and an array of shape (D,).
    """
    ### BEGIN SOLUTION
    steps = np.diff(w)
    gradient = np.zeros(len(w))
    gradient[1:] += steps
    gradient[:-1] -= steps
    return 0.5 * np.sum(steps**2), gradient
    ### END SOLUTION


# %%
check(roughness_penalty)

# %% [markdown]
# To see what this penalty prefers, we descend on it alone, from ragged weights.
#
# **Predict first:** descent on L2 would take every weight to zero. Where will these go?


# %%
@put_to_work
def descend_on_penalty(roughness_penalty):
    w = 2 + np.random.default_rng(1).normal(size=15)
    plt.figure(figsize=(5.5, 3))
    line_styles = {0: "o:", 5: "--", 300: "-"}
    for step in range(301):
        value, gradient = roughness_penalty(w)
        if step in line_styles:
            print(f"step {step:>3}: roughness = {value:.2f}, mean weight = {w.mean():.2f}")
            plt.plot(np.arange(1, 16), w, line_styles[step], label=f"step {step}")
        w = w - 0.3 * gradient
    plt.xlabel("j")
    plt.ylabel("weight j")
    plt.legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# They level out at their mean, which never changes. Each weight moves towards its neighbours, and what
# one gains another loses. The penalty has no view on how large the weights should be.
#
# </details>
#
# ### Exercise: put them together
#
# Make a method of your own: your `huber_loss` and your `roughness_penalty`, both inside `ll.fit`.
# Each needs a small class (for the loss, `LossFrom` will do). A class defined inside a function can
# use that function's arguments, such as `delta`.


# %%
def robust_smooth_fit(X, t, delta, lam):
    """Minimise the mean Huber loss plus lam times the roughness of the weights.

    X: (N, D), used as it is. t: (N,). Leave the optimizer to ll.fit.
    Returns (w, b): w has shape (D,) and b is a number.
    """

    ### BEGIN SOLUTION
    class Huber(ll.Loss):
        def value(self, z, t):
            return huber_loss(z, t, delta)[0]

        def derivative(self, z, t):
            return huber_loss(z, t, delta)[1]

    class Roughness(ll.Regularizer):
        def value(self, w):
            return roughness_penalty(w)[0]

        def gradient(self, w):
            return roughness_penalty(w)[1]

    model = ll.fit(X, t, loss=Huber(), regularizer=Roughness(lam))
    return model.w, model.b
    ### END SOLUTION


# %%
check(robust_smooth_fit)

# %% [markdown]
# Your method now fits 25 RBFs to a sinusoid, with two outliers and an interval that has no examples.
# Ridge regression gets the same features. We set $\lambda$ and $\delta$ by eye.
#
# **Predict first:** no example says what the weights of the RBFs in that interval should be. What
# will L2 do with them, and what will the roughness penalty do?


# %%
@put_to_work
def compare_regularizers(robust_smooth_fit):
    x, t = ll.datasets.sinusoid(60, noise=0.12, seed=0)
    outside = (x < 0.12) | (x > 0.38)
    x, t = x[outside], t[outside]
    t[[20, 31]] += 3
    rbf_map, grid = ll.Gaussian(25).learn(x), np.linspace(0, 1, 200)

    w, b = robust_smooth_fit(rbf_map(x), t, 0.2, 0.03)
    yours = rbf_map(grid) @ w + b
    ridge = ll.fit(rbf_map(x), t, regularizer=ll.L2(0.01)).predict(rbf_map(grid))
    truth = ll.datasets.sine(grid)
    show(
        2, ridge_from_truth=ll.rms_error(ridge, truth), yours_from_truth=ll.rms_error(yours, truth)
    )

    plt.figure(figsize=(5.5, 3.4))
    plt.plot(x, t, "o", color="grey", markersize=4, label="examples")
    plt.plot(grid, truth, ":", color="grey", label="truth")
    plt.plot(grid, ridge, "--", label="squared error + L2")
    plt.plot(grid, yours, label="Huber + roughness")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Where the data are silent, the regularizer decides. L2 sets those weights near zero, so its curve
# sags to the bias. The roughness penalty carries the weights across from one side to the other. The
# outliers are a job for the loss. Two troubles take two parts, and neither part needs to know about
# the other.
#
# </details>
#
# ## 7. The hinge loss (optional)
#
# ### Exercise: the hinge loss
#
# Here is a fifth attempt at classification. As in notebooks 7 and 8, $t_\pm$ is the target as a sign:
# $+1$ for class 1 and $-1$ for class 0. The product $t_\pm z$ is the **margin**: it is positive when
# the example is on the right side of the boundary, and large when it is safely so. The hinge loss is
# the amount by which the margin falls short of 1, and 0 if it does not.
#
# 1. Find $t_\pm$ from the target $t$, which is 0 or 1.
# 2. Write the loss as the larger of two things.
# 3. Differentiate each of the two with respect to $z$.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $t_\pm = 2t - 1$, and $\mathcal{L} = \max(0,\, 1 - t_\pm z)$.
#
# </details>


# %%
def hinge_loss(z, t):
    """The hinge loss of each example, and its derivative with respect to z.

    z: (N,). t: (N,), each 0 or 1. At the corner, where the margin is exactly 1, use a slope of 0.
    Returns (values, slopes), each of shape (N,).
    """
    ### BEGIN SOLUTION
    sign = 2 * t - 1
    return np.maximum(0, 1 - sign * z), np.where(sign * z < 1, -sign, 0)
    ### END SOLUTION


# %%
check(hinge_loss)

# %% [markdown]
# The hinge is another surrogate loss: it stands in for the 0-1 loss, and gives descent a slope to
# follow. A surrogate need not be smooth, and this one has a corner. With an L2 penalty it makes the
# **support vector machine**, and you have just written one. Setting `task` to `"binary"` tells `fit`
# to hand the loss targets of 0 and 1, whatever the labels were. The scores are not probabilities.


# %%
@put_to_work
def fit_svm(hinge_loss):
    X, t = ll.datasets.blobs([[-1.5, -1], [1.5, 1]], 20, 1.0, seed=0)
    model = ll.fit(X, t, loss=LossFrom(hinge_loss, "binary"), regularizer=ll.L2(0.1))
    show(2, w=model.w, error_rate=ll.error_rate(model.predict(X), t))

    plt.figure(figsize=(5.5, 3.4))
    plt.plot(*X[t == 0].T, "o", label="class 0")
    plt.plot(*X[t == 1].T, "^", label="class 1")
    x1, x2 = np.meshgrid([-5, 5], [-4, 4])
    z = model.w[0] * x1 + model.w[1] * x2 + model.b
    plt.contour(x1, x2, z.round(3), [-1, 0, 1], colors="grey", linestyles=[":", "-", ":"])
    plt.title("The boundary, and (dotted) a margin of 1")
    plt.xlabel("$x_1$")
    plt.ylabel("$x_2$")
    plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()


# %% [markdown]
# ### Question: further still
#
# You fit with the hinge loss and an L2 penalty. One training example has a margin of 5. You move it
# further from the boundary, until its margin is 50, and fit again. What happens?
#
# - **(a)** The boundary moves towards that example.
# - **(b)** The boundary moves away from that example.
# - **(c)** The boundary stays, but the weights shrink.
# - **(d)** The weights and bias stay as they were.

# %%
### BEGIN SOLUTION
hinge_far_example = "d"
### END SOLUTION

# %%
check(hinge_far_example=hinge_far_example)

# %% [markdown]
# ## 8. A loss for counts (optional)
#
# ### Exercise: Poisson regression
#
# Counts of visits, goals or faults are never negative, and large counts vary more than small ones.
# Gaussian noise knows neither fact. So we follow notebook 5: choose a noise model, and take the
# negative logarithm.
#
# **The noise.** When events happen independently, at a rate of $y$ on average, their count has the
# **Poisson distribution**, whose mean and variance are both $y$. With the factorial
# $t! = 1 \cdot 2 \cdots t$, and $0! = 1$,
#
# $$p(t \mid y) = \frac{y^t e^{-y}}{t!}.$$
#
# **The prediction.** A mean count must be positive, but a score can be anything. The model of
# logistic regression met the same problem with $y = \sigma(z)$. This one uses $y = e^z$, since the
# logarithm is the Poisson distribution's canonical link. Adding 1 to feature $j$ then *multiplies*
# the prediction by $e^{w_j}$.
#
# **The loss.** Work it out.
#
# 1. Take $-\log p(t \mid y)$, and put in $y = e^z$. As with $\sigma$, the library wants the loss in
#    terms of the score.
# 2. Drop any term that does not depend on $z$.
# 3. Differentiate. Written in terms of $y$, it is a slope that you have met three times.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $-\log p = y - t \log y + \log t!$, so we minimise $e^z - t z$.
#
# </details>
#
# This time go all the way. Define a loss class *inside* the function, and hand an instance to
# `ll.fit`. Besides `value` and `derivative` it needs a third method, `prediction(self, z)`, which
# tells `model.predict` how to turn scores into $y$.


# %%
def poisson_regression(X, t, lam, X_new):
    """Fit a Poisson loss of your own with the regularizer ll.L2(lam), and predict.

    X: (N, D), used as it is. t: (N,) counts. X_new: (N_new, D). Leave the optimizer to ll.fit.
    Returns the predicted mean counts for X_new, of shape (N_new,).
    """

    ### BEGIN SOLUTION
    class Poisson(ll.Loss):
        def value(self, z, t):
            return np.exp(z) - t * z

        def derivative(self, z, t):
            return np.exp(z) - t

        def prediction(self, z):
            return np.exp(z)

    return ll.fit(X, t, loss=Poisson(), regularizer=ll.L2(lam)).predict(X_new)
    ### END SOLUTION


# %%
check(poisson_regression)

# %% [markdown]
# ### Plot it yourself
#
# These are the counts of section 4. Draw them as dots, with the least-squares line `straight` over
# `inputs`, and label the axes. Where does the line predict something impossible?

# %%
x_counts, t_counts = figures.example_data("counts")
inputs = np.linspace(0, 10, 50)
straight = ll.fit(x_counts, t_counts).predict(inputs)
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.plot(x_counts, t_counts, "o", label="examples")
# plt.plot(inputs, straight, label="least squares")
# plt.xlabel("x")
# plt.ylabel("count")
# plt.legend()
# plt.show()
# ```
#
# On the left it predicts a negative count.
#
# </details>
#
# Now the same data with your loss.


# %%
@put_to_work
def predict_counts(poisson_regression):
    curve = poisson_regression(x_counts[:, None], t_counts, 0.01, inputs[:, None])
    show(2, lowest_by_least_squares=straight.min(), lowest_by_poisson=curve.min())

    plt.figure(figsize=(5.5, 3))
    plt.plot(x_counts, t_counts, "o", color="grey", markersize=4, label="examples")
    plt.plot(inputs, curve, label="Poisson regression")
    plt.xlabel("x")
    plt.ylabel("count")
    plt.legend()
    plt.show()


# %% [markdown]
# ## 9. Your own table (optional)
#
# Save a spreadsheet as a CSV or `.xlsx` file, with the names of the columns in its first row, and
# `ll.datasets.read_table` will turn it into `X` and `t`. To show how, the course comes with a tiny,
# made-up file for the bakery. Like most real tables, it has a categorical feature and a missing value.
#
# ```text
# day,temperature,loaves
# weekday,12,118
# weekday,18,104
# Saturday,15,171
# Sunday,14,139
# weekday,,111
# weekday,23,97
# Saturday,21,158
# Sunday,9,152
# weekday,7,126
# ```

# %%
file = ll.datasets.bakery_file()
try:
    ll.datasets.read_table(file, target="loaves")
except ValueError as error:
    print(error)

# %%
bakery = ll.datasets.read_table(file, target="loaves", drop_incomplete=True)
print(bakery)
show(first_rows=bakery.X[:4])
model = ll.fit(bakery.X, bakery.t)
show(3, w=model.w, b=model.b)

# %% [markdown]
# `read_table` stops at the missing value until we say what to do about it, and then tells us what that
# cost. Its one-hot encoding turns the three kinds of day into two 0/1 columns. A third, for Saturday,
# would be 1 minus the other two, and would cause multicollinearity with the intercept. Each day's
# coefficient is therefore a comparison with Saturday: at the same temperature, a weekday sells 59.1
# loaves fewer.
#
# Eight rows are too few to split, so we report no test error. For a table of your own, put the file
# beside this notebook, and change the first two lines of section 5's step 1 to
#
# ```python
# table = ll.datasets.read_table("mine.csv", target="the column to predict")
# groups = None
# ```
#
# Then run the four steps. If some columns need a decision, `read_table` lists them, with a call that you
# can copy. Ask three things first.
#
# - **Will every feature be known when you need the prediction?** The day's takings would predict the
#   loaves very well, and too late. Give `read_table` the names of the columns to use, as
#   `features=[...]`.
# - **Do rows belong together?** Set `groups` to an id for each row, to keep one person's rows in one
#   set. If you will predict the future, train on the earlier rows and test on the later ones.
# - **Why are values missing?** If the thermometer fails in a frost, dropping those rows hides the
#   coldest days.
#
# ## 10. From our λ to scikit-learn's (optional)
#
# scikit-learn has a class for each common *combination* of parts, and
# [notebook 18](18_scikit_learn.ipynb) covers them. Its classes scale the penalty in different ways.
# To find a conversion, scale their cost until it looks like ours, which does not move the minimum.
# `SVC`, and `LogisticRegression` before version 1.10, minimise
#
# $$C \sum_{i=1}^{N} \mathcal{L}^{(i)} + \tfrac12 \|\mathbf{w}\|^2.$$
#
# Here are the conversions for the losses that notebook 18 does not use, with `N` training examples.
#
# | our loss | our regularizer | the same model in scikit-learn |
# |---|---|---|
# | `AbsoluteError()` | `L1(lam)` | `QuantileRegressor(quantile=0.5, alpha=lam / 2)` |
# | `Pinball(tau)` | `L1(lam)` | `QuantileRegressor(quantile=tau, alpha=lam)` |
# | `Poisson()` | `L2(lam)` | `PoissonRegressor(alpha=lam)` |
# | `Hinge()` | `L2(lam)` | `SVC(kernel="linear", C=1 / (N * lam))` |
#
# `HuberRegressor` also estimates the scale of the noise, so its `epsilon` is not our $\delta$.
#
# ### Question: from λ to C
#
# On 500 training examples you settled on logistic regression with `ll.L2(0.01)`. Which `C` gives the
# same model in code that still uses `C`?

# %%
### BEGIN SOLUTION
lam_as_c = 0.2
### END SOLUTION

# %%
check(lam_as_c=lam_as_c)

# %% [markdown]
# ## Summary: the course on one page
#
# **Choose a model, a loss and a regularizer. Together they make a cost. Minimise it with an optimizer.**
#
# **The model** is linear in the weights, and vectorises as a matrix product (notebooks 0, 1). A feature
# map lets it fit curves (2) and separate XOR (7). More flexibility lowers bias and raises variance (4).
# An activation, such as $\sigma$ or softmax, turns the score $z$ into the prediction $y$ (10, 12).
#
# **The loss** says what a mistake costs. Many are the negative log-likelihood of a noise model (5, 11).
#
# | target | loss | the model's $y$ | remember | notebook |
# |---|---|---|---|---|
# | continuous | squared error (MSE) | $z$ | Gaussian noise; finds the mean | 1, 5 |
# | continuous | absolute error (MAE) | $z$ | Laplace noise; finds the median; resists outliers | 5 |
# | continuous | Huber; pinball | $z$ | between those two; finds a quantile | 14 |
# | count | Poisson | $e^z$ | never predicts below zero | 14 |
# | two classes | 0-1 | 1 if $z \ge 0$ | what we want, but it has no slope | 8 |
# | two classes | squared error on labels | $z$, cut at $\tfrac12$ | penalizes confident right answers | 9 |
# | two classes | squared error | $\sigma(z)$ | not convex; flat when confidently wrong | 10 |
# | two classes | cross-entropy (log loss) | $\sigma(z)$ | logistic regression: convex, gives probabilities | 11 |
# | two classes | hinge | 1 if $z \ge 0$ | ignores examples that are safely right | 14 |
# | $K$ classes | cross-entropy | $\operatorname{softmax}(\mathbf{z})$ | one score for each class | 12 |
#
# For squared error in regression, both cross-entropies and the Poisson loss, the slope is $y - t$. These
# are generalized linear models, each with its canonical link (11). With any other link the slope has
# an extra factor.
#
# **The regularizer** says what we prefer before seeing data (3). L2 shrinks the weights, and L1 sets
# some to exactly zero, which is sparsity. Standardise the features first, and never penalise the
# bias.
#
# **The optimizer** finds the minimum. Least squares and ridge have a closed-form solution (1, 3);
# logistic regression has none. Gradient descent needs only slopes, and a learning rate that is small
# enough (6). Stochastic gradient descent estimates the gradient from a mini-batch, for large data
# sets (13).
#
# **The method:** split first. Fit on training data, choose on validation data, and test once, beside a
# baseline.
#
# | symbol | meaning | symbol | meaning |
# |---|---|---|---|
# | $N$, $D$, $K$ | examples, features, classes | $\mathcal{L}$, $\mathcal{J}$ | loss, cost |
# | $\mathbf{X}$, $\mathbf{t}$ | inputs, targets | $\mathcal{R}$, $\lambda$ | regularizer, its strength |
# | $\boldsymbol{\psi}$, $M$ | feature map, degree | $\alpha$, $\mathcal{M}$ | learning rate, mini-batch |
# | $\mathbf{w}$, $\mathbf{W}$, $b$ | weights, those of $K$ classes, bias | $\delta$, $\tau$ | Huber's threshold, the quantile |
# | $z$, $y$ | score, prediction | $t_\pm z$ | margin |
#
# A neural network changes one part: it learns $\boldsymbol{\psi}$ too. Its last layer is a linear model,
# and its losses, regularizers and optimizers start from the ones on this page.

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Scores and cost** of every model in the course. The feature matrix $\boldsymbol{\Psi}$ is $(N, D)$,
# $\mathbf{w}$ is $(D,)$, and $\mathbf{z}$ and $\mathbf{t}$ are $(N,)$.
#
# $$\begin{aligned} \mathbf{z} &= \boldsymbol{\Psi}\mathbf{w} + b \\
# \mathcal{J} &= \tfrac1N \textstyle\sum_i \mathcal{L}\big(z^{(i)}, t^{(i)}\big) + \lambda\, \mathcal{R}(\mathbf{w}) \end{aligned}$$
#
# **Gradient and update** for any loss. The vector $\mathbf{d}$, of shape $(N,)$, holds each example's
# $\partial \mathcal{L} / \partial z$. With a canonical link, $\mathbf{d} = \mathbf{y} - \mathbf{t}$.
#
# $$\begin{aligned} \nabla_{\mathbf{w}} \mathcal{J} &= \tfrac1N \boldsymbol{\Psi}^\top \mathbf{d} + \lambda \nabla \mathcal{R}(\mathbf{w}) \\
# \mathbf{w} &\leftarrow \mathbf{w} - \alpha \nabla_{\mathbf{w}} \mathcal{J} \end{aligned}$$
#
# **Pinball loss** of one example, for the quantile $\tau$, with the residual $r = z - t$.
#
# $$\mathcal{L} = \max\big({-\tau r},\, (1 - \tau)\, r\big)$$
#
# **Huber loss** of one example, with the residual $r = z - t$.
#
# $$\mathcal{L} = \begin{cases} \tfrac12 r^2 & |r| \le \delta \\ \delta\big(|r| - \tfrac12 \delta\big) & |r| > \delta \end{cases}$$
#
# **Hinge loss** of one example, with the target $t_\pm = 2t - 1$.
#
# $$\mathcal{L} = \max(0,\, 1 - t_\pm z)$$
#
# **Poisson loss** of one example, whose predicted mean count is $y = e^z$.
#
# $$\mathcal{L} = e^z - t z$$

# %% [markdown]
# ## Further reading
#
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 10.6:
#   Huber's loss and the hinge beside their rivals. Section 7.10.2 shows how far a leak can mislead.
# - C. Bishop, *Pattern Recognition and Machine Learning*, section 7.1: the support vector machine, from
#   the margin onwards.

# %%
progress("14_mix_and_match")
