# %% [markdown]
# # 13. Stochastic gradient descent
#
# Gradient descent consults every training example before it takes one step. With millions of
# examples that is like polling a whole country to learn which way opinion leans, when a hundred
# people chosen at random would give you a good idea. This notebook trades exact gradients for cheap,
# noisy ones, and learns to live with the noise.
#
# **After this notebook you can**
#
# - say why the gradient on a random mini-batch is right on average, and how noisy it is;
# - write stochastic gradient descent, with shuffled epochs, and train your digit classifier with it;
# - design a fair comparison of batch sizes, and choose a schedule for the learning rate.
#
# **Time:** about 75 minutes for the core, and 90 more for the optional sections. **You need:**
# notebooks 6, 11 and 12, and the mean and variance of a random quantity, as in notebook 4.

# %%
import itertools
import timeit

import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb13_stochastic_gradient_descent as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

X, t = ll.datasets.two_classes()

# %% [markdown]
# ## 1. One example at a time
#
# Write $\mathcal{L}^{(i)}$ for the loss on example $i$, and $\mathbf{g}^{(i)}$ for its gradient. The
# cost is the mean of the losses, so its gradient is the mean of theirs:
#
# $$\mathcal{J} = \frac1N \sum_{i=1}^{N} \mathcal{L}^{(i)}, \qquad
# \nabla_{\mathbf{w}} \mathcal{J} = \frac1N \sum_{i=1}^{N} \mathbf{g}^{(i)}.$$
#
# The method of [notebook 6](06_gradient_descent.ipynb), which computes this whole sum for every
# update, is called **batch** gradient descent. **Stochastic gradient descent** (SGD) goes to the other
# extreme. It picks one example $i$, uniformly at random, and updates with that alone:
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \alpha\, \mathbf{g}^{(i)},$$
#
# and likewise for the bias. ("Stochastic" just means random.) The work in an update no longer depends
# on $N$. Why should it lead anywhere? Each example has probability $1/N$, so the expected value of
# the gradient that we use is
#
# $$\mathbb{E}\big[\mathbf{g}^{(i)}\big] = \sum_{i=1}^{N} \frac1N\, \mathbf{g}^{(i)} = \nabla_{\mathbf{w}} \mathcal{J}.$$
#
# An estimate that is right on average is called **unbiased**. Take the simplest model of all, $y = b$
# under squared error, where example $i$ has the slope $b - t^{(i)}$. Here are four examples, at
# $b = 5$.

# %%
slopes = 5 - np.array([0.0, 2.0, 4.0, 6.0])
show(slopes=slopes, slope_of_the_cost=slopes.mean())

# %% [markdown]
# No example gives the true slope, 2, and the last one even has the wrong sign. Still, SGD can get a
# long way before it has seen most of the data. Give the same model 100,000 targets, whose mean is the
# best $b$, and let it look at only 200:

# %%
rng = np.random.default_rng(0)
targets = rng.normal(loc=10, size=100_000)

b = 0.0
for _ in range(200):
    i = rng.integers(len(targets))
    b = b - 0.05 * (b - targets[i])
show(3, by_sgd=b, best=targets.mean())

# %% [markdown]
# Batch descent would still be adding up its first gradient.
#
# ### Question: what does unbiased promise?
#
# The gradient on one random example is unbiased. Which of these follows?
#
# - **(a)** With a small enough rate, every update lowers the cost.
# - **(b)** Every update points the same way as the batch update.
# - **(c)** The mean of the possible updates is the batch update.
# - **(d)** At the minimum of the cost, every update is zero.

# %%
### BEGIN SOLUTION
meaning_of_unbiased = "c"
### END SOLUTION

# %%
check(meaning_of_unbiased=meaning_of_unbiased)

# %% [markdown]
# ## 2. Mini-batches
#
# One example gives a very noisy estimate, and leaves nothing to vectorise. The compromise is to
# average over a random **mini-batch** $\mathcal{M}$ of $m = |\mathcal{M}|$ examples:
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \alpha\, \bar{\mathbf{g}}, \qquad
# \bar{\mathbf{g}} = \frac1m \sum_{i \in \mathcal{M}} \mathbf{g}^{(i)}.$$
#
# This too is called SGD, and the **batch size** $m$ is one more hyperparameter. An average of
# unbiased estimates is unbiased. To see how noisy it is, look at one parameter, and let $v$ be the
# variance of its $N$ slopes: their mean squared distance from their mean.
#
# Suppose that we draw each example afresh from all $N$, which is called drawing **with replacement**.
# The draws are then independent, so their variances add, and their sum has variance $mv$. Dividing a
# quantity by $m$ divides its variance by $m^2$, and so
#
# $$\operatorname{Var}[\bar g] = \frac{mv}{m^2} = \frac{v}{m}.$$
#
# Let us measure it for logistic regression on the two clouds, at a poor guess for the weights. We draw
# thousands of batches of each size, and record the slope along the bias.

# %%
w_poor, b_poor = np.array([0.3, -0.6]), 0.8
bias_slopes = ll.sigmoid(X @ w_poor + b_poor) - t
batches_of_16 = np.random.default_rng(0).choice(bias_slopes, size=(4000, 16))
show(2, measured=batches_of_16.mean(axis=1).var(), v_over_m=bias_slopes.var() / 16)
figures.gradient_noise(bias_slopes)

# %% [markdown]
# On the left, single examples form two clusters, one for each class, and hardly any is near the
# true slope. Batches of 16 gather round it. On the right, the measurements follow $v/m$. If no
# example may appear twice in a batch, there is less noise still, but only when the batch is a good
# fraction of the data set (section 8 shows why). Notice that $v/m$ does not contain $N$: a batch of 100
# is as informative about a million examples as about ten thousand.
#
# ### Question: halving the standard error
#
# You draw batches of 25, with replacement. What batch size would halve the gradient's standard error,
# that is, its *standard deviation*?

# %%
### BEGIN SOLUTION
batch_for_half_the_noise = 100
### END SOLUTION

# %%
check(batch_for_half_the_noise=batch_for_half_the_noise)

# %% [markdown]
# So a larger batch buys less and less precision for its arithmetic. Very small ones waste time in
# another way, which section 9 measures. A batch of about 100 is a reasonable first try.
#
# ## 3. Epochs
#
# In practice we do not draw each batch separately. We shuffle the training set, cut it into chunks,
# and make one update for each chunk. One such pass through the data is an **epoch**. Then we shuffle
# again. Every example is used exactly once in an epoch, which takes about as much arithmetic as *one*
# step of batch descent.
#
# Later chunks depend on the earlier ones, so the argument for unbiasedness is no longer exact. Even
# so, shuffled epochs usually do at least as well as independent draws. We shuffle *row numbers*, and
# use the same ones for `X` and `t`, so that each example keeps its target:

# %%
order = np.random.default_rng(1).permutation(len(t))
show(ten_random_rows=order[:10], their_targets=t[order[:10]])

# %% [markdown]
# ### Exercise: the batches of one epoch
#
# Shuffle the row numbers in that way, and cut them into batches. The batch size need not divide
# $N$.


# %%
def minibatches(N, batch_size, rng):
    """The row numbers 0 to N − 1, shuffled with the generator `rng` and cut into batches.

    Returns a list of integer arrays, in which every row appears exactly once. Each has
    `batch_size` rows, except that the last may have fewer. None is empty.
    """
    ### BEGIN SOLUTION
    shuffled = rng.permutation(N)
    return [shuffled[first : first + batch_size] for first in range(0, N, batch_size)]
    ### END SOLUTION


# %%
check(minibatches)

# %% [markdown]
# ### Exercise: the training loop
#
# Train logistic regression by SGD. So that your run can be compared with ours, the batches are drawn
# for you: `epochs` is a list such as `[minibatches(N, 10, rng) for _ in range(5)]`. You may use
# `ll.sigmoid`.
#
# We shall soon want the learning rate to change during a run, so it arrives as a **schedule**: a
# function that takes the number $k$ of updates made so far, and gives the rate for the next one. A
# constant rate is `lambda k: 0.1`.


# %%
def logistic_sgd(X, t, epochs, schedule):
    """SGD on the logistic cross-entropy, from w = 0 and b = 0, with one update for each batch.

    X: (N, D), t: (N,) of 0s and 1s. epochs: a list of epochs, each a list of arrays of row numbers.
    Update k = 0, 1, 2, ... of the whole run uses the batch's mean gradient and the rate schedule(k).
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    w, b, k = np.zeros(X.shape[1]), 0.0, 0
    for batches in epochs:
        for rows in batches:
            error = ll.sigmoid(X[rows] @ w + b) - t[rows]
            w = w - schedule(k) * X[rows].T @ error / len(rows)
            b = b - schedule(k) * error.mean()
            k += 1
    return w, b
    ### END SOLUTION


# %%
check(logistic_sgd)

# %% [markdown]
# ### Your experiment: which batch size?
#
# **For the same amount of computation, which batch size reaches the lowest training cost?** You get a
# function that makes one run of SGD, and a budget: the number of single-example gradients that a run
# may compute. Design a comparison that is fair to every batch size. A run's final cost is random, and can be
# 50% above or below its expected value. The costs that you report must be within 30% of theirs.


# %%
def compare_batch_sizes(run_sgd, batch_sizes, learning_rates, budget):
    """Find the batch size with the lowest expected training cost, for the same budget.

    run_sgd(batch_size, learning_rate, update_count, seed) returns the final cost of one run; the
    seed is any integer from 0 up. Each of `batch_sizes` divides `budget`. Make at most 30 runs
    with any one setting. Returns (best_batch_size, costs), where costs[i] is the expected final
    cost of batch_sizes[i] at the best that it can do with the candidate `learning_rates`.
    """
    ### BEGIN SOLUTION
    costs = []
    for batch_size in batch_sizes:
        update_count = budget // batch_size
        mean_costs = []
        for rate in learning_rates:
            run_costs = [run_sgd(batch_size, rate, update_count, seed) for seed in range(20)]
            mean_costs.append(np.mean(run_costs))
        costs.append(min(mean_costs))
    return batch_sizes[np.argmin(costs)], costs
    ### END SOLUTION


# %%
check(compare_batch_sizes)

# %% [markdown]
# Your experiment now runs your own SGD on 1,000 emails, to be classified as spam or not. The budget is
# one epoch, so a batch of 1,000 makes a single step of batch descent.

# %%
spam = ll.datasets.spam()
spam_rows = np.random.default_rng(0).permutation(len(spam.t))[:1000]
log_counts, t_spam = np.log1p(spam.X[spam_rows]), spam.t[spam_rows]
X_spam = ll.Standardize().learn(log_counts)(log_counts)


# %%
@put_to_work
def run_batch_size_experiment(minibatches, logistic_sgd, compare_batch_sizes):
    objective = ll.Objective(X_spam, t_spam, ll.LogisticCrossEntropy())

    def run_sgd(batch_size, learning_rate, update_count, seed):
        rng, batches = np.random.default_rng(seed), []
        while len(batches) < update_count:
            batches += list(minibatches(len(t_spam), batch_size, rng))
        w, b = logistic_sgd(X_spam, t_spam, [batches[:update_count]], lambda k: learning_rate)
        return objective.cost(w, b)

    batch_sizes = [20, 200, 1000]
    best_batch_size, costs = compare_batch_sizes(run_sgd, batch_sizes, [0.3, 1.0, 3.0], 1000)
    show(3, batch_sizes=batch_sizes, costs=costs, best_batch_size=best_batch_size)


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# For the same arithmetic, several noisy steps get further than one exact step. The two mini-batch sizes
# are close, because the larger one tolerates a higher learning rate. With one rate for all, the result
# would mostly show which batch size that rate happens to suit.
#
# </details>
#
# ## 4. SGD near the minimum
#
# To watch SGD move, we go back to fitting a line, now to 200 noisy examples. Both methods below make
# 200 updates at the same rate. The training curve shows how far the cost on *all* the examples is
# above its least value, on a log scale.
#
# **Predict first:** what will a larger batch change about the end of SGD's training curve, and what
# will a smaller rate? What if you drag the start on to the star?

# %%
figures.noisy_paths()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Batch descent lowers the cost at every step. SGD fluctuates, but lowers it on average, and at first it
# keeps pace for a small fraction of the work. Then it stops improving. At the minimum the examples'
# gradients cancel, but they are not zero, so every batch moves the weights away again. Started on the
# star, SGD even climbs to the same level. A smaller rate or a larger batch lowers that level.
#
# </details>
#
# The level about which the cost fluctuates is called the **noise floor**.
#
# ### Question: a noisy plateau
#
# You train logistic regression by SGD at a constant rate. For the last 50 epochs the training cost has
# jumped up and down around one level. Which change is most likely to lower it?
#
# - **(a)** Go on with a smaller learning rate.
# - **(b)** Go on unchanged for 50 more epochs.
# - **(c)** Go on with a smaller batch size.
# - **(d)** Start afresh from random weights.

# %%
### BEGIN SOLUTION
noisy_plateau = "a"
### END SOLUTION

# %%
check(noisy_plateau=noisy_plateau)

# %% [markdown]
# ### Decaying the rate
#
# We want a large rate early, to cover the distance, and a small one late, to settle. Two common
# schedules are to cut the rate to a tenth at some update $k_0$, and **inverse-time decay**,
# $\alpha_k = \alpha_0 / (1 + k / k_0)$, which has halved the rate by update $k_0$. Here they are on
# the same line-fitting problem, with batches of one, drawn with replacement.
#
# **Predict first:** the cut at update 150 sets the cost falling again at once. Would it be better
# still to drag the cut to 80? To 10?

# %%
figures.decay_schedules()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The sudden drop is not a burst of learning. It is the gradient noise being scaled down, and that
# gain will be there whenever you choose to take it. Cut at 80, soon after the run has reached its
# floor, and there is plenty of time to settle. Cut at 10, and the weights are still far from the
# minimum, with steps too short to get there: the run ends several times higher than with the cut at
# 80. Inverse-time decay has the same danger when $k_0$ is small.
# **Decay when progress has stalled, and not before.**
#
# </details>
#
# ## 5. Your digit classifier, by SGD
#
# In [notebook 12](12_softmax_regression.ipynb) your classifier took 100 passes through the training
# images to get 92.5% of the validation images right. Now train it by SGD.
#
# ### Exercise: SGD for any model
#
# In your `logistic_sgd`, only the gradient is special to logistic regression. Hand the gradient in
# as a function, and the same loop trains any model. The start is handed in too, and must not be
# changed.


# %%
def general_sgd(gradient, X, T, start, epochs, schedule):
    """SGD from start = (W, b), with `epochs` and `schedule` as in logistic_sgd.

    X: (N, D), T: (N, K), W: (K, D), b: (K,).
    gradient(X, T, W, b) returns (dW, db), the mean gradient over the examples that it is given.
    Returns a list with the pair (W, b) at the end of each epoch.
    """
    ### BEGIN SOLUTION
    (W, b), k, history = start, 0, []
    for batches in epochs:
        for rows in batches:
            dW, db = gradient(X[rows], T[rows], W, b)
            W, b, k = W - schedule(k) * dW, b - schedule(k) * db, k + 1
        history.append((W, b))
    return history
    ### END SOLUTION


# %%
check(general_sgd)

# %% [markdown]
# The next cell takes `one_hot`, `softmax` and `softmax_gradient` from your notebook 12, as you last
# saved it. So every part of this learner is yours.
#
# **Predict first:** with batches of 20, how many passes will it need to reach 92.5%?

# %%
digits = ll.datasets.digits()
(images, labels), (images_val, labels_val), _ = ll.split(digits.X / 16, digits.t, stratify=True)


# %%
@put_to_work
def train_digit_classifier(one_hot, softmax, softmax_gradient, minibatches, general_sgd):
    rng = np.random.default_rng(0)
    epochs = [minibatches(len(labels), 20, rng) for _ in range(8)]
    start, T = (np.zeros((10, 64)), np.zeros(10)), one_hot(labels, 10)
    parameters_by_epoch = general_sgd(
        softmax_gradient, images, T, start, epochs, lambda k: 1 / (1 + k / 200)
    )

    outputs = [softmax(images_val @ W.T + b) for W, b in parameters_by_epoch]
    show(3, accuracy_by_epoch=[np.mean(Y.argmax(axis=1) == labels_val) for Y in outputs])

    plt.figure(figsize=(6.4, 1.3))
    plt.imshow(np.hstack(images_val[:10].reshape(10, 8, 8)), cmap="gray_r")
    for i, y in enumerate(outputs[-1][:10]):
        plt.text(8 * i + 3.5, -1.5, f"{y.argmax()}\n{y.max():.0%}", ha="center")
    plt.axis("off")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Two or three passes do the work of 100, and after eight the classifier is a little better than before.
# (Your figures may differ a little, since there is more than one right way to shuffle.) Above each
# image are the digit that it reads and its probability.
#
# </details>
#
# In the library, SGD is the optimizer `ll.SGD(learning_rate, batch_size, epochs)`, where the rate
# may be a number or a schedule. Its history has one entry for the start and one for each epoch.
#
# ## 6. The same in scikit-learn
#
# `SGDClassifier` with the log loss is logistic regression by SGD. We turn its shuffling off, so that it
# visits the examples in the same order as your function.


# %%
@put_to_work
def compare_with_sklearn(logistic_sgd):
    from sklearn.linear_model import SGDClassifier

    single_examples = [np.array([row]) for row in range(len(t))]
    w, b = logistic_sgd(X, t, [single_examples] * 3, lambda k: 0.1)
    estimator = SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=0.1)
    estimator.set_params(max_iter=3, tol=None, shuffle=False).fit(X, t)

    show(3, your_w=w, sklearn_coef=estimator.coef_[0])
    show(3, your_b=b, sklearn_intercept=estimator.intercept_[0])


# %% [markdown]
# Its batch size is always 1, and `max_iter` counts epochs. Our learning rate $\alpha$ is its `eta0`; its
# `learning_rate` names the schedule, and its `alpha` is our $\lambda$, here with no factor of $N$. By
# default it uses the hinge loss of notebook 14, with an L2 penalty.
#
# That is the end of the core. The remaining sections can be taken in any order.
#
# ## 7. Twenty thousand letters (optional)
#
# Each example in this table is a distorted capital letter, described by 16 measurements of its
# shape. We fit softmax regression to the 26 classes. Some rows occur more than once, and testing on a
# copy of a training example would be data leakage. `groups=letters.X` keeps equal rows in the same set.

# %%
letters = ll.datasets.letters()
(X_train, t_train), validation, (X_test, t_test) = ll.split(letters.X, letters.t, groups=letters.X)
show(examples=len(letters.t), for_training=len(t_train))


def train(optimizer):
    return ll.fit(
        X_train,
        t_train,
        features=ll.Standardize(),
        loss=ll.SoftmaxCrossEntropy(),
        optimizer=optimizer,
        validation=validation,
    )


# %% [markdown]
# With batches of 100 there are 120 updates in an epoch. A rate of 3 is fast but noisy, and with a
# schedule we can have its speed now and drop its noise later. These four runs use the same batches,
# and differ only in when the rate is cut from 3 to 0.3.
#
# **Predict first:** which will be lowest after ten epochs?


# %%
def make_step_schedule(epoch):
    return lambda k: 3.0 if k < 120 * epoch else 0.3


schedules = {"never cut": 3.0} | {f"cut after epoch {e}": make_step_schedule(e) for e in (1, 3, 8)}
runs = {name: train(ll.SGD(rate, 100, 10, warn=False)) for name, rate in schedules.items()}
figures.letter_curves(runs, first_epoch=1)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The cut after epoch 1 is so early that it ends worse than no cut at all. The cut after epoch 3 is more
# deceptive. It takes the lead at once and holds it for five epochs, and yet the run that waits until
# epoch 8 ends lower, at 0.821 against 0.840 on the training set.
#
# </details>
#
# ### Plot it yourself
#
# Those curves show the cost. Does the accuracy tell the same story? The cell below finds the validation
# accuracy after each epoch, for two of the runs. Draw one line for each with `plt.plot`, against
# `epoch_numbers`. Give each a `label=`, name the axes, and end with `plt.legend()` and `plt.show()`.


# %%
def compute_accuracies(model):
    features, history = model.features(validation[0]), model.history
    winners = [(features @ W.T + b).argmax(axis=1) for W, b in zip(history.w[1:], history.b[1:])]
    return [np.mean(model.classes[indices] == validation[1]) for indices in winners]


epoch_numbers = np.arange(1, 11)
early = compute_accuracies(runs["cut after epoch 1"])
late = compute_accuracies(runs["cut after epoch 8"])
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.plot(epoch_numbers, early, "o--", label="cut after epoch 1")
# plt.plot(epoch_numbers, late, "s-", label="cut after epoch 8")
# plt.xlabel("epoch")
# plt.ylabel("validation accuracy")
# plt.legend()
# plt.show()
# ```
#
# The early cut gives a smooth curve that rises slowly. The late one wanders, and then jumps above it.
#
# </details>
#
# ### In your own words
#
# A friend stops all four runs after epoch 5, sees that "cut after epoch 3" is ahead, and concludes
# that the large rate had nothing more to offer. Explain where that lead came from, and what the runs
# at the large rate were achieving although their curves hardly showed it.

# %% [markdown]
# **Your answer (`tempting_early_cut`):**
#
# ### BEGIN SOLUTION
# The cost of an SGD run has two parts: how far its weights still have to travel, and the fluctuation
# that noisy steps add, which grows with the rate. Cutting the rate removed most of the fluctuation at
# once, which gave the lead, but it also made all later progress ten times slower. The runs at the
# large rate were still moving along the flat directions of the cost, with the gain hidden under that
# noise. They can remove it at any time, so one that cuts later keeps both gains. Schedules should be
# compared at the end of the same budget, not part of the way through.
# ### END SOLUTION

# %% [markdown]
# We choose among the four runs by their final validation cost, and only now touch the test set. The
# baseline always answers with the commonest letter in the training set.

# %%
chosen = min(runs, key=lambda name: runs[name].history.validation_cost[-1])
names, counts = np.unique(t_train, return_counts=True)
show(3, chosen=chosen, test_accuracy=ll.accuracy(runs[chosen].predict(X_test), t_test))
show(3, baseline_accuracy=np.mean(t_test == names[counts.argmax()]))

# %% [markdown]
# About three letters in four are right. The training cost has nearly levelled off, so to do much better
# we would need richer features, not a better optimizer. Indeed, a table of this size is still within
# easy reach of the library's exact solver. SGD comes into its own when even a few dozen passes through
# the data are more than you can afford.
#
# ## 8. Drawing without replacement (optional)
#
# ### Exercise: a gradient for each example
#
# Your gradient of logistic regression, in [notebook 11](11_attempt4_logistic_regression.ipynb), was a
# mean over the examples. What was it the mean of? Return those terms themselves, one to a row. You may
# use `ll.sigmoid`.


# %%
def example_gradients(X, t, w, b):
    """Row i is the gradient, with respect to w, of the logistic cross-entropy on example i.

    X: (N, D), t: (N,) of 0s and 1s, w: (D,), b: a number. Returns an array of shape (N, D).
    """
    ### BEGIN SOLUTION
    return (ll.sigmoid(X @ w + b) - t)[:, None] * X
    ### END SOLUTION


# %%
check(example_gradients)

# %% [markdown]
# Here are your 80 gradients on the two clouds of the four attempts, at section 2's poor guess for the
# weights. Each is drawn as a point. Their mean should land on the gradient of the cost.


# %%
@put_to_work
def plot_example_gradients(example_gradients):
    G = example_gradients(X, t, w_poor, b_poor)
    full_gradient, _ = ll.Objective(X, t, ll.LogisticCrossEntropy()).gradient(w_poor, b_poor)
    show(3, their_mean=G.mean(axis=0), full_gradient=full_gradient)

    plt.figure(figsize=(5.5, 3.3))
    plt.plot(G[:, 0], G[:, 1], "o", ms=4, label="one example")
    plt.plot(*full_gradient, "*", ms=16, mec="black", label="the cost")
    plt.xlabel("slope along $w_1$")
    plt.ylabel("slope along $w_2$")
    plt.legend(frameon=True)
    plt.show()


# %% [markdown]
# ### Dependent draws
#
# In a shuffled epoch no example appears twice in a batch. The draws are then not independent: after a
# high slope, the ones left are a little lower on average. We need a way to measure that.
#
# The **covariance** of two random quantities is the mean product of their **deviations**, where a
# deviation is a value minus its mean. It is positive if they tend to be high together, negative if
# one tends to be high when the other is low, and zero if they are independent. The covariance of a
# quantity with itself is its variance. Here it is for two draws from the four slopes of section 1,
# over all the possible pairs.

# %%
for sampling, pairs in [
    ("with", itertools.product(slopes, repeat=2)),
    ("without", itertools.permutations(slopes, 2)),
]:
    first, second = np.transpose(list(pairs))
    covariance = np.mean((first - first.mean()) * (second - second.mean()))
    print(
        f"{sampling:>7} replacement: v = {first.var():.2f}, covariance = {covariance:5.2f}, ",
        end="",
    )
    print(f"variance of the sum = {np.var(first + second):5.2f}")

# %% [markdown]
# Call that covariance $C$. In both rows the variance of the sum is $2v + 2C$. That is because
# $(p + q)^2 = p^2 + q^2 + 2pq$: if $p$ and $q$ are the two deviations, each square has mean $v$,
# and the product has mean $C$.
#
# ### Exercise: the variance of a mini-batch gradient
#
# 1. Square a sum of $m$ deviations. How many squares are there, and how many products of two
#    different draws? Write the variance of the sum in terms of $m$, $v$ and $C$.
# 2. To find $C$, take $m = N$. The batch is then the whole data set, so how much does its sum vary?
# 3. Put $C$ back, and go from the sum to the mean.
#
# Then compute the variance exactly for each weight, for either way of drawing. No random numbers are
# needed.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The variance of the sum is $mv + m(m - 1)\,C$. At $m = N$ it is zero, so $C = -v / (N - 1)$. For our
# four slopes that is $-5/3$, as the cell found.
#
# </details>


# %%
def minibatch_variance(G, batch_size, replace):
    """The variance of the mean of `batch_size` random rows of G, for each column.

    G: (N, D), with N ≥ 2. The variance v of a column divides by N.
    replace: True if the rows are drawn with replacement. Returns an array of shape (D,).
    """
    ### BEGIN SOLUTION
    variance = G.var(axis=0) / batch_size
    return variance if replace else variance * (len(G) - batch_size) / (len(G) - 1)
    ### END SOLUTION


# %%
check(minibatch_variance)

# %% [markdown]
# Your formula now meets 2,000 real batches of each size, drawn from your own gradients.


# %%
@put_to_work
def compare_variances(example_gradients, minibatch_variance):
    G, rng = example_gradients(X, t, w_poor, b_poor), np.random.default_rng(0)
    shuffles = rng.permuted(np.tile(np.arange(80), (2000, 1)), axis=1)
    for m in (4, 40, 76):
        measured = G[shuffles[:, :m], 0].mean(axis=1).var()
        without, with_ = (minibatch_variance(G, m, replace)[0] for replace in (False, True))
        print(
            f"m = {m:2}: measured {measured:.5f}, yours {without:.5f} (with replacement {with_:.5f})"
        )


# %% [markdown]
# ## 9. How large a batch? (optional)
#
# A larger batch buys less and less precision for its arithmetic. If arithmetic were all, we would
# keep batches tiny. Here we time one gradient of softmax regression, with 16 features and 26 classes.
#
# **Predict first:** will a batch of 10 take ten times as long as a single example?


# %%
def measure_gradient_seconds(size):
    T = ll.one_hot(np.arange(size) % 26, 26)
    objective = ll.Objective(np.ones((size, 16)), T, ll.SoftmaxCrossEntropy())
    W, b = objective.zeros()
    return min(timeit.repeat(lambda: objective.gradient(W, b), number=1, repeat=10))


sizes = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000]
figures.time_by_batch_size(sizes, [measure_gradient_seconds(size) for size in sizes])

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The details depend on your computer, but you should see two regimes. Each call to NumPy has a fixed
# overhead, so small batches all take about the same time, and the extra examples come nearly free.
# For large ones the time, like the memory, grows with the batch, and the time per example stops
# falling. A good batch size is near the bend, and is often about 100.
#
# </details>
#
# ### Exercise: how many passes?
#
# Time for each example is half of the story. The other half is how many passes through the data a
# batch size needs. Measure that for two classes. Call `ll.fit` with `ll.LogisticCrossEntropy()` and
# `ll.SGD(..., warn=False)`, leave the seed at its default, and use the features as they are.


# %%
def epochs_to_reach(X, t, goal, learning_rate, batch_size, max_epochs):
    """The fewest epochs of ll.SGD after which logistic regression has a training cost ≤ goal.

    X: (N, D), t: (N,) of 0s and 1s. Returns a whole number from 0 (the start meets the goal)
    to max_epochs, or None if that many epochs are not enough.
    """
    ### BEGIN SOLUTION
    optimizer = ll.SGD(learning_rate, batch_size, max_epochs, warn=False)
    model = ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=optimizer)
    for epoch, cost in enumerate(model.history.cost):
        if cost <= goal:
            return epoch
    return None
    ### END SOLUTION


# %%
check(epochs_to_reach)


# %%
@put_to_work
def count_epochs(epochs_to_reach):
    for batch_size, max_epochs in [(1, 5), (10, 30), (80, 150)]:
        passes = epochs_to_reach(X, t, 0.25, 0.1, batch_size, max_epochs)
        print(f"batches of {batch_size:2}: epochs to reach a cost of 0.25: {passes}")


# %% [markdown]
# At one rate, it is the number of *updates* that counts here, so small batches need fewer passes.
#
# ## 10. The height of the noise floor (optional)
#
# Take a cost in one weight that is a parabola of curvature $h$, as in notebook 6, and let
# $e = w - w^*$ be the distance from its minimum. A noisy step is the usual one plus $\alpha$ times some
# noise $\varepsilon$, of mean 0 and variance $v/m$:
#
# $$e \leftarrow (1 - \alpha h)\, e - \alpha \varepsilon.$$
#
# If the noise is independent of $e$, their variances add. Once the run has settled, the variance $V$
# of $e$ is the same before a step and after it:
#
# $$V = (1 - \alpha h)^2\, V + \frac{\alpha^2 v}{m}, \qquad \text{so} \qquad
# V = \frac{\alpha v}{mh\,(2 - \alpha h)}.$$
#
# The cost is $\tfrac12 h e^2$ above its least, which on average is
#
# $$\tfrac12 h V = \frac{\alpha v}{2m\,(2 - \alpha h)} \approx \frac{\alpha v}{4m}
# \quad \text{for small } \alpha.$$
#
# Halving the rate lowers the floor about as much as doubling the batch. The first slows the descent,
# and the second makes each update more expensive. (The formula is for independent draws. The explorer of
# section 4 shuffles, so with a batch of all 200 its floor vanishes altogether.)
#
# ### Exercise: a cosine schedule
#
# A schedule that is popular for neural networks, and that the library lacks, lowers the floor gradually.
# It decays from a first rate to a last one along half a cosine wave, and then stays level. Build it.
#
# 1. As the angle runs from 0 to $\pi$, its cosine runs from 1 to $-1$. Which angle belongs to update $k$?
# 2. Shift and scale the cosine so that it runs from 1 to 0.
# 3. Shift and scale that, so that it runs from `first` to `last`.


# %%
def cosine_rate(k, first, last, updates):
    """The rate for update k: `first` at k = 0, falling to `last` at k = updates, and then level.

    k: a whole number, 0 or more. Returns a number.
    """
    ### BEGIN SOLUTION
    angle = np.pi * min(k, updates) / updates
    return last + 0.5 * (first - last) * (1 + np.cos(angle))
    ### END SOLUTION


# %%
check(cosine_rate)

# %% [markdown]
# Your schedule drives the library's SGD down the noisy line of section 4, beside a constant rate.


# %%
@put_to_work
def compare_schedules(cosine_rate):
    x, heights = ll.datasets.line(200, noise=1.0)
    min_cost = ll.fit(x, heights).cost
    plt.figure(figsize=(5.5, 3))
    for name, rate in [("constant", 0.2), ("cosine", lambda k: cosine_rate(k, 0.2, 0.005, 300))]:
        sgd = ll.SGD(rate, batch_size=2, epochs=4, record_steps=True, warn=False)
        excess = ll.fit(x, heights, optimizer=sgd).history.cost - min_cost
        print(f"{name:>8}: the last 50 updates are {excess[-50:].mean():.4f} above the least cost")
        plt.semilogy(excess, linewidth=1, label=name)
    plt.xlabel("update")
    plt.ylabel("cost above the minimum")
    plt.minorticks_off()
    plt.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    plt.show()


# %% [markdown]
# ## 11. SGD on a non-convex cost (optional)
#
# Logistic and softmax regression have convex costs, so every local minimum is global. Many other models
# do not. In notebook 6 we fitted the frequency of a wave, $y = \sin(wx)$, and descent with small steps
# stayed in the first local minimum that it found. Now we start SGD at one of those local minima, and
# run it 100 times, for 500 updates at the same rate, with each of two batch sizes.
#
# **Predict first:** the gradient of the cost is zero there. With which batch size, 1 or 10, will more
# runs leave it? Will all that leave end at a lower cost?

# %%
x_wave = np.linspace(0, 6, 60)
t_wave = np.sin(3 * x_wave) + np.random.default_rng(0).normal(scale=0.15, size=60)


def simulate_runs(batch_size):
    iterates = [np.full(100, 4.25)]  # one w for each run
    for rows in np.random.default_rng(0).integers(60, size=(500, 100, batch_size)):
        x, angle = x_wave[rows], iterates[-1][:, None] * x_wave[rows]
        slope = np.mean((np.sin(angle) - t_wave[rows]) * np.cos(angle) * x, axis=1)
        iterates.append(iterates[-1] - 0.03 * slope)
    return np.array(iterates)


figures.escape(simulate_runs(1), simulate_runs(10))

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Runs with batches of 10 stay near the local minimum. Single examples are noisy enough to cross the
# barrier, and many runs reach the global minimum. There they stay, because it is deep, and because
# the model fits every example well, so that the gradient noise is small. But noise has no sense of
# direction, and other runs leave on the wrong side. It gives a *chance* of escape, and no guarantee.
#
# </details>
#
# ## 12. Three more questions (optional)
#
# ### Question: counting updates
#
# You have 1,050 examples, and make batches of 100 as in section 3. How many updates are there in
# 3 epochs?

# %%
### BEGIN SOLUTION
updates_in_three_epochs = 33
### END SOLUTION

# %%
check(updates_in_three_epochs=updates_in_three_epochs)

# %% [markdown]
# ### Question: a broken run
#
# A classmate trains the digit classifier of section 5 with their own batches. Study the symptoms
# before you study the code.

# %%
by_digit = np.argsort(labels, kind="stable")
W, biases = np.zeros((10, 64)), np.zeros(10)
for epoch in range(1, 4):
    for rows in np.array_split(by_digit, 54):
        batch_cost = ll.Objective(
            images[rows], ll.one_hot(labels[rows], 10), ll.SoftmaxCrossEntropy()
        )
        dW, db = batch_cost.gradient(W, biases)
        W, biases = W - dW, biases - db
    predicted = (images_val @ W.T + biases).argmax(axis=1)
    print(f"epoch {epoch}: right {np.mean(predicted == labels_val):.0%}, ", end="")
    print("predictions of 0 to 9:", np.bincount(predicted, minlength=10))

# %% [markdown]
# What is wrong?
#
# - **(a)** The images have been parted from their own labels.
# - **(b)** The batches are not fair samples of the ten classes.
# - **(c)** The gradient is summed over a batch, not averaged.
# - **(d)** Three epochs are too few for so many weights.

# %%
### BEGIN SOLUTION
reader_with_a_favourite = "b"
### END SOLUTION

# %%
check(reader_with_a_favourite=reader_with_a_favourite)

# %% [markdown]
# ### Question: from notebook 3
#
# You add the penalty $\frac{\lambda}{2} \|\mathbf{w}\|^2$ to the cost, which is the mean loss over all
# $N$ examples. What should each update add to the mean gradient of its batch of $m$?
#
# - **(a)** $\lambda \mathbf{w} / m$, since the gradient of a batch is a mean.
# - **(b)** $\lambda \mathbf{w}\, m / N$, which is this batch's share of the penalty.
# - **(c)** Nothing, until $\lambda \mathbf{w}$ is added at the end of the epoch.
# - **(d)** $\lambda \mathbf{w}$, in full, whatever the size of the batch.

# %%
### BEGIN SOLUTION
penalty_in_a_batch = "d"
### END SOLUTION

# %%
check(penalty_in_a_batch=penalty_in_a_batch)

# %% [markdown]
# ## Summary
#
# - SGD updates with the mean gradient of a random mini-batch. That is an unbiased estimate of the full
#   gradient, and the time to compute it does not depend on $N$.
# - Its variance falls in proportion to the batch size. Compare batch sizes on an equal budget, each
#   at its own best learning rate, and over several seeds.
# - Shuffle in every epoch, and make batches large enough to vectorise well.
# - At a constant rate the cost settles on a noise floor, roughly in proportion to $\alpha / m$. Decay
#   the rate to lower it, but not too early.
# - On a cost that is not convex, noise can carry a run out of a local minimum.
#
# | symbol | meaning |
# |---|---|
# | $\mathcal{L}^{(i)}$, $\mathbf{g}^{(i)}$ | the loss on example $i$, and its gradient |
# | $\mathcal{M}$, $m = \lvert\mathcal{M}\rvert$ | a mini-batch, and its size, `batch_size` in code |
# | $\bar{\mathbf{g}}$ | the mean gradient over a mini-batch |
# | $v$ | the variance, over the examples, of one parameter's slope |
# | $\alpha_k$ | the learning rate for update $k$, counted from 0 |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Mini-batch update.** $\mathcal{M}$ is a random batch of $m$ examples. The weights $\mathbf{w}$ and
# each example's gradient $\mathbf{g}^{(i)}$ are $(D,)$.
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \alpha_k\, \bar{\mathbf{g}}, \quad
# \bar{\mathbf{g}} = \frac1m \sum_{i \in \mathcal{M}} \mathbf{g}^{(i)}$$
#
# **Mini-batch gradient** of linear or logistic regression. $\mathbf{X}_{\mathcal{M}}$ is $(m, D)$,
# and the batch's predictions and targets are $(m,)$.
#
# $$\bar{\mathbf{g}} = \tfrac1m \mathbf{X}_{\mathcal{M}}^\top (\mathbf{y}_{\mathcal{M}} - \mathbf{t}_{\mathcal{M}})$$
#
# **Unbiasedness.** The expected mini-batch gradient is the full gradient, of shape $(D,)$.
#
# $$\mathbb{E}[\bar{\mathbf{g}}] = \nabla_{\mathbf{w}} \mathcal{J}$$
#
# **Variance** of one entry, where $v$ is its variance over the $N$ examples. The second factor applies
# only to sampling without replacement.
#
# $$\operatorname{Var}[\bar g] = \frac{v}{m} \cdot \frac{N - m}{N - 1}$$
#
# **Inverse-time decay** of the learning rate, for update $k = 0, 1, 2, \dots$
#
# $$\alpha_k = \frac{\alpha_0}{1 + k / k_0}$$

# %% [markdown]
# ## Further reading
#
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, sections 8.1.3 and 8.3: choosing a batch
#   size, and SGD with momentum.
# - L. Bottou, F. Curtis and J. Nocedal, "Optimization Methods for Large-Scale Machine Learning", *SIAM
#   Review* 60(2), 2018, sections 3 and 4: why SGD wins on large data, and proofs of the noise floor.

# %%
progress("13_stochastic_gradient_descent")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(13)
