# %% [markdown]
# # 9. Attempt 2: least squares on the labels
#
# In [notebook 8](08_attempt1_zero_one_loss.ipynb) we asked for the fewest errors, and found that
# the 0-1 loss gives an optimizer no gradient to follow. At its end we tried a surrogate loss: treat
# the labels 0 and 1 as numbers, and do regression. That worked well enough to be tempting. In this
# notebook you will build it yourself, and then test it on harder data.
#
# **After this notebook you can**
#
# - turn linear regression into a classifier, and say why its threshold is ½;
# - design an experiment that measures how added examples change a classifier;
# - write a model for $K$ classes, with one-hot encoding and a weight matrix;
# - judge whether squared error is a suitable loss for classification.
#
# **Time:** about 75 minutes for the core, and 40 more for the optional sections.
# **You need:** notebooks 1, 7 and 8, and notebook 5 for one optional question.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb09_attempt2_least_squares as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. Pretend that the labels are numbers
#
# Attempt 2 lets the loss look at the score, before any threshold:
#
# $$z = \mathbf{w}^\top \mathbf{x} + b, \qquad \mathcal{L}_{\mathrm{SE}}(z, t) = \tfrac12 (z - t)^2,
# \qquad t \in \{0, 1\}.$$
#
# This is the linear regression of [notebook 1](01_linear_regression.ipynb), with the prediction
# $y = z$. It neither knows nor cares that the targets take only two values. The threshold plays no
# part in training. We bring it back afterwards, when we need a label.
#
# **Where should the threshold go?** Training moves the scores of class 0 towards 0 and those of
# class 1 towards 1, so give each example the label whose target is nearer to its score. That is
# class 1 when
#
# $$(z - 1)^2 \le (z - 0)^2 \quad\Longleftrightarrow\quad -2z + 1 \le 0
# \quad\Longleftrightarrow\quad z \ge \tfrac12.$$
#
# So the threshold is ½, where attempt 1 had 0. Here are four examples with one feature, fitted by
# ordinary least squares.

# %%
x, targets = np.array([0.0, 1.0, 2.0, 3.0]), np.array([0, 0, 1, 1])

line = ll.fit(x, targets)
show(w=line.w, b=line.b, scores=line.predict(x), crosses_half_at=(0.5 - line.b) / line.w[0])

# %% [markdown]
# No score equals its target, but all four are on the right side of ½. The decision boundary is at
# 1.5, midway between the classes, just where you would put it.
#
# Now for the running example of the four attempts. Compared with attempt 1, **only the loss
# changes**. `LabelSquaredError` is squared error that remembers the threshold, so that `predict`
# gives labels, and `scores` gives $z$. Notebook 8 minimized this loss by descent, but it has a
# closed-form solution, which `fit` uses when we name no optimizer.

# %%
X, t = ll.datasets.two_classes()

model = ll.fit(X, t, loss=ll.LabelSquaredError())
show(w=model.w, b=model.b, errors=np.sum(model.predict(X) != t), out_of=len(t))

# %%
figures.regression_on_labels(x, targets, X, t)

# %% [markdown]
# With two features the score is a tilted plane. It passes 0 and 1 at the dashed lines, and the
# boundary lies half way between them. Where attempt 1 could not take a step, one linear solve has
# found a sensible classifier, with 10 errors in 80. But notice the
# examples *outside* the dashed lines. We shall come back to them.
#
# ### Exercise: the classifier
#
# Write the whole method in NumPy: fit on one set of examples, then label another.


# %%
def label_regression(X, t, X_new):
    """Fit least squares, with a bias, to 0/1 targets, and label new examples.

    X: (N, D), t: (N,) of 0s and 1s, X_new: (N_new, D).
    Returns (N_new,): 1 (or True) where the score is at least 1/2, and 0 (or False) elsewhere.
    """
    ### BEGIN SOLUTION
    parameters = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), t)[0]
    z = X_new @ parameters[1:] + parameters[0]
    return (z >= 0.5).astype(int)
    ### END SOLUTION


# %%
check(label_regression)

# %% [markdown]
# Your classifier now labels every point of a grid, which shows its two regions, and then 2,000 examples
# that it has never seen. (The grid makes the boundary look a little jagged.)

# %%
X_new, t_new = ll.datasets.two_classes(2000, seed=1)


# %%
@put_to_work
def plot_decision_regions(label_regression):
    show(training_errors=np.sum(label_regression(X, t, X) != t))
    show(3, error_rate_on_new=np.mean(label_regression(X, t, X_new) != t_new))
    return figures.painted(X, t, lambda grid: label_regression(X, t, grid))


# %% [markdown]
# ### Question: other targets
#
# A friend codes the same two classes as −1 and +1, and fits least squares with a bias. What should
# they expect?
#
# - **(a)** Our boundary, if they keep the threshold at ½.
# - **(b)** Our boundary, if they move the threshold to 0.
# - **(c)** A boundary at another angle, for any threshold.
# - **(d)** No solution, as a target cannot be negative.

# %%
### BEGIN SOLUTION
plus_minus_targets = "b"
### END SOLUTION

# %%
check(plus_minus_targets=plus_minus_targets)

# %% [markdown]
# ## 2. The loss of a confident prediction
#
# Take an example with $t = 1$. A score of 0 puts it in the wrong class. A score of 10 puts it in
# the right class, with plenty to spare. Which does the loss prefer?

# %%
for z in (0, 1, 10):
    print(f"z = {z:2}: {'right' if z >= 0.5 else 'wrong'}, loss = {0.5 * (z - 1) ** 2}")

# %%
figures.loss_against_score()

# %% [markdown]
# The confident correct prediction has a loss of 40.5, and the wrong one only 0.5. On the left of the
# figure squared error is a reasonable surrogate for the 0-1 loss: it is large where we are wrong,
# and it slopes towards being right. On the right the two disagree. We wanted a score *above ½*, but
# we asked for a score *equal to 1*.
#
# ### Question: as bad as being wrong
#
# An example has $t = 1$. The score $z = -1$ classifies it wrongly. Which score classifies it
# correctly, and yet has exactly the same loss?

# %%
### BEGIN SOLUTION
as_bad_as_wrong = 3
### END SOLUTION

# %%
check(as_bad_as_wrong=as_bad_as_wrong)

# %% [markdown]
# ## 3. Adding easy examples
#
# Does a large loss on a correct example matter? Add a fifth example to our four: $x = 20$, in
# class 1. It is the easiest example that you could wish for, and the old line already classifies it
# correctly.

# %%
x_more, targets_more = np.append(x, 20.0), np.append(targets, 1)

refit = ll.fit(x_more, targets_more)
show(3, old_scores=line.predict(x_more), new_scores=refit.predict(x_more))
show(3, crosses_half_at=(0.5 - refit.b) / refit.w[0])

# %% [markdown]
# The old line gave it a score of 7.9, a huge residual. A straight line can bring that score down
# only by flattening everywhere. So the boundary slides from 1.5 to 2.23, and the example at $x = 2$
# ends up on the wrong side. We added a correct example and gained an error. An example far from the
# rest in input space has high **leverage**: it has an outsized effect on a least-squares fit.
#
# ### Your experiment: do easy examples help?
#
# Someone offers you more training data: a cluster of class 1 examples, all on the correct side of the
# boundary. You have several such clusters to choose from. **By how much would each one, added on its
# own, change the classifier's error rate on new data?** Design the experiment yourself, with your
# `label_regression` or with `ll.fit`. The check tests your method as well as your result, so ask what
# must stay the same for the comparison to be fair.


# %%
def added_cluster_experiment(train, validation, clusters):
    """Measure how each cluster, as extra training data, changes the least-squares classifier.

    train, validation: each a pair (X, t), with t of 0s and 1s.
    clusters: a list of C arrays, each of shape (M, D). All their examples are in class 1.
    Returns C numbers: the change in the error rate on new data, positive if it gets worse.
    """
    ### BEGIN SOLUTION
    (X, t), (X_val, t_val) = train, validation
    baseline_error = np.mean(label_regression(X, t, X_val) != t_val)
    changes = []
    for cluster in clusters:
        X_augmented = np.vstack([X, cluster])
        t_augmented = np.append(t, np.ones(len(cluster)))
        y = label_regression(X_augmented, t_augmented, X_val)
        changes.append(np.mean(y != t_val) - baseline_error)
    return np.array(changes)
    ### END SOLUTION


# %%
check(added_cluster_experiment)

# %% [markdown]
# We run your experiment on the running example, with clusters of 20 that lie ever further to the
# right, deep in their own side. The 2,000 new examples of section 1 are the validation set.
#
# **Predict first:** at a distance of 16, will the error rate change by nearer 0.02 or 0.2? Will the
# boundary only slide, as it did with one feature, or will it turn?


# %%
@put_to_work
def compare_cluster_distances(added_cluster_experiment):
    distances = [0, 4, 8, 16]
    clusters = [ll.datasets.far_cluster(distance)[0] for distance in distances]
    changes = added_cluster_experiment((X, t), (X_new, t_new), clusters)
    for distance, change in zip(distances, changes):
        print(f"distance {distance:2}: the error rate changes by {change:+.4f}")


# %% [markdown]
# Below, the dashed lines show the fit without the cluster. Drag the cluster to the right, and watch
# the boundary. How many examples must it have to change the number of errors?

# %%
figures.move_the_cluster()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Nearby, the cluster does no harm. Further out, the boundary swings round and cuts through both
# classes. The right panel shows why: the dashed score would overshoot the cluster by more and more,
# so the fit flattens to meet it. That means giving up most of the coefficient of $x_1$, the feature
# that best separates the classes, and relying on $x_2$ instead. A large cluster does harm sooner,
# but at a distance of 16 even two examples add errors.
#
# </details>
#
# Now compare the costs of the old and new fits on the *same* 100 examples, with the cluster at a
# distance of 8.

# %%
X_far, t_far = ll.datasets.far_cluster(distance=8)
X_all, t_all = np.vstack([X, X_far]), np.append(t, t_far)

refitted_model = ll.fit(X_all, t_all, loss=ll.LabelSquaredError())
for name, classifier in [("old fit", model), ("new fit", refitted_model)]:
    is_misclassified = classifier.predict(X_all) != t_all
    print(
        f"{name}: w = [{classifier.w[0]:.3f}, {classifier.w[1]:.3f}], "
        f"cost {classifier.mean_loss(X_all, t_all):.3f}, {is_misclassified.sum()} errors, "
        f"{is_misclassified[len(t) :].sum()} of them in the far cluster"
    )

# %% [markdown]
# Both fits get the whole cluster right. Yet to cut the cost from 0.480 to 0.067, the new fit has
# gone from 10 errors to 18. In the explorer, look at the triangles that lie between the dashed
# boundary and the solid one.
#
# ### Question: which part is to blame?
#
# Why is the new fit the worse classifier?
#
# - **(a)** The optimizer stopped short of the least cost.
# - **(b)** The model is too simple: no straight line does better.
# - **(c)** It has overfitted, and needs a regularizer.
# - **(d)** The loss ranks the two fits in the wrong order.

# %%
### BEGIN SOLUTION
far_cluster_culprit = "d"
### END SOLUTION

# %%
check(far_cluster_culprit=far_cluster_culprit)

# %% [markdown]
# ## 4. More than two classes
#
# Many tasks have $K > 2$ classes: three species of penguin, or ten digits. We could number the
# classes $0, \dots, K - 1$ and regress on the number, but that would claim that class 1 lies
# between classes 0 and 2, and a penguin that might be either of those would be called a 1. The
# numbers are only names.
#
# Instead give each example a target *vector* of length $K$, with a 1 at the index of its class and
# 0 elsewhere. This is the one-hot encoding of [notebook 16](16_project_regression.ipynb), also
# called **one-of-$K$**, applied to the target. Stacked as rows, the vectors make a matrix
# $\mathbf{T}$ of shape $(N, K)$.

# %%
show(T=ll.one_hot([2, 0, 1, 2], K=3))

# %% [markdown]
# Column $k$ of $\mathbf{T}$ is the 0/1 target for the question "is this class $k$?". Training one
# binary classifier for each class, against all the others, is called **one-vs-rest**. Each class
# gets a score of its own, with its own weights $\mathbf{w}_k$ and its own bias:
#
# $$z_k = \mathbf{w}_k^\top \mathbf{x} + b_k, \qquad \text{or all at once,} \qquad
# \mathbf{z} = \mathbf{W}\mathbf{x} + \mathbf{b}.$$
#
# The **weight matrix** $\mathbf{W}$ has shape $(K, D)$, **one row per class**, and $\mathbf{b}$ has
# shape $(K,)$. For a whole data set the scores form an $(N, K)$ matrix $\mathbf{Z}$, whose row $i$
# is $\mathbf{W}\mathbf{x}^{(i)} + \mathbf{b}$. In place of a threshold, we predict **the class with
# the largest score**. That is still the class whose target is nearest.
#
# The loss adds up the squared errors of the $K$ scores, and we may do the two sums in either order:
#
# $$\mathcal{J} = \frac1N \sum_{i=1}^{N} \sum_{k=1}^{K} \tfrac12 \big(z_k^{(i)} - t_k^{(i)}\big)^2
# = \sum_{k=1}^{K} \underbrace{\frac{1}{2N} \sum_{i=1}^{N} \big(z_k^{(i)} - t_k^{(i)}\big)^2}_{\text{involves only } \mathbf{w}_k \text{ and } b_k}.$$
#
# (Some books write this as
# $\frac{1}{2N} \operatorname{Tr}\big[(\mathbf{Z} - \mathbf{T})^\top (\mathbf{Z} - \mathbf{T})\big]$.
# The trace, $\operatorname{Tr}$, adds up the diagonal, and the diagonal holds the $K$ sums of
# squares.)
#
# No two terms share a parameter, so this really is one-vs-rest: $K$ separate regressions, one for
# each column of $\mathbf{T}$. Let us check that on three classes that form a triangle.

# %%
X3, t3 = ll.datasets.three_in_a_row(bend=4)
T = ll.one_hot(t3, K=3)

for k in range(3):
    binary_model = ll.fit(X3, T[:, k])
    print(
        f"column {k} alone: w = [{binary_model.w[0]:.4f}, {binary_model.w[1]:.4f}], b = {binary_model.b:.4f}"
    )

triangle_model = ll.fit(X3, t3, loss=ll.LabelSquaredError())  # makes the one-hot targets for us
show(W=triangle_model.w.round(4), b=triangle_model.b.round(4))

# %% [markdown]
# The three one-vs-rest fits are the three rows of $\mathbf{W}$.
#
# ### Exercise: all the classes in one solve
#
# There is no need for a loop over the classes. Use NumPy, not `ll.fit`.
#
# 1. Write notebook 1's normal equations for column $k$ of $\mathbf{T}$, with the bias absorbed.
# 2. Which parts are the same for every $k$? Put the $K$ systems side by side, as one matrix equation.
# 3. Work out the shape of its solution. Where in it are the biases, and which way round are the weights?
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The $K$ regressions share their inputs, so they share the matrix on the left:
#
# $$\big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)\, \tilde{\mathbf{W}}^\top = \tilde{\mathbf{X}}^\top \mathbf{T},$$
#
# where row $k$ of $\tilde{\mathbf{W}}$ is $b_k$ followed by $\mathbf{w}_k$.
#
# </details>


# %%
def one_hot_least_squares(X, T):
    """The weights and biases of least squared error on one-hot targets.

    X: (N, D), with no column of ones and no collinear features. T: (N, K).
    Returns (W, b): W has shape (K, D) and b has shape (K,).
    """
    ### BEGIN SOLUTION
    parameters = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), T)[0]
    return parameters[1:].T, parameters[0]
    ### END SOLUTION


# %%
check(one_hot_least_squares)

# %% [markdown]
# ### Exercise: predict the class
#
# Now turn $\mathbf{W}$ and $\mathbf{b}$ into labels. For one example it goes like this; do it for
# all $N$ at once. `np.argmax` gives the index of the largest entry, and takes an `axis`, as `mean`
# does.

# %%
scores = triangle_model.w @ X3[0] + triangle_model.b
show(3, scores=scores, predicted_class=np.argmax(scores), score_sum=scores.sum())


# %%
def winning_class(X, W, b):
    """The class with the largest score, for each example. In a tie, the lowest class number.

    X: (N, D), W: (K, D), b: (K,). Returns (N,) of class numbers from 0 to K - 1.
    """
    ### BEGIN SOLUTION
    Z = X @ W.T + b
    return Z.argmax(axis=1)
    ### END SOLUTION


# %%
check(winning_class)

# %% [markdown]
# For a whole data set, the closed-form solution and the scores are
#
# $$\tilde{\mathbf{W}}^\top = \big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)^{-1} \tilde{\mathbf{X}}^\top \mathbf{T},
# \qquad \mathbf{Z} = \mathbf{X}\mathbf{W}^\top + \mathbf{b}.$$
#
# Together, your two functions are a one-vs-rest classifier for any number of classes. Here it is on
# the triangle.


# %%
@put_to_work
def plot_three_regions(one_hot_least_squares, winning_class):
    W, b = one_hot_least_squares(X3, T)
    show(3, W=W, b=b)
    return figures.painted(X3, t3, lambda inputs: winning_class(inputs, W, b))


# %% [markdown]
# Apart from the small steps of the grid, each decision boundary is a straight line, on which two
# scores tie.
#
# The three scores of our one example added up to 1, and that is no accident. Least squares is linear in
# its targets: add two columns of targets, and their fits add. The $K$ columns of $\mathbf{T}$ add up to
# a column of ones, which is fitted perfectly by $\mathbf{w} = \mathbf{0}$ and $b = 1$. So the $K$ scores
# add up to 1 for every $\mathbf{x}$.
#
# ## 5. Three classes in a row
#
# Now we lower the top class of the triangle, until all three lie in a row.
#
# **Predict first:** the classes stay well apart all the way down. How many of the middle class's 50
# examples will your classifier get right at the end?

# %%
X_row, t_row = ll.datasets.three_in_a_row()
T_row = ll.one_hot(t_row, K=3)


# %%
@put_to_work
def count_correct_by_class(one_hot_least_squares, winning_class):
    y = winning_class(X_row, *one_hot_least_squares(X_row, T_row))
    for k in range(3):
        print(f"class {k}: {np.sum(y[t_row == k] == k)} of 50 right")


# %% [markdown]
# The explorer starts from the triangle. Its right panel shows the three scores along the dotted
# slice; at each point, the highest line wins. Drag the middle class down into the row, and watch
# its score $z_1$.

# %%
figures.slide_into_line()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# In the row, only 8 of the 50 are right. The right panel
# shows how. From left to right, the targets for $z_1$ go 0, 1, 0. No straight line can rise and
# then fall, and the best one is all but flat, at the mean target of ⅓. Meanwhile $z_0$ slopes down
# and $z_2$ slopes up. The three add up to 1, so those two cross at a height of ⅓ as well, and on
# either side of the crossing one of them is on top.
#
# </details>
#
# A class that is almost never predicted, because its neighbors' scores exceed its own, is
# **masked**. One-vs-rest is prone to this: no straight line separates the middle class from the
# rest.
#
# Is a linear model simply unable to do this? No. Here are weights chosen by hand, which put the
# boundaries at $x_1 = -2$ and $x_1 = 2$.

# %%
row_model = ll.fit(X_row, t_row, loss=ll.LabelSquaredError())
W_by_hand, b_by_hand = np.array([[-1, 0], [0, 0], [1, 0]]), np.array([-2, 0, -2])

for name, W, b in [("least squares", row_model.w, row_model.b), ("by hand", W_by_hand, b_by_hand)]:
    Z = np.array([W @ example + b for example in X_row])
    error_count = sum(np.argmax(row) != label for row, label in zip(Z, t_row))
    J = 0.5 * np.sum((Z - T_row) ** 2) / len(t_row)
    print(f"{name:>13}: cost {J:.3f}, errors {error_count} of {len(t_row)}")

# %% [markdown]
# Once again the model holds an excellent classifier, and the loss prefers another. The hand-made
# scores put the classes in the right *order*, which is all that matters for a label, but they are
# nowhere near 0 and 1. A basis expansion from [notebook 2](02_basis_expansion.ipynb) can hide the
# symptom: with the feature $x_1^2$, the score $z_1$ can rise and fall. But more classes in a row
# would need higher powers still. In [notebook 12](12_softmax_regression.ipynb) we change the loss
# instead.
#
# ### Question: would more data help?
#
# You collect 5,000 examples of each of the three classes in a row, in place of 50, and fit least
# squares again. What happens to the middle class?
#
# - **(a)** It is predicted for almost no input at all.
# - **(b)** It wins back the middle third of the row.
# - **(c)** It is predicted at both far ends of the row.
# - **(d)** It takes over, as its cost is 100 times larger.

# %%
### BEGIN SOLUTION
more_data_for_masking = "a"
### END SOLUTION

# %%
check(more_data_for_masking=more_data_for_masking)

# %% [markdown]
# ### In your own words
#
# The far cluster and the masked class look like different failures. Explain what they have in
# common: what does squared error ask of a score that a classifier does not need? Then describe the
# shape that you would like a loss to have, as a function of $z$, when $t = 1$.

# %% [markdown]
# **Your answer (`two_failures_one_cause`):**
#
# ### BEGIN SOLUTION
# A classifier needs only that a score be on the right side of the threshold, or above its rivals.
# Squared error asks for it to equal 0 or 1, and penalizes overshooting as much as falling short. A
# linear score that is steep enough to separate nearby classes must overshoot on examples far from
# the boundary: the far cluster in one case, the outer classes in the other. So the fit flattens the
# scores, and gives up correct labels to do it. For $t = 1$, I would like a loss that is large for
# very negative $z$, slopes down as $z$ grows, and levels off near zero without ever rising again.
# ### END SOLUTION

# %% [markdown]
# ## 6. The same in scikit-learn
#
# `RidgeClassifier` is one-vs-rest least squares with an $\ell_2$ penalty, which `alpha=0` turns off.
# Here it is beside your functions, on the triangle.


# %%
@put_to_work
def compare_with_sklearn(one_hot_least_squares, winning_class):
    from sklearn.linear_model import RidgeClassifier

    W, b = one_hot_least_squares(X3, T)
    classifier = RidgeClassifier(alpha=0).fit(X3, t3)
    show(3, your_W=W, sklearn_W=classifier.coef_ / 2)
    show(3, your_b=b, sklearn_b=(classifier.intercept_ + 1) / 2)
    show(same_predictions=np.array_equal(winning_class(X3, W, b), classifier.predict(X3)))


# %% [markdown]
# scikit-learn codes the targets as −1 and +1, so its scores are $2z - 1$, and its threshold for two
# classes is 0. That is why we halved its coefficients and shifted its intercepts. Its `coef_` has one
# row for each class, as $\mathbf{W}$ does, and its `decision_function` gives the scores.
# `OneVsRestClassifier` applies the one-vs-rest scheme to any binary classifier.
#
# That is the end of the core. The next three sections can be taken in any order.
#
# ## 7. The influence of one example (optional)
#
# ### Exercise: how much of the loss comes from overshoots?
#
# Say that an example **overshoots** when its score lies beyond its own target, on the side away
# from the threshold: $z > 1$ with $t = 1$, or $z < 0$ with $t = 0$. These are the examples outside
# the dashed lines of the first figure, the ones that we classify most safely. Find what fraction of
# the total loss comes from them.
#
# On arrays, write `&` for "and" and `|` for "or", with parentheses around each comparison. For
# example, `a[(a > 2) & (a < 5)]` picks out the entries of `a` that lie between 2 and 5.


# %%
def overshoot_share(z, t):
    """The summed squared-error loss of the examples that overshoot, over that of all examples.

    z: (N,) scores, not all equal to their targets. t: (N,) of 0s and 1s. Returns a number.
    """
    ### BEGIN SOLUTION
    losses = 0.5 * (z - t) ** 2
    overshoots = ((t == 1) & (z > 1)) | ((t == 0) & (z < 0))
    return losses[overshoots].sum() / losses.sum()
    ### END SOLUTION


# %%
check(overshoot_share)

# %% [markdown]
# Apply your function to the fit of section 1. Then we add just one example of class 1, further and
# further to the right, and measure the same fit again.


# %%
@put_to_work
def plot_overshoot_share(overshoot_share):
    z, x1_values = model.scores(X), np.arange(2, 31)
    shares = []
    for x1 in x1_values:
        shares.append(overshoot_share(np.append(z, model.scores([[x1, 0]])), np.append(t, 1)))
    show(2, our_80_examples=overshoot_share(z, t), with_one_more_at_30=shares[-1])

    plt.figure(figsize=(5.5, 3))
    plt.plot(x1_values, shares)
    plt.xlabel("x1 of the extra example")
    plt.ylabel("share of the loss from overshoots")
    plt.show()


# %% [markdown]
# So far the share is modest. But one easy example, far enough out, can account for most of the loss.
#
# ### Exercise: break it yourself
#
# You are given two classes that are well separated, which least squares classifies without
# error. Invent **one** more example of class 1, so that
#
# 1. the fit on the original data classifies your example correctly, and
# 2. after a refit with your example added, at least one of the original examples is wrong.
#
# Any such example passes, and you may call `ll.fit`. Class 1 will not always lie to the right.


# %%
def spoiler_example(X, t):
    """The features of one correct example of class 1 that makes the least-squares classifier err.

    X: (N, D), t: (N,) with equally many 0s and 1s. Returns an array of shape (D,).
    """
    ### BEGIN SOLUTION
    w = ll.fit(X, t, loss=ll.LabelSquaredError()).w
    return X.mean(axis=0) + 500 * w / (w @ w)  # raises the score by 500
    ### END SOLUTION


# %%
check(spoiler_example)

# %% [markdown]
# Here is your example at work on two well-separated classes. The picture shows the fit after it is
# added. The example itself is probably far off the page.


# %%
@put_to_work
def refit_with_outlier(label_regression, spoiler_example):
    X, t = ll.datasets.blobs([[-2.5, 0.0], [2.5, 0.0]], 20, spread=0.6)
    outlier = spoiler_example(X, t)
    X_augmented, t_augmented = np.vstack([X, outlier]), np.append(t, 1)
    show(3, outlier=outlier, label_before_refit=int(label_regression(X, t, X_augmented)[-1]))
    show(errors_before=np.sum(label_regression(X, t, X) != t))
    return figures.painted(X, t, lambda inputs: label_regression(X_augmented, t_augmented, inputs))


# %% [markdown]
# ## 8. Are the scores probabilities? (optional)
#
# The $K$ scores add up to 1, so it is tempting to read them as the probabilities of the classes. Let us
# try that on real data: the species of a penguin, from the lengths of its flipper and its bill. There is
# nothing to tune, so we need no validation set, and we evaluate on the test set once.
# (`stratify=True` gives both sets the same mix of species.)

# %%
penguins = ll.datasets.penguins()
lengths = np.column_stack([penguins["flipper_length_mm"], penguins["bill_length_mm"]])
(X_train, t_train), (X_test, t_test) = ll.split(
    lengths, penguins["species"], (0.7, 0.3), stratify=True
)

species_model = ll.fit(X_train, t_train, loss=ll.LabelSquaredError())
names, counts = np.unique(t_train, return_counts=True)
majority_class = names[counts.argmax()]
show(2, test_error_rate=ll.error_rate(species_model.predict(X_test), t_test))
print(f"error rate of always saying {majority_class} = {np.mean(t_test != majority_class):.2f}")
show(classes=names.tolist(), first_training_scores=species_model.scores(X_train[:4]).round(2))

# %%
figures.penguin_regions(X_train, t_train, species_model)

# %% [markdown]
# As a classifier it does well: 3% of the test penguins are wrong, against 56% for the baseline that
# always predicts the majority class. But look at the printed scores. Some are negative, and no
# probability is. A linear function that is not constant is unbounded, so it
# must leave $[0, 1]$ somewhere.
#
# ### Exercise: how often?
#
# Find the fraction of the examples whose scores cannot be probabilities. On an array of `True` and `False`,
# `np.any` asks whether any entry is true, and it too takes an `axis`.


# %%
def fraction_not_probabilities(Z):
    """The fraction of the rows of Z that hold at least one score below 0 or above 1.

    Z: (N, K), each row adding up to 1. Exactly 0 and exactly 1 are allowed. Returns a number.
    """
    ### BEGIN SOLUTION
    return np.mean(((Z < 0) | (Z > 1)).any(axis=1))
    ### END SOLUTION


# %%
check(fraction_not_probabilities)

# %% [markdown]
# **Predict first:** among the training penguins, is this a rare accident?


# %%
@put_to_work
def count_impossible_scores(fraction_not_probabilities):
    Z = species_model.scores(X_train)
    show(2, all_penguins=fraction_not_probabilities(Z))

    plt.figure(figsize=(5.5, 3))
    plt.hist(Z.ravel(), bins=np.arange(-7, 15) / 10)
    plt.axvspan(0, 1, color="C1", alpha=0.2, zorder=0, label="possible probabilities")
    plt.xlabel("score")
    plt.ylabel("number of scores")
    plt.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# It is the usual case. The fit aims two of each penguin's three scores at 0, and squared error
# penalizes a score below 0 no more than one equally far above.
#
# </details>
#
# ## 9. Two more questions on two classes (optional)
#
# ### Question: a broken run
#
# A classmate's least-squares classifier makes far more errors than yours on the data of section 1.
# Study the symptoms before you study the code.

# %%
classmate_scores = ll.fit(X, t).predict(X)
classmate_labels = np.heaviside(classmate_scores, 1)
for k in (0, 1):
    mean_score, error_count = classmate_scores[t == k].mean(), np.sum(classmate_labels[t == k] != k)
    print(f"class {k}: mean score {mean_score:.2f}, {error_count} of 40 wrong")

# %% [markdown]
# What is wrong?
#
# - **(a)** The solver stopped before it reached the least cost.
# - **(b)** The scores are good, but the threshold is wrong.
# - **(c)** The two classes have had their labels swapped.
# - **(d)** The fit has no bias, so the scores are off center.

# %%
### BEGIN SOLUTION
errors_all_in_one_class = "b"
### END SOLUTION

# %%
check(errors_all_in_one_class=errors_all_in_one_class)

# %% [markdown]
# ### Question: from notebook 5
#
# To choose a loss is to assume a noise model. What does attempt 2 assume?
#
# - **(a)** Each target is a coin toss, whose chance of a 1 is the score.
# - **(b)** The inputs of each class form one round Gaussian cloud.
# - **(c)** Each target is right, apart from rare and very large errors.
# - **(d)** Each target is its score plus Gaussian noise.

# %%
### BEGIN SOLUTION
noise_model_of_labels = "d"
### END SOLUTION

# %%
check(noise_model_of_labels=noise_model_of_labels)

# %% [markdown]
# ## Summary
#
# - Regression on 0/1 targets, with a threshold at ½, is a classifier with a closed-form solution.
# - Squared error penalizes confident correct predictions, so distant correct examples move the
#   boundary.
# - For $K$ classes, one-vs-rest fits one score to each column of the one-hot targets, and predicts
#   the class with the largest.
# - The scores add up to 1 but are not probabilities, and a class that lies between others can be
#   masked.
#
# | attempt | prediction $y$ | loss | what happens |
# |---|---|---|---|
# | 1 | 1 if $z \ge 0$, else 0 | 1 if $y \ne t$, else 0 | the gradient is zero, so descent does not move |
# | **2** | $z$ | $\tfrac12 (y - t)^2$ | confident correct predictions are penalized, and move the boundary |
# | 3 | ? | ? | ? |
# | 4 | ? | ? | ? |
#
# | symbol | meaning |
# |---|---|
# | $\mathcal{L}_{\mathrm{SE}}(z, t)$ | squared error on the score, $\tfrac12 (z - t)^2$ |
# | $K$ | number of classes |
# | $\mathbf{T}$ | one-hot targets, shape $(N, K)$ |
# | $\mathbf{W}$, $\mathbf{b}$ | weights, shape $(K, D)$, with one row $\mathbf{w}_k$ per class; biases, shape $(K,)$ |
# | $\mathbf{Z}$ | scores, shape $(N, K)$ |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Least-squares classifier.** $\mathbf{X}$ is $(N, D)$ and $\mathbf{w}$ is $(D,)$; the scores
# $\mathbf{z}$ and the 0/1 targets $\mathbf{t}$ are $(N,)$. Predict class 1 where $z \ge \tfrac12$.
#
# $$\mathbf{z} = \mathbf{X}\mathbf{w} + b, \qquad \mathcal{J} = \tfrac{1}{2N} \|\mathbf{z} - \mathbf{t}\|^2$$
#
# **One-vs-rest scores.** $\mathbf{W}$ is $(K, D)$, $\mathbf{b}$ is $(K,)$ and is added to each row,
# and $\mathbf{Z}$ is $(N, K)$.
#
# $$\mathbf{Z} = \mathbf{X}\mathbf{W}^\top + \mathbf{b}$$
#
# **Predicted class.** Example $i$ gets the class with the largest score in row $i$ of $\mathbf{Z}$.
#
# $$\operatorname*{arg\,max}_k \; Z_{ik}$$
#
# **Closed-form solution.** $\tilde{\mathbf{X}}$ is $\mathbf{X}$ after a column of ones,
# $(N, D + 1)$, and the one-hot targets $\mathbf{T}$ are $(N, K)$. $\tilde{\mathbf{W}}$ is
# $(K, D + 1)$, with $\mathbf{b}$ as its first column.
#
# $$\tilde{\mathbf{W}}^\top = \big(\tilde{\mathbf{X}}^\top \tilde{\mathbf{X}}\big)^{-1} \tilde{\mathbf{X}}^\top \mathbf{T}$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, section 4.1.3: least squares for classification,
#   with both of these failures.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 4.2: masking,
#   and how high a polynomial it takes to hide it.

# %%
progress("09_attempt2_least_squares")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(9)
