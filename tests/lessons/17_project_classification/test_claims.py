"""Notebook 17: what its experiments show, and which models earn which medal."""

import re

import numpy as np
import pandas as pd
import pytest
from course_files import load_worked_answers
from projects import get_tables, predict_nearest_neighbor, run_user_table_cells, write_user_table

import lecturelib as ll
from lecturelib.exercises.nb17_project_classification import PROJECT, SPECIES, lesson

ANSWERS = load_worked_answers(lesson)
RECORDS = pd.read_csv(ll.datasets.rodents_file())
LABELED_RECORDS = RECORDS[RECORDS["species_id"].isin(SPECIES)]
TRAINING_TABLE, VALIDATION_TABLE = (
    LABELED_RECORDS.query("year < 1998"),
    LABELED_RECORDS.query("year >= 1998"),
)
MEASUREMENT_COLUMNS = ["hindfoot_length", "weight"]
parametrize_sample = pytest.mark.parametrize(
    "known", [TRAINING_TABLE[k::8] for k in range(3)], ids="abc"
)


def make_fit_options(lam=1e-3):
    loss = ll.SoftmaxCrossEntropy()
    return {"features": ll.Standardize(), "loss": loss, "regularizer": ll.L2(lam)}


def fit_and_predict(training_table, new_table, lam=1e-3, columns=slice(None), **overrides):
    X, X_new = (
        ANSWERS["encode_table"](rows, training_table, MEASUREMENT_COLUMNS, [])[:, columns]
        for rows in (training_table, new_table)
    )
    return ll.fit(X, training_table["species_id"], **make_fit_options(lam) | overrides).predict(
        X_new
    )


def test_species_pb_first_appears_in_1995():
    assert LABELED_RECORDS.query("species_id == 'PB'")["year"].min() == 1995


@parametrize_sample
def test_missing_indicators_improve_accuracy(known):
    imputed_accuracy, with_indicators = (
        ll.accuracy(
            fit_and_predict(known, VALIDATION_TABLE, columns=columns),
            VALIDATION_TABLE["species_id"],
        )
        for columns in ([0, 2], slice(None))
    )
    assert with_indicators > imputed_accuracy + 0.1


@parametrize_sample
def test_separate_scaling_lowers_accuracy_and_prior_correction_raises_it(known):
    known, new_table = (
        known.dropna(subset=MEASUREMENT_COLUMNS),
        VALIDATION_TABLE.dropna(subset=MEASUREMENT_COLUMNS),
    )
    model, t = (
        ll.fit(known[MEASUREMENT_COLUMNS], known["species_id"], **make_fit_options()),
        new_table["species_id"],
    )
    is_exclosure, X = new_table["plot_type"].str.contains("Krat"), new_table[MEASUREMENT_COLUMNS]
    standardized_measurements = (X[is_exclosure] - X[is_exclosure].mean()) / X[is_exclosure].std()
    shifted_measurements = (
        standardized_measurements * known[MEASUREMENT_COLUMNS].std()
        + known[MEASUREMENT_COLUMNS].mean()
    )
    correct_accuracy, rescaled_accuracy = (
        ll.accuracy(model.predict(rows), t[is_exclosure])
        for rows in (X[is_exclosure], shifted_measurements)
    )
    assert rescaled_accuracy < correct_accuracy - 0.2

    recall = ANSWERS["share_found"](model.predict(X), np.array(list(t)), ["DM", "DO"])
    assert recall[1] < 0.5 < 0.9 < recall[0]
    training_priors, recent_priors = (
        rows["species_id"].value_counts(normalize=True)[SPECIES].to_numpy()
        for rows in (known, TRAINING_TABLE.query("year == 1997"))
    )
    Y = ANSWERS["with_new_shares"](model.predict_proba(X), training_priors, recent_priors)
    assert ll.accuracy(model.classes[Y.argmax(axis=1)], t) > ll.accuracy(model.predict(X), t)


def test_held_out_years_are_absent_from_student_file():
    _, new_table, _ = get_tables(PROJECT)
    assert new_table["year"].min() > RECORDS["year"].max()
    assert not {"species_id", "genus", "species"} & {*new_table}


def test_hinted_models_meet_each_score_threshold():
    training_table, new_table, t = get_tables(PROJECT)
    predictions = [fit_and_predict(training_table, new_table, lam) for lam in (1e-2, 1e-4, 1e-5)]
    predictions += [
        fit_and_predict(training_table.query("year > 1996"), new_table, 1e-5),
        fit_and_predict(
            training_table,
            new_table,
            1e-4,
            features=[ll.Standardize(), ll.Polynomial(2), ll.Standardize()],
        ),
        ANSWERS["predict_species"](training_table, new_table),
    ]
    medals = [PROJECT.get_medal(PROJECT.compute_score(y, t)) for y in predictions]
    assert medals == [None, "bronze", "silver", "gold", "gold", "gold"]


def test_year_feature_improves_validation_but_fails_lowest_score_threshold():
    def compute_accuracy(training_table, new_table, t, names):
        X, X_new = (
            ANSWERS["encode_table"](rows, training_table, names, [])
            for rows in (training_table, new_table)
        )
        return ll.accuracy(
            ll.fit(X, training_table["species_id"], **make_fit_options(1e-4)).predict(X_new), t
        )

    validation_split, with_year = (
        (TRAINING_TABLE[::7], VALIDATION_TABLE, VALIDATION_TABLE["species_id"]),
        [*MEASUREMENT_COLUMNS, "year"],
    )
    assert compute_accuracy(*validation_split, with_year) > compute_accuracy(
        *validation_split, MEASUREMENT_COLUMNS
    )
    assert PROJECT.get_medal(compute_accuracy(*get_tables(PROJECT), with_year)) is None


def test_nearest_neighbor_and_leaky_model_fail_lowest_score_threshold():
    training_table, new_table, t = get_tables(PROJECT)
    predictions = [
        predict_nearest_neighbor(rows, new_table, columns, "species_id")
        for rows in (training_table, LABELED_RECORDS)
        for columns in (
            ["record_id"],
            MEASUREMENT_COLUMNS,
            [*MEASUREMENT_COLUMNS, "plot_id", "month", "day", "year"],
        )
    ]
    predictions.append(
        predict_nearest_neighbor(
            training_table, new_table, [*MEASUREMENT_COLUMNS, "year"], "species_id"
        )
    )
    leak_columns = ["genus", "species"]
    X, X_new = (
        ANSWERS["encode_table"](rows, training_table, MEASUREMENT_COLUMNS, leak_columns)
        for rows in (training_table, new_table.assign(genus=None, species=None))
    )
    predictions.append(ll.fit(X, training_table["species_id"], **make_fit_options()).predict(X_new))
    assert [PROJECT.get_medal(PROJECT.compute_score(y, t)) for y in predictions] == [None] * 8


@pytest.mark.parametrize("target", ["costly", "town"])
def test_user_table_cells_fit_a_model(target, tmp_path, capsys):
    path = write_user_table(tmp_path / "mine.csv")
    run_user_table_cells(
        lesson, path, {"fit_options": make_fit_options()}, target=target, exclude="id"
    )
    output = capsys.readouterr().out
    accuracy, baseline = map(float, re.findall(r"(?:accuracy|baseline) = (.+)", output))
    assert accuracy > baseline + 0.2 and re.search("Numeric features: .*'tax'", output)


@pytest.mark.parametrize(
    "encoding, arguments, cause",
    [
        ("cp1252", {"target": "town"}, "not UTF-8"),
        ("utf-8", {"target": "price"}, "over 50 distinct values"),
        ("utf-8", {"target": "town", "group": "notes"}, "need two classes"),
    ],
)
def test_user_table_cells_report_invalid_input(encoding, arguments, cause, tmp_path, capsys):
    path = write_user_table(tmp_path / "mine.csv", encoding)
    run_user_table_cells(lesson, path, exclude="id", **arguments)
    assert cause in capsys.readouterr().out
