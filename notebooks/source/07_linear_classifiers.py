# %% [markdown]
# # 7. Linear classifiers
#
# So far every target has been a number. Now it is a yes or a no. Does this patient have the
# disease? Is this email spam, is this payment a fraud, is this a picture of a cat or of a dog?
# One small change turns our linear model into a classifier. Before we try to train it, we ask what
# it can do at all, and what it can never do.
#
# **After this notebook you can**
#
# - turn a linear score into a decision, and draw the boundary between the classes;
# - read each example as a constraint on the weights, and see which weights meet them all;
# - decide whether data are linearly separable, and use feature engineering when they are not.
#
# **Time:** about 70 minutes for the core, and 55 more for the optional sections.
# **You need:** notebooks 0 and 1, and the feature maps of notebook 2.

# %%
import itertools

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog

import lecturelib as ll
from lecturelib.figures import nb07_linear_classifiers as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. From a score to a decision
#
# In **binary classification** the target takes one of two values. We write $t = 1$ for a
# **positive example** and $t = 0$ for a **negative example**. The numbers are only names, chosen to
# keep formulas short. Sometimes $+1$ and $-1$ keep them shorter, and then we use the *sign*
# $t_\pm = 2t - 1$.
#
# A **binary linear classifier** computes the familiar weighted sum, which we now call the **score**
# $z$, and compares it with a **threshold** $r$:
#
# $$z = \mathbf{w}^\top \mathbf{x} + b, \qquad
# y = \begin{cases} 1 & \text{if } z \ge r \\ 0 & \text{if } z < r. \end{cases}$$
#
# The threshold looks like one more parameter to learn, but the bias can do its job:
#
# $$\mathbf{w}^\top \mathbf{x} + b \ge r \quad\Longleftrightarrow\quad
# \mathbf{w}^\top \mathbf{x} + (b - r) \ge 0.$$
#
# So we lose nothing by fixing $r = 0$, and from here on we do. **A score of exactly 0 gives
# $y = 1$.** That is only a convention, but we keep to it throughout the course.
#
# ### Question: moving the threshold
#
# A spam filter has the bias 3, and predicts positive when an email's score is at least 5. With the
# same weights and the threshold 0, what bias gives exactly the same predictions?

# %%
### BEGIN SOLUTION
threshold_into_bias = -2
### END SOLUTION

# %%
check(threshold_into_bias=threshold_into_bias)

# %% [markdown]
# Here is a classifier with two features, at work on five inputs.

# %%
X_demo = np.array([[0.0, 0.0], [2.0, -0.5], [3.0, 0.0], [2.0, 2.0], [4.0, 1.5]])
w, b = np.array([1.0, 2.0]), -3.0

for x1, x2 in X_demo:
    z = w[0] * x1 + w[1] * x2 + b
    print(f"x = ({x1:g}, {x2:4g})   z = {z:2g}   y = {0 if z < 0 else 1}")

# %%
figures.half_spaces(X_demo, w, b)

# %% [markdown]
# This picture is the **input space**, or data space, in which each example is a point. The
# classifier cuts it into two **half-spaces**,
#
# $$H_+ = \{\mathbf{x} : \mathbf{w}^\top \mathbf{x} + b \ge 0\}, \qquad
# H_- = \{\mathbf{x} : \mathbf{w}^\top \mathbf{x} + b < 0\},$$
#
# which meet at the **decision boundary**, where $z = 0$. (Read the first as "all the $\mathbf{x}$
# whose score is at least 0".) With two features the boundary is a line, with three it is a plane, and
# in general it is called a **hyperplane**.
#
# Moving along the boundary leaves $\mathbf{w}^\top \mathbf{x}$ unchanged, so $\mathbf{w}$ is at right
# angles to it. The weights turn the boundary, and the bias slides it without turning it. The further
# a point is from the boundary, the larger the magnitude of its score.
#
# ### Exercise: classify
#
# Make all $N$ decisions at once, with no loop. An `if` cannot test a whole array, but a comparison
# such as `a < 2` can. It gives an array of `True` and `False`, which count as 1 and 0. If you get
# stuck, run `hint(classify)` in a new cell.


# %%
def classify(X, w, b):
    """The predictions of a binary linear classifier: 1 where z ≥ 0, and 0 elsewhere.

    X: (N, D), w: (D,), b: a number. Returns y, of shape (N,).
    """
    ### BEGIN SOLUTION
    return (X @ w + b >= 0).astype(int)
    ### END SOLUTION


# %%
check(classify)

# %% [markdown]
# Your function now finds the decision regions. We apply it to every point of a grid, for three
# classifiers.


# %%
@put_to_work
def plot_decision_regions(classify):
    grid = np.array([(x1, x2) for x1 in range(-5, 6) for x2 in range(-5, 6)], dtype=float)
    classifiers = [([1, 2], -3), ([1, 2], 4), ([-2, 1], 4)]

    _, panels = plt.subplots(1, 3, figsize=(8.5, 2.9), sharey=True)
    for axes, (weights, bias) in zip(panels, classifiers):
        y = classify(grid, np.array(weights, dtype=float), float(bias))
        print(f"w = {weights}, b = {bias}: {np.sum(y == 1)} of {len(grid)} points are class 1")
        for k, marker in enumerate("o^"):
            axes.plot(*grid[y == k].T, marker, markersize=4, label=f"y = {k}")
        axes.set(title=f"w = {weights}, b = {bias}", xlabel="x1", aspect="equal")
    panels[0].set_ylabel("x2")
    panels[2].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


# %% [markdown]
# From the first panel to the second only the bias changes, and the boundary slides. In the third, new
# weights have turned it.
#
# ## 2. Every example is an inequality
#
# To see what this model can express, we put new data aside for now and try to get a tiny training
# set exactly right. Logic gates are ideal: their inputs are 0 (off) or 1 (on), so a few rows list
# every case.
#
# It helps to absorb the bias, as in notebook 1. Give every example a **dummy feature** $x_0 = 1$
# whose weight is $w_0 = b$. Then the whole model is $z = \tilde{\mathbf{w}}^\top \tilde{\mathbf{x}}$,
# with $y = 1$ where $z \ge 0$.
#
# **NOT** reverses its one input. Each row of its table puts one **constraint** on the weights:
#
# | $x_0$ | $x_1$ | $t$ | we need |
# |---|---|---|---|
# | 1 | 0 | 1 | $w_0 \ge 0$ |
# | 1 | 1 | 0 | $w_0 + w_1 < 0$ |
#
# Take $w_0 = 1$ to meet the first. The second then asks for $w_1 < -1$, so $w_1 = -2$ will do.
#
# **AND** outputs 1 only when both of its inputs are on:
#
# | $x_0$ | $x_1$ | $x_2$ | $t$ | we need |
# |---|---|---|---|---|
# | 1 | 0 | 0 | 0 | $w_0 < 0$ |
# | 1 | 0 | 1 | 0 | $w_0 + w_2 < 0$ |
# | 1 | 1 | 0 | 0 | $w_0 + w_1 < 0$ |
# | 1 | 1 | 1 | 1 | $w_0 + w_1 + w_2 \ge 0$ |
#
# So the bias must be negative. Neither weight alone may lift the score to 0, but the two together must.
# Try $w_0 = -1.5$ and $w_1 = w_2 = 1$:

# %%
corners, t_and = ll.datasets.gate("AND")
show(z=corners @ [1.0, 1.0] - 1.5, t=t_and)

# %% [markdown]
# Only the last score reaches 0, as the targets require. When some weights get every example right,
# the data are called **linearly separable**.
#
# ### Exercise: a voting gate
#
# A voting gate has $D$ inputs, and outputs 1 when **at least $k$** of them are on. AND is the case
# $D = 2$, $k = 2$, and OR is $D = 2$, $k = 1$. Write out the inequalities for OR on paper, and then
# find weights for any $D$ and $k$. Many answers are right; the check tries yours on all $2^D$ inputs.


# %%
def voting_gate(D, k):
    """Parameters that give z ≥ 0 exactly when at least k of D inputs are 1 (the others are 0).

    D and k are whole numbers with 1 ≤ k ≤ D.
    Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    return np.ones(D), 0.5 - k
    ### END SOLUTION


# %%
check(voting_gate)

# %% [markdown]
# Three judges vote. Here are three of your gates, run by your `classify` on all eight ways that the
# votes can fall, which `itertools.product` lists.


# %%
@put_to_work
def tabulate_voting_gates(classify, voting_gate):
    votes = np.array(sorted(itertools.product([0, 1], repeat=3), key=sum))
    predictions = np.array([classify(votes, *voting_gate(3, k)) for k in (1, 2, 3)], dtype=int)
    print("  votes     anyone  majority  everyone")
    for row, (anyone, majority, everyone) in zip(votes.tolist(), predictions.T):
        print(f"{row}{anyone:7}{majority:9}{everyone:10}")


# %% [markdown]
# ## 3. Two views of one problem
#
# The score $\tilde{\mathbf{w}}^\top \tilde{\mathbf{x}}$ treats its two vectors alike, so we can read it
# in two ways. Fix the weights, and it splits the *inputs* into two half-spaces. Fix one example, and
# it splits the *weights* into two half-spaces: those that get the example right, and those that get
# it wrong.
#
# | | in input space | in weight space |
# |---|---|---|
# | an example is | a point | a half-space of weights that get it right |
# | a classifier is | a half-space of inputs that it calls positive | a point |
#
# The weights that get *every* example right lie in all of those half-spaces at once. They form the
# **feasible region**. The problem is **feasible** if this region has any point in it, and
# **infeasible** if it is empty: another way to say separable and not separable.
#
# Below are both views of NOT. On the right, each example shades the weights that it rules out in
# grey, and what is left is hatched in green. Drag the diamond on the right, or the boundary on the left,
# and the other follows.
#
# **Predict first:** when the diamond crosses a line on the right, what will happen on the left at that
# moment?

# %%
figures.not_in_two_spaces()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The diamond crosses an example's line just as the boundary sweeps over that example: both mean
# that its score is 0. There are infinitely many solutions, and they fill a wedge.
#
# Notice that the boundary on the left always passes through the origin. With the bias absorbed
# there is no constant term, so $\tilde{\mathbf{x}} = \mathbf{0}$ has the score 0 whatever the weights.
# That is no handicap, because the examples all sit out at $x_0 = 1$. For the same reason every line
# on the right passes through $\tilde{\mathbf{w}} = \mathbf{0}$, so the wedge has its corner there.
#
# </details>
#
# ### Question: another solution
#
# The weights $(w_0, w_1, w_2) = (-1.5, 1, 1)$ compute AND. Which change gives weights that still do?
#
# - **(a)** Add 1 to each of the three weights.
# - **(b)** Multiply all three weights by −1.
# - **(c)** Multiply all three of the weights by 10.
# - **(d)** Multiply the last two by 10, but not the bias.

# %%
### BEGIN SOLUTION
scaled_solution = "c"
### END SOLUTION

# %%
check(scaled_solution=scaled_solution)

# %% [markdown]
# With two inputs and the dummy, both spaces have three dimensions, so we draw a flat **slice** of
# each. In input space we take the slice $x_0 = 1$, where the examples are. In weight space we take
# the slice at the $w_0$ that you choose. The example $(0, 0)$ has no line there: its score is $w_0$,
# so it allows either the whole slice or none of it.
#
# The vertical line belongs to the example $(1, 0)$, the horizontal one to $(0, 1)$, and the
# diagonal one to $(1, 1)$. Drag the diamond, or drag the boundary where it crosses the two dotted
# axes.
#
# **Predict first:** what happens to AND's green triangle as $w_0$ rises to 0? Solve AND, then OR. Then
# try **XOR**, which outputs 1 when exactly one input is on.

# %%
figures.gates_in_two_spaces()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The triangle shrinks to nothing as $w_0$ rises to 0. Stack the slices,
# and the whole feasible region is a cone with its tip at the origin, like NOT's wedge. For OR the
# slice is a corner that goes on forever. For XOR every point of every slice is grey, and the best
# that you can do is three examples out of four. Section 4 shows why.
#
# </details>
#
# ### Question: a broken run
#
# With more features we cannot look for the region by eye. `ll.separating_weights` finds a point in
# it, or returns `None` if it is empty. It solves a *linear program*, which is quick even with many
# features. (Section 6 shows how.) A classmate uses it on body temperatures, where $t = 1$ means a
# fever. Study the symptoms before you study the code.

# %%
celsius, fever = np.array([36.2, 36.6, 37.0, 38.5, 39.1, 40.0]), np.array([0, 0, 0, 1, 1, 1])
versions = {"as measured": celsius, "times 100": 100 * celsius, "minus 38": celsius - 38}
for name, feature in versions.items():
    solution = ll.separating_weights(feature, fever, False)
    print(f"{name:<12} separable: {solution is not None}")

# %% [markdown]
# What is wrong?
#
# - **(a)** Their classifier has been given no bias.
# - **(b)** The two classes are too close to each other.
# - **(c)** The inputs are too large for the solver.
# - **(d)** One feature is too few to make a boundary.

# %%
### BEGIN SOLUTION
fever_not_separable = "a"
### END SOLUTION

# %%
check(fever_not_separable=fever_not_separable)

# %% [markdown]
# ## 4. The limits of a linear classifier
#
# A gate with two inputs has four rows, so there are $2^4 = 16$ ways to fill in its targets. Let us try
# them all.

# %%
tables = list(itertools.product([0, 1], repeat=4))
inseparable = [table for table in tables if ll.separating_weights(corners, table) is None]
show(inputs=corners, separable=len(tables) - len(inseparable), inseparable=inseparable)

# %% [markdown]
# Of the 16, a line can compute 14. The other two are XOR and its opposite. We need not take the
# solver's word for it. XOR's constraints are:
#
# | $x_1$ | $x_2$ | $t$ | we need |
# |---|---|---|---|
# | 0 | 0 | 0 | $w_0 < 0$ |
# | 0 | 1 | 1 | $w_0 + w_2 \ge 0$ |
# | 1 | 0 | 1 | $w_0 + w_1 \ge 0$ |
# | 1 | 1 | 0 | $w_0 + w_1 + w_2 < 0$ |
#
# 1. Add the two middle rows: $2w_0 + w_1 + w_2 \ge 0$.
# 2. Add the first and the last: $2w_0 + w_1 + w_2 < 0$.
# 3. No number is both, so no weights satisfy all four constraints.
#
# The same proof can be seen in a picture. A half-space is **convex**: if it holds two points, it
# holds the whole segment between them. (Here the word describes a region; in notebook 6 it described
# a cost.) The segment between XOR's positive examples crosses the segment between its negative ones,
# at $(\tfrac12, \tfrac12)$. That point would have to be in both $H_+$ and $H_-$.
#
# ### Question: what would help?
#
# Which of these could give a classifier that gets all four rows of XOR right?
#
# - **(a)** Collecting many more examples of each row
# - **(b)** Allowing the weights to be much larger
# - **(c)** Searching with a better optimizer
# - **(d)** Giving the model other features

# %%
### BEGIN SOLUTION
more_xor_data = "d"
### END SOLUTION

# %%
check(more_xor_data=more_xor_data)

# %% [markdown]
# In [notebook 2](02_basis_expansion.ipynb) a feature map let a linear model fit a curve. The same
# feature engineering works here: classify with
# $z = \mathbf{w}^\top \boldsymbol{\psi}(\mathbf{x}) + b$. Let us use two Gaussian radial basis
# functions (RBFs), one centered on each negative example. Each is 1 at its center, and fades with
# the distance from it.

# %%
t_xor = np.array([0, 1, 1, 0])
rbf_features = ll.Gaussian([[0, 0], [1, 1]], width=0.6)
show(2, features=rbf_features(corners))
figures.xor_before_and_after(rbf_features)

# %% [markdown]
# On the left are the two crossing segments of the proof. On the right, the map has sent both positive
# examples to the same spot, $(0.25, 0.25)$, and a line cuts them off easily. The classifier is still
# linear in its weights, so the same method finds them. Section 8 draws such a boundary in the
# original inputs.
#
# ### Exercise: one feature is enough
#
# There is a simpler feature map than RBFs. Keep $x_1$ and $x_2$, and add **one** feature, made from
# them by arithmetic, so that XOR becomes separable.


# %%
def xor_features(X):
    """X with a third column, chosen so that XOR is linearly separable in the three.

    X: (N, 2), of 0s and 1s. Its rows come in any order, and may repeat.
    Returns shape (N, 3): the columns x1, x2 and your feature.
    """
    ### BEGIN SOLUTION
    return np.column_stack([X, X[:, 0] * X[:, 1]])
    ### END SOLUTION


# %%
check(xor_features)

# %% [markdown]
# With your feature and your `classify`, how many of the 16 gates can a linear classifier compute now?


# %%
@put_to_work
def count_computable_gates(classify, xor_features):
    features, computed = xor_features(corners), []
    for table in tables:
        solution = ll.separating_weights(features, table)
        if solution is not None and np.array_equal(classify(features, *solution), table):
            computed.append(table)
    show(gates_computed=len(computed), xor_among_them=(0, 1, 1, 0) in computed)


# %% [markdown]
# ### Question: from notebook 1
#
# Some data with two features are not separable. You add a third feature, $x_3 = x_1 - 2x_2$, which is
# collinear with them. What is true of the data now?
#
# - **(a)** They may be separable: a plane is freer than a line.
# - **(b)** They are separable if only a few examples overlapped.
# - **(c)** They are not separable: no new score is possible.
# - **(d)** We cannot tell: the weights are not unique.

# %%
### BEGIN SOLUTION
collinear_third_feature = "c"
### END SOLUTION

# %%
check(collinear_third_feature=collinear_third_feature)

# %% [markdown]
# Can features always make data separable? Here are 20 random points whose labels are coin tosses,
# so there is nothing to learn. We use every term of a polynomial in the two inputs as a feature.

# %%
rng = np.random.default_rng(0)
X_random, t_random = rng.normal(size=(20, 2)), rng.integers(2, size=20)

for degree in (1, 2, 5):
    features = ll.Polynomial(degree)(X_random)
    separable = ll.separating_weights(features, t_random) is not None
    print(f"degree {degree}: {features.shape[1]:2} features, separable: {separable}")

# %% [markdown]
# ### In your own words
#
# A friend sees the result for degree 5 and says: "So we can always add features until the data are separable,
# and then we have a perfect classifier." What is right about this, and what is wrong? What error rate
# do you expect from the degree-5 classifier on new points made in the same way, and how would you
# find out on a real problem?

# %% [markdown]
# **Your answer (`separable_at_any_price`):**
#
# ### BEGIN SOLUTION
# With enough features the training set does become separable, unless two identical inputs have
# different targets. But that says nothing about generalization. These labels are coin tosses, so the
# degree-5 classifier has only memorized them, and will be wrong about half the time on new points.
# It is the overfitting of notebook 2 again. On a real problem I would choose the features by the
# error on validation data, and report the error on a test set that I use once.
# ### END SOLUTION

# %% [markdown]
# ## 5. The same in scikit-learn
#
# scikit-learn's `Perceptron` is a linear classifier that adjusts its weights after each error, until
# they separate the classes. We fit it to your XOR
# features, and hand its coefficients and intercept to your `classify`.


# %%
@put_to_work
def compare_with_sklearn(classify, xor_features):
    from sklearn.linear_model import Perceptron

    features = xor_features(corners)
    perceptron = Perceptron(max_iter=200, tol=None, random_state=0).fit(features, t_xor)
    y = classify(features, perceptron.coef_[0], perceptron.intercept_[0])
    show(targets=t_xor, yours=y.astype(int), sklearn=perceptron.predict(features))


# %% [markdown]
# Every linear classifier in scikit-learn has this form. With two classes `coef_` has shape
# $(1, D)$, and `decision_function` gives the scores. One convention differs: `predict` gives class
# 1 where $z > 0$, so a score of exactly 0 goes to class 0.
#
# That is the end of the core. The next four sections can be taken in any order.
#
# ## 6. Separation by linear programming (optional)
#
# How does `ll.separating_weights` work? It hands the inequalities to a solver, and that takes two steps.
#
# **Give them all one form.** A positive example needs a positive score, and a negative example a
# negative one. Multiplying by the sign $t_\pm$ of section 1 covers both:
#
# $$t_\pm^{(i)}\, z^{(i)} > 0 \quad \text{for every } i.$$
#
# The left-hand side is called the example's **margin**.
# The inequality forbids a positive example to lie exactly on the boundary, which our rule allowed. Nothing
# is lost: raise the bias a very little, and it moves off before any negative example is reached.
#
# **Get rid of the strict inequality.** Solvers work with $\ge$, not $>$. We cannot just write
# $\ge 0$, since $\tilde{\mathbf{w}} = \mathbf{0}$ would then pass and separate nothing. So we ask for
# a margin of 1:
#
# $$t_\pm^{(i)}\, z^{(i)} \ge 1 \quad \text{for every } i.$$
#
# That looks like a stronger constraint, but if the smallest left-hand side is positive, we can
# divide the weights by it. Here are some small weights for NOT:

# %%
w_small = np.array([0.02, -0.07])
margins = np.array([w_small[0], -(w_small[0] + w_small[1])])
show(margins=margins, after_dividing_by_the_smallest=margins / margins.min())

# %% [markdown]
# ### Exercise: the constraints as a matrix
#
# A solver takes all $N$ constraints as one matrix $\mathbf{A}$, so that they read
# $\mathbf{A} \tilde{\mathbf{w}} \ge \mathbf{1}$, entry by entry.
#
# 1. Write NOT's two margins in terms of $w_0$ and $w_1$, and read off its $2 \times 2$ matrix.
# 2. For any example, what must its row be, if the row times $\tilde{\mathbf{w}}$ is to give its margin?
#
# <details>
# <summary>Compare your step 1</summary>
#
# The margins are $w_0$ and $-w_0 - w_1$, so the rows are $(1, 0)$ and $(-1, -1)$.
#
# </details>


# %%
def constraint_rows(X, t):
    """The matrix A for which A @ [b, w1, ..., wD] holds the margin of each example.

    X: (N, D), with no column of ones. t: (N,), of 0s and 1s. Returns shape (N, D + 1).
    """
    ### BEGIN SOLUTION
    signs = 2 * t - 1
    return signs[:, None] * np.column_stack([np.ones(len(X)), X])
    ### END SOLUTION


# %%
check(constraint_rows)

# %% [markdown]
# Your matrix can draw a feasible region. Here it tries a grid of weights on NOT, and keeps those whose
# margins are all positive, and those whose margins are all at least 1.


# %%
@put_to_work
def plot_feasible_region(constraint_rows):
    A = constraint_rows(*ll.datasets.gate("NOT"))
    grid = np.array(list(itertools.product(np.arange(-20, 21) / 4, repeat=2)))
    min_margins = (grid @ A.T).min(axis=1)
    show(A=A)

    plt.figure(figsize=(4, 3.6))
    plt.plot(*grid[min_margins > 0].T, ".", markersize=3, label="margins above 0")
    plt.plot(*grid[min_margins >= 1].T, "s", markersize=3.5, label="margins of 1 or more")
    plt.axis([-5.2, 5.2, -5.2, 5.2])
    plt.xlabel("w0")
    plt.ylabel("w1")
    plt.legend(loc="upper left")
    plt.show()


# %% [markdown]
# The margin of 1 moves the wedge away from the origin, and leaves its shape alone.
#
# ### Linear programs
#
# A **linear program** minimizes a linear function under linear inequalities. Such problems can be
# solved quickly, even with thousands of unknowns. SciPy's `linprog` takes them in this form:
#
# $$\text{minimize } \mathbf{c}^\top \mathbf{v} \quad \text{subject to} \quad
# \mathbf{A}_{\text{ub}} \mathbf{v} \le \mathbf{b}_{\text{ub}}.$$
#
# ("ub" is for upper bound; $\mathbf{b}_{\text{ub}}$ has nothing to do with our bias.) As an example,
# let us minimize $v_1 + v_2$ subject to $v_1 + 2v_2 \ge -4$ and $2v_1 + v_2 \ge 1$. To turn $\ge$
# into $\le$, multiply **both** sides by $-1$:
#
# $$-v_1 - 2v_2 \le 4, \qquad -2v_1 - v_2 \le -1.$$

# %%
c, A_ub, b_ub = [1, 1], [[-1, -2], [-2, -1]], [4, -1]

result = linprog(c, A_ub=A_ub, b_ub=b_ub, bounds=(None, None))
show(success=result.success, v=result.x, minimum=result.fun)

# %% [markdown]
# `bounds=(None, None)` says that the unknowns have no lower and no upper limit. See what happens
# without it:

# %%
result = linprog(c, A_ub=A_ub, b_ub=b_ub)
show(success=result.success, v=result.x, minimum=result.fun)

# %% [markdown]
# It reports success, with 0.5 in place of −1. **By default `linprog` keeps every unknown at 0 or
# above.** That suits amounts of flour or steel, but weights must be free to go negative.
#
# Two more things to know. If any feasible point will do, make $\mathbf{c}$ all zeros. And when there
# is no such point, `linprog` raises no error; you have to look. Here we ask for $v \le 1$ and
# $v \ge 2$:

# %%
result = linprog([0], A_ub=[[1], [-1]], b_ub=[1, -2], bounds=(None, None))
show(success=result.success, v=result.x)

# %% [markdown]
# ### Exercise: separate the classes
#
# Put the pieces together: find weights with $\mathbf{A} \tilde{\mathbf{w}} \ge \mathbf{1}$, or report
# that there are none. You may call your `constraint_rows`.


# %%
def separate_by_program(X, t):
    """Any parameters with z ≥ 1 on every positive example and z ≤ −1 on every negative one.

    X: (N, D), with no column of ones. t: (N,), of 0s and 1s.
    Returns (w, b), where w has shape (D,) and b is a number, or None if there are none.
    """
    ### BEGIN SOLUTION
    A = constraint_rows(X, t)
    solution = linprog(np.zeros(A.shape[1]), A_ub=-A, b_ub=-np.ones(len(A)), bounds=(None, None))
    if not solution.success:
        return None
    return solution.x[1:], solution.x[0]
    ### END SOLUTION


# %%
check(separate_by_program)

# %% [markdown]
# Let your program build a gate with five inputs, which outputs 1 when the first two are both on or the
# last three all are. Then ask it for a simpler one: the first is on, or the last three all are.
#
# **Predict first:** can a single linear classifier compute either?


# %%
@put_to_work
def build_two_gates(separate_by_program):
    X = np.array(list(itertools.product([0.0, 1.0], repeat=5)))
    last_three = X[:, 2:].all(axis=1)
    gates = {"first two": X[:, :2].all(axis=1), "first one": X[:, 0] == 1}
    for name, first_clause in gates.items():
        t = (first_clause | last_three).astype(int)
        solution = separate_by_program(X, t)
        if solution is None:
            print(f"{name}, or last three: no such weights")
        else:
            satisfied_count = np.sum((2 * t - 1) * (X @ solution[0] + solution[1]) > 0.999)
            print(f"{name}, or last three: {satisfied_count} of {len(X)} rows have a margin of 1")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Only the simpler one: give the first input as much weight as the last three together. The other gate
# has contradictory constraints, as XOR does. The positive rows 11000 and 00111 add up to the same
# vector as the negative rows 10100 and 01011, so the two pairs of scores have the same sum.
#
# </details>
#
# ### Question: why 1?
#
# Suppose that we asked for a margin of 100 in place of 1. For which data sets would the program be
# feasible?
#
# - **(a)** Fewer: not those whose classes come very close.
# - **(b)** Exactly the same data sets as before.
# - **(c)** Only those whose classes are at least 200 apart.
# - **(d)** More, since larger weights could be used.

# %%
### BEGIN SOLUTION
margin_of_one = "b"
### END SOLUTION

# %%
check(margin_of_one=margin_of_one)

# %% [markdown]
# ## 7. Are real data separable? (optional)
#
# Back to the penguins, this time to tell one species from the other two. We ask only whether a
# boundary exists for these birds, not how well it would predict, so we use the whole table.

# %%
penguins = ll.datasets.penguins()
print(penguins.feature_names)
for species in ("Adelie", "Chinstrap", "Gentoo"):
    solution = ll.separating_weights(penguins.X, penguins["species"] == species)
    print(f"{species:<10} separable on all three: {solution is not None}")

# %%
figures.penguin_species(penguins)

# %% [markdown]
# Gentoos are so distinct that two measurements separate them. The program returns any
# feasible weights, so its line is just one of many that would do.
#
# The right panel is the usual case. A line could get most of the birds right, but a few lie among the
# other class, and one such bird is enough to empty the feasible region. The program then gives us no
# line at all, not even a good one.
#
# ### Exercise: which measurements are enough?
#
# Find every pair of features that separates the classes without help from the others. You may use
# `ll.separating_weights`.


# %%
def separable_pairs(X, t):
    """The pairs of columns of X on which the classes are linearly separable, with a bias.

    X: (N, D), t: (N,), of 0s and 1s. Returns a list of the pairs (j, k) with j < k, counting
    from 0, ordered by j and then by k. The list is empty if there are none.
    """
    ### BEGIN SOLUTION
    pairs = itertools.combinations(range(X.shape[1]), 2)
    return [(j, k) for j, k in pairs if ll.separating_weights(X[:, [j, k]], t) is not None]
    ### END SOLUTION


# %%
check(separable_pairs)

# %% [markdown]
# Is the pair in the figure the only one that singles out the Gentoos? We give your function a fourth
# measurement too, the body mass.


# %%
@put_to_work
def list_separable_pairs(separable_pairs):
    measurements = np.column_stack([penguins.X, penguins.t / 1000])
    names = [*penguins.feature_names, "body_mass_kg"]
    pairs = separable_pairs(measurements, (penguins["species"] == "Gentoo").astype(int))
    print(f"{len(pairs)} of the 6 pairs will do:")
    for j, k in pairs:
        print(f"  {names[j]} and {names[k]}")


# %% [markdown]
# ## 8. A curved boundary (optional)
#
# A boundary that is straight among the features can be curved among the inputs. To see it, take each
# point of the input space, compute its features, and classify those. Here your `classify` does so for
# XOR, with the two RBFs of section 4.


# %%
@put_to_work
def plot_xor_boundary(classify):
    w, b = np.array([-1.0, -1.0]), 0.75  # class 1 where the two RBFs add up to 0.75 or less
    return figures.curved_boundary(
        corners, t_xor, rbf_features, lambda features: classify(features, w, b)
    )


# %% [markdown]
# The straight line on the right has become a closed curve around the two negative examples. Next,
# class 1 lies in a ring around class 0, and we use the features $\psi_1 = x_1^2$ and
# $\psi_2 = x_2^2$.
#
# **Predict first:** the boundary is the straight line $\psi_1 + 2\psi_2 = 2$. What shape is it among
# the inputs?

# %%
candidates = np.random.default_rng(0).uniform(-2, 2, size=(150, 2))
radius_squared = candidates[:, 0] ** 2 + 2 * candidates[:, 1] ** 2
keep = (np.abs(radius_squared - 2) > 0.5) & (
    radius_squared < 6
)  # drops the points near the boundary
X_ring, t_ring = candidates[keep], (radius_squared[keep] > 2).astype(int)
show(separable_in_inputs=ll.separating_weights(X_ring, t_ring) is not None)
show(separable_in_squares=ll.separating_weights(X_ring**2, t_ring) is not None)


# %%
@put_to_work
def plot_ring_boundary(classify):
    w, b = np.array([1.0, 2.0]), -2.0
    return figures.curved_boundary(
        X_ring, t_ring, np.square, lambda squares: classify(squares, w, b)
    )


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# It is the ellipse $x_1^2 + 2x_2^2 = 2$. Squaring maps the four quadrants of the plane onto one, and
# straightens the ellipse. With all the features of `ll.Polynomial(2)`, the boundary can be any ellipse,
# parabola or hyperbola, and finding it is still a linear problem.
#
# </details>
#
# ## 9. Place your own examples (optional)
#
# In section 3 the examples were given. Here you choose them, in the same two views.
# One negative example is fixed at the origin. Its score is $w_0$, so
# every solution has $w_0 < 0$, and can be scaled until $w_0 = -1$. This one slice therefore tells
# the whole story: the classes are separable exactly when it has a feasible region.
#
# Each of the other examples has a line on the right, in its class's color.
# Drag an example, or choose a class and click to add one.
#
# **Predict first:** can adding an example ever make the region larger? Can it leave the region as it
# is? Where would you put *one* more negative example to make it vanish?

# %%
figures.place_examples()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# A new example is a new constraint, so it can only shrink the feasible region. One that lies well
# inside its own class's side cuts nothing off: the examples near the boundary do all the work. Put
# a negative example on the segment between the two positive ones, or just behind it as seen from
# the origin, and nothing is left. One example is enough to do that, however well the others are
# placed.
#
# </details>
#
# ## Summary
#
# - A linear classifier predicts 1 where the score is at least 0. The bias absorbs
#   any threshold, and a dummy feature absorbs the bias.
# - A classifier is a half-space of inputs. An example is a half-space of weights, and all the examples
#   together leave the feasible region.
# - If the data are separable, a linear program finds weights. A margin of 1 stands in for the strict
#   inequalities.
# - XOR is not separable. Feature engineering can fix that, but separating the training set is not
#   the same as generalization.
# - Real classes usually overlap. Then we need a way to say that one imperfect line is better than
#   another: a loss.
#
# | symbol | meaning |
# |---|---|
# | $t \in \{0, 1\}$, $t_\pm = 2t - 1$ | target, and its sign |
# | $z$, $y$ | score, and the prediction made from it |
# | $r$ | threshold; we fix it at 0 |
# | $x_0 = 1$, $w_0 = b$ | dummy feature, and the bias as its weight |
# | $H_+$, $H_-$ | the half-spaces predicted as 1 and as 0 |
# | $\mathbf{A}$ | constraint matrix, shape $(N, D + 1)$, with rows $t_\pm^{(i)} \tilde{\mathbf{x}}^{(i)}$ |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Binary linear classifier.** $\mathbf{X}$ is $(N, D)$ and $\mathbf{w}$ is $(D,)$; the scores
# $\mathbf{z}$ and the predictions $\mathbf{y}$ are $(N,)$.
#
# $$\mathbf{z} = \mathbf{X}\mathbf{w} + b$$
#
# $$y_i = \begin{cases} 1 & \text{if } z_i \ge 0 \\ 0 & \text{if } z_i < 0 \end{cases}$$
#
# **Decision boundary.** It is a hyperplane at right angles to $\mathbf{w}$; one input $\mathbf{x}$
# is $(D,)$.
#
# $$\mathbf{w}^\top \mathbf{x} + b = 0$$
#
# **Linear separability.** The data are separable exactly when some $\mathbf{w}$ and $b$ satisfy all
# $N$ constraints. The signs $\mathbf{t}_\pm = 2\mathbf{t} - 1$ are $(N,)$, and $\odot$ is the
# entry-by-entry product.
#
# $$\mathbf{t}_\pm \odot (\mathbf{X}\mathbf{w} + b) \ge \mathbf{1}$$
#
# **Feature map.** With $M$ features, $\boldsymbol{\psi}(\mathbf{x})$ and $\mathbf{w}$ are $(M,)$,
# and the boundary can be curved in input space.
#
# $$z = \mathbf{w}^\top \boldsymbol{\psi}(\mathbf{x}) + b$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, sections 4.1.1 and 4.1.7: the geometry of a
#   boundary, and the perceptron, an early way to reach the feasible region.
# - S. Boyd and L. Vandenberghe, *Convex Optimization*, section 8.6: separation by a linear program, with
#   straight and with curved boundaries.
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, section 6.1: a small network that learns
#   its own features for XOR.

# %%
progress("07_linear_classifiers")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(7)
