# %% [markdown]
# # 18. Pipelines in scikit-learn
#
# You have written ridge regression, softmax regression, imputation and cross-validation yourself. At
# work you will usually call scikit-learn for them. It has the same models under other names, and a
# few conventions that can silently change a result. It also has a way to keep preprocessing and
# evaluation correct, which is the main subject of this notebook. In these exercises, you write the
# scikit-learn code.
#
# **After this notebook you can**
#
# - reproduce your own ridge and softmax coefficients with scikit-learn;
# - turn a table with missing values and categorical features into one model object;
# - cross-validate and tune that model without data leakage, and read its classification report;
# - optionally, write the automatic differentiation on which PyTorch is built.
#
# **Time:** about 75 minutes for the core, and 25 more for the optional section. **You need:**
# notebooks 3, 12, 15 and 17, and the preprocessing of [notebook 16](16_project_regression.ipynb).

# %%
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import classification_report, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import lecturelib as ll
from lecturelib.figures import nb18_scikit_learn as figures
from lecturelib.notebook import check, hint, progress, put_to_work, show

# %% [markdown]
# ## 1. Estimators and their conventions
#
# A scikit-learn model is an object called an **estimator**. Its constructor takes the hyperparameters.
# Its `fit` method learns from data, and stores the results in attributes whose names end in an
# underscore. Then `predict` uses them.

# %%
penguins = ll.datasets.penguins()
measurements = np.column_stack([penguins[name] for name in penguins.feature_names])
mass = penguins.t

estimator = Ridge(alpha=1.0)
estimator.fit(measurements, mass)
show(3, coef_=estimator.coef_, intercept_=estimator.intercept_)
show(predictions=estimator.predict(measurements[:3]))

# %% [markdown]
# | this course | scikit-learn |
# |---|---|
# | targets `t`, predictions `y` | targets `y` or `y_true`, predictions `y_pred` |
# | weights `w` or `W`, bias `b` | `coef_`, `intercept_` |
# | a metric takes `(y, t)` | a metric takes `(y_true, y_pred)`: the targets come first |
# | one feature may have the shape $(N,)$ | `X` always has the shape $(N, D)$ |
# | $\alpha$ is the learning rate | `alpha` is the strength of the penalty |
#
# We keep writing `t` for the targets.
#
# ### Exercise: your ridge, in scikit-learn
#
# `alpha` is not our $\lambda$, because the two costs are scaled differently. Ours is on the left, and
# that of `Ridge` is on the right:
#
# $$\frac{1}{2N} \sum_{i} (y_i - t_i)^2 + \frac{\lambda}{2} \|\mathbf{w}\|^2,
# \qquad \sum_{i} (y_i - t_i)^2 + \texttt{alpha}\, \|\mathbf{w}\|^2.$$
#
# Multiplying a cost by a positive constant does not move its minimum. Find the constant that makes the
# first terms equal, and read off `alpha`.


# %%
def sklearn_ridge(X, t, lam):
    """Use Ridge to minimize our cost, the mean of (y - t)² / 2 plus lam * ‖w‖² / 2.

    X: (N, D), t: (N,). lam: a positive number. Returns (w, b): w has shape (D,) and b is a number.
    """
    ### BEGIN SOLUTION
    model = Ridge(alpha=len(X) * lam).fit(X, t)
    return model.coef_, model.intercept_
    ### END SOLUTION


# %%
check(sklearn_ridge)

# %% [markdown]
# Here it is beside the `ridge` that you wrote in notebook 3.


# %%
@put_to_work
def compare_ridge_solutions(ridge, sklearn_ridge):
    for label, solve in [("notebook 3", ridge), ("scikit-learn", sklearn_ridge)]:
        w, b = solve(measurements, mass, 10.0)
        print(f"{label:<13} w = {np.round(w, 2)}, b = {b:.1f}")


# %% [markdown]
# ### Exercise: your softmax regression, in scikit-learn
#
# `LogisticRegression` fits logistic regression to two classes, and softmax regression to more. It takes
# the class labels, and does the one-hot encoding itself. It minimizes
#
# $$\sum_{i} \mathcal{L}_{\mathrm{CE}}(\mathbf{y}_i, \mathbf{t}_i) + \frac{\texttt{alpha}}{2} \|\mathbf{W}\|^2.$$
#
# Before scikit-learn 1.10, its hyperparameter was `C`, which is `1 / alpha`. You will meet `C` in most
# books and existing code, where a *larger* value means a *weaker* penalty.


# %%
def sklearn_softmax(X, t, lam):
    """Use LogisticRegression to minimize the mean cross-entropy plus lam * ‖W‖² / 2.

    X: (N, D). t: (N,), class indices from 0 to K - 1, with K ≥ 3. lam: a positive number.
    Returns (W, b), of shapes (K, D) and (K,).
    """
    ### BEGIN SOLUTION
    model = LogisticRegression(alpha=len(X) * lam).fit(X, t)
    return model.coef_, model.intercept_
    ### END SOLUTION


# %%
check(sklearn_softmax)

# %% [markdown]
# We predict the species by gradient descent, with your gradient from notebook 12, and then with
# scikit-learn. It uses another optimizer, but the cost is convex, so both reach the same minimum.


# %%
@put_to_work
def compare_softmax_solutions(softmax_gradient, sklearn_softmax):
    X = StandardScaler().fit_transform(measurements[::3])
    t = np.unique(penguins["species"][::3], return_inverse=True)[1]
    T, W, b, lam = ll.one_hot(t, 3), np.zeros((3, 3)), np.zeros(3), 0.1
    for _ in range(150):
        dW, db = softmax_gradient(X, T, W, b)
        W, b = W - (dW + lam * W), b - db  # the learning rate is 1
    show(2, notebook_12=W, scikit_learn=sklearn_softmax(X, t, lam)[0])


# %% [markdown]
# ### Question: converting `C`
#
# A paper trains `LogisticRegression(C=0.5)` on 200 examples. Which $\lambda$ gives the same model
# with our cost?

# %%
### BEGIN SOLUTION
lambda_for_published_C = 0.01
### END SOLUTION

# %%
check(lambda_for_published_C=lambda_for_published_C)

# %% [markdown]
# ## 2. Transformers and pipelines
#
# `StandardScaler` is a **transformer**: its `fit` learns the means and standard deviations, and its
# `transform` applies them to any rows. `fit_transform` does both.
#
# A **pipeline** chains transformers and a final estimator into one estimator. Its `fit` fits each step
# on the output of the step before. Its `predict` only transforms, with what was learned in `fit`, and
# then predicts. `Pipeline` takes named steps, and `make_pipeline` names them after their classes.

# %%
pipeline = Pipeline([("scale", StandardScaler()), ("model", Ridge())])
pipeline.fit(measurements, mass)
show(3, learned_means=pipeline["scale"].mean_, coef_=pipeline["model"].coef_)
print(list(make_pipeline(StandardScaler(), Ridge()).named_steps))

# %% [markdown]
# The explorer fits `LogisticRegression()`, with no arguments, to the lengths of two kinds of fish. It
# does so alone, and in a pipeline after `StandardScaler`. You can drag, add and remove fish.
#
# **Predict first:** you give both models the same fish, with the lengths in meters instead of
# centimeters. Will either curve change?

# %%
figures.explore_feature_units()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# Alone, the model goes flat and predicts about 0.5 for every fish. In meters it would need a coefficient
# 100 times as large, and the default is `alpha=1`, which penalizes that heavily. In millimeters the same
# penalty has almost no effect. The pipeline gives one curve in every unit.
#
# </details>
#
# Unlike `ll.fit`, **`LogisticRegression` has an $\ell_2$ penalty by default**, and `alpha=0` removes it.
# A penalty depends on the units, so put a scaler before any penalized model.
#
# ### Question: a broken run
#
# A classmate's species classifier is accurate on a batch of test birds. Then it is deployed, and receives
# one bird at a time. Study the symptoms before you study the code. (`train_test_split` is scikit-learn's
# `ll.split`. It shuffles the rows, and returns both parts of `X` and then both parts of `t`.)

# %%
birds_train, birds_test, species_train, species_test = train_test_split(
    measurements, penguins["species"], test_size=30, random_state=0
)
scaler = StandardScaler()
classifier = LogisticRegression().fit(scaler.fit_transform(birds_train), species_train)

in_one_batch = classifier.predict(scaler.fit_transform(birds_test))
one_at_a_time = [classifier.predict(scaler.fit_transform([bird]))[0] for bird in birds_test]
for label, predictions in [("in one batch", in_one_batch), ("one at a time", one_at_a_time)]:
    accuracy = np.mean(predictions == species_test)
    print(f"{label}: accuracy {accuracy:.2f}, predicts", *np.unique(predictions))

# %% [markdown]
# What is wrong?
#
# - **(a)** The default penalty is too strong for a single row.
# - **(b)** The scaler is fitted again on the rows to be predicted.
# - **(c)** The classifier has overfitted the batch of test birds.
# - **(d)** Softmax needs several rows, so that it can normalize over them.

# %%
### BEGIN SOLUTION
single_row_predictions = "b"
### END SOLUTION

# %%
check(single_row_predictions=single_row_predictions)

# %% [markdown]
# ## 3. A table with mixed columns
#
# We return to the rodents of notebook 17. We train on 1998, and keep 1999 as the test data.

# %%
records = pd.read_csv(ll.datasets.rodents_file())
records = records[records["species_id"].isin(["DM", "DO", "OT", "PB", "PE", "PP"])]
records["sex"] = records["sex"].fillna("unknown")
train, test = records[records["year"] == 1998], records[records["year"] == 1999]

numeric_names, categorical_names = ["hindfoot_length", "weight"], ["sex", "plot_type"]
print(train[numeric_names + categorical_names].head(3).to_string(index=False))
show(training_rows=len(train), missing_weights=train["weight"].isna().sum())

# %% [markdown]
# The preprocessing that you wrote in notebooks 3 and 16 is a set of transformers here.
#
# | transformer | what `fit` learns | options |
# |---|---|---|
# | `SimpleImputer` | a value to impute in each column | `strategy="median"`; the default is the mean |
# | `StandardScaler` | each column's mean and standard deviation | |
# | `OneHotEncoder` | each column's categories, sorted | `handle_unknown="ignore"` encodes a new category as zeros; `sparse_output=False` returns an ordinary array |
#
# Different columns need different steps. A `ColumnTransformer` takes a list of
# `(name, transformer, columns)`, and joins the outputs side by side. It drops every other column, so the
# columns that leak the species stay out. A pipeline of transformers can be one of its entries.

# %%
example = ColumnTransformer(
    [("weights", SimpleImputer(), ["weight"]), ("sexes", OneHotEncoder(), ["sex"])]
)
example.fit(train)
print(*example.get_feature_names_out())
show(3, first_test_rows=example.transform(test.head(2)))

# %% [markdown]
# ### Exercise: preprocess a table
#
# Build the whole preprocessing as one `ColumnTransformer`. The tables arrive as dictionaries of columns,
# which `pd.DataFrame(...)` converts.


# %%
def preprocess_table(train, new, numeric, categorical):
    """The design matrix of `new`, with everything learned from `train` alone.

    train, new: dictionaries of columns. numeric, categorical: lists of column names.
    First come the numeric columns: imputed with the median, and then standardized.
    Then come the categorical columns, one-hot encoded. A category that `train` lacks is all zeros.
    Returns an ordinary array, with one row for each row of `new`.
    """
    ### BEGIN SOLUTION
    numeric_steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    transformer = ColumnTransformer(
        [("numeric", numeric_steps, numeric), ("categorical", encoder, categorical)]
    )
    return transformer.fit(pd.DataFrame(train)).transform(pd.DataFrame(new))
    ### END SOLUTION


# %%
check(preprocess_table)

# %% [markdown]
# **Predict first:** a new record has no weight, and comes from a kind of plot that the training data lack.
# What will its row contain? Will its standardized weight be 0?


# %%
@put_to_work
def preprocess_incomplete_record(preprocess_table):
    record = {"hindfoot_length": [36.0], "weight": [np.nan], "sex": ["F"], "plot_type": ["Garden"]}
    row = preprocess_table(train.to_dict("list"), record, numeric_names, categorical_names)[0]
    show(2, foot_and_weight=row[:2], sex=row[2:5], plot_type=row[5:])
    show(3, median_weight=train["weight"].median(), mean_weight=train["weight"].mean())


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The five columns of the plot type are all 0. The weight is not quite 0, because the imputer inserts the
# median and the scaler subtracts the mean. Both were learned from the training rows, so one record is
# enough.
#
# </details>
#
# ## 4. Cross-validation and grid search
#
# Now the preprocessing and the classifier become one estimator, which takes the raw table.
# `cross_val_score` fits a fresh copy of it for each fold, and returns the metric on each validation
# fold. An integer `cv` does not shuffle the rows. Ours are in order of date, so we ask for shuffled folds.
# They can put two catches of one animal on different sides, which is why we test on a later year.
# (`solver` chooses the optimizer. This one is fast and precise when there are few features.)

# %%
preprocessing = ColumnTransformer(
    [
        (
            "numeric",
            make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
            numeric_names,
        ),
        ("categorical", OneHotEncoder(handle_unknown="ignore"), categorical_names),
    ]
)
rodent_model = Pipeline(
    [("preprocess", preprocessing), ("model", LogisticRegression(solver="newton-cholesky"))]
)
folds = KFold(3, shuffle=True, random_state=0)
show(2, fold_accuracies=cross_val_score(rodent_model, train, train["species_id"], cv=folds))

# %% [markdown]
# `GridSearchCV` cross-validates each candidate value, and then refits the best on all the rows that it
# was given. A hyperparameter inside a pipeline is named `step__parameter`, with two underscores.
#
# scikit-learn calls a metric a "score", and always maximizes it. The default is accuracy for a classifier.
# For a regressor it is $R^2$, which is 1 for perfect predictions, 0 for predicting the mean of the targets,
# and negative for anything worse. A loss is negated, as in `scoring="neg_log_loss"` or
# `scoring="neg_root_mean_squared_error"`.

# %%
search = GridSearchCV(
    rodent_model, {"model__alpha": [0.001, 0.1, 10]}, scoring="neg_log_loss", cv=folds
)
search.fit(train, train["species_id"])
show(2, mean_validation_scores=search.cv_results_["mean_test_score"])
print(search.best_params_)

# %% [markdown]
# In `cv_results_`, "test" means the validation folds. The fitted search predicts with its best model, and
# we now use the real test data, once.

# %%
print(classification_report(test["species_id"], search.predict(test)))

# %% [markdown]
# Each row has the precision, recall and F1 score of notebook 15, for one species against the rest. The
# *support* is the number of test animals of that species. The *macro* average gives every species the
# same weight, and the *weighted* average weights them by support. The macro average is the lower one
# here, because the model does badly on the two rarest species.
#
# ### Question: from notebook 15
#
# A classmate swaps the two arguments, and calls `classification_report(y_pred, y_true)`. What happens to
# the report?
#
# - **(a)** Precision and recall trade places, and the accuracy is unchanged.
# - **(b)** The accuracy becomes the error rate, and the rest is unchanged.
# - **(c)** Nothing changes, since each metric only counts matches.
# - **(d)** Recall becomes specificity, and precision becomes the F1 score of the class.

# %%
### BEGIN SOLUTION
swapped_report_arguments = "a"
### END SOLUTION

# %%
check(swapped_report_arguments=swapped_report_arguments)

# %% [markdown]
# ## 5. A result to review
#
# A colleague has 60 patients, and 2,000 gene measurements for each. With `f_regression` as its criterion,
# `SelectKBest` keeps the `k` features that are most correlated with the target. The metric is $R^2$.


# %%
def colleagues_r2(X, t, k):
    X = StandardScaler().fit_transform(X)
    X = SelectKBest(f_regression, k=k).fit_transform(X, t)
    model = make_pipeline(Ridge(alpha=1.0))
    return cross_val_score(model, X, t, cv=3)


rng = np.random.default_rng(0)
genes, outcomes = rng.normal(size=(60, 2000)), rng.normal(size=60)
show(2, r2_of_each_fold=colleagues_r2(genes, outcomes, 15))

# %% [markdown]
# That would be a discovery. But we generated the outcomes independently of the genes, so there is nothing
# to discover.
#
# ### Exercise: find the leak
#
# The function uses a pipeline and cross-validation, and still has data leakage. Write a version with
# none. Keep the same steps, hyperparameters and folds.


# %%
def leak_free_r2(X, t, k):
    """The R² of the colleague's method on each validation fold, with no data leakage.

    X: (N, D), t: (N,). k: the number of features to keep. Returns an array of shape (3,).
    """
    ### BEGIN SOLUTION
    model = make_pipeline(StandardScaler(), SelectKBest(f_regression, k=k), Ridge(alpha=1.0))
    return cross_val_score(model, X, t, cv=3)
    ### END SOLUTION


# %%
check(leak_free_r2)

# %% [markdown]
# We try both versions on those outcomes, and on outcomes that really depend on one gene.


# %%
@put_to_work
def compare_leaky_and_leak_free(leak_free_r2):
    for label, t in [("pure noise", outcomes), ("one real gene", outcomes + 3 * genes[:, 0])]:
        leaky, leak_free = colleagues_r2(genes, t, 15).mean(), leak_free_r2(genes, t, 15).mean()
        print(f"{label}: mean R² = {leaky:.2f} with the leak, and {leak_free:.2f} without it")


# %% [markdown]
# Only your version shows that the noise cannot be predicted. The explorer repeats the comparison, and
# always keeps 5 features. Its curves average six simulated studies, and its right panel shows one of them.
# At first there are only 5 candidates to choose from. Drag the diamond to offer more. You can also give
# the first candidate a true correlation with the target.
#
# **Predict first:** the extra candidates are all noise. As their number grows, what happens to each of the
# two estimates?

# %%
figures.explore_selection_leakage()

# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The leaky estimate climbs, and the correct one stays near or below 0. Among more candidates, some match
# these targets better by chance, including the targets of the validation folds. Inside the pipeline, the
# selection sees only the training folds, and its chance matches fail on the others. With a true correlation
# of 0.6, extra candidates make the model worse while the leaky estimate still improves.
#
# </details>
#
# The rule is that **every step that has a `fit` belongs inside the pipeline**.
#
# ### In your own words
#
# Your colleague objects: "The ridge model never saw a validation fold during training, so how can it know
# anything about one?" Answer the objection. Why is the leak through `SelectKBest` so much more harmful than
# the one through `StandardScaler`? Name one kind of data leakage that a pipeline cannot prevent.

# %% [markdown]
# **Your answer (`leakage_despite_cross_validation`):**
#
# ### BEGIN SOLUTION
# Choosing the features is part of training, and it used the targets of all the rows. The chosen features
# are those that happen to correlate with the targets in the validation folds as well as in the training
# folds, so coefficients learned on one part also fit the other. The scaler never sees a target, and a few
# more rows only shift its means and standard deviations slightly. A pipeline controls only which rows each
# step is fitted on. It cannot detect a column that is derived from the target, such as the genus in
# notebook 17, or the same patient appearing in both a training fold and a validation fold.
# ### END SOLUTION

# %% [markdown]
# ## 6. A study of your own
#
# ### Your experiment: how strong a penalty, and how large an error?
#
# A client wants ridge regression on features that `StandardScaler` has standardized, and has two
# questions. **Which of these values of `alpha` should we use? And what is the test RMSE of the model that
# is trained with it on all our training rows?**
#
# That RMSE must be a fair estimate of the error on new data. Design the study, with any of the tools above
# and `root_mean_squared_error(y_true, y_pred)`. Any sound way to choose is accepted, because one candidate
# is clearly best in each of the check's data sets.


# %%
def tune_and_test_ridge(X_train, t_train, X_test, t_test, alphas):
    """Choose scikit-learn's alpha for standardized ridge regression, and estimate the final error.

    X_train: (N, D), t_train: (N,), X_test: (M, D), t_test: (M,), in their original units.
    alphas: a list of candidates. Returns (alpha, rmse): your choice, and its model's test RMSE.
    """
    ### BEGIN SOLUTION
    search = GridSearchCV(
        make_pipeline(StandardScaler(), Ridge()),
        {"ridge__alpha": alphas},
        scoring="neg_root_mean_squared_error",
        cv=3,
    )
    search.fit(X_train, t_train)
    rmse = root_mean_squared_error(t_test, search.predict(X_test))
    return search.best_params_["ridge__alpha"], rmse
    ### END SOLUTION


# %%
check(tune_and_test_ridge)

# %% [markdown]
# We run your study on the breast cancer biopsies. It predicts the mean texture of the nuclei from the 27
# features that do not measure texture.
#
# **Predict first:** will the chosen `alpha` be larger with 30 training rows, or with 400?


# %%
@put_to_work
def tune_for_two_sample_sizes(tune_and_test_ridge):
    biopsies = ll.datasets.breast_cancer()
    X = np.column_stack(
        [biopsies[name] for name in biopsies.feature_names if "texture" not in name]
    )
    X_train, X_test, t_train, t_test = train_test_split(X, biopsies["mean_texture"], random_state=0)
    for N in (30, 400):
        alpha, rmse = tune_and_test_ridge(X_train[:N], t_train[:N], X_test, t_test, [0.1, 10, 1000])
        baseline = root_mean_squared_error(t_test, np.full(len(t_test), t_train[:N].mean()))
        print(f"N = {N}: alpha = {alpha:g}, test RMSE = {rmse:.2f}, baseline = {baseline:.2f}")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With 30 rows, 27 coefficients would overfit, and the study chooses 1,000. With 400 rows it chooses 10.
# A tuned penalty belongs to a sample size, so tune again when the data grow. Both models beat the baseline,
# which predicts the training mean, but not by much: size and shape say little about texture.
#
# </details>
#
# That is the end of the core.
#
# ## 7. Automatic differentiation (optional)
#
# scikit-learn has a fixed list of models, and someone derived each one's gradient by hand, as you did.
# PyTorch lets you write any model, and computes its gradient for you. The method is **reverse-mode
# automatic differentiation**, also called backpropagation, and it fits in a few lines.
#
# First we record the computation. Each operation appends a *node* to a list called the *tape*. A node lists
# its inputs as pairs: the input's index on the tape, and the derivative of this one operation with respect
# to that input.


# %%
class Scalar:
    """A number that records on a tape how it was computed."""

    def __init__(self, tape, value, inputs=()):
        self.tape, self.value, self.index = tape, value, len(tape)
        tape.append([(scalar.index, derivative) for scalar, derivative in inputs])

    def __add__(self, other):
        return Scalar(self.tape, self.value + other.value, [(self, 1.0), (other, 1.0)])

    def __sub__(self, other):
        return Scalar(self.tape, self.value - other.value, [(self, 1.0), (other, -1.0)])

    def __mul__(self, other):
        return Scalar(
            self.tape, self.value * other.value, [(self, other.value), (other, self.value)]
        )

    def exp(self):
        return Scalar(self.tape, np.exp(self.value), [(self, np.exp(self.value))])

    def log(self):
        return Scalar(self.tape, np.log(self.value), [(self, 1 / self.value)])


example_tape = []
u, v = Scalar(example_tape, 3.0), Scalar(example_tape, 4.0)
result = u * v + u
for index, node in enumerate(example_tape):
    print(index, node)

# %% [markdown]
# ### Exercise: the backward pass
#
# Let $g_i$ be the derivative of the last node with respect to node $i$. For the last node itself it is 1.
# Any other node affects the result through each node $k$ that uses it, so by the chain rule
#
# $$g_i = \sum_{k \text{ that use } i} g_k \, \frac{\partial (\text{node } k)}{\partial (\text{node } i)}.$$
#
# A node's inputs always come before it on the tape. In which order must you visit the nodes, so that each
# $g_k$ is complete before you use it? For the tape above, the result is $(5, 3, 1, 1)$.


# %%
def backpropagate(tape):
    """The derivative of the last node with respect to every node.

    tape: a list of n nodes. Each is a list of pairs (input index, local derivative), and may be empty.
    Returns an array of shape (n,).
    """
    ### BEGIN SOLUTION
    gradients = np.zeros(len(tape))
    gradients[-1] = 1.0
    for index in reversed(range(len(tape))):
        for input_index, derivative in tape[index]:
            gradients[input_index] += gradients[index] * derivative
    return gradients
    ### END SOLUTION


# %%
check(backpropagate)

# %% [markdown]
# We record the logistic cross-entropy of one example, $\log(1 + e^z) - tz$, and let your function
# differentiate it. Nothing on the tape mentions $\sigma$.


# %%
@put_to_work
def differentiate_logistic_loss(backpropagate):
    x, t, w, b = np.array([2.0, -1.0, 0.5]), 1.0, np.array([0.3, 0.8, -0.4]), 0.1
    tape = []
    weights = [Scalar(tape, value) for value in w]  # nodes 0, 1 and 2
    z = Scalar(tape, b)
    for weight, feature in zip(weights, x):
        z = z + weight * Scalar(tape, feature)
    loss = (Scalar(tape, 1.0) + z.exp()).log() - Scalar(tape, t) * z

    show(loss=loss.value, from_the_tape=backpropagate(tape)[:3])
    show(from_notebook_11=(ll.sigmoid(w @ x + b) - t) * x)


# %% [markdown]
# That is $(y - t)\,\mathbf{x}$, with no derivation. One backward pass gives the derivative for every
# weight, at about the cost of computing the loss, whereas finite differences need another evaluation for
# each weight. In PyTorch the nodes hold arrays, `loss.backward()` is your function, and `w.grad` holds the
# result. The update that follows is the stochastic gradient descent of notebook 13.
#
# ## Summary
#
# - An estimator has `fit` and `predict`, and a transformer has `fit` and `transform`. What they learn is
#   stored in attributes such as `coef_`.
# - `Ridge` and `LogisticRegression` sum the losses, so their `alpha` is not our $\lambda$.
#   `LogisticRegression` is penalized by default.
# - A `ColumnTransformer` preprocesses each group of columns, and a `Pipeline` joins it to the model.
# - Pass the whole pipeline to `cross_val_score` or `GridSearchCV`, so that no step is fitted on a
#   validation fold. Use the test data once, afterward.
# - Metrics take the targets first, and a `scoring` is always maximized.

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **The cost of `Ridge`**, for $\mathbf{X}$ of shape $(N, D)$, $\mathbf{w}$ of shape $(D,)$ and
# $\mathbf{t}$ of shape $(N,)$:
#
# $$\|\mathbf{X}\mathbf{w} + b - \mathbf{t}\|^2 + \texttt{alpha}\, \|\mathbf{w}\|^2$$
#
# **The cost of `LogisticRegression`**, for probabilities $\mathbf{Y}$ and one-hot targets $\mathbf{T}$ of
# shape $(N, K)$, and $\mathbf{W}$ of shape $(K, D)$:
#
# $$-\sum_{i, k} T_{ik} \log Y_{ik} + \frac{\texttt{alpha}}{2} \|\mathbf{W}\|^2$$
#
# **Converting the penalty** of either model from our $\lambda$, with $N$ training examples:
#
# $$\texttt{alpha} = N\lambda, \qquad \texttt{C} = \frac{1}{N\lambda}$$
#
# **The default regression metric**, for predictions $\mathbf{y}$ and targets $\mathbf{t}$ of shape $(N,)$,
# where $\bar{t}$ is the mean target:
#
# $$R^2 = 1 - \frac{\|\mathbf{y} - \mathbf{t}\|^2}{\|\mathbf{t} - \bar{t}\|^2}$$

# %% [markdown]
# ## Further reading
#
# - The scikit-learn *User Guide*, "Pipelines and composite estimators" and "Common pitfalls and
#   recommended practices": more ways to combine steps, and more examples of data leakage.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 7.10.2: feature
#   selection before cross-validation.
# - I. Goodfellow, Y. Bengio and A. Courville, *Deep Learning*, section 6.5: backpropagation, for arrays.

# %%
progress("18_scikit_learn")
