# %% [markdown]
# # 17. Project: which rodent is this?
#
# Since 1977, ecologists near Portal, Arizona, have trapped, measured and released the small animals on 24
# plots of desert. Naming the species takes a trained eye. **Can a model name it from the rest of the
# field sheet?** You have the records up to 1999, as they were published. Your model will be tested on the
# years 2000 to 2002, which are not in your file.
#
# **After this notebook you can**
#
# - recognise data leakage in a table, and encode its missing values and categorical features;
# - see what a classifier's accuracy hides;
# - notice distribution shift in the class proportions, and correct for it;
# - optionally, search for leaks by evaluating each column alone.
#
# **Time:** about 75 minutes for the core, and 60 more for gold and the optional sections.
# **You need:** notebooks 11 to 13 and 15, and the pandas of [notebook 16](16_project_regression.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import lecturelib as ll
from lecturelib.drawing import style  # gives plots the course's colors
from lecturelib.notebook import check, hint, progress, put_to_work, show

# %% [markdown]
# ## 1. Meet the table
#
# The data are the Portal Project Teaching Database, by Morgan Ernest, James Brown, Thomas Valone and
# Ethan White (licence CC0).

# %%
records = pd.read_csv(ll.datasets.rodents_file())
show(rows=len(records))
overview = {
    "an example": records.iloc[100],
    "distinct": records.nunique(),
    "missing": records.isna().sum(),
}
print(pd.DataFrame(overview).to_string())

# %% [markdown]
# | column | meaning |
# |---|---|
# | `record_id`; `month`, `day`, `year` | a running number; the date |
# | `plot_id`, `plot_type` | the plot, and what its fence keeps out. A "Krat" is a kangaroo rat |
# | `species_id` | the code that the ecologist wrote down: **the target** |
# | `sex`, `hindfoot_length`, `weight` | noted in the field; millimetres and grams |
# | `genus`, `species`, `taxa` | the two parts of the Latin name, and the kind of animal, from a list of the codes |
#
# The traps also caught birds, rabbits and many rare rodents. We keep six species.
#
# | code | species | code | species |
# |---|---|---|---|
# | DM | Merriam's kangaroo rat | DO | Ord's kangaroo rat |
# | PB | Bailey's pocket mouse | PP | desert pocket mouse |
# | OT | southern grasshopper mouse | PE | cactus mouse |
#
# The model is for the future, so we validate on the last two years. That also keeps most repeated catches
# of one animal on the same side. Our metric is accuracy, and the baseline always names the commonest
# species of the training rows.

# %%
species = ["DM", "DO", "OT", "PB", "PE", "PP"]
animals = records[records["species_id"].isin(species)]
train, validation = animals[animals["year"] < 1998], animals[animals["year"] >= 1998]
t_train, t_val = np.array(list(train["species_id"])), np.array(list(validation["species_id"]))
baseline = np.mean(t_val == train["species_id"].mode()[0])
show(2, train=len(train), validation=len(validation), baseline=baseline)

# %% [markdown]
# ### Plot it yourself
#
# Draw two pictures of the training rows, with labelled axes and a legend.
#
# 1. Weight against the length of the hind foot, with a colour for each species. Loop over
#    `train.groupby("species_id")`, which gives each code with its rows. Which species will be confused?
# 2. Each species' proportion of the catch against the year, from `shares`. Is one year like another?

# %%
shares = pd.crosstab(train["year"], train["species_id"], normalize="index")  # a row for each year
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# for (code, rows), marker in zip(train.groupby("species_id"), "o^svDx"):
#     plt.scatter(rows["hindfoot_length"], rows["weight"], s=8, alpha=0.4, marker=marker, label=code)
# plt.xlabel("hind foot (mm)")
# plt.ylabel("weight (g)")
# plt.legend()
# plt.show()
#
# for code, marker in zip(species, "o^svDx"):
#     plt.plot(shares.index, shares[code], marker=marker, label=code)
# plt.xticks(range(1977, 1998, 4))
# plt.xlabel("year")
# plt.ylabel("proportion of the catch")
# plt.legend(ncols=3)
# plt.show()
# ```
#
# The two kangaroo rats lie almost on top of each other, and so do the grasshopper mouse and the cactus
# mouse. The proportions drift, and Bailey's pocket mouse does not appear at all until 1995.
#
# </details>
#
# ## 2. Search for data leakage
#
# Ask of each column when it is filled in, and what it could say about a new animal. `record_id` is
# different in every row, so a model could only memorise it. `species` is the target under another
# name: it would be perfectly accurate, even on the validation years. That is data leakage. (In
# section 8 you can evaluate each column alone.)
#
# ### Question: the genus
#
# Some of our species share a genus, so a prediction from `genus` alone is imperfect. But it beats the
# baseline, in the validation years too. May the model use it?
#
# - **(a)** Yes, because it leaves a choice between two species.
# - **(b)** Yes, because it does well on the validation years too.
# - **(c)** No, because a linear model would put its categories in an order.
# - **(d)** No, because it is known only once the species is.

# %%
### BEGIN SOLUTION
genus_verdict = "d"
### END SOLUTION

# %%
check(genus_verdict=genus_verdict)

# %% [markdown]
# ## 3. From a table to a matrix
#
# ### Exercise: encode any table
#
# In notebook 16 you dealt with one column at a time. Now write the function that you would take to
# any project: it is told which columns are numeric and which are categorical features, does the
# imputation of missing values and the one-hot encoding, and returns $\mathbf{X}$. Whatever it learns,
# it learns from `known`, so that any `rows` get the same columns with the same meanings.
#
# For a column `s`, `s.dropna().unique()` gives its distinct values, without NaN.


# %%
def encode_table(rows, known, numbers, words):
    """The design matrix of `rows`. Each table is a dictionary of columns: use pd.DataFrame(...).

    For each name in `numbers`, in order, two columns: the values, imputed with known's median;
    then the missing indicator, which is 1 where the value was missing, and else 0.
    After those, for each name in `words`, its one-hot encoding: a 0/1 column for each category that
    `known` has there, in sorted order. A missing or unknown category is 0 in all of them.
    Returns an array of floats, with one row for each of `rows`.
    """
    ### BEGIN SOLUTION
    rows, known, columns = pd.DataFrame(rows), pd.DataFrame(known), []
    for name in numbers:
        columns += [rows[name].fillna(known[name].median()), rows[name].isna()]
    for name in words:
        columns += [rows[name] == category for category in sorted(known[name].dropna().unique())]
    return np.column_stack(columns).astype(float)
    ### END SOLUTION


# %%
check(encode_table)

# %% [markdown]
# Softmax regression now gets your matrix, once with the two missing indicators and once without.
#
# **Predict first:** few rows have missing values. Can two columns that are nearly always 0 matter?

# %%
measured = ["hindfoot_length", "weight"]
fit_options = {
    "features": ll.Standardize(),
    "loss": ll.SoftmaxCrossEntropy(),
    "regularizer": ll.L2(1e-3),
}


# %%
@put_to_work
def compare_with_indicators(encode_table):
    known = train.iloc[::5].to_dict("list")
    X = encode_table(known, known, measured, [])
    X_val = encode_table(validation.to_dict("list"), known, measured, [])
    show(2, missing_foot=X[:, 1].mean(), missing_weight=X[:, 3].mean())
    show(imputed_foot=X_val[X_val[:, 1] == 1, 0].mean())
    for name, columns in {"imputed only": [0, 2], "with indicators": [0, 1, 2, 3]}.items():
        y = ll.fit(X[:, columns], known["species_id"], **fit_options).predict(X_val[:, columns])
        print(f"{name:<18} validation accuracy = {ll.accuracy(y, t_val):.2f}")


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# They matter a great deal. The median foot is a kangaroo rat's, so imputation creates mice with a
# rat's feet, far on the wrong side of any sensible boundary. Cross-entropy penalizes confident errors
# heavily, so those few rows distort the whole fit. The indicators give the model another way to
# account for them.
#
# </details>
#
# ## 4. What accuracy hides
#
# ### Exercise: recall of each class
#
# Under class imbalance, one number for six species can hide a species that is never named. For each
# class, find what fraction of its animals the model names correctly. This is the class's **recall**, or
# sensitivity.


# %%
def share_found(y, t, classes):
    """The recall of each class: the fraction of its examples that are predicted correctly.

    y, t: (N,) arrays of predicted and true labels. classes: a list of K labels, each of which
    occurs in t. Returns K numbers, in the order of `classes`.
    """
    ### BEGIN SOLUTION
    return np.array([np.mean(y[t == name] == name) for name in classes])
    ### END SOLUTION


# %%
check(share_found)

# %% [markdown]
# We measure the recalls of a simple model, which uses only the rows with both measurements.

# %%
complete, complete_val = train.dropna(subset=measured), validation.dropna(subset=measured)
simple_model = ll.fit(complete[measured].iloc[::5], complete["species_id"].iloc[::5], **fit_options)
t_complete = np.array(list(complete_val["species_id"]))


# %%
@put_to_work
def plot_recalls(share_found):
    y = np.array(list(simple_model.predict(complete_val[measured])))
    recall = share_found(y, t_complete, species)
    show(2, accuracy=ll.accuracy(y, t_complete), recall=recall)

    plt.figure(figsize=(5.5, 2.8))
    plt.bar(species, recall)
    plt.xlabel("true species")
    plt.ylabel("recall")
    plt.show()


# %% [markdown]
# The recall of class $k$ is $\mathrm{TP}_k / (\mathrm{TP}_k + \mathrm{FN}_k)$. Its mean over the
# classes is called the **balanced accuracy**, since a rare class counts as much as a common one.
#
# ### Question: Ord's kangaroo rat
#
# Why is the recall of Ord's kangaroo rat, DO, so low?
#
# - **(a)** It looks like a species that is far commoner.
# - **(b)** It is masked by the classes on either side.
# - **(c)** A straight boundary is too stiff to fit round it.
# - **(d)** There are too few examples to learn its shape.

# %%
### BEGIN SOLUTION
ord_s_goes_missing = "a"
### END SOLUTION

# %%
check(ord_s_goes_missing=ord_s_goes_missing)

# %% [markdown]
# ## 5. Your model
#
# ### Exercise: name the species
#
# Write one function that learns from the rows `known`, and predicts the rows `new`. The features, the
# loss, the regularizer and the optimizer are up to you. You may use your own functions and anything in
# `ll`. Learn only from `known`, and not from the notebook's tables.
#
# The check hands it every eighth row of `animals` as `known`, and animals of the same six species from
# 2000 to 2002 as `new`. These have no `species_id`, `genus` or `species`. Bronze earns the points.
#
# | level | accuracy on the unseen years |
# |---|---|
# | bronze | at least 0.82 |
# | silver | at least 0.85 |
# | gold | at least 0.865 |
#
# Change one thing at a time, and keep it if the validation accuracy rises. The grader allows 5 seconds
# for two runs, so do not search for $\lambda$ inside the function: try values yourself, and write in the
# best. If you want gold, work through section 7 before you test.
#
# Do not make `year` or `record_id` a feature, even if validation rewards it. Every new row lies
# beyond the known ones in both, so the model would extrapolate, as in notebook 2. A trend that holds
# for the two validation years need not hold for the three after them.


# %%
def predict_species(known, new):
    """Learn from `known`, and predict the species_id of each row of `new`, in order.

    Each is a dictionary of columns, which pd.DataFrame(...) turns into a table. Both may have
    missing values. Returns one code, such as "DM", for each row of `new`.
    """
    ### BEGIN SOLUTION
    known, numbers = pd.DataFrame(known), ["hindfoot_length", "weight"]
    model = ll.fit(
        encode_table(known, known, numbers, []),
        known["species_id"],
        features=ll.Standardize(),
        loss=ll.SoftmaxCrossEntropy(),
        regularizer=ll.L2(1e-5),
    )
    recent_rows = known[known["year"] >= known["year"].max() - 1]
    old, recent = (
        np.array([np.mean(rows["species_id"] == code) for code in model.classes])
        for rows in (known, recent_rows)
    )
    Y = model.predict_proba(encode_table(new, known, numbers, []))
    return model.classes[(Y * recent / old).argmax(axis=1)]
    ### END SOLUTION


# %% [markdown]
# Run the next cell after each change. It evaluates your function on the **validation** years. Expect
# the test accuracy to differ by a few hundredths, in either direction.


# %%
@put_to_work
def evaluate_on_validation(predict_species):
    new = validation.drop(columns=["species_id", "genus", "species"])
    y = predict_species(train.iloc[::7].to_dict("list"), new.to_dict("list"))
    show(3, validation_accuracy=ll.accuracy(y, t_val), baseline=baseline)
    print(pd.crosstab(t_val, np.array(y), rownames=["true"], colnames=["predicted"]).to_string())


# %% [markdown]
# When you have finished choosing, run the check. That is your **test**. If you run it after every change,
# the test years steer your choices, and their accuracy is no longer a fair estimate.

# %%
check(predict_species)

# %% [markdown]
# ### In your own words
#
# Write five or six sentences for the leader of the field team. Say what your model uses and what you left
# out, how accurate it is beside the baseline, how you measured that, and which of its answers a person
# should check. What could make it worse in ten years' time?

# %% [markdown]
# **Your answer (`species_report`):**
#
# ### BEGIN SOLUTION
# The model names one of six species from the hind foot and the weight, and allows for which species
# have been common recent_rows. It leaves out the genus and the Latin name, which are filled in only
# after someone has identified the animal. I made my choices on 1998 and 1999, and tested it once on
# 2000 to 2002, where it was right for 87% of the animals, against 17% for always naming the species
# that used to be commonest. It calls most of Ord's kangaroo rats Merriam's, and confuses the cactus
# mouse with the grasshopper mouse, so a person should check those, and any animal that was not
# measured. It can name only these six, so a newcomer, as Bailey's pocket mouse was in 1995, would be
# given a wrong name with no warning. It should be refitted as the shares of the species change.
# ### END SOLUTION

# %% [markdown]
# ## 6. The same in scikit-learn
#
# scikit-learn has a *transformer* for each step of your `encode_table`. Each learns from the rows given
# to `fit`, and applies that to the rows given to `transform`.


# %%
@put_to_work
def compare_with_sklearn(encode_table):
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    known, rows = train.iloc[::5], validation
    X = encode_table(rows.to_dict("list"), known.to_dict("list"), ["weight"], ["plot_type"])
    imputer = SimpleImputer(strategy="median", add_indicator=True).fit(known[["weight"]])
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(known[["plot_type"]])
    X_sklearn = np.hstack(
        [imputer.transform(rows[["weight"]]), encoder.transform(rows[["plot_type"]])]
    )
    show(3, your_column_means=X.mean(axis=0), sklearn_column_means=X_sklearn.mean(axis=0))
    show(matrices_are_equal=np.array_equal(X, X_sklearn))


# %% [markdown]
# By default `SimpleImputer` uses the mean and adds no indicator, and `OneHotEncoder` raises an error for
# an unknown category. It also gives a missing category a column of its own, if it saw one in training.
# [Notebook 18](18_scikit_learn.ipynb) joins these steps and a model into one pipeline.
#
# That is the end of the core.
#
# ## 7. When the class proportions change (optional)
#
# A classifier learns two things at once: what each class looks like, and how common it is. Bailey's
# pocket mouse looks as it always did, but it was rare over the training years as a whole, and then
# became common. This kind of distribution shift is **prior shift**, or label shift. We can correct
# for it without fitting again.
#
# ### Exercise: new priors
#
# Write $\pi_k$ for the proportion of class $k$ in the training rows, its **prior probability**, and $\pi'_k$
# for its prior now.
#
# 1. By Bayes' rule, as in notebook 11, the model's $y_k$ is proportional to a product of two things.
#    Which?
# 2. One of them has not changed. Express it with $y_k$ and $\pi_k$, up to a factor that all classes
#    share.
# 3. Find the new probabilities. What fixes that factor?
#
# <details>
# <summary>Compare your steps 1 and 2</summary>
#
# $y_k \propto p(\mathbf{x} \mid t = k)\, \pi_k$, so $p(\mathbf{x} \mid t = k) \propto y_k / \pi_k$.
#
# </details>


# %%
def with_new_shares(Y, old_shares, new_shares):
    """The probabilities that the model would give if the class priors were `new_shares`.

    Y: (N, K), probabilities. old_shares: (K,), all positive. new_shares: (K,).
    Returns probabilities of shape (N, K).
    """
    ### BEGIN SOLUTION
    weighted = Y * new_shares / old_shares
    return weighted / weighted.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
check(with_new_shares)

# %% [markdown]
# You have derived the correction
#
# $$y'_k = \frac{y_k\, \pi'_k / \pi_k}{\sum_m y_m\, \pi'_m / \pi_m}.$$
#
# We may not use the validation labels to find the new priors. We estimate them from the last training
# year.


# %%
@put_to_work
def correct_for_prior_shift(with_new_shares):
    old = complete["species_id"].value_counts(normalize=True)[species].to_numpy()
    Y = simple_model.predict_proba(complete_val[measured])
    adjusted = with_new_shares(Y, old, shares.loc[1997].to_numpy())
    show(3, mean_sum_of_a_row=adjusted.sum(axis=1).mean())

    plt.figure(figsize=(5.5, 3))
    plt.bar(
        species,
        [np.mean(t_complete == code) for code in species],
        color=style.GREY,
        alpha=0.4,
        label="true",
    )
    for name, marker, Y_model in [("before", "o", Y), ("after", "^", adjusted)]:
        print(
            f"{name:<7} accuracy = {ll.accuracy(simple_model.classes[Y_model.argmax(axis=1)], t_complete):.2f}"
        )
        plt.plot(species, Y_model.mean(axis=0), marker, label=f"mean probability {name}")
    plt.xlabel("species")
    plt.ylabel("proportion in the validation years")
    plt.ylim(0, 0.6)
    plt.legend()
    plt.show()


# %% [markdown]
# Bailey's pocket mouse now gets about its true proportion, and the accuracy rises. The correction is only
# as good as our estimate of the priors: Merriam's kangaroo rat now gets too little.
#
# ## 8. Evaluate each column alone (optional)
#
# A quick way to find a leak is to ask how well each column does alone.
#
# ### Exercise: a prediction from one column
#
# Make a look-up table. For each value that the column takes in the training rows, find the commonest
# label among those rows. Loops and a dictionary will do. So will some new pandas, where `s` and `r` are
# Series, which `pd.Series(a_list)` makes:
#
# | to get | write |
# |---|---|
# | the commonest value, the first in the alphabet if they tie | `s.mode()[0]` |
# | a table that counts each pair of values | `pd.crosstab(s, r)` |
# | for each row of a table, the name of its largest column | `.idxmax(axis=1)` |


# %%
def guess_from_one_column(values, labels, new_values):
    """For each new value, the commonest label among the training rows that have that value.

    values, labels: lists of N entries, none missing. new_values: a list of N_new.
    A value that was never seen gets the commonest label of all. In a tie, take the label that
    comes first in the alphabet. Returns N_new labels.
    """
    ### BEGIN SOLUTION
    counts = pd.crosstab(pd.Series(values), pd.Series(labels))
    table, majority_label = counts.idxmax(axis=1).to_dict(), counts.sum().idxmax()
    return [table.get(value, majority_label) for value in new_values]
    ### END SOLUTION


# %%
check(guess_from_one_column)

# %% [markdown]
# **Predict first:** on the validation rows, which will do best alone: `weight`, `hindfoot_length` or
# the leaking `genus`?


# %%
@put_to_work
def evaluate_columns(guess_from_one_column):
    names = ["record_id", "sex", "plot_id", "weight", "hindfoot_length", "genus", "species"]
    seen, unseen = train.iloc[::20], validation.iloc[::4]  # samples, for speed
    accuracies = {"training": [], "validation": []}
    for name in names:
        values = list(seen[name].fillna("missing").astype(str))
        for part, rows in {"training": seen, "validation": unseen}.items():
            new_values = list(rows[name].fillna("missing").astype(str))
            y = guess_from_one_column(values, list(seen["species_id"]), new_values)
            accuracies[part].append(ll.accuracy(y, rows["species_id"]))
        print(f"{name:<16}", *(f"{part} {accuracies[part][-1]:.2f} " for part in accuracies))

    plt.figure(figsize=(4.8, 3))
    plt.plot(accuracies["training"], names, "o", fillstyle="none", markersize=9, label="training")
    plt.plot(accuracies["validation"], names, "s", markersize=5, label="validation")
    plt.xlabel("accuracy from that column alone")
    plt.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The hind foot does best, at 0.78 against 0.65 for `genus`, so a leak need not stand out. `record_id`
# is different in every row, so the table memorises the training labels and knows nothing of new rows.
# Validation exposes that. `species` is the target under another name, and validation does not expose
# it: it is perfect there too.
#
# </details>
#
# ## 9. Your own table (optional)
#
# Save a spreadsheet beside this notebook as a CSV or `.xlsx` file, with a row of column names, and
# change the four arguments below. The cells only read your file. Until you change them, they use the
# table of notebook 16, and predict the airport from its weather.
#
# Ask the two questions of this project first. Which columns will be unknown when you need the prediction?
# Which rows belong together?

# %%
mine = None
try:
    mine = ll.datasets.read_dataframe(
        ll.datasets.weather_file(),  # for example "mine.csv"
        target="origin",  # the column of classes
        exclude=["year", "time_hour"],  # leaks and identifiers; or []
        group="month",  # rows with the same value stay on one side of the split; or None
    )
except ValueError as error:
    print(error)
else:
    *my_inputs, my_target = mine.columns  # the target is the last column
    numeric_columns = [name for name in my_inputs if mine[name].dtype == float]
    categorical_columns = [name for name in my_inputs if name not in numeric_columns]
    print("Numeric features:", numeric_columns, "\nCategorical features:", categorical_columns)
    print("Rows with no target, which are dropped:", mine[my_target].isna().sum())

# %% [markdown]
# `read_dataframe` is `pd.read_csv` with checks. It finds the separator and the decimal mark, and keeps
# missing values as NaN. The `group` column becomes the **index**, which labels the rows, so it is not a
# feature. If a column cannot be read, the message gives the line of the file, and a call that you can
# copy over the one above. Then your functions build a first model, from at most 5,000 rows.


# %%
@put_to_work
def model_my_table(encode_table, share_found):
    if mine is None:
        print("No table was read. Follow the message under the cell above.")
        return
    if mine[my_target].nunique() > 50:
        print(f"{my_target!r} has over 50 distinct values. To predict a number, use notebook 16.")
        return
    rows = mine.dropna(subset=my_target)
    rows = rows.iloc[np.random.default_rng(0).permutation(len(rows))[:5000]]
    is_val = pd.factorize(rows.index, use_na_sentinel=False)[0] % 4 == 0
    known = rows[~is_val].dropna(axis=1, how="all")  # an empty column has no median
    t = np.array([str(label) for label in rows[my_target]])
    if len(set(t[~is_val])) < 2 or len(known.columns) < 2:
        print("The training rows need two classes and a feature. Add rows, or change the group.")
        return
    numbers, words = (
        [name for name in names if name in known]
        for names in (numeric_columns, categorical_columns)
    )
    X = encode_table(rows.to_dict("list"), known.to_dict("list"), numbers, words)

    y = ll.fit(X[~is_val], t[~is_val], **fit_options).predict(X[is_val])
    show(2, train=np.sum(~is_val), validation=np.sum(is_val))
    show(2, validation_accuracy=ll.accuracy(y, t[is_val]))
    show(2, baseline=np.mean(t[is_val] == pd.Series(t[~is_val]).mode()[0]))
    classes = sorted(set(t[is_val].tolist()))
    for name, recall in zip(classes, share_found(y, t[is_val], classes)):
        print(f"{name}: recall {recall:.0%}")


# %% [markdown]
# That is a validation accuracy. If you go on to compare many models, first set aside test rows too.
#
# ## 10. Two more questions (optional)
#
# ### Question: a broken run
#
# This run keeps only the complete rows, and trains by SGD. It is then tried on the validation years'
# catch from the plots that fence out kangaroo rats. In the confusion matrix, a row is a true species
# and a column is a predicted one, with the four mice first.

# %%
fenced = complete_val[complete_val["plot_type"].str.contains("Krat")]
scaled, scaled_fenced = (
    (part[measured] - part[measured].mean()) / part[measured].std() for part in (complete, fenced)
)
descent = ll.SGD(learning_rate=2.0, batch_size=100, epochs=20, warn=False)
broken = ll.fit(scaled, complete["species_id"], loss=ll.SoftmaxCrossEntropy(), optimizer=descent)

show(2, training_accuracy=ll.accuracy(broken.predict(scaled), complete["species_id"]))
predicted = broken.predict(scaled_fenced)
show(2, fenced_accuracy=ll.accuracy(predicted, fenced["species_id"]))
mice_first = ["PE", "OT", "PP", "PB", "DO", "DM"]
confusions = pd.crosstab(fenced["species_id"], predicted, colnames=["predicted"])
print(confusions.reindex(index=mice_first, columns=mice_first, fill_value=0).to_string())

# %% [markdown]
# What is the main cause?
#
# - **(a)** The model has no penalty, and overfits the training rows.
# - **(b)** The same animal would get different features in each table.
# - **(c)** SGD stopped too early, while the cost was still falling.
# - **(d)** SGD met the rows in order of date, and forgot the early ones.

# %%
### BEGIN SOLUTION
larger_than_they_are = "b"
### END SOLUTION

# %%
check(larger_than_they_are=larger_than_they_are)

# %% [markdown]
# ### Question: from notebook 13
#
# That run used mini-batches of 100 rows. With 400, what happens to the standard deviation of each
# mini-batch's gradient?
#
# - **(a)** It falls to a quarter.
# - **(b)** It stays about the same.
# - **(c)** It is roughly halved.
# - **(d)** It grows about twofold.

# %%
### BEGIN SOLUTION
quieter_batches = "c"
### END SOLUTION

# %%
check(quieter_batches=quieter_batches)

# %% [markdown]
# ## Summary
#
# - Validation exposes memorising, but not data leakage. Ask when each column is filled in.
# - Learn medians, vocabularies and scalings once, from the training rows, and use them for every table.
# - Imputation only estimates a missing value. Add missing indicators, so that the model can tell.
# - Under class imbalance, accuracy can hide a class that is never predicted. Look at each class's recall.
# - To predict the future, validate on the latest rows. Distribution shift may have changed the class
#   priors.

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Median imputation** of a numeric column $\mathbf{x}$, and its 0/1 missing indicator $\mathbf{m}$.
# Both are $(N,)$, and the median is learned from the training rows.
#
# $$\tilde x_i = \begin{cases} x_i & m_i = 0 \\ \operatorname{median}(\mathbf{x}_{\text{train}}) & m_i = 1 \end{cases}$$
#
# **Confusion matrix**, of shape $(K, K)$, from the one-hot targets $\mathbf{T}$ and the one-hot predicted
# classes $\hat{\mathbf{T}}$, both $(N, K)$.
#
# $$\mathbf{M} = \mathbf{T}^\top \hat{\mathbf{T}}$$
#
# **Recall of class $k$**, from row $k$ of the confusion matrix. The mean of the $K$ recalls is the
# balanced accuracy.
#
# $$\text{recall}_k = \frac{M_{kk}}{\sum_m M_{km}}$$
#
# **Correction for prior shift.** The probabilities $\mathbf{y}$, the training priors
# $\boldsymbol{\pi}$ and the new priors $\boldsymbol{\pi}'$ are each $(K,)$.
#
# $$y'_k = \frac{y_k\, \pi'_k / \pi_k}{\sum_m y_m\, \pi'_m / \pi_m}$$

# %% [markdown]
# ## Further reading
#
# - C. Bishop, *Pattern Recognition and Machine Learning*, section 1.5.4: what probabilities are good for,
#   including the correction for new priors.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 9.6: missing
#   values, and when they are not missing at random.

# %%
progress("17_project_classification")
