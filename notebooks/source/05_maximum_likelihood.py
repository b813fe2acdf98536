# %% [markdown]
# # 5. Maximum likelihood
#
# We have squared every residual since [notebook 1](01_linear_regression.ipynb). Why the square, and
# not the absolute value or the fourth power? This notebook gives an answer that is also a recipe: say
# how you think the noise behaves, and the loss follows. The same recipe will give us a loss for
# classification in [notebook 11](11_attempt4_logistic_regression.ipynb).
#
# **After this notebook you can**
#
# - read a probability density, and write down the likelihood of a model;
# - derive the squared error from Gaussian noise, and estimate the size of that noise;
# - derive the loss for another kind of noise, and compare two noise models on held-out data.
#
# **Time:** about 75 minutes for the core, and 95 more for the optional sections.
# **You need:** notebooks 1 to 3, sections 2 and 3 of [notebook 4](04_bias_variance.ipynb), and the
# rules of logarithms.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb05_maximum_likelihood as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. Densities
#
# In notebook 4 we described the noise $\varepsilon$ by just its expectation and its variance. Now we
# need its whole shape. For a die we could list the probability of each face. But noise can take any
# value at all, and the chance of exactly 0.3, to endless decimal places, is zero. Only *intervals* have
# a probability.
#
# So we use a **probability density** $p(\varepsilon)$: a curve for which **probability is area**. The
# chance of landing in an interval is the area under the curve there. The whole area is 1, and a narrow
# strip at $\varepsilon$ has a probability of about $p(\varepsilon)$ times its width.
#
# The best-known density is the **Gaussian**, or normal. With expectation 0 and standard deviation
# $\sigma$ it is
#
# $$p(\varepsilon) = \frac{1}{\sigma\sqrt{2\pi}} \exp\left(-\frac{\varepsilon^2}{2\sigma^2}\right).$$
#
# The exponential makes the bell shape, which you met as a radial basis function in notebook 2, and
# the factor in front makes its area 1. We write $\varepsilon \sim \mathcal{N}(0, \sigma^2)$, and
# read $\sim$ as "is drawn from". This is the noise that `rng.normal` draws.


# %%
def gaussian_density(r, sigma):
    return np.exp(-(r**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


rng = np.random.default_rng(0)
draws = rng.normal(size=100_000)
in_strip = (draws > 0.9) & (draws < 1.1)
show(2, fraction_in_strip=in_strip.mean(), height_times_width=gaussian_density(1.0, sigma=1) * 0.2)

# %%
figures.area_is_probability(draws)

# %% [markdown]
# On the left, each bar's area is the fraction of the draws that fell in it, and the bars trace the
# density. On the right, the shaded area is the 68% of draws that lie within one $\sigma$ of the center.
# About 95% lie within $2\sigma$. Notice that a wider Gaussian has to be lower, since its area is fixed.
#
# ### Question: a density of 4
#
# With $\sigma = 0.1$, the formula gives $p(0) \approx 4$. What does that mean?
#
# - **(a)** The formula fails when $\sigma$ is this small.
# - **(b)** A narrow strip at 0 has a probability of 4 times its width.
# - **(c)** The noise is exactly 0 in about 4% of the examples.
# - **(d)** About 4 of the examples will have no noise at all.

# %%
### BEGIN SOLUTION
density_above_one = "b"
### END SOLUTION

# %%
check(density_above_one=density_above_one)

# %% [markdown]
# ## 2. The likelihood
#
# A **noise model** is an assumption about how the targets are generated. Ours is a line, plus
# Gaussian noise:
#
# $$t = y + \varepsilon, \qquad y = \mathbf{w}^\top \mathbf{x} + b, \qquad \varepsilon \sim \mathcal{N}(0, \sigma^2).$$
#
# The noise has the same $\sigma$ at every input, and is drawn afresh for each example. Adding $y$
# shifts the density, so the target has a Gaussian density centered on the prediction:
#
# $$p(t \mid \mathbf{x}; \mathbf{w}, b) = \frac{1}{\sigma\sqrt{2\pi}} \exp\left(-\frac{(y - t)^2}{2\sigma^2}\right).$$
#
# Read the bar as "given". We take the inputs as given, and assume nothing about where they came from.
# What we do assume is that **the targets are independent, given the inputs**. (Books say that the
# noise is *i.i.d.*: independent and identically distributed.) The chance of two sixes is
# $\tfrac16 \times \tfrac16$, and densities of independent things multiply in the same way. So the
# density of all $N$ targets together is
#
# $$p(\mathbf{t} \mid \mathbf{X}; \mathbf{w}, b) = \prod_{i=1}^{N} p\big(t^{(i)} \mid \mathbf{x}^{(i)}; \mathbf{w}, b\big),$$
#
# where $\prod$ is to products what $\sum$ is to sums. The data are fixed and the parameters are ours to
# choose, so we regard this as a function of the parameters, and call it the **likelihood**. The
# principle of **maximum likelihood** says: choose the parameters
# under which the data that we saw are least surprising. They are the *maximum-likelihood estimate*,
# or MLE. Here are two lines on the three examples of notebook 1, with $\sigma = 1$.

# %%
inputs, targets = np.array([0.0, 1.0, 2.0]), np.array([1.0, 4.0, 4.0])

for w, b in [(1.0, 1.0), (1.5, 1.5)]:
    densities = gaussian_density(w * inputs + b - targets, sigma=1)
    print(f"w = {w}, b = {b}: densities {densities.round(3)}, likelihood {densities.prod():.4f}")

# %% [markdown]
# The first line passes exactly through one example, but finds another very surprising, and one small
# factor drags the whole product down. The second line is likelier. Note that 0.0300 is not the
# probability that this line is the true one. It is a density of the *data*, and it is useful only for
# comparing one choice of parameters with another.
#
# Below, a density lies on its side at each input, centered on your line. Each orange segment is the
# density at the observed target. The bars show the same six numbers, and the likelihood is their
# product.
#
# Drag the rings to move the line, and to widen or narrow the densities.
#
# **Predict first:** once you have found the likeliest line, will making $\sigma$ as small as possible
# make the data likelier still?

# %%
figures.densities_along_a_line()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# No. A narrow density is tall but is nearly 0 at the targets, and a wide one covers them all but is low
# everywhere. The best $\sigma$ lies in between. And whatever $\sigma$ is, the likelihood rises just
# when the RMSE falls. You will explain both observations in section 4.
#
# </details>
#
# ## 3. Why we take logs
#
# Six factors were enough to make a small number. Let us try more, for the true line and for a wrong one.

# %%
print(f"{'N':>5}{'true line':>12}{'wrong line':>12}")
for N in [10, 100, 1000]:
    x, t = ll.datasets.line(N, w=1.5, b=1.0, noise=1.0)
    true_line, wrong_line = (
        gaussian_density(1.5 * x + 1 - t, sigma=1),
        gaussian_density(0.5 * x - t, sigma=1),
    )
    print(f"{N:5}{true_line.prod():12.1e}{wrong_line.prod():12.1e}")
print(f"The smallest positive float is {np.finfo(float).smallest_subnormal:.0e}.")

# %% [markdown]
# With 1,000 examples both products are too small for the computer to hold, and are rounded to exactly 0.
# This is **underflow**. It raises no error, and it leaves us unable to tell the true line from the wrong
# one.
#
# The cure is the logarithm (always the natural one, `np.log`), which turns a product into a sum. It is
# strictly increasing, so whatever maximizes the likelihood maximizes its log too. A sum is also far
# easier to differentiate. We like to minimize, so we change the sign, and get the **negative
# log-likelihood**:
#
# $$\mathrm{NLL}(\mathbf{w}, b) = \sum_{i=1}^{N} -\log p\big(t^{(i)} \mid \mathbf{x}^{(i)}; \mathbf{w}, b\big).$$

# %%
show(true_line=-np.log(true_line).sum(), wrong_line=-np.log(wrong_line).sum())

# %% [markdown]
# Now the true line wins clearly. And look at the form of the NLL: it is a sum with one term for each
# example, just as a cost is. Here is our recipe: **the loss is minus the log of the density.**
#
# ## 4. Gaussian noise gives the squared error
#
# ### Exercise: the Gaussian negative log-likelihood
#
# Apply the recipe to the Gaussian density of section 2, on paper.
#
# 1. The density is a product of two factors. Write minus its log as a sum of two terms.
# 2. Simplify until no $\exp$ is left.
# 3. Add up over the $N$ examples, and keep every term.
#
# Your function must stay finite for a thousand examples, and for a target so far from its prediction
# that even one density underflows.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# Since $\log(1/a) = -\log a$, and the log undoes the exponential,
#
# $$-\log p(t \mid \mathbf{x}; \mathbf{w}, b) = \log\big(\sigma\sqrt{2\pi}\big) + \frac{(y - t)^2}{2\sigma^2}.$$
#
# </details>


# %%
def gaussian_nll(y, t, sigma):
    """The negative log-likelihood under Gaussian noise: a sum over the examples.

    y: (N,) predictions, t: (N,) targets, sigma: a positive number. Returns a number.
    """
    ### BEGIN SOLUTION
    return np.sum((y - t) ** 2 / (2 * sigma**2) + np.log(sigma * np.sqrt(2 * np.pi)))
    ### END SOLUTION


# %%
check(gaussian_nll)

# %% [markdown]
# We make 1,000 examples with a true $\sigma$ of 2, and fit them by ordinary least squares.

# %%
x_noisy, t_noisy = ll.datasets.line(1000, w=1.5, b=1.0, noise=2.0)
ols_model = ll.fit(x_noisy, t_noisy)


# %% [markdown]
# That line is also the likeliest. Your formula can be written as
#
# $$\mathrm{NLL} = \frac{N}{2\sigma^2}\, \mathrm{MSE} + N \log\big(\sigma\sqrt{2\pi}\big).$$
#
# One term has no $\mathbf{w}$ or $b$ in it, and the other is a positive multiple of the MSE. So
# **under Gaussian noise, maximum likelihood is ordinary least squares.** The square in our loss is
# the square in the Gaussian's exponent.
#
# Is Gaussian noise a reasonable guess? Often it is. A sum of many small independent effects has nearly
# this shape, whatever the shapes of the effects: that is the *central limit theorem*.
#
# ### Exercise: estimating σ
#
# We can treat $\sigma$ as one more parameter. The two terms of the NLL move in opposite directions,
# as you saw in the explorer: one grows with $\sigma$, and the other with residuals that are large
# compared with $\sigma$. Find where they balance.
#
# 1. Hold the line still, and differentiate your NLL with respect to $\sigma$. The slope of
#    $\log \sigma$ is $1/\sigma$.
# 2. Set the result to zero, and solve for $\sigma$. Call the answer $\hat\sigma$: a hat marks an estimate.
# 3. Your formula needs the residuals of a line. Which line is likeliest, whatever $\sigma$ is?
#
# You may use `ll.fit` for the line, but none of the library's metrics.
#
# <details>
# <summary>Compare your step 1</summary>
#
# $$\frac{\partial\, \mathrm{NLL}}{\partial \sigma} = \frac{N}{\sigma} - \frac{1}{\sigma^3} \sum_{i=1}^{N} \big(y^{(i)} - t^{(i)}\big)^2.$$
#
# </details>


# %%
def likeliest_sigma(X, t):
    """The maximum-likelihood σ, for a linear model with a bias and Gaussian noise.

    X: (N, D), t: (N,). Returns a number.
    """
    ### BEGIN SOLUTION
    residuals = ll.fit(X, t).predict(X) - t
    return np.sqrt(np.mean(residuals**2))
    ### END SOLUTION


# %%
check(likeliest_sigma)

# %% [markdown]
# ## 5. Laplace noise
#
# Change the noise model, and the loss changes. The **Laplace** density has a sharp peak:
#
# $$p(t \mid \mathbf{x}; \mathbf{w}, b) = \frac{1}{2\beta} \exp\left(-\frac{|y - t|}{\beta}\right).$$
#
# The *scale* $\beta$ sets its width, and its variance is $2\beta^2$. (Most books call the scale $b$, but
# that letter is our bias.) Apply the recipe on paper.
#
# ### Question: which cost?
#
# Under Laplace noise, which of these does the maximum-likelihood line minimize?
#
# - **(a)** $\frac1N \sum_i \big|t^{(i)} - y^{(i)}\big|^{1/2}$
# - **(b)** $\frac1N \sum_i \big(t^{(i)} - y^{(i)}\big)$
# - **(c)** $\frac1N \sum_i \big|t^{(i)} - y^{(i)}\big|$
# - **(d)** $\frac1N \big|\sum_i \big(t^{(i)} - y^{(i)}\big)\big|$

# %%
### BEGIN SOLUTION
laplace_cost = "c"
### END SOLUTION

# %%
check(laplace_cost=laplace_cost)

# %% [markdown]
# ### Exercise: the Laplace negative log-likelihood
#
# Take the same three steps as for the Gaussian. Keep every term, and again make sure that nothing can
# underflow.


# %%
def laplace_nll(y, t, s):
    """The negative log-likelihood under Laplace noise: a sum over the examples.

    y: (N,) predictions, t: (N,) targets, s: the scale β, a positive number. Returns a number.
    """
    ### BEGIN SOLUTION
    return np.sum(np.abs(y - t) / s + np.log(2 * s))
    ### END SOLUTION


# %%
check(laplace_nll)

# %% [markdown]
# Under Laplace noise, then, maximum likelihood minimizes the mean absolute error, or **MAE**:
#
# $$\mathrm{MAE} = \frac1N \sum_{i=1}^{N} \big|y^{(i)} - t^{(i)}\big|.$$
#
# Like the RMSE, the MAE is in the units of the target.
#
# ### Heavy tails and outliers
#
# Here are the two densities, with $\beta$ chosen so that their variances are equal.

# %%
figures.two_noise_models()

# %% [markdown]
# On the left the difference seems to be at the peak. The logarithm on the right shows the one that
# matters, far out in the *tails*. A Gaussian finds a large residual all but impossible, so its fit
# will give up a great deal to avoid one. The Laplace density has **heavy tails**: it expects a
# large residual now and then, and its loss, the **absolute error**, grows only in a straight line.
#
# An **outlier** is an example far from the pattern of the rest. The Laplace fit,
# `ll.fit(x, t, loss=ll.AbsoluteError())`, predicts the **median**, or middle, target where the
# Gaussian fit predicts the mean. That makes it more *robust* to an outlier in $t$. Section 13 tests
# the limits of that robustness.
#
# ### Your experiment: which noise model?
#
# **Do Gaussian or Laplace errors describe a data set better?** The MSE cannot decide, and nor can
# the MAE: each favors its own fit. But each noise model gives a density to targets that it has not
# seen.
#
# Design the experiment, and write it as a function. Give each noise model its own
# maximum-likelihood line and scale. (Find the likeliest $\beta$ as you found $\hat\sigma$.) Return
# the winner, and the evidence. You may use `ll.fit`, the library's metrics and your earlier
# functions.


# %%
def select_noise_model(X_train, t_train, X_val, t_val):
    """Which noise model, around a linear model with an intercept, predicts new targets better.

    X_train: (N, D), t_train: (N,), X_val: (N_val, D), t_val: (N_val,).
    Returns (winner, gaussian, laplace): "gaussian" or "laplace", and each model's negative
    log-likelihood per validation example, with no constant dropped.
    """
    ### BEGIN SOLUTION
    gaussian_fit = ll.fit(X_train, t_train)
    sigma = ll.rms_error(gaussian_fit.predict(X_train), t_train)
    gaussian = gaussian_nll(gaussian_fit.predict(X_val), t_val, sigma) / len(t_val)

    laplace_fit = ll.fit(X_train, t_train, loss=ll.AbsoluteError())
    beta = ll.mean_absolute_error(laplace_fit.predict(X_train), t_train)
    laplace = laplace_nll(laplace_fit.predict(X_val), t_val, beta) / len(t_val)

    winner = "gaussian" if gaussian < laplace else "laplace"
    return winner, gaussian, laplace
    ### END SOLUTION


# %%
check(select_noise_model)


# %% [markdown]
# We try it on two data sets. The first is our simulated line, whose noise we know. The second is from
# 1857, when Ernst Engel studied how much of their income Belgian households spent on food.

# %%
engel = ll.datasets.engel()
training, validation, test = ll.split(engel["income"], engel.t)
show(training=len(training[0]), validation=len(validation[0]), test=len(test[0]))


# %%
@put_to_work
def compare_noise_models(select_noise_model):
    splits = {"simulated": ll.split(x_noisy, t_noisy, (0.5, 0.5)), "Engel": (training, validation)}
    for name, ((x_train, t_train), (x_val, t_val)) in splits.items():
        result = select_noise_model(x_train[:, None], t_train, x_val[:, None], t_val)
        print(f"{name:<10} Gaussian {result[1]:.2f}, Laplace {result[2]:.2f}: {result[0]} wins")


# %% [markdown]
# The experiment recognizes the simulated Gaussian noise. On Engel's data the Laplace model wins, above
# all because one very rich household has a huge residual. Rich households vary more than poor ones.
# When the variance of the noise depends on the input, we speak of **heteroscedasticity**. Both of our
# noise models assume that there is none; section 9 builds one that allows for it.
#
# ### A prior gives a regularizer
#
# A density can also describe the coefficients. A **prior** $p(\mathbf{w})$ says which are plausible
# before we see any data. The **maximum a posteriori (MAP)** estimate maximizes the likelihood times
# the prior, and so it minimizes
#
# $$\mathrm{NLL}(\mathbf{w}, b) - \log p(\mathbf{w}).$$
#
# The second term is a regularizer. With a Gaussian prior the MAP estimate is ridge regression, and
# with a Laplace prior it is the lasso. Section 11 derives $\lambda$.
#
# ## 6. The same in scikit-learn
#
# The Gaussian fit is `LinearRegression`. The Laplace fit predicts the median, which is the 0.5
# *quantile*: the value that half of the targets lie below. So it is a `QuantileRegressor`.
# Your `laplace_nll` searches a grid of slopes, at that
# fit's intercept.


# %%
@put_to_work
def compare_with_scikit_learn(likeliest_sigma, laplace_nll):
    from sklearn.linear_model import LinearRegression, QuantileRegressor
    from sklearn.metrics import root_mean_squared_error

    x, t = training
    X = x[:, None]
    y = LinearRegression().fit(X, t).predict(X)
    show(your_sigma=likeliest_sigma(X, t), RMSE=root_mean_squared_error(t, y))

    median_fit = QuantileRegressor(quantile=0.5, alpha=0).fit(X, t)
    slopes = np.linspace(0, 1, 1001)
    nlls = [laplace_nll(w * x + median_fit.intercept_, t, 1.0) for w in slopes]
    show(3, your_slope=slopes[np.argmin(nlls)], coef_=median_fit.coef_[0])


# %% [markdown]
# The results agree. One default differs: `QuantileRegressor` adds a lasso penalty unless you pass
# `alpha=0`. Neither estimator reports a noise scale, so you compute it from the residuals.
#
# That is the end of the core. The next seven sections can be taken in any order.
#
# ## 7. The area under a density (optional)
#
# ### Exercise: probability as area
#
# In section 1, one strip was enough for a narrow interval. For a wide one, cut it into equal strips,
# take the height of each at its *midpoint*, and add up their areas.


# %%
def interval_probability(density, low, high, strips):
    """The area under `density` from low to high, from that many strips of equal width.

    density: a function that takes a number, or an array of numbers. Each strip is as high as
    the density at its midpoint. Returns a number.
    """
    ### BEGIN SOLUTION
    width = (high - low) / strips
    midpoints = low + width * (np.arange(strips) + 0.5)
    return width * np.sum(density(midpoints))
    ### END SOLUTION


# %%
check(interval_probability)

# %% [markdown]
# Your function now predicts how many of section 1's draws lie within each distance of the center. If
# it is right, its curve runs through the dots, which come from counting.


# %%
@put_to_work
def compare_area_with_counts(interval_probability):
    distances = np.arange(1, 17) / 4
    areas = [
        interval_probability(lambda r: gaussian_density(r, 1), -distance, distance, 20)
        for distance in distances
    ]
    counted = [np.mean(np.abs(draws) < distance) for distance in distances]
    show(2, area_within_1=areas[3], area_within_2=areas[7])

    plt.figure(figsize=(5.5, 3))
    plt.plot(distances, areas, label="your area")
    plt.plot(distances, counted, "o", label="fraction of the draws")
    plt.xlabel("distance from the center")
    plt.ylabel("probability")
    plt.legend()
    plt.show()


# %% [markdown]
# ## 8. When the noise is not Gaussian (optional)
#
# Before you look at the table, think of a quantity in your own subject whose errors could not
# follow one Gaussian.
#
# | target | what is wrong with a Gaussian | a better noise model |
# |---|---|---|
# | a share's daily return; a sensor with glitches | huge errors are too common | heavy tails, such as Laplace |
# | the wait for the next call | never negative, and sometimes very long | exponential, below |
# | spending; river flow | heteroscedasticity: the noise grows with the quantity | a $\sigma$ that varies, in section 9 |
# | visits to a doctor | whole numbers, and often 0 | Poisson, in notebook 14 |
# | spam or not | only two values | Bernoulli, in notebook 11 |
#
# ### Exercise: a loss for waiting times
#
# If calls arrive at random and the expected wait is $y > 0$, then the actual wait $t \ge 0$ has the
# **exponential** density
#
# $$p(t \mid y) = \frac1y \exp\left(-\frac{t}{y}\right).$$
#
# Derive its loss, and simplify it until no `exp` is left.


# %%
def waiting_time_loss(y, t):
    """Minus the log of the exponential density, for each example, with no term dropped.

    y: (N,) expected waits, all positive. t: (N,) observed waits. Returns an array of shape (N,).
    """
    ### BEGIN SOLUTION
    return np.log(y) + t / y
    ### END SOLUTION


# %%
check(waiting_time_loss)

# %% [markdown]
# **Predict first:** the wait turns out to be 10 minutes. Do the predictions 5 and 15 have the same
# loss?


# %%
@put_to_work
def plot_waiting_time_loss(waiting_time_loss):
    show(3, losses_at_5_10_15=waiting_time_loss(np.array([5.0, 10.0, 15.0]), np.full(3, 10.0)))
    y = np.arange(2, 40.5, 0.5)

    plt.figure(figsize=(5.5, 3))
    plt.plot(y, waiting_time_loss(y, np.full(len(y), 10.0)))
    plt.xlabel("predicted wait y")
    plt.ylabel("loss, when the wait is 10")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# No. The loss is least at 10, but it is steep on the left and gentle on the right. If you expect to
# wait 15 minutes, a shorter wait is nothing unusual. If you expect 5, a wait of twice that is a surprise.
#
# </details>
#
# ## 9. Modeling heteroscedasticity (optional)
#
# We return to Engel's households, and do what one should do after any fit: plot the residuals.

# %%
income, food = training
ordinary = ll.fit(income, food)


# %%
figures.engel_residuals(income, food, ordinary)

# %% [markdown]
# The Gaussian model assumes that $\sigma$ is the same everywhere. The fan shape is the sign of
# heteroscedasticity. A poor household has little choice in what it spends on food, and a rich one
# has a great deal. So let the noise grow in proportion to the income $x$, with $\sigma = \rho x$
# for some number $\rho$:
#
# $$t = wx + b + \varepsilon, \qquad \varepsilon \sim \mathcal{N}\big(0, (\rho x)^2\big).$$
#
# Divide both sides by $x$, so that we predict the *share* of the income that goes on food:
#
# $$\frac{t}{x} = b\, \frac1x + w + \frac{\varepsilon}{x}.$$
#
# The new noise, $\varepsilon / x$, has the same standard deviation $\rho$ for every household, so least
# squares is the right method again. Its target is $t/x$ and its feature is $1/x$. The weight that it
# finds is our $b$, the bias that it finds is our $w$, and its $\hat\sigma$ is our $\rho$. (A fit's
# `cost` is half its MSE, so $\hat\sigma$ is the square root of twice the cost.)

# %%
shares = ll.fit(1 / income, food / income)
sigma, rho = np.sqrt(2 * ordinary.cost), np.sqrt(2 * shares.cost)
constant, growing = (ordinary.w[0], ordinary.b, sigma), (shares.b, shares.w[0], rho)
show(3, constant_w_b_sigma=constant, growing_w_b_rho=growing)

# %%
figures.engel_bands(training, validation, constant, growing)

# %% [markdown]
# Both axes are logarithmic here, to spread out the poorer households. Equal distances now stand for equal
# *ratios*, so a band of a fixed number of francs seems to narrow. The two fits are not far apart, but
# their bands are. With a constant $\sigma$ the model is too unsure about the poor and too sure about the
# rich. The growing $\sigma$ follows the scatter all the way along.
#
# Which noise model is better? Their costs are in different units, so we cannot compare those. But
# each gives a density for the same targets, so we can compare their negative log-likelihoods,
# constants included, on the validation set. The baseline ignores income, and centers one Gaussian
# on the mean of the training targets.


# %%
def compute_mean_nlls(x, t):
    """The negative log-likelihood per household under each noise model. Lower is better."""
    gaussians = {
        "baseline": (food.mean(), food.std()),
        "constant σ": (ordinary.predict(x), sigma),
        "growing σ": (x * shares.predict(1 / x), rho * x),
    }
    return {
        name: -np.mean(np.log(gaussian_density(y - t, width)))
        for name, (y, width) in gaussians.items()
    }


show(3, validation=compute_mean_nlls(*validation))

# %% [markdown]
# The growing $\sigma$ wins on the validation set, so we choose it. Much of its lead comes from the richest
# household, which lies so far outside the narrow band that the constant $\sigma$ loses even to the
# baseline. With the choice made, we use the test set, once.

# %%
test_nlls = compute_mean_nlls(*test)
show(3, chosen_model=test_nlls["growing σ"], baseline=test_nlls["baseline"])

# %% [markdown]
# ### Exercise: every example with its own σ
#
# Dividing by $x$ was a special case. Suppose that example $i$ has Gaussian noise with a *known* standard
# deviation $\sigma^{(i)}$, as when measurements come from instruments of different quality. Write down
# the NLL, drop what does not depend on the parameters, and turn what remains into an ordinary least-squares
# problem. The method is called **weighted least squares**, and the library has no function for it.
# You may use `np.linalg.lstsq`, or `ll.fit` with `bias=False`, which stops it from adding a bias of
# its own.


# %%
def uneven_noise_fit(X, t, sigmas):
    """The maximum-likelihood linear model when t[i] has Gaussian noise of deviation sigmas[i].

    X: (N, D), with no column of ones. t: (N,). sigmas: (N,), all positive.
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    with_ones = np.column_stack([np.ones(len(X)), X])
    parameters = np.linalg.lstsq(with_ones / sigmas[:, None], t / sigmas)[0]
    return parameters[1:], parameters[0]
    ### END SOLUTION


# %%
check(uneven_noise_fit)

# %% [markdown]
# On Engel's data, your function should give the growing model's $w$ and $b$. Then we see what the
# weighting gains. Every other example of a line comes from an instrument ten times as noisy as the
# first, and we fit 200 such training sets. The true slope is 1.5.


# %%
@put_to_work
def compare_weighted_slopes(uneven_noise_fit):
    w, b = uneven_noise_fit(income[:, None], food, rho * income)
    show(3, engel_w=w, engel_b=b)

    rng, X = np.random.default_rng(0), np.linspace(0, 2, 20)[:, None]
    sigmas = np.tile([0.2, 2.0], 10)
    sets = 1.5 * X[:, 0] + 1 + rng.normal(scale=sigmas, size=(200, 20))
    plain = ll.fit(X, sets.T).w[:, 0]  # one fit for each column of targets
    weighted = np.array([uneven_noise_fit(X, t, sigmas)[0][0] for t in sets])
    show(2, spread_of_plain=plain.std(), spread_of_weighted=weighted.std())

    plt.figure(figsize=(5.5, 3))
    plt.hist(plain, bins=35, range=(-0.25, 3.25), label="least squares")
    plt.hist(weighted, bins=35, range=(-0.25, 3.25), label="weighted", alpha=0.7)
    plt.xlabel("fitted slope")
    plt.ylabel("training sets")
    plt.legend()
    plt.show()


# %% [markdown]
# Both methods are right on average, but the weighted slopes vary far less.
#
# ## 10. More on the size of the noise (optional)
#
# Maximum likelihood can overfit, like any other fitting. The line bends towards the noise in its own
# training set, so its residuals are smaller than that noise. Here is the average of $\hat\sigma^2$ over
# 5,000 training sets in which the true $\sigma^2$ is 1.

# %%
for N in [4, 10, 100]:
    evenly = np.linspace(0, 1, N)[:, None]
    T = 2 * evenly + np.random.default_rng(0).normal(size=(N, 5000))  # a column for each set
    lines = ll.fit(evenly, T)  # fits a line to every column
    print(f"N = {N:3}: average estimate {np.mean((lines.predict(evenly) - T) ** 2):.2f}")

# %% [markdown]
# The estimate is biased, in the sense of notebook 4: on average it is $(N - 2)/N$ of the truth, where 2
# counts the fitted parameters, $w$ and $b$. With $D$ features there are $D + 1$ of them, so
# statisticians divide by $N - D - 1$ in place of $N$. With plenty of examples it makes little
# difference.
#
# ### Question: a broken run
#
# A classmate looks for the likeliest $\sigma$ of section 4's data by trying a list of values. Whenever
# the list is extended, the last value wins. Study the symptoms before you study the code.

# %%
for candidate_sigma in [0.5, 2, 8, 32, 128]:
    their_nll = np.sum((ols_model.predict(x_noisy) - t_noisy) ** 2 / (2 * candidate_sigma**2))
    print(f"σ = {candidate_sigma:<4} their NLL = {their_nll:7.1f}")

# %% [markdown]
# What is wrong?
#
# - **(a)** The densities underflow before their logs are taken.
# - **(b)** A few outliers in the data call for a very wide density.
# - **(c)** The factor in front of the exponential has been left out.
# - **(d)** The list still stops short of the likeliest value.

# %%
### BEGIN SOLUTION
sigma_without_end = "c"
### END SOLUTION

# %%
check(sigma_without_end=sigma_without_end)

# %% [markdown]
# ### Question: from notebook 4
#
# You fit a *straight line* to a million examples from a sine curve with Gaussian noise. In the terms
# of notebook 4, what does $\hat\sigma^2$ come close to?
#
# - **(a)** The noise, plus the squared bias of the line.
# - **(b)** The noise alone, as there are so many examples.
# - **(c)** The noise, plus the variance of the fit.
# - **(d)** Zero, since the noise averages out.

# %%
### BEGIN SOLUTION
sigma_of_a_wrong_model = "a"
### END SOLUTION

# %%
check(sigma_of_a_wrong_model=sigma_of_a_wrong_model)

# %% [markdown]
# ### Question: the likeliest scale
#
# Your experiment in section 5 also estimated the scale of Laplace noise. Now do it by hand. A fit has
# the four residuals −1, 0, 2 and 9. Which $\beta$ makes these residuals likeliest?

# %%
### BEGIN SOLUTION
likeliest_laplace_scale = 3
### END SOLUTION

# %%
check(likeliest_laplace_scale=likeliest_laplace_scale)

# %% [markdown]
# ## 11. The penalty as a prior (optional)
#
# A noise model explains the loss. Here is how a prior explains the regularizer of [notebook
# 3](03_regularization.ipynb).
#
# Suppose that, before seeing any data, you expect the weights to be small. Say so with a prior
# $p(\mathbf{w})$ in which each weight is drawn independently from $\mathcal{N}(0, \sigma_w^2)$. We
# hold no opinion about the bias. After seeing the data, what you should believe is the
# **posterior**, and **Bayes' rule** says how to find it:
#
# $$\underbrace{p(\mathbf{w}, b \mid \mathbf{X}, \mathbf{t})}_{\text{posterior}} \;\propto\;
# \underbrace{p(\mathbf{t} \mid \mathbf{X}; \mathbf{w}, b)}_{\text{likelihood}}\;
# \underbrace{p(\mathbf{w})}_{\text{prior}}.$$
#
# Read $\propto$ as "is proportional to". Good weights must both explain the data and be plausible to
# begin with. The peak of the posterior is the MAP estimate.
#
# ### Question: which λ?
#
# 1. Take minus the log of the right-hand side, with Gaussian noise. The prior is a product of
#    Gaussians, so you have done both halves before.
# 2. Drop the terms with no $\mathbf{w}$ or $b$ in them.
# 3. Multiply by whatever turns the first term into the *mean* of $\tfrac12 (y - t)^2$, and compare the
#    second with $\frac{\lambda}{2} \|\mathbf{w}\|^2$.
#
# With 50 examples, noise of $\sigma = 2$ and a prior of $\sigma_w = 0.5$, what is $\lambda$?
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $$\frac{1}{2\sigma^2} \sum_{i=1}^{N} \big(y^{(i)} - t^{(i)}\big)^2 + \frac{1}{2\sigma_w^2} \sum_j w_j^2.$$
#
# </details>

# %%
### BEGIN SOLUTION
lambda_from_a_prior = 0.32
### END SOLUTION

# %%
check(lambda_from_a_prior=lambda_from_a_prior)

# %% [markdown]
# Your `gaussian_nll` can evaluate the prior as well as the data: it treats each weight as a
# residual from 0. Here it finds the most probable slope, with $\sigma = 2$ and $\sigma_w = 0.5$,
# from 10 examples and from 200. The true slope is 1.5. Each curve is scaled to a height of 1.


# %%
@put_to_work
def plot_posteriors(gaussian_nll):
    slopes = np.linspace(-1.5, 3.5, 501)
    prior = np.array([gaussian_nll(np.array([w]), np.zeros(1), 0.5) for w in slopes])

    _, all_axes = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
    for axes, N, lam in zip(all_axes, [10, 200], [1.6, 0.08]):
        x, t = ll.datasets.line(N, noise=2.0)
        x, t = x - x.mean(), t - t.mean()  # centered, so that the best bias is 0
        data = np.array([gaussian_nll(w * x, t, 2.0) for w in slopes])
        peak, ridge = slopes[np.argmin(prior + data)], ll.fit(x, t, regularizer=ll.L2(lam))
        print(f"N = {N:3}: MAP slope {peak:.2f}; ridge with λ = {lam} gives {ridge.w[0]:.2f}")

        curves = {"prior": prior, "likelihood": data, "posterior": prior + data}
        for (name, nll), line_style in zip(curves.items(), [":", "--", "-"]):
            axes.plot(slopes, np.exp(nll.min() - nll), line_style, label=name)
        axes.set(title=f"{N} examples", xlabel="slope w", ylabel="relative density")
    all_axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


# %% [markdown]
# **Ridge regression is the MAP estimate under a Gaussian prior.** With few examples the prior
# shifts the posterior well towards 0. With many, the likelihood is narrow and dominates, and the
# matching $\lambda$ is smaller. A Laplace prior puts $|w_j|$ in place of $w_j^2$, and so gives the
# lasso.
#
# ## 12. The Gaussian model in pictures (optional)
#
# ### Question: the wrong σ
#
# You fit a line by maximum likelihood, assuming $\sigma = 1$. A friend fits the same data, assuming
# $\sigma = 10$. How does your friend's line compare with yours?
#
# - **(a)** It is the same line, in both weight and bias.
# - **(b)** Its weight is smaller, as if it were penalized.
# - **(c)** It pays less attention to the outliers.
# - **(d)** It could be any line: all are equally likely.

# %%
### BEGIN SOLUTION
wrong_sigma = "a"
### END SOLUTION

# %%
check(wrong_sigma=wrong_sigma)

# %% [markdown]
# Let your `gaussian_nll` choose a slope for the 1,000 examples of section 4. The intercept is held
# at its least-squares value.


# %%
@put_to_work
def plot_nll_by_slope(gaussian_nll):
    slopes = np.linspace(0, 3, 301)
    show(3, least_squares_slope=ols_model.w[0])

    plt.figure(figsize=(5.5, 3))
    for sigma, line_style in [(1.5, "-"), (3.0, "--")]:
        nlls = [gaussian_nll(w * x_noisy + ols_model.b, t_noisy, sigma) for w in slopes]
        print(f"σ = {sigma}: least NLL {min(nlls):.0f}, at the slope {slopes[np.argmin(nlls)]:.2f}")
        plt.plot(slopes, nlls, line_style, label=f"σ = {sigma}")
    plt.xlabel("slope w")
    plt.ylabel("NLL")
    plt.legend()
    plt.show()


# %% [markdown]
# Both curves are lowest at the least-squares slope, whatever $\sigma$ is.
#
# A model with a $\hat\sigma$ can say how far off it expects to be. In section 1, 95% of the area
# lay within $2\sigma$ of the center. Does your band hold 95% of 1,000 *new* targets?


# %%
@put_to_work
def plot_prediction_band(likeliest_sigma):
    sigma = likeliest_sigma(x_noisy[:, None], t_noisy)
    x_new, t_new = ll.datasets.line(1000, w=1.5, b=1.0, noise=2.0, seed=1)
    y = ols_model.predict(x_new)
    show(3, sigma=sigma, inside_the_band=np.mean(np.abs(y - t_new) < 2 * sigma))

    plt.figure(figsize=(5.5, 3))
    plt.plot(x_new, t_new, ".", markersize=3, label="new examples")
    plt.fill_between(x_new, y - 2 * sigma, y + 2 * sigma, color="C1", alpha=0.3, label="y ± 2σ")
    plt.xlabel("x")
    plt.ylabel("t")
    plt.legend(loc="upper left", ncols=2)
    plt.show()


# %% [markdown]
# ## 13. Outliers and leverage (optional)
#
# Try your `gaussian_nll` and `laplace_nll` on the simplest model,
# which predicts one constant $y$ for every example. The targets are 1, 2, 3, 4 and 5, and
# then the 5 is mistyped as 90. Work out which constant each noise model finds likeliest, before the
# mistake and after, and then compare with the output below.


# %%
@put_to_work
def find_likeliest_constant(gaussian_nll, laplace_nll):
    guesses = np.arange(-5, 30.5, 0.5)
    _, all_axes = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
    for axes, name, nll in zip(all_axes, ["Gaussian", "Laplace"], [gaussian_nll, laplace_nll]):
        for last, line_style in [(5, "-"), (90, "--")]:
            five = np.array([1.0, 2.0, 3.0, 4.0, last])
            nlls = np.array([nll(np.full(5, y), five, 10.0) for y in guesses])
            best = guesses[nlls.argmin()]
            print(f"{name:<8} last target {last:2}: picks {best:2g}, with NLL {nlls.min():.1f}")
            axes.plot(guesses, nlls, line_style, label=f"last target {last}")
        axes.set(title=name, xlabel="constant prediction y", ylabel="NLL")
    all_axes[1].legend()
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The Gaussian picks the mean of the targets, which the mistake drags from 3 to 20. The Laplace model
# picks their median, the middle one, and stays at 3. While more targets lie above the prediction
# than below, raising it shortens more distances than it lengthens, however long those distances are.
#
# </details>
#
# Below, one outlier joins ten ordinary examples, and you can drag it. The Gaussian fit minimizes the
# MSE, and the Laplace fit minimizes the MAE.
#
# **Predict first:** if you drag the outlier straight up, to the top, will the Laplace fit move a lot, a
# little or not at all? And if you drag it to the bottom right corner?

# %%
figures.one_outlier()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The Gaussian fit follows the outlier upwards, and the Laplace fit does not move at all. But carry it
# far enough to the right, and the Laplace fit abandons ten good examples to pass through one bad one.
#
# </details>
#
# ### Leverage
#
# What you saw follows from one example's contribution to the gradient, by the chain rule of notebook 1:
#
# $$\begin{aligned} \text{squared error: } & (y - t)\, x \\
# \text{absolute error: } & \operatorname{sign}(y - t)\, x \end{aligned}$$
#
# The absolute error replaces the residual by $\pm 1$, so it is *robust* to an outlier in $t$. But
# the factor $x$ is still there. An example far from the others in $x$ has a large gradient under
# either loss, and is said to have high **leverage**.
#
# ### In your own words
#
# You predict the price of a house from its floor area. In one row someone has typed an extra zero. A
# colleague says: "Use the absolute error, and typing mistakes will not matter." Is that right if the zero
# is in the price? If it is in the area? What does the noise model assume about each?

# %% [markdown]
# **Your answer (`two_kinds_of_outlier`):**
#
# ### BEGIN SOLUTION
# It is about right for the price. That is an outlier in $t$, which heavy-tailed noise allows for:
# the row's gradient depends on the sign of its residual and not on the size, so the line hardly
# moves. A wrong area is an outlier in $x$. The gradient is still proportional to $x$, so unless
# there are many other rows, that one can outweigh them and flatten the line. Both noise models put
# all the noise in the target and take the inputs as exact, so neither protects against it. We
# should plot the inputs and fix the row.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A noise model gives each target a density. The likelihood is the product of the densities of the
#   observed targets.
# - That product underflows, so we minimize the negative log-likelihood. The loss is $-\log p$.
# - Gaussian noise gives the squared error, and $\hat\sigma$ is the training RMSE.
# - Laplace noise gives the MAE, which resists an outlier in $t$ but not one far out in $x$.
# - In the same way, a prior on the weights gives a regularizer, and the fit is then a MAP estimate.
# - To choose a loss is to assume something about the noise. Plot the residuals to check for heavy
#   tails and heteroscedasticity.
#
# | symbol | meaning |
# |---|---|
# | $p(t \mid \mathbf{x}; \mathbf{w}, b)$ | density of the target, given the input, under these parameters |
# | $p(\mathbf{t} \mid \mathbf{X}; \mathbf{w}, b)$ | likelihood: the product of the $N$ densities |
# | $\mathrm{NLL}$ | negative log-likelihood: a sum over the examples |
# | $\mathcal{N}(0, \sigma^2)$ | Gaussian with expectation 0 and variance $\sigma^2$ |
# | $\hat\sigma$ | the maximum-likelihood estimate of $\sigma$ |
# | $\beta$ | scale of the Laplace density |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Negative log-likelihood.** A number, for $N$ targets that are independent given their inputs.
#
# $$\mathrm{NLL} = -\sum_{i=1}^{N} \log p\big(t^{(i)} \mid \mathbf{x}^{(i)}\big)$$
#
# **NLL for Gaussian noise.** The predictions $\mathbf{y}$ and the targets $\mathbf{t}$ have shape
# $(N,)$, and $\sigma$ is the standard deviation. The likeliest line minimizes the MSE.
#
# $$\mathrm{NLL} = \frac{\|\mathbf{y} - \mathbf{t}\|_2^2}{2\sigma^2} + N \log\big(\sigma\sqrt{2\pi}\big)$$
#
# **Maximum-likelihood σ.** The training RMSE of ordinary least squares.
#
# $$\hat\sigma = \|\mathbf{y} - \mathbf{t}\|_2 / \sqrt N$$
#
# **NLL for Laplace noise.** $\beta$ is the scale. The likeliest line minimizes the MAE,
# $\|\mathbf{y} - \mathbf{t}\|_1 / N$, and that MAE is the likeliest $\beta$.
#
# $$\mathrm{NLL} = \frac{\|\mathbf{y} - \mathbf{t}\|_1}{\beta} + N \log(2\beta)$$
#
# **MAP estimate.** $\mathbf{w}$ has shape $(D,)$. A Gaussian prior gives ridge regression, and a
# Laplace prior the lasso.
#
# $$\min_{\mathbf{w}, b}\; \mathrm{NLL}(\mathbf{w}, b) - \log p(\mathbf{w})$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, sections 1.2.4 and 1.2.5: the Gaussian, why
#   $\hat\sigma$ is too small, and curve fitting with a prior.
# - S. Boyd and L. Vandenberghe, *Convex Optimization*, section 7.1: the losses that come from Gaussian,
#   Laplace and uniform noise.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 10.6: losses
#   that resist outliers.

# %%
progress("05_maximum_likelihood")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(5)
