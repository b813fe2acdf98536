# %% [markdown]
# # 12. Softmax regression
#
# Logistic regression chooses between two classes. But a penguin may belong to one of three species,
# an email to one of several topics, and a handwritten digit is one of ten. In
# [notebook 9](09_attempt2_least_squares.ipynb) least squares tried such a **multiclass** problem, and
# lost a whole class. Here we carry the ideas of [notebook 11](11_attempt4_logistic_regression.ipynb)
# over to $K$ classes, try that problem again, and learn to read handwriting. The result is also the
# last layer of most neural networks that classify.
#
# **After this notebook you can**
#
# - turn $K$ scores into $K$ probabilities, and compute their log loss, without overflow;
# - derive the gradient of softmax regression, and get its shapes right;
# - train a digit classifier with functions that you wrote, and reproduce it in scikit-learn;
# - optionally, read a trained model's weights and its confusion matrix, and test your gradient.
#
# **Time:** about 75 minutes for the core, and 60 more for the optional sections. **You need:**
# notebooks 9 and 11.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb12_softmax_regression as figures
from lecturelib.notebook import check, hint, practice, progress, put_to_work, show

# %% [markdown]
# ## 1. One score for each class
#
# Our goal is to read these digits. Each of the 1,797 images has $8 \times 8$ pixels, which laid out
# in a row are $D = 64$ features. The pixels share one scale, 0 to 16, so we simply divide by 16.

# %%
digits = ll.datasets.digits()
train, validation, test = ll.split(digits.X / 16, digits.t, stratify=True)
(X_train, t_train), (X_val, t_val) = train, validation
figures.digit_examples(X_train, t_train)

# %% [markdown]
# We keep the model of notebook 9. The classes are numbered from 0 to $K - 1$, and a target is a
# **one-hot** vector: the one-hot encoding of its class. With $K = 4$, class 2 is
# $\mathbf{t} = (0, 0, 1, 0)$. You can read this as a list of probabilities that is certain of the
# right answer.
#
# Each class has its own weights $\mathbf{w}_k$ and bias $b_k$, and so its own score. With the
# $\mathbf{w}_k$ as the rows of a $(K, D)$ matrix $\mathbf{W}$,
#
# $$z_k = \sum_{j=1}^{D} w_{kj} x_j + b_k, \qquad \text{or all at once,} \qquad
# \mathbf{z} = \mathbf{W}\mathbf{x} + \mathbf{b}.$$
#
# These scores are called the **logits**, after the logit of notebook 10: we shall see that the
# difference between two of them is a log-odds. For a whole data set we stack the examples as rows, so
# that the logits $\mathbf{Z}$ and the targets $\mathbf{T}$ both have shape $(N, K)$. Here are two
# examples with two features, and three classes.

# %%
X = np.array([[1.0, 2.0], [-1.0, 0.0]])
W, b = np.array([[1.0, 0.0], [0.0, 1.0], [-2.0, 0.5]]), np.array([1.0, -1.0, 0.0])

Z = X @ W.T + b  # (N, D) @ (D, K), then one bias for each column
show(first_example=W @ X[0] + b, Z=Z)

# %% [markdown]
# ### Exercise: one-hot targets
#
# In notebook 9 the library built $\mathbf{T}$ from the class numbers. Now do it yourself. A small
# sample may not contain every class, which is why $K$ is an argument.


# %%
def one_hot(t, K):
    """Class numbers as one-hot rows.

    t: (N,), integers from 0 to K - 1. Returns an array of zeros and ones, of shape (N, K).
    """
    ### BEGIN SOLUTION
    T = np.zeros((len(t), K))
    T[np.arange(len(t)), t] = 1
    return T
    ### END SOLUTION


# %%
check(one_hot)

# %% [markdown]
# Now put it to work. Column $k$ of $\mathbf{T}$ marks the images of digit $k$, so
# $\mathbf{T}^\top \mathbf{X}$ adds up the images of each digit.


# %%
@put_to_work
def plot_average_digits(one_hot):
    T = one_hot(t_train, 10)
    counts = T.sum(axis=0)
    averages = T.T @ X_train / counts[:, None]
    show(counts=counts)

    plt.figure(figsize=(6.4, 1.2))
    plt.imshow(np.hstack(averages.reshape(10, 8, 8)), cmap="gray_r")
    plt.title("The average image of each digit")
    plt.axis("off")
    plt.show()


# %% [markdown]
# ## 2. From logits to probabilities
#
# We want predictions $y_k$ that are positive and sum to 1. Applying $\sigma$ to each logit would
# make them positive, but nothing would tie them together. So we take two steps: exponentiate, which
# makes everything positive and keeps the order; then divide by the total. This is the **softmax**
# function:
#
# $$y_k = \operatorname{softmax}(\mathbf{z})_k = \frac{e^{z_k}}{\sum_{m} e^{z_m}}.$$
#
# Every sum over $m$ or $k$ runs over all $K$ classes. (Some books write $\sigma(\mathbf{z})$ for
# softmax. We keep $\sigma$ for the logistic function.)

# %%
z = Z[0]
powers = np.exp(z)
y = powers / powers.sum()
show(3, z=z, powers=powers, y=y, total=y.sum())

# %% [markdown]
# The explorer starts from these logits, and you can drag the end of each bar. It also has a
# **temperature** $\tau$, which divides all of them before the softmax.
#
# **Predict first:** if you raise $z_0$ alone, what happens to the other two probabilities? What if
# you raise all three logits by 2? And what will a very low temperature do?

# %%
figures.logits_and_temperature()

# %% [markdown]
# <details>
# <summary>What happens</summary>
#
# The other two fall. Raising all three changes nothing. At a very low temperature the largest logit takes
# nearly all the probability.
#
# </details>
#
# ### Three properties of softmax
#
# The explorer shows the three properties that matter.
#
# - **The classes compete.** There is one unit of probability, so what one class gains the others
#   lose. The largest logit always gets the largest share, and its class is the one that we predict.
# - **Only differences count.** Adding $c$ to every logit multiplies the top and the bottom by
#   $e^c$, which cancels. Indeed $y_k / y_m = e^{z_k - z_m}$: a difference between two logits is a
#   log-odds.
# - **It is a soft argmax.** When one logit is far above the rest, as at a low temperature,
#   $\mathbf{y}$ is nearly the one-hot vector of the winner. At a high temperature it is nearly
#   uniform. Unlike a hard choice of the winner, it has a slope for descent to follow.
#
# (If you read the optional section 7 of notebook 11: Bayes' rule is also a share of a total. So
# every posterior over $K$ classes is a softmax, with
# $z_k = \log\big(p(\mathbf{x} \mid t = k)\, p(t = k)\big)$.)
#
# We need no temperature in training, because scaling $\mathbf{W}$ and $\mathbf{b}$ does the same
# job.
#
# ### Question: the same probabilities
#
# Which logits give exactly the same probabilities as $(1, 2, 5)$?
#
# - **(a)** $(2, 4, 10)$
# - **(b)** $(-1, -2, -5)$
# - **(c)** $(-2, -1, 2)$
# - **(d)** $(1/8, 2/8, 5/8)$

# %%
### BEGIN SOLUTION
same_softmax = "c"
### END SOLUTION

# %%
check(same_softmax=same_softmax)

# %% [markdown]
# ### Exercise: softmax, safely
#
# Adding 1,000 to our logits should change nothing. But $e^{1000}$ overflows to infinity, and
# $\infty / \infty$ is `nan`. Subtracting 1,000 is as bad, because every power is rounded to 0.

# %%
with np.errstate(all="ignore"):  # hides NumPy's warnings
    show(far_above=np.exp(z + 1000) / np.exp(z + 1000).sum())
    show(far_below=np.exp(z - 1000) / np.exp(z - 1000).sum())

# %% [markdown]
# You are free to shift an example's logits by any number. Find a shift that makes sure that no power
# overflows and that their sum is not 0, whatever the logits are. Then write softmax for every row of
# an $(N, K)$ array. One row may be near 1,000 while the next is near $-1{,}000$.
#
# You will need to work along one axis: `axis=1` gives one result for each row, and `keepdims=True`
# leaves the results as an $(N, 1)$ column. For once a column is what we want, since it broadcasts
# across each row. For example, to centre each row:

# %%
row_means = Z.mean(axis=1, keepdims=True)
show(3, row_means=row_means, centered=Z - row_means)


# %%
def softmax(Z):
    """The softmax of each row.

    Z: (N, K), logits of any size. Returns probabilities of shape (N, K); each row sums to 1.
    """
    ### BEGIN SOLUTION
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
check(softmax)

# %% [markdown]
# Your `softmax` draws the next figure. We slide the logit of class 0, and hold the other two at 1
# and $-1$.


# %%
@put_to_work
def plot_probabilities(softmax):
    z0 = np.linspace(-6, 6, 61)
    logits = np.column_stack([z0, np.full(61, 1.0), np.full(61, -1.0)])
    Y = softmax(logits)
    show(3, ours=softmax(Z), far_above=softmax(Z + 1000))

    plt.figure(figsize=(5.5, 3))
    for k, line_style in enumerate(["-", "--", ":"]):
        plt.plot(z0, Y[:, k], line_style, label=f"class {k}")
    plt.xlabel("logit of class 0")
    plt.ylabel("probability")
    plt.legend()
    plt.show()


# %% [markdown]
# Class 0 follows a logistic curve. The other two give way together, and keep their ratio.
#
# ## 3. The loss and its gradient
#
# The loss is the same idea as before: minus the logarithm of the probability given to what
# happened. In the one-hot target only the true class's entry is 1, so the cross-entropy, or log loss, is
#
# $$\mathcal{L}_{\mathrm{CE}}(\mathbf{y}, \mathbf{t}) = -\sum_k t_k \log y_k = -\mathbf{t}^\top \log \mathbf{y},$$
#
# with the logarithm taken entry by entry. Summed over the examples, this is a negative
# log-likelihood, as in notebook 5, for targets drawn with the probabilities $\mathbf{y}$. Linear
# logits, softmax and cross-entropy together make **softmax regression**, also called multiclass or
# multinomial logistic regression.
#
# Here is the loss of our first example, with each class in turn as the true one.

# %%
for k in range(3):
    print(f"true class {k}: y = {y[k]:.3f}, loss = {-np.log(y[k]):.3f}")

# %% [markdown]
# ### Exercise: the softmax cross-entropy
#
# As in notebook 11, a tiny $y_k$ may be rounded to 0, and its logarithm is then infinite. So we merge
# the activation with the loss, into the **softmax cross-entropy**
# $\mathcal{L}_{\mathrm{SCE}}(\mathbf{z}, \mathbf{t})$. Work it out on paper.
#
# 1. Put the formula for $y_k$ into $\log y_k$, and simplify until no fraction is left.
# 2. Put that into the loss. Remember that the $t_k$ sum to 1.
# 3. One term still holds exponentials. Make it safe, as you did for softmax.
#
# Then compute the loss of every row. It must be finite even for logits that differ by 1,000.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# Since $\log y_k = z_k - \log \sum_m e^{z_m}$,
#
# $$\mathcal{L}_{\mathrm{SCE}}(\mathbf{z}, \mathbf{t}) = \log \sum_m e^{z_m} - \sum_k t_k z_k.$$
#
# The second term is the true class's logit. Shifting all the
# logits changes both terms equally, so it leaves the loss alone.
#
# </details>


# %%
def softmax_cross_entropy(Z, T):
    """The cross-entropy of each example, from its logits.

    Z: (N, K), logits of any size. T: (N, K), one-hot rows. Returns the N losses, shape (N,).
    """
    ### BEGIN SOLUTION
    shifted = Z - Z.max(axis=1, keepdims=True)
    return np.log(np.exp(shifted).sum(axis=1)) - (T * shifted).sum(axis=1)
    ### END SOLUTION


# %%
check(softmax_cross_entropy)

# %% [markdown]
# You have derived the loss from the logits. Its first term is called **log-sum-exp**:
#
# $$\mathcal{L}_{\mathrm{SCE}}(\mathbf{z}, \mathbf{t}) = \log \sum_m e^{z_m} - \mathbf{t}^\top \mathbf{z}.$$
#
# We slide the first logit again, with class 0 as the truth.
#
# **Predict first:** what shape will the loss have far to the left, where the model is confident and
# wrong? And far to the right?


# %%
@put_to_work
def plot_loss(softmax_cross_entropy):
    z0 = np.linspace(-6, 6, 61)
    logits = np.column_stack([z0, np.full(61, 1.0), np.full(61, -1.0)])
    T = np.tile([1.0, 0.0, 0.0], (61, 1))
    show(trailing_by_1000=softmax_cross_entropy(np.array([[-999.0, 1.0, -1.0]]), T[:1]))

    plt.figure(figsize=(5.5, 3))
    plt.plot(z0, softmax_cross_entropy(logits, T))
    plt.xlabel("logit of the true class")
    plt.ylabel("loss")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# On the left it is a straight line, and on the right it fades to 0. Log-sum-exp exceeds the largest
# logit by at most $\log K$, so the loss is roughly how far the true class trails the leader. However
# wrong the model is, there is a slope to follow.
#
# </details>
#
# ### Exercise: the gradient of softmax regression
#
# The merged form is also the easy one to differentiate. Go in three steps, as in notebook 11.
#
# 1. **The loss.** Find $\partial \mathcal{L} / \partial z_k$. Only one term of each sum contains
#    $z_k$, and you will recognise the fraction that appears.
# 2. **The logit.** Row $k$ of $\mathbf{W}$ affects $z_k$ and no other logit. Use the chain rule to
#    find $\partial \mathcal{L} / \partial \mathbf{w}_k$ and $\partial \mathcal{L} / \partial b_k$.
# 3. **The cost.** Average over the examples, for all the classes at once. Write the shapes down
#    first: they leave only one way to multiply.
#
# You may use your `softmax`, or `ll.softmax`.
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# The slope of log-sum-exp is softmax itself:
#
# $$\frac{\partial \mathcal{L}}{\partial z_k} = \frac{e^{z_k}}{\sum_m e^{z_m}} - t_k = y_k - t_k,$$
#
# $$\frac{\partial \mathcal{L}}{\partial \mathbf{w}_k} = (y_k - t_k)\, \mathbf{x},
# \qquad \frac{\partial \mathcal{L}}{\partial b_k} = y_k - t_k.$$
#
# It is prediction minus target, times input, for the third time.
#
# </details>


# %%
def softmax_gradient(X, T, W, b):
    """The partial derivatives of the mean softmax cross-entropy, for logits of any size.

    X: (N, D), T: (N, K), one-hot rows, W: (K, D), b: (K,).
    Returns (dW, db), with the shapes of W and b.
    """
    ### BEGIN SOLUTION
    dZ = ll.softmax(X @ W.T + b) - T
    return dZ.T @ X / len(X), dZ.mean(axis=0)
    ### END SOLUTION


# %%
check(softmax_gradient)

# %% [markdown]
# In matrix form, with the $(N, K)$ probabilities $\mathbf{Y}$ and targets $\mathbf{T}$, you have derived
#
# $$\nabla_{\mathbf{W}} \mathcal{J} = \frac1N (\mathbf{Y} - \mathbf{T})^\top \mathbf{X}, \qquad
# \nabla_{\mathbf{b}} \mathcal{J} = \frac1N (\mathbf{Y} - \mathbf{T})^\top \mathbf{1}.$$
#
# The shapes are $(K, N)(N, D) = (K, D)$ and $(K,)$. As in notebook 11, this is a generalized linear model
# with its canonical link, and its cost is convex.
#
# ## 4. Your own digit classifier
#
# You have now written every part of a learner. With $K = 10$ it has 640 weights and 10 biases. The
# loop below is the gradient descent of notebook 6, and uses nothing from the library.
#
# **Predict first:** all the weights start at zero. What is the cost before the first step?


# %%
@put_to_work
def train_digit_classifier(one_hot, softmax, softmax_cross_entropy, softmax_gradient):
    T = one_hot(t_train, 10)
    W, b = np.zeros((10, 64)), np.zeros(10)
    costs = []
    for _ in range(100):
        costs.append(np.mean(softmax_cross_entropy(X_train @ W.T + b, T)))
        dW, db = softmax_gradient(X_train, T, W, b)
        W, b = W - 1.0 * dW, b - 1.0 * db  # the learning rate is 1

    predicted = softmax(X_val @ W.T + b).argmax(axis=1)
    show(
        3, first_cost=costs[0], last_cost=costs[-1], validation_accuracy=np.mean(predicted == t_val)
    )
    show(true=t_val[:12], predicted=predicted[:12])

    plt.figure(figsize=(5.5, 3))
    plt.plot(costs)
    plt.xlabel("step")
    plt.ylabel("training cost")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With equal logits every digit has probability $1/10$, so the cost starts at $\log 10 = 2.3$. That is
# a useful test of any classifier's code. After 100 steps the classifier gets 92.5% of the validation
# images right, and it was not trained on any of them.
#
# </details>
#
# ## 5. Three classes in a row
#
# In notebook 9, three classes stood in a row, and least squares **masked** the middle one: its
# score was hardly ever the largest. Softmax regression also predicts the class with the largest
# linear score, so its boundaries are straight too: classes $k$ and $m$ tie where $z_k = z_m$. Can
# it do any better?
#
# Here are both methods, each solved to its minimum. We give softmax regression a small penalty.

# %%
X_row, t_row = ll.datasets.three_in_a_row()

least_squares_model = ll.fit(X_row, t_row, loss=ll.LabelSquaredError())
softmax_model = ll.fit(X_row, t_row, loss=ll.SoftmaxCrossEntropy(), regularizer=ll.L2(0.01))

show(least_squares=ll.confusion_matrix(least_squares_model.predict(X_row), t_row))
show(softmax_regression=ll.confusion_matrix(softmax_model.predict(X_row), t_row))
figures.masking_mended(least_squares_model, softmax_model)

# %% [markdown]
# The rows of a confusion matrix are the true classes and the columns the
# predicted ones, so the diagonal counts the right answers. Least squares finds 8 of the 50 middle
# examples, and softmax regression all 50. The lower panels show why. The middle class's target is
# 0, then 1, then 0 along the row. A straight line cannot follow that, but the softmax of three
# straight lines can.
#
# ### Question: from notebook 11
#
# Suppose that straight boundaries separate three classes perfectly, and that you leave out the
# penalty. What does gradient descent do if you let it run on and on?
#
# - **(a)** It stops moving once every example is classified correctly.
# - **(b)** It settles at finite weights, because the cost is convex.
# - **(c)** It circles among the many boundaries that make no mistake.
# - **(d)** It keeps enlarging the weights, and the cost nears zero.

# %%
### BEGIN SOLUTION
separable_without_penalty = "d"
### END SOLUTION

# %%
check(separable_without_penalty=separable_without_penalty)

# %% [markdown]
# ### In your own words
#
# A friend suggests doing without softmax, by one-vs-rest: train three separate logistic regressions,
# each answering "is it class $k$ or not?", and report their three outputs as the probabilities. On
# the classes in a row, what will the middle class's model output, and what will the three outputs add
# up to? Softmax regression's middle logit is nearly level along the row, while the outer two slope in
# opposite directions. How can the middle probability rise and fall?

# %% [markdown]
# **Your answer (`softmax_or_separate_sigmoids`):**
#
# ### BEGIN SOLUTION
# No line separates the middle class from the rest, and the logistic function of a linear score
# cannot rise and then fall. So that model outputs about 1/3 everywhere. The outer models are near 1
# on their own classes and near 0 elsewhere, so the outputs add up to about 4/3 at the ends and
# about 1/3 in the middle. The largest may well name the right class, but they are not probabilities
# to trust. In softmax each probability depends on all the logits, through the denominator. The
# middle logit stays level, but in the centre both its rivals are far below it, so it takes nearly
# all the probability, and at either end one rival overtakes it.
# ### END SOLUTION

# %% [markdown]
# ## 6. The same in scikit-learn
#
# Given more than two classes, `LogisticRegression` fits softmax regression. We run your gradient to the
# minimum on the three classes, with $\lambda = 0.1$, and compare.


# %%
@put_to_work
def compare_with_sklearn(one_hot, softmax_gradient):
    from sklearn.linear_model import LogisticRegression

    lam, T = 0.1, one_hot(t_row, 3)
    W, b = np.zeros((3, 2)), np.zeros(3)
    for _ in range(800):
        dW, db = softmax_gradient(X_row, T, W, b)
        W, b = W - 0.5 * (dW + lam * W), b - 0.5 * db
    estimator = LogisticRegression(alpha=len(t_row) * lam, tol=1e-8).fit(X_row, t_row)

    show(2, your_W=W, sklearn_coef=estimator.coef_)
    show(2, your_b=b, sklearn_intercept=estimator.intercept_)


# %% [markdown]
# `coef_` has our shape, $(K, D)$, and `alpha` is again $N\lambda$. scikit-learn takes the class labels
# themselves, and does the one-hot encoding for you. With two classes it keeps a single row, and fits
# logistic regression.
#
# That is the end of the core. Section 10 needs section 7; otherwise take the rest in any order.
#
# ## 7. A better classifier (optional)
#
# Your classifier stopped after 100 steps. The library's solver goes all the way to the minimum, and with
# so many weights the penalty then matters. We choose $\lambda$ by the cross-entropy on the validation
# data.

# %%
search = ll.grid_search(
    lambda lam: ll.fit(*train, loss=ll.SoftmaxCrossEntropy(), regularizer=ll.L2(lam)),
    [1e-5, 1e-4, 1e-3, 1e-2, 1e-1],
    validation,
)
for lam, loss in zip(search.values, search.losses):
    print(f"lam = {lam:<7g} validation loss = {loss:.2f}")

classifier = search.model
show(best_lam=search.best)

# %% [markdown]
# The best is $\lambda = 0.0001$. Each row of $\mathbf{W}$ has one weight for each pixel, so we can
# reshape it into an image.
#
# **Predict first:** will the weights of class 0 look like a zero? What sign will they have in its
# hole?

# %%
figures.digit_weights(classifier)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Class 0 has a faint red ring, but its strongest weights are the blue ones in the centre: ink there
# is evidence *against* a zero. Most of the others look little like their digits. Only differences
# between logits count, so a row is not a portrait of its class. It shows what sets that class apart
# from the other nine. The left and right edges are pale because there is seldom ink there.
#
# </details>
#
# Finally we use the test data, once. The baseline always names the commonest digit of the training
# set.

# %%
X_test, t_test = test
predicted, majority_class = classifier.predict(X_test), np.bincount(t_train).argmax()
show(3, test_accuracy=ll.accuracy(predicted, t_test), baseline=np.mean(t_test == majority_class))
figures.digit_confusions(ll.confusion_matrix(predicted, t_test))

# %% [markdown]
# The classifier gets 96.9% of the test images right, where the baseline gets 10.3%. Its 11 mistakes are
# scattered, but read along row 8 and down column 8: six involve that digit, which shares strokes
# with so many others.
#
# That is a good accuracy for a model that only adds up weighted pixels. It has no notion of a stroke
# or a loop, so it relies on the digits being centred and of one size. The split is also optimistic:
# it is by image, so the same people's handwriting can be on both sides, and a new writer would be
# harder.
#
# ### Question: a blank page
#
# You give the classifier an image with no ink at all, $\mathbf{x} = \mathbf{0}$. What does it output?
#
# - **(a)** Ten probabilities of zero, as this is no digit.
# - **(b)** Ten probabilities that depend on its biases.
# - **(c)** Ten probabilities of exactly one tenth.
# - **(d)** A probability of 1 for the digit 0.

# %%
### BEGIN SOLUTION
blank_image = "b"
### END SOLUTION

# %%
check(blank_image=blank_image)

# %% [markdown]
# ## 8. Two classes: logistic regression again (optional)
#
# With $K = 2$ we now have two methods. Write out the softmax for class 1, and divide top and bottom
# by $e^{z_1}$:
#
# $$y_1 = \frac{e^{z_1}}{e^{z_0} + e^{z_1}} = \frac{1}{1 + e^{-(z_1 - z_0)}} = \sigma(z_1 - z_0).$$
#
# And $y_0 = 1 - y_1$, so the two cross-entropies agree as well. This is logistic regression, with
#
# $$\mathbf{w} = \mathbf{w}_1 - \mathbf{w}_0, \qquad b = b_1 - b_0.$$
#
# Softmax has a row to spare. For any $K$, adding one vector to every row of $\mathbf{W}$ shifts all
# the logits equally and changes no probability, so many matrices tie. An $\ell_2$ penalty breaks
# the tie in favour of the smallest, which is the one whose rows cancel when added. Descent from zero
# keeps to that choice too, because the slopes $y_k - t_k$ sum to zero over the classes.
#
# ### Exercise: from one row to two
#
# Go the other way: given a logistic regression, find the softmax regression with the same
# probabilities whose rows cancel.


# %%
def logistic_as_softmax(w, b):
    """The two-class softmax model that gives class 1 the probability sigmoid(w @ x + b).

    w: (D,), b: a number. Returns (W, biases), of shapes (2, D) and (2,), with class 0 first.
    W[0] + W[1] must be zero, and so must the sum of the two biases.
    """
    ### BEGIN SOLUTION
    return np.array([-w, w]) / 2, np.array([-b, b]) / 2
    ### END SOLUTION


# %%
check(logistic_as_softmax)

# %% [markdown]
# We fit a logistic regression, convert it with your function, and ask both models about four
# examples.

# %%
X_two, t_two = ll.datasets.two_classes()
logistic = ll.fit(X_two, t_two, loss=ll.LogisticCrossEntropy())


# %%
@put_to_work
def compare_models(logistic_as_softmax):
    W, biases = logistic_as_softmax(logistic.w, logistic.b)
    show(3, w=logistic.w, W=W)
    show(3, by_logistic=logistic.predict_proba(X_two[:4]))
    show(3, by_softmax=ll.softmax(X_two[:4] @ W.T + biases)[:, 1])


# %% [markdown]
# The models are the same, but two settings do not carry over unchanged.
#
# **The penalty.** For a matrix, $\mathcal{R}$ is half the sum of all the squared weights. Each of
# the two rows is half as long as $\mathbf{w}$, so
#
# $$\frac{\lambda}{2} \big(\|\mathbf{w}_0\|^2 + \|\mathbf{w}_1\|^2\big)
# = \frac{\lambda}{2} \cdot 2 \cdot \frac{\|\mathbf{w}\|^2}{4} = \frac{\lambda / 2}{2} \|\mathbf{w}\|^2.$$
#
# Softmax at $\lambda$ matches logistic regression at $\lambda / 2$.
#
# **The step.** Row 1 moves by $-\alpha (y_1 - t_1)\, \mathbf{x}$, just as $\mathbf{w}$ would, and
# row 0 moves equally far the other way. Their difference moves twice as far, so softmax at $\alpha$
# matches logistic regression at $2\alpha$.
#
# If both are right, the two runs below must agree after any number of steps. We stop them after
# five, long before they converge.

# %%
two_rows = ll.fit(
    X_two,
    t_two,
    loss=ll.SoftmaxCrossEntropy(),
    regularizer=ll.L2(0.1),
    optimizer=ll.GradientDescent(learning_rate=0.2, steps=5, warn=False),
)
one_row = ll.fit(
    X_two,
    t_two,
    loss=ll.LogisticCrossEntropy(),
    regularizer=ll.L2(0.05),
    optimizer=ll.GradientDescent(learning_rate=0.4, steps=5, warn=False),
)
show(W=two_rows.w, difference_of_rows=two_rows.w[1] - two_rows.w[0], logistic_w=one_row.w)

# %% [markdown]
# ### Question: moving a model
#
# You have tuned a logistic regression and settled on $\lambda = 0.06$. A colleague's program does
# only softmax regression, with our cost. Which $\lambda$ makes it give the same probabilities?

# %%
### BEGIN SOLUTION
matching_softmax_lambda = 0.12
### END SOLUTION

# %%
check(matching_softmax_lambda=matching_softmax_lambda)

# %% [markdown]
# ## 9. Your loss inside `fit` (optional)
#
# In notebook 9, least squares told a penguin's species from two measurements, but some of its
# "probabilities" were negative. Here is softmax regression on the same task. We fix $\lambda$ in
# advance, so there is nothing to tune and we need only training and test data. The baseline always
# names the commonest species.
#
# To the library, a loss is an object that gives a value and a slope for each example. We make one
# from your two functions, and `fit` supplies the scaling, the penalty and the optimizer.

# %%
penguins = ll.datasets.penguins()
X_penguins = np.column_stack([penguins["bill_length_mm"], penguins["flipper_length_mm"]])
penguin_train, (X_new, t_new) = ll.split(X_penguins, penguins["species"], (0.7, 0.3), stratify=True)


# %%
@put_to_work
def classify_penguins(softmax, softmax_cross_entropy):
    class MyLoss(ll.Loss):
        task = "multiclass"

        def value(self, Z, T):
            return softmax_cross_entropy(Z, T)

        def derivative(self, Z, T):
            return softmax(Z) - T

        def probability(self, Z):
            return softmax(Z)

    model = ll.fit(
        *penguin_train, features=ll.Standardize(), loss=MyLoss(), regularizer=ll.L2(0.01)
    )
    show(3, test_accuracy=ll.accuracy(model.predict(X_new), t_new))
    show(3, baseline_always_adelie=np.mean(t_new == "Adelie"))
    print("A bill of 44 mm and a flipper of 202 mm:")
    for species, probability in zip(model.classes, model.predict_proba([[44, 202]])[0]):
        print(f"  {species:<10}{probability:.2f}")
    return figures.penguin_regions(model, *penguin_train)


# %% [markdown]
# The model names 98% of the test birds correctly, against the baseline's 44%. The left panel shows
# the training birds: a short bill means an Adelie, and among the long bills, a long flipper means a
# Gentoo. The bird that we asked about lies near the point where the three regions meet, in the
# darkest patch of the right panel. A bare label would hide that, but the probabilities show it.
#
# ## 10. Classification with a reject option (optional)
#
# ### Plot it yourself
#
# Is the classifier of section 7 less confident when it is wrong? The cell below finds its largest
# probability for each validation image, and whether it read that image correctly. Add a histogram of
# `confidence` for the right answers, and one for the wrong ones, with `plt.hist`. Label the axes, and
# end with `plt.show()`.

# %%
Y_val = classifier.predict_proba(X_val)
confidence, correct = Y_val.max(axis=1), classifier.predict(X_val) == t_val
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.hist(confidence[correct], bins=14, range=(0.3, 1), label="right")
# plt.hist(confidence[~correct], bins=14, range=(0.3, 1), label="wrong", alpha=0.7)
# plt.yscale("log")
# plt.xlabel("largest probability")
# plt.ylabel("images")
# plt.legend()
# plt.show()
# ```
#
# Most of the right answers are in the last bar, and most of the wrong ones are well below it.
#
# </details>
#
# ### Exercise: answer only when confident
#
# A machine that reads postcodes need not answer every time. It can pass an image to a person whenever
# its largest probability is below a threshold, `level`. This is called a **reject option**. Measure
# what that gains and what it costs. The library has no function for it.


# %%
def accuracy_when_sure(Y, t, level):
    """Answer, with the most probable class, only where its probability is at least `level`.

    Y: (N, K), probabilities. t: (N,), class numbers. At least one example will be answered.
    Returns (answered, accuracy): the fraction of all N examples that are answered,
    and the fraction of those answers that are right.
    """
    ### BEGIN SOLUTION
    is_confident = Y.max(axis=1) >= level
    return is_confident.mean(), np.mean(Y.argmax(axis=1)[is_confident] == t[is_confident])
    ### END SOLUTION


# %%
check(accuracy_when_sure)

# %% [markdown]
# To be right on 99% of its answers, how many of the validation images must the classifier pass on?


# %%
@put_to_work
def plot_reject_curve(accuracy_when_sure):
    results = []
    for level in [0, 0.5, 0.7, 0.8, 0.9, 0.99]:
        answered, accuracy = accuracy_when_sure(Y_val, t_val, level)
        results.append([1 - answered, accuracy])
        print(f"level {level:<5} passed on {1 - answered:6.1%}   right {accuracy:6.1%}")

    plt.figure(figsize=(5.5, 3))
    plt.plot(*np.transpose(results), "o-")
    plt.xlabel("fraction passed on to a person")
    plt.ylabel("accuracy on the rest")
    plt.show()


# %% [markdown]
# About one in ten: at a level of 0.8 it passes on 10.0%, and is right on 99.1% of the rest.
#
# ## 11. A closer look at descent (optional)
#
# ### Test your gradient
#
# A gradient can always be tested against its cost. Here we perturb each of the six weights of the
# small example in section 1, and measure the slope of your loss by finite differences. If both of
# your functions are right, the two matrices agree.


# %%
@put_to_work
def compare_with_finite_differences(softmax_cross_entropy, softmax_gradient):
    T, h = np.array([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]), 1e-5
    measured = np.zeros((3, 2))
    for k in range(3):
        for j in range(2):
            offset = np.zeros((3, 2))
            offset[k, j] = h
            above = np.mean(softmax_cross_entropy(X @ (W + offset).T + b, T))
            below = np.mean(softmax_cross_entropy(X @ (W - offset).T + b, T))
            measured[k, j] = (above - below) / (2 * h)
    dW, db = softmax_gradient(X, T, W, b)
    show(3, measured=measured, dW=dW)


# %% [markdown]
# ### Question: one step on one example
#
# A model predicts $\mathbf{y} = (0.7, 0.2, 0.1)$ for an example whose target is
# $\mathbf{t} = (0, 1, 0)$. You take one step of descent on this example alone. What happens to its
# logits?
#
# - **(a)** $z_1$ rises, and $z_0$ falls further than $z_2$ does.
# - **(b)** $z_1$ rises, and the other two do not move.
# - **(c)** $z_1$ rises, and the other two fall by equal amounts.
# - **(d)** $z_1$ falls, and $z_0$ rises further than $z_2$ does.

# %%
### BEGIN SOLUTION
which_logits_move = "a"
### END SOLUTION

# %%
check(which_logits_move=which_logits_move)

# %% [markdown]
# ### Watch the training run
#
# The explorer runs gradient descent from zero, on the three classes of section 5. The right panel
# shows the three logits as you walk along the row. Press play to watch the run.
#
# **Predict first:** what will become of the middle class's logit if you drag its examples on top of a
# neighbour's? How often will each of those two classes be right?

# %%
figures.regions_in_training()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# After one step the two outer classes share nearly the whole plane. Then their logits steepen,
# while the middle one stays level and *rises*: its bias wins it the stretch where it is the top
# line. The outer logits are free to become very large or very negative, since a confident right
# answer costs next to nothing. On top of a neighbour, the class gets nearly the same logit as that
# neighbour, so the two share the probability there, and each is right about half the time.
#
# </details>
#
# ## 12. One more question (optional)
#
# ### Question: a broken run
#
# A classmate trains a digit classifier with the library, and it does no better than chance. Study the
# symptoms before you study the code.

# %%
rng = np.random.default_rng(0)
X_shuffled, t_shuffled = rng.permutation(X_train), rng.permutation(t_train)
descent = ll.GradientDescent(learning_rate=0.5, steps=400, warn=False)
broken = ll.fit(X_shuffled, t_shuffled, loss=ll.SoftmaxCrossEntropy(), optimizer=descent)

show(3, cost_every_100_steps=np.array(broken.history.cost[::100]))
show(2, training_accuracy=ll.accuracy(broken.predict(X_shuffled), t_shuffled))
show(2, validation_accuracy=ll.accuracy(broken.predict(X_val), t_val))

# %% [markdown]
# What is wrong?
#
# - **(a)** The learning rate is too large, so the steps overshoot.
# - **(b)** With no penalty, 650 parameters are too many for these images.
# - **(c)** The run was stopped long before the minimum.
# - **(d)** The images are not paired with their own labels.

# %%
### BEGIN SOLUTION
reader_that_guesses = "d"
### END SOLUTION

# %%
check(reader_that_guesses=reader_that_guesses)

# %% [markdown]
# ## Summary
#
# - Softmax regression is a linear logit for each class, the softmax function and the log loss.
# - Only differences between logits matter. Subtract the largest before you exponentiate, and
#   compute the loss from the logits.
# - The gradient is again prediction minus target, times input, and the cost is convex.
# - Its boundaries are straight, like those of least squares, but it does not mask a middle class.
# - With two classes it is logistic regression, with $\mathbf{w} = \mathbf{w}_1 - \mathbf{w}_0$.
#
# | symbol | shape | meaning |
# |---|---|---|
# | $\mathbf{W}$, $\mathbf{b}$ | $(K, D)$, $(K,)$ | a row of weights $\mathbf{w}_k$ and a bias for each class |
# | $\mathbf{z}$, $\mathbf{Z}$ | $(K,)$, $(N, K)$ | logits, for one example and for all |
# | $\mathbf{y}$, $\mathbf{Y}$ | $(K,)$, $(N, K)$ | predicted probabilities |
# | $\mathbf{t}$, $\mathbf{T}$ | $(K,)$, $(N, K)$ | one-hot targets; in code, `t` holds the $N$ class numbers |
# | $\mathcal{L}_{\mathrm{SCE}}(\mathbf{z}, \mathbf{t})$ | a number | softmax cross-entropy: log-sum-exp less the true class's logit |
# | $\tau$ | a number | temperature |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Logits.** $\mathbf{X}$ is $(N, D)$, $\mathbf{W}$ is $(K, D)$, $\mathbf{b}$ is $(K,)$ and
# $\mathbf{Z}$ is $(N, K)$.
#
# $$\mathbf{Z} = \mathbf{X}\mathbf{W}^\top + \mathbf{1}\mathbf{b}^\top$$
#
# **Softmax** of one row $\mathbf{z}$, of shape $(K,)$. Any shift $c$ gives the same result, and
# $c = \max_m z_m$ avoids overflow.
#
# $$y_k = \frac{e^{z_k - c}}{\sum_m e^{z_m - c}}$$
#
# **Softmax cross-entropy (log loss)** of one example, with a one-hot target $\mathbf{t}$ of shape $(K,)$.
#
# $$\begin{aligned} \mathcal{L} &= -\mathbf{t}^\top \log \mathbf{y} \\
# &= \log \textstyle\sum_m e^{z_m} - \mathbf{t}^\top \mathbf{z} \end{aligned}$$
#
# **Softmax gradient.** The probabilities $\mathbf{Y}$ and the one-hot targets $\mathbf{T}$ are
# $(N, K)$. The results are $(K, D)$ and $(K,)$.
#
# $$\begin{aligned} \nabla_{\mathbf{W}} \mathcal{J} &= \tfrac1N (\mathbf{Y} - \mathbf{T})^\top \mathbf{X} \\
# \nabla_{\mathbf{b}} \mathcal{J} &= \tfrac1N (\mathbf{Y} - \mathbf{T})^\top \mathbf{1} \end{aligned}$$
#
# **Two classes.** Softmax regression is logistic regression with
# $\mathbf{w} = \mathbf{w}_1 - \mathbf{w}_0$, of shape $(D,)$.
#
# $$y_1 = \sigma(z_1 - z_0)$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, section 4.3.4: the same model, with its
#   Hessian.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, sections 4.2 and
#   4.4: masking, and logistic regression for $K$ classes.
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, sections 4.1 and 6.2.2: overflow, and
#   softmax as the last layer of a network.

# %%
progress("12_softmax_regression")

# %% [markdown]
# ## Practice
#
# The next cell gives you exam-style problems on this lesson, with new numbers each time. They carry
# no points. Later, run `practice()` with no argument to revise every lesson that you have done.

# %%
practice(12)
