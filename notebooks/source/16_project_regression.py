# %% [markdown]
# # 16. Project: a broken humidity sensor
#
# Until now every table has come to you clean, with its features chosen. This one comes as it was
# published, with missing values, text and at least one impossible number.
#
# New York's three airports report the weather every hour. Suppose that a station's humidity sensor
# fails. **How well can you estimate the relative humidity from its other instruments?** Your model
# will be evaluated on weeks that are not in your file.
#
# **After this notebook you can**
#
# - load and inspect a table with pandas;
# - split rows that belong together, and find a column that leaks the target;
# - impute missing values, and encode categorical and cyclic features;
# - choose a model on validation data, test it once, and report the result;
# - optionally, plot columns, and compare two splits.
#
# **Time:** about 75 minutes for the core, and 65 more for silver, gold and the optional sections.
# **You need:** notebooks 0 to 6. We explain the pandas.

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
# A NumPy array holds values of one type. A pandas **DataFrame** is a table whose columns have names, and
# each column has its own type. The data are the `weather` table of Hadley Wickham's *nycflights13*,
# which took them from the Iowa Environmental Mesonet (license CC0).

# %%
weather = pd.read_csv(ll.datasets.weather_file())
show(rows=len(weather))
print(weather.head(3).round(1).T.to_string())  # the first three rows, transposed

# %% [markdown]
# | column | meaning |
# |---|---|
# | `origin` | the airport: EWR, JFK or LGA |
# | `year`, `month`, `day`, `hour` | local time. `time_hour` is the same moment in universal time |
# | `temp` | temperature, in °F |
# | `dewp` | dew point, in °F: the temperature at which dew would form. It comes from the humidity sensor |
# | `humid` | relative humidity, in per cent: **the target** |
# | `wind_dir`, `wind_speed`, `wind_gust` | degrees clockwise from north; miles an hour |
# | `precip`, `pressure`, `visib` | rain or snow, in inches; millibars; visibility, in miles |
#
# A **missing value** is an entry that was not recorded, and pandas marks it with `NaN`, "not a
# number". First count the missing values and read the minimum and maximum of each
# column. Could they all be true?

# %%
overview = weather.describe().T[["min", "50%", "max"]]
print(overview.assign(missing=weather.isna().sum()).round(1).to_string())

# %% [markdown]
# This is all the pandas that you need. One column is called a **Series**, and does
# arithmetic as an array does.
#
# | to get | write |
# |---|---|
# | one column; several | `weather["temp"]`; `weather[["temp", "visib"]]` |
# | a **mask**, True or False for each row | `weather["temp"] < 32`; `weather["pressure"].isna()` |
# | both masks; either; the opposite | `(a) & (b)`; `(a) \| (b)`; `~(a)` |
# | the rows where a mask is True; how many | `weather[mask]`; `mask.sum()` |
# | a summary that skips missing values | `.mean()`, `.median()`, `.value_counts()` |
# | a summary for each group | `weather.groupby("origin")["temp"].mean()` |
# | a copy with missing values replaced; with NaN where a mask is False | `.fillna(0)`; `.where(mask)` |
# | a NumPy array | `.to_numpy()` |

# %%
freezing = weather[(weather["temp"] < 32) & (weather["origin"] == "JFK")]
show(3, freezing_hours_at_jfk=len(freezing), mean_humidity=freezing["humid"].mean())

# %% [markdown]
# ### Question: where are values missing?
#
# How many rows of `weather` have some rain or snow, but no pressure?

# %%
### BEGIN SOLUTION
wet_hours_without_pressure = 710
### END SOLUTION

# %%
check(wet_hours_without_pressure=wet_hours_without_pressure)

# %% [markdown]
# ## 2. Split before you look further
#
# A row with no target can be used neither to train nor to test, so we drop it. Then we need validation rows. Until
# now we have shuffled, but the weather at three o'clock is much like the weather at two. After a
# shuffle nearly every validation row has a training row an hour away, so a model could have a low
# error just by memorizing. A broken sensor stays broken for days, so we hold out whole weeks.
# **Split the way the model will be used.** (Section 7 measures the difference.)
#
# No split of one year's table protects against **distribution shift**: a difference between the
# data that a model was trained on and the data that it is used on, such as another city or another
# season. We spread the validation weeks over the whole year, so that both sets cover every season.

# %%
labeled = weather.dropna(subset="humid")
day = (pd.to_datetime(labeled[["year", "month", "day"]]) - pd.Timestamp("2013-01-01")).dt.days
is_held_out = day // 7 % 4 == 2  # one week in every four
train, validation = labeled[~is_held_out], labeled[is_held_out]
show(train=len(train), validation=len(validation))

# %% [markdown]
# From here on we look only at `train`, and compare on `validation`. The test rows are other weeks,
# not in your file.
#
# ## 3. Compare the columns
#
# Which column helps most? We fit a plane to the temperature and one other column at a time. The
# **baseline** always predicts the training mean, $\bar{t}$. We compare by the RMSE, which is in the
# units of the target:
#
# $$\mathrm{RMSE} = \sqrt{\frac1N \sum_{i=1}^{N} \big(y^{(i)} - t^{(i)}\big)^2}.$$

# %%
show(3, baseline=np.sqrt(np.mean((validation["humid"] - train["humid"].mean()) ** 2)))
for column in ["hour", "precip", "visib", "dewp"]:
    plane = ll.fit(train[["temp", column]], train["humid"])
    error = ll.rms_error(plane.predict(validation[["temp", column]]), validation["humid"])
    print(f"temp and {column:<7} validation RMSE = {error:4.1f}")

# %% [markdown]
# ### Question: the dew point
#
# One column stands out. Read again what it is, and what the model is for. Should you use it?
#
# - **(a)** Yes, because it does well on weeks that were held out.
# - **(b)** No, because it is too correlated with the temperature.
# - **(c)** No, because it will be missing whenever the model is needed.
# - **(d)** Yes, but with a penalty to keep its weight small.

# %%
### BEGIN SOLUTION
dew_point_verdict = "c"
### END SOLUTION

# %%
check(dew_point_verdict=dew_point_verdict)

# %% [markdown]
# A column that holds what you could not know when you make the prediction leaks the target. Using
# it is a form of the data leakage of notebook 3, called **target leakage**. When an error is
# surprisingly low, look for one.
#
# ## 4. From columns to features
#
# `ll.fit` needs a number in every cell. Here are three standard steps of feature engineering.
#
# ### Exercise: imputation
#
# We could drop the rows with missing values, but new rows will have them too, and each needs a prediction.
# **Imputation** replaces each missing value with an estimate. Use the median of the **training**
# column, as for any other number that is learned from data. Also return a **missing indicator**: a
# second column that says which values were missing.
#
# In an array, `np.isnan(x)` finds them; `==` cannot, because NaN equals nothing. Any arithmetic with
# NaN gives NaN, so NumPy has summaries that skip it, such as `np.nanmean` and `np.nanmedian`.


# %%
def fill_gaps(x, x_train):
    """Impute the missing values of x with the median of x_train, and indicate where they were.

    x: (N,), x_train: (N_train,). Both are arrays, and may hold NaN. Do not change them.
    Returns (filled, was_missing), each of shape (N,). was_missing is 1 where x is NaN, else 0.
    """
    ### BEGIN SOLUTION
    missing = np.isnan(x)
    return np.where(missing, np.nanmedian(x_train), x), missing.astype(float)
    ### END SOLUTION


# %%
check(fill_gaps)

# %% [markdown]
# **Predict first:** which says more about the humidity: the pressure, or the fact that it is missing?


# %%
@put_to_work
def compare_value_and_indicator(fill_gaps):
    pressure = train["pressure"].to_numpy()
    X = np.column_stack(fill_gaps(pressure, pressure))
    X_val = np.column_stack(fill_gaps(validation["pressure"].to_numpy(), pressure))
    show(5, imputed_value=X_val[validation["pressure"].isna().to_numpy(), 0].mean())
    for name, columns in {"imputed pressure": [0], "was missing": [1]}.items():
        y = ll.fit(X[:, columns], train["humid"]).predict(X_val[:, columns])
        print(f"{name:<16} validation RMSE = {ll.rms_error(y, validation['humid']):.1f}")

    plt.figure(figsize=(5.5, 3))
    for indicator, name, line_style in [
        (0, "pressure reported", "-"),
        (1, "pressure missing", "--"),
    ]:
        counts, edges = np.histogram(train["humid"][X[:, 1] == indicator], bins=range(10, 105, 5))
        plt.plot(edges[:-1] + 2.5, counts, line_style, marker="o", markersize=4, label=name)
    plt.xlabel("humidity (%)")
    plt.ylabel("rows")
    plt.ylim(0, 1550)
    plt.legend(loc="upper left")
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# The indicator says more: the absence of a value can itself be informative. Pressure tends to go
# unreported in damp weather, so dropping those rows would have thrown away many of the wettest
# hours.
#
# </details>
#
# ### Exercise: one-hot encoding
#
# The airport is a **categorical feature**: its values are categories, with no order and no size. If
# we numbered the airports 0, 1 and 2, the model would have to put the second half way between the
# others. Instead, use **one-hot encoding**: each category gets a column of its own, with a 1 in the
# rows that belong to it. The list of categories, the **vocabulary**, comes from the training rows,
# so that a column means the same in every table.


# %%
def word_columns(words, vocabulary):
    """One-hot encoding: one 0/1 column for each category of the vocabulary, in its order.

    words: a list of N labels. vocabulary: a list of K distinct categories. A label that is not in
    the vocabulary, or is missing (None), gets a row of zeros. Returns an array of shape (N, K).
    """
    ### BEGIN SOLUTION
    return np.column_stack([pd.Series(words) == category for category in vocabulary]).astype(float)
    ### END SOLUTION


# %%
check(word_columns)

# %% [markdown]
# The three columns add up to 1, as the intercept's column does. That is perfect multicollinearity,
# so here we fit with no intercept. (A penalty, or dropping one column, also removes the problem.)
# Each coefficient is then one airport's mean humidity. JFK is the one by the ocean.


# %%
@put_to_work
def compare_the_airports(word_columns):
    airports = ["LGA", "EWR", "JFK"]
    model = ll.fit(word_columns(list(train["origin"]), airports), train["humid"], bias=False)
    means = train.groupby("origin")["humid"].mean()
    for airport, coefficient in zip(airports, model.w):
        print(f"{airport}: coefficient = {coefficient:.1f}, mean humidity = {means[airport]:.1f}")


# %% [markdown]
# ### Exercise: cyclic encoding
#
# A wind from 350° is almost a wind from 10°, and 23 o'clock is next to 0 o'clock, but as numbers they
# are far apart. **Cyclic encoding** maps each value to a point on the unit circle, and uses its two
# coordinates as features. The value 0 goes to the point $(1, 0)$, a quarter of the period goes to
# $(0, 1)$, and a whole period comes back to the start.


# %%
def on_a_circle(x, period):
    """Cyclic encoding: the coordinates of each value on the unit circle, with one turn per period.

    x: (N,), period: a positive number. Returns an array of shape (N, 2).
    """
    ### BEGIN SOLUTION
    angle = 2 * np.pi * x / period
    return np.column_stack([np.cos(angle), np.sin(angle)])
    ### END SOLUTION


# %%
check(on_a_circle)


# %%
@put_to_work
def compare_wind_encodings(on_a_circle):
    windy_rows = train[train["wind_dir"] > 0]  # 0 means calm, and north is 360
    direction, direction_grid = windy_rows["wind_dir"].to_numpy(), np.arange(0.0, 361, 5)
    linear_model = ll.fit(direction, windy_rows["humid"])
    cyclic_model = ll.fit(on_a_circle(direction, 360), windy_rows["humid"])
    means = windy_rows.groupby("wind_dir")["humid"].mean()

    plt.figure(figsize=(5.5, 3))
    plt.plot(means.index, means, "o", color=style.GREY, markersize=4, label="mean of the rows")
    plt.plot(direction_grid, linear_model.predict(direction_grid), "--", label="as a number")
    plt.plot(
        direction_grid,
        cyclic_model.predict(on_a_circle(direction_grid, 360)),
        label="cyclic encoding",
    )
    plt.xticks([0, 90, 180, 270, 360], ["north", "east", "south", "west", "north"])
    plt.xlabel("where the wind comes from")
    plt.ylabel("humidity (%)")
    plt.legend(loc="lower left")
    plt.show()


# %% [markdown]
# With a period $P$, the encoding is
#
# $$x \mapsto \big(\cos(2\pi x / P),\ \sin(2\pi x / P)\big).$$
#
# Wind from the ocean is damp, and wind from inland is dry. The straight line gives north two different
# answers; the cyclic encoding gives it one.
#
# ### Question: a broken run
#
# Here is a first try at a polynomial model. Its validation error is worse than the baseline's.

# %%
instruments = ["temp", "wind_speed", "visib"]
polynomial_model = ll.fit(train[instruments].fillna(0), train["humid"], features=ll.Polynomial(2))
for part_name, part in {"train": train, "validation": validation}.items():
    errors = (polynomial_model.predict(part[instruments].fillna(0)) - part["humid"]).abs()
    print(
        f"{part_name:<11} RMSE {(errors**2).mean() ** 0.5:5.0f}, median absolute error {errors.median():.0f}"
    )

# %% [markdown]
# What is the cause?
#
# - **(a)** The model has too many features, and overfits the training rows.
# - **(b)** A validation row holds an input far beyond the rest.
# - **(c)** The validation weeks come from a different season.
# - **(d)** The features were not standardized before the fit.

# %%
### BEGIN SOLUTION
one_wild_hour = "b"
### END SOLUTION

# %%
check(one_wild_hour=one_wild_hour)

# %% [markdown]
# ## 5. Your model
#
# ### Exercise: predict the humidity
#
# Write one function that learns from the rows `known`, and predicts the rows `new`.
# The method is up to you. You may use your own functions and anything in
# `ll`. Learn only from `known`, and not from the notebook's tables.
#
# The check hands it a fifth of the rows of your file as `known`, and rows from the missing weeks as
# `new`. These have no `humid` and no `dewp`. Bronze earns the points.
#
# | level | RMSE on the unseen weeks |
# |---|---|
# | bronze | at most 14 |
# | silver | at most 12 |
# | gold | at most 11.3 |
#
# Start with two columns and get that to run. Then change one thing at a time, and keep it if the
# validation error falls. The grader allows 5 seconds for two runs, so do not search for $\lambda$ inside
# the function: try values yourself, and write in the best.
#
# <details>
# <summary>A way to start</summary>
#
# ```python
# known, new = pd.DataFrame(known), pd.DataFrame(new)
#
# def build_features(rows):
#     columns = [rows["temp"], rows["visib"]]
#     columns += fill_gaps(rows["pressure"].to_numpy(), known["pressure"].to_numpy())
#     return np.column_stack(columns)
# ```
#
# Fit to `build_features(known)`, and predict `build_features(new)`. `hint(predict_humidity)` has
# ideas for each level.
#
# </details>


# %%
def predict_humidity(known, new):
    """Learn from `known`, and predict the humidity in each row of `new`, in order.

    Each is a dictionary of columns, which pd.DataFrame(...) turns into a table. Both may have
    missing values. Returns an array with one number for each row of `new`.
    """
    ### BEGIN SOLUTION
    known, new = pd.DataFrame(known), pd.DataFrame(new)

    def build_features(rows):
        rows = rows.assign(wind_speed=rows["wind_speed"].where(rows["wind_speed"] < 100))
        columns = [rows["precip"] > 0, rows["visib"] < 10]
        columns += [word_columns(list(rows["origin"]), ["JFK", "LGA"])]
        for name in ["temp", "visib", "precip", "pressure", "wind_speed"]:
            columns += [fill_gaps(rows[name].to_numpy(), known[name].to_numpy())[0]]
        for name, period in {"hour": 24, "month": 12, "wind_dir": 360}.items():
            columns += [on_a_circle(rows[name].fillna(known[name].median()).to_numpy(), period)]
        return np.column_stack([*columns, rows["pressure"].isna()])

    features = [ll.Standardize(), ll.Polynomial(2), ll.Standardize()]
    model = ll.fit(
        build_features(known), known["humid"], features=features, regularizer=ll.L2(0.02)
    )
    return model.predict(build_features(new)).clip(0, 100)
    ### END SOLUTION


# %% [markdown]
# Run the next cell after each change. It evaluates your function on the **validation** weeks, where
# the error can be a point or two higher than on the test weeks.


# %%
@put_to_work
def evaluate_on_validation(predict_humidity):
    new = validation.drop(columns=["humid", "dewp"])
    y = predict_humidity(train.iloc[::3].to_dict("list"), new.to_dict("list"))
    t = validation["humid"].to_numpy()
    show(3, validation_rmse=ll.rms_error(y, t), median_absolute_error=np.median(np.abs(y - t)))

    plt.figure(figsize=(4.5, 3.4))
    plt.plot(t, y, ".", markersize=3, markeredgewidth=0, alpha=0.3)
    plt.plot([10, 100], [10, 100], "--", color=style.GREY, label="a perfect prediction")
    plt.xlabel("true humidity (%)")
    plt.ylabel("predicted humidity (%)")
    plt.legend(loc="upper left")
    plt.show()


# %% [markdown]
# When you have finished choosing, run the check. That is your **test**. Nothing stops you from running it
# after every change, but then the test weeks steer your choices, and their error is no longer a fair
# estimate.

# %%
check(predict_humidity)

# %% [markdown]
# ### In your own words
#
# Write five or six sentences for the station's engineer. Say what your model uses and what you left out,
# how large its RMSE is beside the baseline's, how you measured that, and what distribution shift
# would make it unreliable. Mention one thing that you tried and what it did to the validation
# error.

# %% [markdown]
# **Your answer (`humidity_report`):**
#
# ### BEGIN SOLUTION
# The model estimates relative humidity from the other instruments, the airport, the hour and the month.
# It leaves out the dew point, which comes from the sensor that has failed, and treats winds above 100 mph
# as missing. I chose its features on whole weeks that it was not fitted to, since neighboring hours
# are too alike to test each other; adding products of features lowered that error by about one
# point. On further weeks, evaluated once, its RMSE was 11.1 percentage points, against 19.1 for
# always guessing the mean. It overestimates the driest hours, and it has seen only one year at
# three airports near one another. Any other climate is a distribution shift, so it should be
# validated again before it is used there.
# ### END SOLUTION

# %% [markdown]
# ## 6. The same in scikit-learn
#
# scikit-learn calls imputation and encoding steps **transformers**. `fit` learns from the training
# rows, and `transform` applies the result to any rows. Here they are beside your functions.


# %%
@put_to_work
def compare_with_sklearn(fill_gaps, word_columns):
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    imputer = SimpleImputer(strategy="median", add_indicator=True).fit(train[["pressure"]])
    imputed = fill_gaps(validation["pressure"].to_numpy(), train["pressure"].to_numpy())
    show(5, your_column_means=np.mean(imputed, axis=1))
    show(5, sklearn_column_means=imputer.transform(validation[["pressure"]]).mean(axis=0))

    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(train[["origin"]])
    new_rows = pd.DataFrame({"origin": ["LGA", "EWR", "BOS"]})
    show(your_encoding=word_columns(list(new_rows["origin"]), ["EWR", "JFK", "LGA"]))
    show(sklearn_encoding=encoder.transform(new_rows))


# %% [markdown]
# The defaults differ from ours. `SimpleImputer` uses the mean, and adds no missing indicator.
# `OneHotEncoder` sorts the categories, returns a sparse matrix (one that stores only its nonzero
# entries), and raises an error on a category
# that it has not seen, such as `BOS`. Both take a two-dimensional table, even for one column.
#
# That is the end of the core.
#
# ## 7. Why we split by weeks (optional)
#
# To see how much the split of section 2 matters, build a "model" that only memorizes.
#
# ### Exercise: the last reading
#
# For each new time, predict the target of the latest training row that comes before it.


# %%
def last_reading(times, t, new_times):
    """For each new time, the target at the latest of `times` that is earlier.

    times: (N,), increasing. t: (N,). new_times: (N_new,), each later than times[0] and equal to
    none of `times`. Returns an array of shape (N_new,).
    """
    ### BEGIN SOLUTION
    return t[np.searchsorted(times, new_times) - 1]
    ### END SOLUTION


# %%
check(last_reading)

# %% [markdown]
# We evaluate it at one airport, holding out a quarter of the rows in two ways: at random, and as
# whole weeks.
#
# **Predict first:** with whole weeks held out, will memorizing still beat the baseline?


# %%
@put_to_work
def compare_splits(last_reading):
    jfk = labeled["origin"] == "JFK"
    days, t = (day + labeled["hour"] / 24)[jfk].to_numpy(), labeled["humid"][jfk].to_numpy()
    at_random = np.random.default_rng(0).random(len(t)) < 0.25
    splits = {"at random": at_random & (days > 1), "whole weeks": is_held_out[jfk].to_numpy()}

    _, panels = plt.subplots(1, 2, figsize=(8, 2.8), sharey=True)
    for panel, (name, is_val) in zip(panels, splits.items()):
        y = last_reading(days[~is_val], t[~is_val], days[is_val])
        error, baseline = (
            ll.rms_error(y, t[is_val]),
            np.sqrt(np.mean((t[is_val] - t[~is_val].mean()) ** 2)),
        )
        print(f"{name:<12} RMSE {error:4.1f}, baseline {baseline:4.1f}")
        panel.plot(days[days < 21], t[days < 21], color=style.GREY, linewidth=1, label="humidity")
        panel.plot(days[is_val][days[is_val] < 21], y[days[is_val] < 21], ".", label="last reading")
        panel.set(title=f"Held out {name}", xlabel="day of the year")
    panels[0].set_ylabel("humidity (%)")
    panels[1].legend(loc="lower left", ncols=2)
    panels[1].set_ylim(0, 105)
    plt.show()


# %% [markdown]
# <details>
# <summary>What happens, and why</summary>
#
# With rows held out at random, memorizing looks excellent: nearly every one has a neighbor an hour
# away. With whole weeks held out it is worse than the baseline. A broken sensor stays broken for days,
# so the second error is the one that matters.
#
# </details>
#
# ## 8. A closer look at the columns (optional)
#
# ### Plot it yourself
#
# `by_hour` is the mean humidity at each hour of the day: a Series whose `.index` holds the hours. Draw it
# with `plt.plot(x, y)`, label the axes with `plt.xlabel` and `plt.ylabel`, and end with `plt.show()`.
# Then draw humidity against `visib` with `plt.scatter(x, y)`. Would a straight line suit either?

# %%
by_hour = train.groupby("hour")["humid"].mean()
# Your plot here.

# %% [markdown]
# <details>
# <summary>One way to draw it</summary>
#
# ```python
# plt.plot(by_hour.index, by_hour, "o-")
# plt.xlabel("hour")
# plt.ylabel("mean humidity (%)")
# plt.show()
#
# plt.scatter(train["visib"], train["humid"], s=4, alpha=0.1)
# plt.xlabel("visibility (miles)")
# plt.ylabel("humidity (%)")
# plt.show()
# ```
#
# Humidity is highest around dawn and lowest in the afternoon: a wave. Visibility is never reported above
# 10 miles, and at 10 the humidity can be almost anything. Below 10 the air is nearly always damp.
#
# </details>
#
# ### Question: from notebook 3
#
# You fit ridge regression without standardizing. Then you change the pressure from millibars to
# pascals, which multiplies it by 100, and fit again with the same $\lambda$. What happens?
#
# - **(a)** Its weight shrinks to match, and no prediction changes.
# - **(b)** It is penalized much more heavily than before.
# - **(c)** Every feature is penalized less heavily.
# - **(d)** It now escapes almost all of its penalty.

# %%
### BEGIN SOLUTION
pressure_in_pascals = "d"
### END SOLUTION

# %%
check(pressure_in_pascals=pressure_in_pascals)

# %% [markdown]
# ## 9. Your own table (optional)
#
# Save a spreadsheet beside this notebook as a CSV or `.xlsx` file, with a row of column names, and
# change the four arguments below. The cells only read your file. Until you change them, they use the
# table of notebook 17, and predict an animal's weight.
#
# Ask the two questions of this project first. Which columns will be unknown when you need the prediction?
# Which rows belong together?

# %%
my_table = None
try:
    my_table = ll.datasets.read_dataframe(
        ll.datasets.rodents_file(),  # for example "mine.csv"
        target="weight",  # a numeric column
        exclude=["record_id", "species_id", "species"],  # leaks and identifiers; or []
        group="year",  # rows with the same value stay on one side of the split; or None
    )
except ValueError as error:
    print(error)
else:
    *my_inputs, my_target = my_table.columns  # the target is the last column
    numeric_features = [name for name in my_inputs if my_table[name].dtype == float]
    categorical_features = [name for name in my_inputs if name not in numeric_features]
    print("Numeric features:", numeric_features, "\nCategorical features:", categorical_features)
    print("Rows with no target, which are dropped:", my_table[my_target].isna().sum())

# %% [markdown]
# `read_dataframe` is `pd.read_csv` with checks. It finds the separator and the decimal mark, and keeps
# missing values as NaN. The `group` column becomes the **index**, which labels the rows, so it is not a
# feature. If a column cannot be read, the message gives the line of the file, and a call that you can
# copy over the one above. Then your functions build a first model.


# %%
@put_to_work
def model_my_table(fill_gaps, word_columns):
    if my_table is None:
        print("No table was read. Follow the message under the cell above.")
        return
    if my_table[my_target].dtype != float:
        print(f"{my_target!r} is not numeric. To predict a class, use notebook 17.")
        return
    rows = my_table.dropna(subset=my_target)
    groups = pd.factorize(rows.index)[0]
    is_val = np.isin(groups, np.random.default_rng(0).permutation(np.unique(groups))[::4])
    usable = [name for name in my_inputs if rows[name][~is_val].notna().any()]
    if not usable:
        print("No training data are left. The table needs at least two groups of filled-in rows.")
        return

    columns = []
    for name in usable:
        if name in numeric_features:
            columns += fill_gaps(rows[name].to_numpy(), rows[name][~is_val].to_numpy())
        else:
            labels = rows[name].astype(object).fillna("(missing)")
            columns += [word_columns(list(labels), sorted(set(labels[~is_val])))]
    X, t = np.column_stack(columns), rows[my_target].to_numpy()

    model = ll.fit(X[~is_val], t[~is_val], features=ll.Standardize(), regularizer=ll.L2(0.01))
    show(3, train=np.sum(~is_val), validation=np.sum(is_val))
    show(3, validation_rmse=ll.rms_error(model.predict(X[is_val]), t[is_val]))
    show(3, baseline=np.sqrt(np.mean((t[is_val] - t[~is_val].mean()) ** 2)))


# %% [markdown]
# That is a validation error. If you go on to compare many models, first set aside test rows too.
#
# ## Summary
#
# - Check a table's missing values and extremes before you fit. One outlier can ruin a polynomial
#   model.
# - Split the way the model will be used, and keep rows that belong together on one side. The test
#   error holds only if there is no distribution shift.
# - Ask of each column whether you will have it when you need the prediction. If not, it is data
#   leakage.
# - Impute missing values and add indicators, one-hot encode categorical features, and give angles a
#   cyclic encoding. Learn the medians and the vocabulary from the training rows.
# - Choose on validation data, test once, and put a baseline beside the error.

# %% [markdown] tags=["key-formulas"]
# ## Key formulas
#
# **Root mean squared error (RMSE).** The predictions $\mathbf{y}$ and the targets $\mathbf{t}$ are
# $(N,)$, on held-out rows.
#
# $$\mathrm{RMSE} = \sqrt{\tfrac1N \|\mathbf{y} - \mathbf{t}\|^2}$$
#
# **Baseline.** Predict the mean of the *training* targets for every row; $\mathbf{1}$ is $(N,)$.
#
# $$\mathbf{y} = \bar{t}_{\text{train}} \, \mathbf{1}$$
#
# **Median imputation.** A column $\mathbf{x}$, $(N,)$, becomes two: the imputed column below, and a
# 0/1 missing indicator. $m$ is the median of the training column.
#
# $$x_i \leftarrow \begin{cases} m & \text{if } x_i \text{ is missing} \\ x_i & \text{otherwise} \end{cases}$$
#
# **One-hot encoding.** A categorical feature with the training categories $c_1, \dots, c_K$ becomes
# a matrix $\mathbf{E}$, $(N, K)$.
#
# $$E_{ik} = \begin{cases} 1 & \text{if } x_i = c_k \\ 0 & \text{otherwise} \end{cases}$$
#
# **Cyclic encoding.** A column $\mathbf{x}$, $(N,)$, with period $P$ becomes a matrix of shape
# $(N, 2)$.
#
# $$\Big[\cos \frac{2\pi \mathbf{x}}{P}, \ \ \sin \frac{2\pi \mathbf{x}}{P}\Big]$$

# %% [markdown]
# ## Further reading
#
# - The pandas user guide, "10 minutes to pandas" and "Working with missing data": more of the same tools.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, section 9.6: when
#   values are missing at random, and what to do about them. Section 7.10.2 shows an example of data
#   leakage.

# %%
progress("16_project_regression")
