"""Notebook 16: what its experiments show, and which models earn which medal."""

import re

import numpy as np
import pandas as pd
import pytest
from course_files import load_worked_answers
from projects import get_tables, predict_nearest_neighbor, run_user_table_cells, write_user_table

import lecturelib as ll
from lecturelib.exercises.nb16_project_regression import PROJECT, lesson

ANSWERS = load_worked_answers(lesson)
WEATHER_TABLE = pd.read_csv(ll.datasets.weather_file())
LABELED_ROWS = WEATHER_TABLE.dropna(subset="humid")
DAY_INDEX = (
    pd.to_datetime(LABELED_ROWS[["year", "month", "day"]]) - pd.Timestamp("2013-01-01")
).dt.days
parametrize_split = pytest.mark.parametrize(
    "is_val", [k == DAY_INDEX // 7 % 4 for k in range(3)], ids="abc"
)


def compute_rms_error(is_val, design):
    y = ll.fit(design[~is_val], LABELED_ROWS["humid"][~is_val]).predict(design[is_val])
    return ll.rms_error(y, LABELED_ROWS["humid"][is_val])


def test_precipitation_row_count_matches_text():
    has_precipitation, is_missing = WEATHER_TABLE["precip"] > 0, WEATHER_TABLE["pressure"].isna()
    question = lesson.items["wet_hours_without_pressure"]
    assert question.judge((has_precipitation & is_missing).sum()).status == "passed"
    assert [
        has_precipitation.sum(),
        is_missing.sum(),
        (has_precipitation | is_missing).sum(),
        0,
    ] == list(question.wrong)


@parametrize_split
def test_last_reading_outperforms_baseline_only_on_shuffled_rows(is_val):
    rows = (LABELED_ROWS["origin"] == "JFK").to_numpy()
    times, t = (
        (DAY_INDEX + LABELED_ROWS["hour"] / 24).to_numpy()[rows],
        LABELED_ROWS["humid"].to_numpy()[rows],
    )
    is_val_week = is_val.to_numpy()[rows]
    shuffled_error, weekly_error = (
        ll.rms_error(ANSWERS["last_reading"](times[~mask], t[~mask], times[mask]), t[mask])
        for mask in (
            np.random.default_rng(0).permutation(is_val_week) & (times > 7),
            is_val_week & (times > 7),
        )
    )
    assert 2 * shuffled_error < t.std() < weekly_error


@parametrize_split
def test_dew_point_and_missing_indicator_are_predictive(is_val):
    assert compute_rms_error(is_val, LABELED_ROWS[["temp", "dewp"]]) < 0.3 * compute_rms_error(
        is_val, LABELED_ROWS[["temp", "visib"]]
    )
    pressure = LABELED_ROWS["pressure"]
    assert (
        compute_rms_error(is_val, pressure.isna())
        < compute_rms_error(is_val, pressure.fillna(pressure.median())) - 1
    )


def test_plot_descriptions_match_data():
    by_hour, wind = (LABELED_ROWS.groupby(name)["humid"].mean() for name in ("hour", "wind_dir"))
    assert by_hour.idxmax() in (4, 5, 6) and by_hour.idxmin() in (13, 14, 15, 16)
    assert (LABELED_ROWS["humid"][LABELED_ROWS["visib"] < 10] > 60).mean() > 0.9
    assert wind.loc[90:180].mean() > wind.loc[270:330].mean() + 15


def test_one_outlier_causes_high_validation_error():
    is_val, X = DAY_INDEX // 7 % 4 == 2, LABELED_ROWS[["temp", "wind_speed", "visib"]].fillna(0)
    model = ll.fit(X[~is_val], LABELED_ROWS["humid"][~is_val], features=ll.Polynomial(2))
    without_outlier = is_val & (X["wind_speed"] < 100)
    full_error, error_without_outlier = (
        ll.rms_error(model.predict(X[i]), LABELED_ROWS["humid"][i])
        for i in (is_val, without_outlier)
    )
    assert (
        is_val.sum() - without_outlier.sum() == 1 and error_without_outlier < 18 < 100 < full_error
    )


def test_held_out_days_are_absent_from_student_file():
    _, new_table, _ = get_tables(PROJECT)
    assert new_table.merge(WEATHER_TABLE, on=["month", "day"]).empty and not {"humid", "dewp"} & {
        *new_table
    }


@pytest.mark.parametrize("seed", [0, 1])
def test_hinted_models_meet_each_score_threshold(seed):
    training_table, new_table, t = get_tables(PROJECT, seed)

    def get_medal(level):
        def build_design(rows):
            columns = [rows["temp"], rows["visib"]]
            for name in ["precip", "pressure", "wind_speed"] * (level > 0):
                columns += ANSWERS["fill_gaps"](
                    rows[name].to_numpy(), training_table[name].to_numpy()
                )
            for name, period in [("hour", 24), ("wind_dir", 360), ("month", 12)][
                : [0, 2, 3][level]
            ]:
                columns += [ANSWERS["on_a_circle"](rows[name].fillna(0).to_numpy(), period)]
            if level == 2:
                airports = ANSWERS["word_columns"](list(rows["origin"]), ["JFK", "LGA"])
                columns += [airports, rows["precip"] > 0, rows["visib"] < 10]
            return np.column_stack(columns)

        y = ll.fit(build_design(training_table), training_table["humid"]).predict(
            build_design(new_table)
        )
        return PROJECT.get_medal(PROJECT.compute_score(y, t))

    assert [get_medal(level) for level in range(3)] == [None, "bronze", "silver"]
    assert (
        PROJECT.get_medal(
            PROJECT.compute_score(ANSWERS["predict_humidity"](training_table, new_table), t)
        )
        == "gold"
    )


def test_nearest_neighbor_and_leaky_model_fail_lowest_score_threshold():
    training_table, new_table, t = get_tables(PROJECT)
    measurement_columns = ["temp", "visib", "precip", "pressure", "wind_speed", "wind_dir"]
    predictions = [
        predict_nearest_neighbor(rows, new_table, columns, "humid")
        for rows in (training_table, LABELED_ROWS)
        for columns in (
            ["month", "day", "hour"],
            measurement_columns,
            [*measurement_columns, "month", "hour"],
        )
    ]
    leaky_model = ll.fit(training_table[["temp", "dewp"]], training_table["humid"])
    predictions.append(
        leaky_model.predict(new_table[["temp"]].assign(dewp=training_table["dewp"].median()))
    )
    assert [PROJECT.get_medal(PROJECT.compute_score(y, t)) for y in predictions] == [None] * 7


def test_user_table_cells_fit_a_model(tmp_path, capsys):
    path = write_user_table(tmp_path / "mine.csv")
    content = path.read_bytes()
    run_user_table_cells(lesson, path, target="price", exclude=["costly", "id"])
    output = capsys.readouterr().out
    rms_error, baseline = map(float, re.findall(r"(?:rmse|baseline) = (.+)", output))
    assert rms_error < baseline / 2 and path.read_bytes() == content
    assert re.search("Numeric features: .*'tax'", output)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"target": "prise"}, "no column 'prise'. Did you mean 'price'"),
        ({"target": "town"}, "'town' is not numeric"),
        ({"target": "price", "group": "notes"}, "at least two groups"),
    ],
)
def test_user_table_cells_report_invalid_arguments(arguments, cause, tmp_path, capsys):
    run_user_table_cells(lesson, write_user_table(tmp_path / "mine.csv"), exclude="id", **arguments)
    assert cause in capsys.readouterr().out


def test_user_table_cells_print_read_table_errors(tmp_path, capsys):
    for path in (tmp_path / "absent.csv", write_user_table(tmp_path / "mine.csv", "cp1252")):
        with pytest.raises(ValueError) as error_info:
            ll.datasets.read_table(path, "price")
        run_user_table_cells(lesson, path, target="price")
        assert capsys.readouterr().out.startswith(f"{error_info.value}\nNo table was read.")
