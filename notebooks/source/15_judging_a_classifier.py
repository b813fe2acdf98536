# %% [markdown]
# # 15. Judging a classifier
#
# A test for a rare disease is right 99 times in 100. Is it any good? If one person in 100 is ill, you
# can do as well by telling everyone that they are healthy. Many classifiers look for rare things. In
# [notebook 11](11_attempt4_logistic_regression.ipynb) you learned to train a classifier. Here you learn
# to tell how good it is, and to turn its probabilities into decisions.
#
# **After this notebook you can**
#
# - read a confusion matrix, and say when accuracy misleads;
# - compute precision, recall, the F1 score and the AUC, read a ROC curve, and say what each ignores;
# - choose a threshold from a cost matrix;
# - give a metric a bootstrap confidence interval, and test whether one classifier beats another.
#
# **Time:** about 75 minutes for the core, and 45 more for the optional sections.
# **You need:** the core of notebook 11, and the validation and test sets of notebook 2.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb15_judging_a_classifier as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. When accuracy misleads
#
# We have 20,000 distorted capital letters, each described by 16 measurements of its shape. Our task is
# to find the Rs. So $t = 1$ for an R, and $t = 0$ for the 25 other letters. The class that we look for is
# called **positive**. Having far fewer examples of one class than of the other is **class imbalance**.
#
# We train logistic regression with a small penalty, fixed in advance. We explore on the validation
# data, and keep the test data for the end. (`stratify=True` gives each set the same share of Rs, and
# `groups=letters.X` keeps duplicate rows in the same set.)

# %%
letters = ll.datasets.letters()
is_r = (letters.t == "R").astype(int)
(X_train, t_train), (X_val, t_val), (X_test, t_test) = ll.split(
    letters.X, is_r, stratify=True, groups=letters.X
)

fit_options = {
    "features": ll.Standardize(),
    "loss": ll.LogisticCrossEntropy(),
    "regularizer": ll.L2(1e-4),
}
classifier = ll.fit(X_train, t_train, **fit_options)
y_val = classifier.predict_proba(X_val)  # the probability of an R, for each letter

show(3, share_of_rs=t_val.mean())
show(3, accuracy=ll.accuracy(classifier.predict(X_val), t_val), always_negative=np.mean(t_val == 0))

# %% [markdown]
# The classifier is right on 97.0% of the letters. But a baseline that always predicts negative is
# right on 96.2%. Under class imbalance accuracy says little, because it
# lumps together two different errors. The **confusion matrix** separates them. Its rows are the true
# classes, and its columns the predicted ones.

# %%
show(confusion_matrix=ll.confusion_matrix(classifier.predict(X_val), t_val))

# %% [markdown]
# | | predicted negative | predicted positive |
# |---|---|---|
# | **another letter**, $t = 0$ | 3,835 true negatives (TN) | 15 false positives (FP) |
# | **an R**, $t = 1$ | 105 false negatives (FN) | 46 true positives (TP) |
#
# The first cell swamps the other three, and it is the one that we care about least. A number that
# judges a model, as accuracy does, is called a **metric**. Two metrics leave that cell out
# altogether.
#
# - **Precision** asks: of the examples that are predicted positive, what share really is positive?
# - **Recall**, also called **sensitivity**, asks: what share of the positive examples is found?
#
# ### Exercise: precision and recall
#
# Decide from these two questions which cells go above and below each fraction. Then compute both.
# For arrays of True and False, `a & b` is True where both are. Put each comparison in parentheses, as
# in `(x > 0) & (x < 1)`.


# %%
def precision_and_recall(flagged, t):
    """The precision and the recall of some decisions.

    flagged: (N,), True where class 1 is predicted. t: (N,), each 0 or 1. At least one is True, and at
    least one has t = 1. Returns (precision, recall), two numbers from 0 to 1.
    """
    ### BEGIN SOLUTION
    true_positives = np.sum(flagged & (t == 1))
    return true_positives / np.sum(flagged), true_positives / np.sum(t)
    ### END SOLUTION


# %%
check(precision_and_recall)

# %% [markdown]
# $$\text{precision} = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}}, \qquad
# \text{recall} = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}.$$
#
# When one number is needed, the usual one is their harmonic mean, the **F1 score**. It is high only if
# both are:
#
# $$F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}.$$
#
# `predict` gives the positive class when $y \ge \tfrac12$, but we are free to use another
# **threshold**. Your function now tries five.
#
# **Predict first:** as the threshold falls, what will happen to precision and to recall? And to the
# accuracy?


# %%
@put_to_work
def lower_the_threshold(precision_and_recall):
    for threshold in (0.5, 0.3, 0.1, 0.03, 0.01):
        predicted = y_val >= threshold
        precision, recall = precision_and_recall(predicted, t_val)
        f1 = 2 * precision * recall / (precision + recall)
        print(f"threshold {threshold:<5} precision {precision:.2f}   recall {recall:.2f}", end="")
        print(f"   F1 {f1:.2f}   accuracy {np.mean(predicted == t_val):.3f}")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# A lower threshold only adds predicted positives, so recall can only rise. The new ones are the
# doubtful ones, so precision tends to fall, though it need not at every step. At 0.1 the classifier
# finds most of the Rs, and its accuracy is *below* the baseline's. Either metric
# alone is easy to cheat: always predict positive, and recall
# is perfect. The F1 score is highest in between.
#
# </details>
#
# ### Question: a rare disease
#
# One person in 100 has a disease. A test is positive for 90% of those who have it (its sensitivity),
# and for 5% of those who do not. What is its precision, to three decimals? It helps to imagine 10,000
# people.

# %%
### BEGIN SOLUTION
precision_of_a_screening = 0.154
### END SOLUTION

# %%
check(precision_of_a_screening=precision_of_a_screening)

# %% [markdown]
# ## 2. Every threshold at once
#
# To judge the model apart from its threshold, we try them all. Each threshold gives two rates, one
# for each row of the confusion matrix: the **true positive rate** (TPR), which is the recall or
# sensitivity, and the **false positive rate** (FPR), which is the share of class 0 that is predicted
# positive. A plot of the first against the second is the **ROC curve**. (ROC stands for
# "receiver operating characteristic".) Medicine reports the **specificity** instead of the
# FPR: the share of class 0 that is predicted negative.
#
# $$\mathrm{FPR} = \frac{\mathrm{FP}}{\mathrm{FP} + \mathrm{TN}} = 1 - \text{specificity}.$$
#
# In the explorer, the left panel shows each class's scores $z$. The threshold $y = \tfrac12$ is at
# $z = 0$. The middle panel is the ROC curve, and the right one is the **precision-recall curve**, for
# the same thresholds. Drag the threshold in any panel. The second slider pretends that Rs are rarer
# or commoner than they are, with the same scores.
#
# **Predict first:** if Rs become ten times rarer, which of the two curves will move?

# %%
figures.threshold_and_curves()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The ROC curve stays where it is, because each of its rates is measured within one class. Precision
# mixes the classes: with fewer Rs there are fewer true positives among the same false positives, and
# it collapses. So a fine ROC curve does not promise that most positive predictions are right, even at
# a high specificity. Under class imbalance, look at both curves.
#
# </details>
#
# Random scores have equal true and false positive rates, and so follow the diagonal. The nearer a
# curve comes to the top left corner, the better. The area under the curve, or **AUC**, sums that up:
# it is about ½ for guessing, and 1 if some threshold makes no errors.
#
# The AUC has a second meaning. Here are ten examples, whose scores you can drag.
#
# **Predict first:** does the AUC change if you move an example a little, without passing any other?
# What if it passes one of the other class?

# %%
figures.ranking_and_area()

# %% [markdown]
# <details>
# <summary>What happens</summary>
#
# It does not change until the example passes one of the other class. Then it changes by one cell of
# the grid, $1/25$.
#
# </details>
#
# ### The AUC counts pairs
#
# As the threshold comes down, the curve steps up at each example of class 1, and right at each example
# of class 0. The grid has one cell for each *pair* of examples, one from each class, and a cell is under
# the curve when its pair is in the right order. Equal scores give a sloping step, which cuts their cell
# in half. So, for a random positive with score $z_+$ and a random negative with score $z_-$,
#
# $$\mathrm{AUC} = p(z_+ > z_-) + \tfrac12\, p(z_+ = z_-).$$
#
# ### Exercise: the AUC, without the curve
#
# Find the AUC from the scores alone. Take care over ties.


# %%
def area_by_pairs(z, t):
    """The AUC, found by comparing each example of class 1 with each of class 0.

    z: (N,), scores, some of which may be equal. t: (N,), each 0 or 1, with both present.
    Returns a number from 0 to 1.
    """
    ### BEGIN SOLUTION
    differences = z[t == 1][:, None] - z[t == 0]
    return np.mean(differences > 0) + np.mean(differences == 0) / 2
    ### END SOLUTION


# %%
check(area_by_pairs)

# %% [markdown]
# ### Question: halved probabilities
#
# You replace every probability $y$ by $y / 2$, and still predict positive where the result is at
# least $0.1$. What happens?
#
# - **(a)** The AUC is halved, and the recall falls with it.
# - **(b)** The AUC stays the same, and so does the recall.
# - **(c)** The AUC stays the same, but the recall falls.
# - **(d)** The AUC falls a little, but the recall rises.

# %%
### BEGIN SOLUTION
halved_probabilities = "c"
### END SOLUTION

# %%
check(halved_probabilities=halved_probabilities)

# %% [markdown]
# ## 3. Choosing the threshold
#
# A curve does not say which of its points to use. That depends on what the outcomes cost.
# Say that a person looks at every predicted positive, at
# a cost of 1 whether it is an R or not, and that a false negative costs 10. Laid out like the
# confusion matrix, these numbers are the **cost matrix**. The total misclassification cost is each
# count times its cost, added up. (It is not the cost $\mathcal{J}$ that training minimizes.)

# %%
cost_matrix = np.array([[0, 1], [10, 1]])  # rows: true class 0, 1. Columns: predicted class 0, 1


def compute_total_cost(y, t, threshold):
    return np.sum(cost_matrix * ll.confusion_matrix((y >= threshold).astype(int), t))


show(always_negative=compute_total_cost(y_val, t_val, np.inf))
show(at_one_half=compute_total_cost(y_val, t_val, 0.5))

# %% [markdown]
# ### Exercise: a threshold from the cost matrix
#
# Take one example, which is in class 1 with probability $y$. Write $c_{ij}$ for the cost of
# predicting class $j$ when the true class is $i$.
#
# 1. What is the expected cost of predicting positive? And of predicting negative?
# 2. Positive is the better prediction when its expected cost is no higher. Solve that inequality for $y$.
#
# <details>
# <summary>Compare your step 1</summary>
#
# Predicting positive costs $(1 - y)\, c_{01} + y\, c_{11}$ on average, and predicting negative costs
# $(1 - y)\, c_{00} + y\, c_{10}$.
#
# </details>


# %%
def threshold_from_prices(prices):
    """The probability of class 1 at which both predictions have the same expected cost.

    prices: the (2, 2) cost matrix, where prices[i, j] is for true class i and predicted class j.
    For each class, the wrong prediction costs more. Returns a number between 0 and 1.
    """
    ### BEGIN SOLUTION
    fp_excess_cost, fn_excess_cost = prices[0, 1] - prices[0, 0], prices[1, 0] - prices[1, 1]
    return fp_excess_cost / (fp_excess_cost + fn_excess_cost)
    ### END SOLUTION


# %%
check(threshold_from_prices)

# %% [markdown]
# Your formula has seen no data. Here is its threshold's total cost on the validation data.


# %%
@put_to_work
def apply_optimal_threshold(threshold_from_prices):
    threshold = threshold_from_prices(cost_matrix)
    show(threshold=threshold, total_cost=compute_total_cost(y_val, t_val, threshold))


# %% [markdown]
# For our cost matrix the threshold is 0.1, and it cuts the total cost from 1,111 to 724. We did not
# have to train again.
#
# A threshold from a cost matrix assumes that the probabilities are accurate. A model is
# **calibrated** if, of the examples to which it gives about 0.1, about 10% really are in class 1, and
# likewise for every other value. The AUC cannot test that. Section 6 does.
#
# ## 4. Confidence intervals
#
# Every choice is made, so we use the test data, once, with the library's metrics.

# %%
y_test = classifier.predict_proba(X_test)
labels_test = (y_test >= 0.1).astype(int)

show(confusion_matrix=ll.confusion_matrix(labels_test, t_test))
show(2, precision=ll.precision(labels_test, t_test), recall=ll.recall(labels_test, t_test))
show(2, auc=ll.roc_area(y_test, t_test))

# %% [markdown]
# Another 4,000 letters would give other numbers. How different? We can imitate new test sets. Draw $N$
# examples from the one that we have, **with replacement**: each draw is from all $N$, so some examples come twice and
# some not at all. A metric varies about as much over many such samples as it would over fresh test
# sets. This is the **bootstrap**. The model is not trained again. Here are
# three samples of the row indices of a set of eight.

# %%
show(samples=np.random.default_rng(0).integers(8, size=(3, 8)))

# %% [markdown]
# The standard deviation of an estimate over repeated samples is its **standard error** (SE). A 95%
# **confidence interval** is a range computed by a method that covers the true value for 95% of test
# sets. The middle 95% of the bootstrap values is one such interval. For a mean of $N$ independent values
# with standard deviation $s$, another is
#
# $$\text{mean} \pm 1.96\, \mathrm{SE}, \qquad \mathrm{SE} = \frac{s}{\sqrt{N}}.$$
#
# ### Exercise: a bootstrap confidence interval
#
# Compute the metric on each sample, and return the range that holds the middle 95% of those values.
# For example, `np.percentile(values, 10)` is the value below which 10% of them lie. So that your
# result can be compared with ours, the samples are drawn for you.


# %%
def bootstrap_interval(metric, y, t, samples):
    """The 95% confidence interval: the middle 95% of the bootstrap values, by np.percentile.

    metric(y, t) returns a number. y, t: (N,). samples: (S, N), each row a sample's indices.
    Returns (low, high).
    """
    ### BEGIN SOLUTION
    values = [metric(y[rows], t[rows]) for rows in samples]
    return np.percentile(values, 2.5), np.percentile(values, 97.5)
    ### END SOLUTION


# %%
check(bootstrap_interval)

# %% [markdown]
# **Predict first:** the accuracy and the recall come from the same 4,000 letters. Will their
# confidence intervals be about equally wide?


# %%
@put_to_work
def plot_confidence_intervals(bootstrap_interval):
    samples = np.random.default_rng(0).integers(len(t_test), size=(500, len(t_test)))
    metrics = {"accuracy": ll.accuracy, "recall": ll.recall, "precision": ll.precision}

    plt.figure(figsize=(5.5, 2))
    for name, metric in metrics.items():
        value = metric(labels_test, t_test)
        low, high = bootstrap_interval(metric, labels_test, t_test, samples)
        standard_error = np.std([metric(labels_test[rows], t_test[rows]) for rows in samples])
        print(f"{name:>9} {value:.3f}, SE {standard_error:.3f}, from {low:.3f} to {high:.3f}")
        plt.plot([low, value, high], [name] * 3, "|-", ms=12)
    plt.xlabel("value on the test data, and its 95% confidence interval")
    plt.margins(y=0.3)
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The recall's standard error is many times larger, and so its interval is wider. It rests on the Rs
# alone, and there are only about 150 of them. To measure recall well, a test set needs many examples
# of class 1, however many others it has.
#
# The interval covers the sampling variation of the test set, if its examples are independent. It does
# not cover that of the training set, or distribution shift.
#
# </details>
#
# ### Question: a narrower interval
#
# You want to halve the recall's standard error, and so the width of its confidence interval. What
# would do it?
#
# - **(a)** Four times as many bootstrap samples.
# - **(b)** Twice as many test letters, of all kinds.
# - **(c)** Four times as many other letters to test on.
# - **(d)** Four times as many Rs among the test letters.

# %%
### BEGIN SOLUTION
narrower_interval = "d"
### END SOLUTION

# %%
check(narrower_interval=narrower_interval)

# %% [markdown]
# ### Your experiment: is the difference real?
#
# Two classifiers have labeled the same examples, and one has the lower misclassification cost.
# **Is it really better, or could the difference be sampling noise?** Design an experiment that gives a
# 95% confidence interval for the difference, and draws the conclusion. Any valid method will do, if the
# interval's width is right to about 10%. If you resample, that takes at least 1,000 samples.
#
# An array can be indexed by two arrays of integers: `M[rows, columns]` holds `M[rows[i], columns[i]]`
# for each `i`.


# %%
def compare_classifiers(labels_a, labels_b, t, cost_matrix, rng):
    """Decide which of two classifiers has the lower mean misclassification cost per example.

    labels_a, labels_b: (N,), their 0/1 predictions for the same examples. t: (N,), each 0 or 1.
    cost_matrix[i, j] is for true class i and predicted class j. rng: a generator, if you need one.
    Returns (low, high, better): a 95% confidence interval for A's mean cost minus B's, and
    "A" or "B" if the interval shows which is better, or else "undecided".
    """
    ### BEGIN SOLUTION
    differences = cost_matrix[t, labels_a] - cost_matrix[t, labels_b]
    sample_means = []
    for _ in range(2000):
        rows = rng.integers(len(t), size=len(t))
        sample_means.append(differences[rows].mean())
    low, high = np.percentile(sample_means, [2.5, 97.5])
    if high < 0:
        return low, high, "A"
    return low, high, "B" if low > 0 else "undecided"
    ### END SOLUTION


# %%
check(compare_classifiers)

# %% [markdown]
# Classifier A is ours, at the threshold 0.1. Your experiment compares it with the same model at two
# other thresholds, on the validation data.


# %%
@put_to_work
def compare_thresholds(compare_classifiers):
    labels_a, rng = (y_val >= 0.1).astype(int), np.random.default_rng(0)
    for threshold in (0.5, 0.06):
        labels_b = (y_val >= threshold).astype(int)
        low, high, better = compare_classifiers(labels_a, labels_b, t_val, cost_matrix, rng)
        total_cost = compute_total_cost(y_val, t_val, threshold)
        print(f"B at {threshold:<4} (total cost {total_cost:4}): ", end="")
        print(f"A - B is from {low:.3f} to {high:.3f} per example; better: {better}")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The gain over the threshold 0.5 is real. The threshold 0.06 has a slightly lower total than our 724,
# but that interval contains 0, so these data cannot tell the two apart. The comparison is *paired*: an
# example that both classifiers get wrong adds noise to each one's cost, and none to their difference.
#
# </details>
#
# ### In your own words
#
# A colleague writes: "Your classifier is less accurate than one that always predicts negative, so it
# is useless. Mine has a recall two points above yours, so we should use mine." Reply to both
# sentences, with numbers from this notebook. What would you ask to see before choosing between the
# two classifiers?

# %% [markdown]
# **Your answer (`reply_to_a_colleague`):**
#
# ### BEGIN SOLUTION
# Accuracy weights both errors equally, and under 4% of the letters are Rs, so always predicting
# negative has a high accuracy while finding none. With our cost matrix it has a total validation cost
# of 1,510, and my classifier's is under half of that. A recall means little without its precision or
# specificity, since anyone can raise it by lowering the threshold. Two points is also only three Rs,
# well inside my confidence interval. I would ask for both classifiers' costs on the same letters,
# each at a threshold fixed beforehand, and for a confidence interval for the difference between them.
# ### END SOLUTION

# %% [markdown]
# ## 5. The same in scikit-learn
#
# `sklearn.metrics` has all of these metrics. Here they are beside yours, at the threshold 0.1.


# %%
@put_to_work
def compare_with_sklearn(precision_and_recall, area_by_pairs):
    from sklearn.metrics import f1_score, precision_score, recall_score, roc_auc_score

    predicted = y_val >= 0.1
    precision, recall = precision_and_recall(predicted, t_val)
    f1 = 2 * precision * recall / (precision + recall)
    show(3, your_precision=precision, sklearn_precision=precision_score(t_val, predicted))
    show(3, your_recall=recall, sklearn_recall=recall_score(t_val, predicted))
    show(3, your_f1=f1, sklearn_f1=f1_score(t_val, predicted))
    show(3, your_auc=area_by_pairs(y_val, t_val), sklearn_auc=roc_auc_score(t_val, y_val))


# %% [markdown]
# scikit-learn takes the *targets first*, as in `precision_score(y_true, y_pred)`. We put them last, and
# if you swap the two, you get the recall in place of the precision, with no error. It calls a metric a
# "score", as the name F1 score does; in this course, "score" alone means $z$.
# It has no function for specificity, which is the recall
# of class 0: pass `pos_label=0` to `recall_score`.
#
# That is the end of the core. The next two sections can be taken in either order.
#
# ## 6. Thresholds and calibration (optional)
#
# ### Plot it yourself
#
# Could another threshold do much better than the 0.1 of section 3? The cell below finds the total
# cost for 60 of them. Draw `total_costs` against `thresholds` with `plt.plot`, and mark 0.1 with
# `plt.axvline`. Name the axes with `plt.xlabel` and `plt.ylabel`, and end with `plt.show()`.

# %%
thresholds = np.arange(1, 61) / 100
total_costs = [compute_total_cost(y_val, t_val, threshold) for threshold in thresholds]
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.plot(thresholds, total_costs)
# plt.axvline(0.1, color="grey", linestyle="--")
# plt.xlabel("threshold")
# plt.ylabel("total cost on the validation data")
# plt.show()
# ```
#
# The curve is nearly flat from about 0.06 to 0.14. Its small fluctuations there are sampling noise.
#
# </details>
#
# ### Question: from notebook 2
#
# Someone who doubts their probabilities tries 60 thresholds on the validation data, and keeps the one
# with the least total cost. What should they report as the cost to expect on new letters?
#
# - **(a)** That threshold's cost on the test data, used once.
# - **(b)** That least cost, as no weight was fitted to those data.
# - **(c)** The least cost of the 60 thresholds on the test data.
# - **(d)** That threshold's cost on the training data, the largest set.

# %%
### BEGIN SOLUTION
bill_to_report = "a"
### END SOLUTION

# %%
check(bill_to_report=bill_to_report)

# %% [markdown]
# ### Question: a broken run
#
# A classmate prepares the training set in their own way, and uses the same threshold of 0.1. Their
# total cost is much higher than ours. Study the symptoms before you study the code.

# %%
rows = np.append(np.flatnonzero(t_train == 1), np.flatnonzero(t_train == 0)[:500])
y_theirs = ll.fit(X_train[rows], t_train[rows], **fit_options).predict_proba(X_val)

for name, y in [("ours", y_val), ("theirs", y_theirs)]:
    print(f"{name:>6}: AUC {ll.roc_area(y, t_val):.2f}, mean y {y.mean():.3f}, ", end="")
    print(f"share of Rs {t_val.mean():.3f}, total cost {compute_total_cost(y, t_val, 0.1)}")

# %% [markdown]
# What is wrong?
#
# - **(a)** With so few examples, it can no longer tell an R from the rest.
# - **(b)** It learned that Rs are common, so every probability is too high.
# - **(c)** Its two classes are swapped, so it selects the other letters.
# - **(d)** Its penalty is too strong, so it never predicts positive.

# %%
### BEGIN SOLUTION
finder_with_a_high_bill = "b"
### END SOLUTION

# %%
check(finder_with_a_high_bill=finder_with_a_high_bill)

# %% [markdown]
# ### Can the probabilities be believed?
#
# To test calibration, sort the examples into bins by their predicted probability. In each bin, compare
# what the model said with what happened.
#
# ### Exercise: a calibration table
#
# The library has no function for this.


# %%
def calibration_table(y, t, edges):
    """For each bin, its mean prediction and the share of its examples that are in class 1.

    y: (N,), probabilities. t: (N,), each 0 or 1. edges: (B + 1,), increasing.
    Bin i holds the examples with edges[i] <= y < edges[i + 1], and none is empty.
    Returns (predicted, observed), each of shape (B,).
    """
    ### BEGIN SOLUTION
    bins = [(low <= y) & (y < high) for low, high in zip(edges[:-1], edges[1:])]
    return np.array([y[mask].mean() for mask in bins]), np.array([t[mask].mean() for mask in bins])
    ### END SOLUTION


# %%
check(calibration_table)

# %% [markdown]
# We test our classifier, and the classmate's. We also try to correct theirs. Keeping only a
# fraction $f$ of class 0 divides the odds of class 1 by $f$ everywhere, so adding $\log f$ to every score
# should undo it.


# %%
@put_to_work
def plot_calibration(calibration_table):
    corrected = ll.sigmoid(ll.logit(y_theirs) + np.log(500 / np.sum(t_train == 0)))
    edges = np.array([0, 0.03, 0.1, 0.2, 0.4, 1.01])

    plt.figure(figsize=(4.6, 3.8))
    plt.plot([0, 0.8], [0, 0.8], color="grey", linewidth=1, label="calibrated")
    for name, y, style in [
        ("ours", y_val, "o-"),
        ("theirs", y_theirs, "^--"),
        ("corrected", corrected, "s:"),
    ]:
        plt.plot(*calibration_table(y, t_val, edges), style, label=name)
        print(f"{name:>9}: total cost {compute_total_cost(y, t_val, 0.1)}")
    plt.xlabel("mean prediction in the bin")
    plt.ylabel("share that are Rs")
    plt.legend()
    plt.show()


# %% [markdown]
# Ours is close to the diagonal in the three lowest bins, and rougher in the two highest, which hold
# few letters. Theirs lies far below it. One change of the intercept corrects the low bins, where the
# threshold is, and so recovers most of the cost. The top bin is still overconfident: the correction
# is exact only if the true log-odds are linear in the features. Cross-entropy rewards calibration,
# but does not guarantee it. A strong penalty makes a model underconfident, and overfitting makes it
# overconfident.
#
# ## 7. Computing the ROC curve (optional)
#
# ### Exercise: the ROC curve
#
# The decisions change only when the threshold passes one of the scores. Start above them all, where
# nothing is predicted positive, and come down through each distinct score in turn. Examples with
# equal scores become positive together. `np.unique` gives the distinct values of an array, in
# increasing order.


# %%
def roc_points(z, t):
    """The corners of the ROC curve, from (0, 0) to (1, 1).

    z: (N,), scores, positive where z >= threshold. t: (N,), each 0 or 1, with both present.
    Returns (fpr, tpr): two arrays, each one longer than the number of distinct scores.
    """
    ### BEGIN SOLUTION
    thresholds = np.append(np.inf, np.unique(z)[::-1])
    fpr = np.array([np.mean(z[t == 0] >= threshold) for threshold in thresholds])
    return fpr, np.array([np.mean(z[t == 1] >= threshold) for threshold in thresholds])
    ### END SOLUTION


# %%
check(roc_points)

# %% [markdown]
# Your function compares our classifier with one that sees only the first eight measurements, and with
# scores drawn at random. We round the scores, to keep the list of thresholds short.

# %%
reduced_model = ll.fit(X_train[:, :8], t_train, **fit_options)
scores_by_model = {
    "16 features": classifier.scores(X_val).round(1),
    "8 features": reduced_model.scores(X_val[:, :8]).round(1),
    "random": np.random.default_rng(0).normal(size=len(t_val)).round(1),
}


# %%
@put_to_work
def draw_three_curves(roc_points):
    plt.figure(figsize=(4.2, 3.8))
    for (name, z), line_style in zip(scores_by_model.items(), ["-", "--", ":"]):
        plt.plot(*roc_points(z, t_val), line_style, label=name)
    plt.xlabel("false positive rate")
    plt.ylabel("true positive rate")
    plt.legend()
    plt.show()


# %% [markdown]
# The random scores follow the diagonal, and the classifier with all 16 features comes nearest to the
# top left corner.
#
# ## Summary
#
# - Under class imbalance, accuracy mostly counts the majority class. Look at the confusion matrix,
#   and compare with a baseline.
# - A lower threshold gains recall (sensitivity), and loses specificity and usually precision. The F1
#   score combines precision and recall.
# - The ROC curve and the AUC judge only the order of the scores. They ignore how rare the class is, and
#   whether the probabilities are calibrated.
# - The cost matrix gives the threshold, if the model is calibrated.
# - A metric from a test set is an estimate. Give it with a standard error or a confidence interval.
#   To compare two classifiers, find the interval of their difference on the same examples.
#
# | metric | in the library | in `sklearn.metrics` |
# |---|---|---|
# | precision | `ll.precision(labels, t)` | `precision_score(t, labels)` |
# | recall, sensitivity, TPR | `ll.recall(labels, t)` | `recall_score(t, labels)` |
# | ROC curve | `ll.roc_curve(scores, t)` | `roc_curve(t, scores)` |
# | AUC | `ll.roc_area(scores, t)` | `roc_auc_score(t, scores)` |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Confusion matrix**, of shape $(2, 2)$. A row is a true class, and a column is a predicted one.
#
# $$\mathbf{M} = \begin{pmatrix} \mathrm{TN} & \mathrm{FP} \\ \mathrm{FN} & \mathrm{TP} \end{pmatrix}$$
#
# **Precision, recall (sensitivity) and specificity.** Each is a number from 0 to 1.
#
# $$\begin{aligned} \text{precision} &= \mathrm{TP} / (\mathrm{TP} + \mathrm{FP}) \\
# \text{recall} &= \mathrm{TP} / (\mathrm{TP} + \mathrm{FN}) \\
# \text{specificity} &= \mathrm{TN} / (\mathrm{TN} + \mathrm{FP}) \end{aligned}$$
#
# **F1 score**, the harmonic mean of precision and recall.
#
# $$F_1 = \frac{2\,\mathrm{TP}}{2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN}}$$
#
# **AUC**, for the scores $z_+$ and $z_-$ of a random positive and a random negative example.
#
# $$p(z_+ > z_-) + \tfrac12\, p(z_+ = z_-)$$
#
# **Threshold from a cost matrix**, of shape $(2, 2)$, where $c_{ij}$ is the cost of predicting $j$ for
# true class $i$. Predict positive when the calibrated probability $y$ satisfies
#
# $$y \ge \frac{c_{01} - c_{00}}{(c_{01} - c_{00}) + (c_{10} - c_{11})}$$
#
# **Standard error and 95% confidence interval** of the mean $\bar d$ of independent values $\mathbf{d}$,
# of shape $(N,)$, whose standard deviation is $s$.
#
# $$\mathrm{SE} = s / \sqrt{N}, \qquad \bar d \pm 1.96\, \mathrm{SE}$$

# %% [markdown]
# ## Further reading
#
# - T. Fawcett, "An introduction to ROC analysis", *Pattern Recognition Letters* 27(8), 2006: the curve,
#   its area, and how it differs from the curve of precision against recall.
# - C. Bishop, *Pattern Recognition and Machine Learning*, section 1.5: decisions from probabilities and a
#   cost matrix, and correcting for a balanced training set.
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*, section
#   5.2: the bootstrap.

# %%
progress("15_judging_a_classifier")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(15)
