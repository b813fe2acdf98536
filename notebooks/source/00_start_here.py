# %% [markdown]
# # 0. Start here
#
# This course is about one idea: **a learning algorithm is a model, a loss, a regularizer and an
# optimizer**, and you can swap any of the four. We build the parts one at a time for linear
# models, the simplest models that show them all. The same four parts train a neural network.
#
# **After this notebook you can**
#
# - run a notebook, check an answer, ask for a hint and hand in your work;
# - name the four parts of a learning algorithm;
# - lay data out as a matrix, and spot the shape bug that catches almost everyone.
#
# **Time:** about 45 minutes. **You need:** a little Python, and to have met vectors, matrices and
# derivatives. You need not know any machine learning. Now and then we mention "the lecture", the
# slides that the course follows, but you can do without them.
#
# ## 1. How the notebooks work
#
# A notebook is a column of *cells*. This one is text; the next is code. Click a code cell and
# press **Shift+Enter** to run it. Cells share their variables, so run them from the top down.
# Start with this one, which loads the tools.

# %%
import matplotlib.pyplot as plt
import numpy as np

import lecturelib as ll
from lecturelib.figures import nb00_start_here as figures
from lecturelib.notebook import check, hint, progress, put_to_work, show

# %% [markdown]
# `ll` is the course's library. `show` prints numbers rounded (`show(3, ...)` to three digits), and
# `figures` draws this notebook's pictures. You will meet three kinds of task:
#
# | task | what you do | who grades it |
# |---|---|---|
# | **Exercise** | Finish a function. Run its cell, then the `check` cell below it. | `check`, at once |
# | **Question** | Replace `...` with a letter in quotes, or a number. Run both cells. | `check`, at once |
# | **In your own words** | Click the answer cell and press Enter. Type in place of its last line, then press Shift+Enter. | your instructor |
#
# Check as often as you like: a wrong answer costs nothing, and the check tries to tell you which
# mistake you made. No part of a lesson waits on your answers, so you can skip one and come back.
# If the notebook behaves unexpectedly, choose **Kernel > Restart Kernel and Run All Cells**. That
# clears the variables and keeps everything you typed. If typing does strange things, you are not
# inside a cell: click in its text until you see a blinking cursor.
#
# You will also meet these four things.
#
# - **Your code at work.** A cell that begins with `@put_to_work` runs an experiment with the functions
#   that you wrote. Until you have written them, the course's code stands in. If yours is wrong, you
#   see its result beside the right one. Run the cell again whenever you change your answer.
# - **Explorers.** These are figures that you can change. Anything with a blue ring is a *handle*: it
#   can be dragged, or moved with the arrow keys once you have clicked it. **Reset** puts it back. If
#   you see no rings or sliders, run the cell.
# - **Optional sections.** Later notebooks have a core of about 75 minutes, and then sections marked
#   *(optional)*. The next notebook needs only the core. Their exercises are graded like any others,
#   so ask your instructor which are expected.
# - **Collapsed sections.** After **Predict first**, make your guess and run the cell. The
#   explanation is collapsed, so that you do not read it by accident.
#
# <details>
# <summary>This is a collapsed section: click to open it</summary>
#
# A wrong guess is useful. It shows you exactly which idea needs to change.
#
# </details>
#
# ## 2. Learning from examples
#
# Researchers at Palmer Station in Antarctica measured some hundreds of penguins. Suppose that you
# can measure a flipper but have no scales. Can you predict the penguin's mass?
#
# This is **supervised learning**. Each *example* has *features* $\mathbf{x}$ (also called inputs
# or covariates) and a *target* $t$ (also called the response, outcome or label). From a *training
# set* of $N$ examples, $(\mathbf{x}^{(1)}, t^{(1)}), \dots, (\mathbf{x}^{(N)}, t^{(N)})$, we want a
# function whose *prediction* $y = f(\mathbf{x})$ is close to $t$, for new examples too. (The raised
# number in brackets says which example; it is not a power.) When the target is a number, such as
# mass, the task is **regression**. When it is a category, such as species, the task is
# **classification**.

# %%
penguins = ll.datasets.penguins()
flipper, mass = penguins["flipper_length_mm"], penguins["body_mass_g"]
show(N=len(mass), first_flippers=flipper[:4], first_masses=mass[:4])

# %% [markdown]
# To get from examples to a function we make four choices.
#
# | part | the question that it answers | our first choice |
# |---|---|---|
# | **model** | Which functions are allowed? | straight lines, $y = wx + b$ |
# | **loss** | How bad is one wrong prediction? | squared error, $\tfrac12 (y - t)^2$ |
# | **regularizer** | Before seeing any data, which functions do we prefer? | no preference |
# | **optimizer** | How do we find the best one? | solve an equation |
#
# The *weight* $w$ and the *bias* $b$ are the model's **parameters**. The loss averaged over the
# training set, plus any penalty from the regularizer, is the **cost**, and to *fit* or *train* the
# model is to find the parameters of least cost. The library's one main function takes the four
# choices as its arguments.

# %%
model = ll.fit(
    flipper,
    mass,
    features=None,  # the model: linear in the input as it is
    loss=ll.SquaredError(),
    regularizer=None,
    optimizer=None,  # solve exactly
)
model

# %%
figures.penguin_line(flipper, mass, model)

# %% [markdown]
# Each extra millimeter of flipper adds 50.15 g to the prediction. The points scatter about the
# line, because a flipper does not tell the whole story, but we can now answer for a penguin that
# nobody has weighed:

# %%
show(predicted_mass=model.predict([205]))

# %% [markdown]
# ### Swap a part, get a new method
#
# The data below follow a curve, and you can drag one of the points. The *degree* changes the
# model: degree 1 allows straight lines, degree 2 parabolas, and so on. The menu changes the loss
# from the squared error to the absolute error, $|y - t|$.
#
# **Predict first:** suppose that the point marked with a cross is recorded wrongly, far above the
# rest. Such a point is an *outlier*. Under which loss will it change the fit more? Drag it to the
# top and see. Then try degree 1.

# %%
figures.swap_the_parts()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Squaring makes one large error count for a great deal, so with the squared error the curve follows
# the outlier. Under the absolute error it hardly moves. At degree 3, then, the *loss* decides what
# happens. At degree 1 neither loss helps, because no straight line can follow these data: that is a
# limit of the *model*. Much of this course is about learning which part to blame.
#
# </details>
#
# ### Question: which part?
#
# A bakery predicts tomorrow's demand for bread. Its owner decides that baking ten loaves too few is
# worse than baking ten too many. Which part of the algorithm should change?
#
# - **(a)** The model, to allow larger predictions
# - **(b)** The optimizer, to search more carefully
# - **(c)** The loss, to weigh the errors another way
# - **(d)** The regularizer, to prefer larger parameters

# %%
### BEGIN SOLUTION
part_to_change = "c"
### END SOLUTION

# %%
check(part_to_change=part_to_change)

# %% [markdown]
# ## 3. Data as a matrix
#
# Usually an example has several features, say $D$ of them. We stack the examples into the
# **design matrix** $\mathbf{X}$, with **one row per example and one column per feature**, so its
# shape is $(N, D)$. The targets form a vector $\mathbf{t}$ of shape $(N,)$: the lone comma is
# Python's way of writing a shape with just one axis. Python counts from 0, so `X[0]` is the first
# row and `X[:, 2]` is the third column.

# %%
X, t = penguins.X[:4], penguins.t[:4]
print(penguins.feature_names)
show(X=X, shape_of_X=X.shape, shape_of_t=t.shape)
show(first_penguin=X[0], every_flipper=X[:, 2])

# %% [markdown]
# A linear model has one weight for each feature, and a single bias:
#
# $$y = w_1 x_1 + \dots + w_D x_D + b = \mathbf{w}^\top \mathbf{x} + b.$$
#
# The shorthand $\mathbf{w}^\top \mathbf{x}$ is the *dot product*: multiply matching entries, and
# add up. Here is the formula, for each of the four penguins in turn, with some made-up parameters.

# %%
w, b = np.array([10.0, 50.0, 10.0]), 1000.0

N, D = X.shape
y = np.zeros(N)
for i in range(N):
    y[i] = b
    for j in range(D):
        y[i] += w[j] * X[i, j]
show(y=y)

# %% [markdown]
# NumPy can do such loops for you, in fewer words and far less time. You need three facts.
#
# - `*` multiplies entry by entry, and adds nothing up.
# - `@` is the matrix product. `A @ v` multiplies each row of `A` by `v` and *adds up* the products,
#   which gives one number per row. The sizes that meet at the `@` must be equal, and they disappear:
#   shapes `(2, 3)` and `(3,)` give `(2,)`, and shapes `(2, 3)` and `(3, 4)` give `(2, 4)`.
# - Adding a single number to an array adds it to every entry.

# %%
A = np.array([[1, 2, 3], [4, 5, 6]])
v = np.array([1, 10, 100])
show(star=A * v, at=A @ v, plus_one=v + 1)

# %% [markdown]
# ### Exercise: predict
#
# Write the double loop above as one line with no loop. Replace the two placeholder lines with your
# own, and keep the `def` line as it is. Use the function's arguments, not the notebook's
# variables: the check calls it on data of many shapes.


# %%
def predict(X, w, b):
    """The predictions of a linear model.

    X: (N, D), w: (D,), b: a number. Returns y, of shape (N,).
    """
    ### BEGIN SOLUTION
    return X @ w + b
    ### END SOLUTION


# %%
check(predict)

# %% [markdown]
# Once it passes, break it on purpose: leave out the bias, or swap one operator for another, and
# read what the check says. Then fix it.
#
# Every exercise has hints. Each run of the cell below shows the next one. For another exercise,
# add a cell (the **+** in the toolbar) and put that exercise's name in the brackets.

# %%
hint(predict)

# %% [markdown]
# Now put your function to work. It predicts the mass of every penguin, with the made-up parameters
# above, and with those that `ll.fit` finds. Perfect predictions would lie on the dashed line. (Notebook
# 1 explains the `plt` lines, which draw the picture.)


# %%
@put_to_work
def predict_penguin_masses(predict):
    fitted = ll.fit(penguins.X, penguins.t)
    show(3, fitted_w=fitted.w, fitted_b=fitted.b)

    plt.figure(figsize=(5.5, 3.5))
    plt.plot(mass, predict(penguins.X, w, b), "x", label="made-up parameters")
    plt.plot(mass, predict(penguins.X, fitted.w, fitted.b), ".", label="fitted parameters")
    plt.plot([2700, 6300], [2700, 6300], "--", color="black")
    plt.xlabel("true mass t (g)")
    plt.ylabel("prediction y (g)")
    plt.legend()
    plt.show()


# %% [markdown]
# ### Question: counting parameters
#
# A design matrix has shape `(200, 7)`. How many parameters does a linear model of these data have?

# %%
### BEGIN SOLUTION
parameter_count = 8
### END SOLUTION

# %%
check(parameter_count=parameter_count)

# %% [markdown]
# ### Exercise: a column of ones
#
# The bias is really the weight of a feature that always equals 1:
#
# $$b + w_1 x_1 + \dots + w_D x_D = b \cdot 1 + w_1 x_1 + \dots + w_D x_D.$$
#
# So with an extra column of ones in $\mathbf{X}$, the bias needs no special treatment, and the next
# notebook's algebra gets shorter. Write the function that adds this column **in front**.
# `np.ones(n)` makes a vector of `n` ones, and `np.column_stack` sets vectors and matrices side by
# side:

# %%
show(side_by_side=np.column_stack([A, [70, 80]]))


# %%
def add_ones(X):
    """X with a first column of ones.

    X: (N, D). Returns an array of shape (N, D + 1).
    """
    ### BEGIN SOLUTION
    return np.column_stack([np.ones(len(X)), X])
    ### END SOLUTION


# %%
check(add_ones)

# %% [markdown]
# ## 4. The trap: (N, 1) is not (N,)
#
# On paper a vector and a matrix with one column are the same thing. In NumPy they are not. When
# two shapes differ, NumPy lines them up from the right, and stretches any axis that is missing or
# has length 1. This is called **broadcasting**, and it is how one bias gets added to $N$
# predictions. But look at what it does to a column and a vector that hold the same three numbers.
#
# **Predict first:** how many numbers will their difference hold, and which of them will be zero?

# %%
vector = np.array([1.0, 2.0, 4.0])
column = vector.reshape(3, 1)
show(difference=column - vector)

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The column was stretched sideways and the vector downwards, so every entry was compared with
# every other. There is no error message. Take a mean of those nine numbers, and you have one
# plausible, wrong number.
#
# </details>
#
# Make it a habit to **keep vectors one-dimensional**, and print `.shape` when in doubt.
# `a.ravel()` returns the entries of `a` along one axis; `a` itself keeps its shape.
#
# ### Question: what shape?
#
# `X` has shape `(50, 3)`, `w` has shape `(3, 1)` and `t` has shape `(50,)`. What is the shape of
# `X @ w - t`?
#
# - **(a)** `(50,)`
# - **(b)** `(50, 50)`
# - **(c)** `(50, 1)`
# - **(d)** None: an error

# %%
### BEGIN SOLUTION
broadcast_shape = "b"
### END SOLUTION

# %%
check(broadcast_shape=broadcast_shape)

# %% [markdown]
# ### Exercise: fix the bug
#
# The function below is meant to give a model's mean absolute error,
# $\frac1N \sum_i |y^{(i)} - t^{(i)}|$. It passed its author's tests. Then someone gave it targets
# read from a file, as a column, and it reported an error for perfect predictions.


# %%
def buggy_mean_absolute_error(y, t):
    return np.mean(np.abs(y - t))


show(with_a_vector=buggy_mean_absolute_error(vector, vector))
show(with_a_column=buggy_mean_absolute_error(vector, column))

# %% [markdown]
# Write a version that is right whichever way each argument arrives.


# %%
def average_miss(y, t):
    """The mean absolute error of the predictions y.

    y and t each have shape (N,) or (N, 1), in any combination. Returns a number.
    """
    ### BEGIN SOLUTION
    return np.mean(np.abs(y.ravel() - t.ravel()))
    ### END SOLUTION


# %%
check(average_miss)

# %% [markdown]
# ### In your own words
#
# Think of something that you would like to predict. What is one example, what are its features and
# what is its target? Is the task regression or classification, and what shape would $\mathbf{X}$
# have? Three or four sentences are enough.

# %% [markdown]
# **Your answer (`own_prediction_task`):**
#
# ### BEGIN SOLUTION
# I would like to predict how long my bus ride will take. One example is one ride; its features are
# the hour of departure, the rainfall and whether it is a school day (0 or 1), and its target is the
# duration in minutes. The target is a number, so this is regression. With 120 recorded rides,
# $\mathbf{X}$ has shape (120, 3).
# ### END SOLUTION

# %% [markdown]
# ## 5. Before you go on
#
# **Follow the link at the end of each notebook** to reach the next one. The reading order is not the
# order of the file names; section 6 lists it.
#
# ### The same ideas in other books
#
# We keep the lecture's symbols. Statistics books, statsmodels and scikit-learn use others. Above all,
# **their $y$ is the target, and ours is the prediction.**
#
# | | this course | statistics books | scikit-learn |
# |---|---|---|---|
# | target | $t$ | $y$, the response | `y` |
# | prediction | $y$ | $\hat y$, the fitted value | `y_pred` |
# | weights | $\mathbf{w}$ | $\beta_1, \dots, \beta_D$, the coefficients | `coef_` |
# | bias | $b$ | $\beta_0$, the intercept | `intercept_` |
# | residual | $y - t$: prediction minus target | $y - \hat y$: target minus prediction | `y - y_pred` |
#
# So their residuals have the opposite sign to ours. Squared and absolute errors are the same either
# way.
#
# ### The library
#
# The library is written to be read. Run `ll.SquaredError??` in a new cell to see its source. You
# may use it to experiment, but a check will not accept an answer that just calls the library's
# version of the same thing.
#
# ## 6. A map of the course (optional)
#
# Each notebook changes or examines one part of the recipe.
# **Take them in the order of this table**, which is not the order of the file names: notebooks 15
# to 19 go where they are first useful. In the two projects you take the lead.
#
# | notebook | the part | the question |
# |---|---|---|
# | [1. Linear regression](01_linear_regression.ipynb) | all | What is the best line, and how do we find it? |
# | [2. Basis expansion](02_basis_expansion.ipynb) | model | How can a linear model fit a curve? |
# | [3. Regularization](03_regularization.ipynb) | regularizer | How do we stop it from fitting the noise? |
# | [4. Bias and variance](04_bias_variance.ipynb) | regularizer | Where does the error on new data come from? |
# | [5. Maximum likelihood](05_maximum_likelihood.ipynb) | loss | Why the *squared* error? |
# | [6. Gradient descent](06_gradient_descent.ipynb) | optimizer | What if we cannot solve the equation? |
# | [16. Project: regression](16_project_regression.ipynb) | all | Can you predict a number from a real, untidy table? |
# | [7. Linear classifiers](07_linear_classifiers.ipynb) | model | What can a straight boundary separate? |
# | [8. Attempt 1](08_attempt1_zero_one_loss.ipynb) | loss | Why not just count the mistakes? |
# | [9. Attempt 2](09_attempt2_least_squares.ipynb) | loss | Why not use regression on the labels? |
# | [10. Attempt 3](10_attempt3_logistic_squared_error.ipynb) | model | What if we squash the output? |
# | [11. Attempt 4](11_attempt4_logistic_regression.ipynb) | loss | Why does logistic regression work? |
# | [15. Judging a classifier](15_judging_a_classifier.ipynb) | the metric | When does accuracy mislead? |
# | [19. Interpreting coefficients](19_interpreting_coefficients.ipynb) | model | What does a weight mean, and how certain is it? |
# | [12. Softmax regression](12_softmax_regression.ipynb) | model, loss | What about more than two classes? |
# | [13. Stochastic gradient descent](13_stochastic_gradient_descent.ipynb) | optimizer | What if there is too much data? |
# | [17. Project: classification](17_project_classification.ipynb) | all | Can you build a classifier, and judge it honestly? |
# | [18. scikit-learn](18_scikit_learn.ipynb) | all | How is all this done with the standard tools? |
# | [14. Mix and match](14_mix_and_match.ipynb) | all | Can you build a method of your own? |
#
# ## Summary
#
# - A learning algorithm is a model, a loss, a regularizer and an optimizer.
# - Examples are rows and features are columns.
# - Keep vectors one-dimensional: an `(N, 1)` array minus an `(N,)` array is `(N, N)`.
#
# | symbol | in code | shape | meaning |
# |---|---|---|---|
# | $\mathbf{X}$ | `X` | $(N, D)$ | design matrix: $N$ examples, $D$ features |
# | $\mathbf{t}$, $\mathbf{y}$ | `t`, `y` | $(N,)$ | targets, predictions |
# | $\mathbf{w}$, $b$ | `w`, `b` | $(D,)$, a number | weights, bias |
# | $x_j^{(i)}$ | `X[i, j]` | a number | feature $j$ of example $i$; code counts from 0 |

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Linear model, one example.** $\mathbf{x}$ and $\mathbf{w}$ have shape $(D,)$; $b$ and $y$ are
# numbers.
#
# $$y = \mathbf{w}^\top \mathbf{x} + b$$
#
# **Linear model, all examples.** The design matrix $\mathbf{X}$ has shape $(N, D)$. The predictions
# $\mathbf{y}$ and the vector of ones $\mathbf{1}$ have shape $(N,)$.
#
# $$\mathbf{y} = \mathbf{X}\mathbf{w} + b\,\mathbf{1}$$
#
# **The bias as a weight.** With a column of ones, the matrix has shape $(N, D + 1)$ and the vector
# $(D + 1,)$.
#
# $$\mathbf{y} = \begin{pmatrix} \mathbf{1} & \mathbf{X} \end{pmatrix} \begin{pmatrix} b \\ \mathbf{w} \end{pmatrix}$$

# %% [markdown]
# ## Further reading
#
# - [NumPy: the absolute basics for beginners](https://numpy.org/doc/stable/user/absolute_beginners.html),
#   and the same guide's page on [broadcasting](https://numpy.org/doc/stable/user/basics.broadcasting.html).
# - G. James, D. Witten, T. Hastie and R. Tibshirani, *An Introduction to Statistical Learning*,
#   section 2.1: what it means to learn from examples.
#
# ## Handing in
#
# Save the notebook (Ctrl+S, or Cmd+S on a Mac) and send the `.ipynb` file to your
# instructor. To see the automatic points that the saved file will get, open **File > New > Terminal**
# and run `lecturelib check 00_start_here.ipynb`.

# %%
progress("00_start_here")
