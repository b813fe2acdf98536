"""Helpers shared by the tests of the two project notebooks."""

import ast

import numpy as np
import pandas as pd
from course_files import load_worked_answers, read_source
from scipy.spatial import KDTree

from lecturelib.notebook import show


def get_tables(project, seed=0):
    """Return the known rows and the new rows of the check, and the new rows' targets."""
    training_table, new_table = next(project.generate_cases(np.random.default_rng(seed))).args
    return pd.DataFrame(training_table), pd.DataFrame(new_table), project.get_targets(new_table)


def predict_nearest_neighbor(training_table, new_table, columns, target):
    mean, std = training_table[columns].mean(), training_table[columns].std()
    points, queries = (
        ((rows[columns] - mean) / std).fillna(0) for rows in (training_table, new_table)
    )
    return np.array(list(training_table[target]))[KDTree(points).query(queries)[1]]


def run_user_table_cells(lesson, path, variables=(), **arguments):
    """Run the notebook's last section with these arguments in its read_dataframe call."""
    code, answers = read_source(lesson).get_code(), load_worked_answers(lesson)
    reading_cell, modeling_cell = (
        next(cell for cell in code if text in cell) for text in ("read_dataframe(", "my_table(")
    )
    tree = ast.parse(reading_cell)
    call = next(node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.keywords)
    replacement = ast.parse(f"call({str(path)!r}, **{arguments!r})", mode="eval").body
    call.args, call.keywords = replacement.args, replacement.keywords

    def put_to_work(experiment):
        parameters = experiment.__code__.co_varnames[: experiment.__code__.co_argcount]
        experiment(*(answers[name] for name in parameters))

    namespace = answers | dict(variables) | {"show": show, "put_to_work": put_to_work}
    exec(ast.unparse(tree), namespace)
    exec(modeling_cell, namespace)


def write_user_table(path, encoding="utf-8"):
    """Write missing values, sparse columns, identifiers, booleans and thousands separators."""
    rng = np.random.default_rng(0)
    size, town = rng.normal(size=120), rng.choice(["Ayr", "Malmö"], 120)
    price = size + 3 * (town == "Malmö")
    frame = pd.DataFrame({"size": size, "town": town, "price": price, "costly": price > 1.5})
    frame = frame.mask(rng.random(frame.shape) < 0.03).assign(notes=None, sold=size > 1)
    frame = frame.join(pd.DataFrame(np.where(np.eye(12), 1, np.nan)).add_prefix("rare"))
    frame["tax"] = [f"{amount:,}" for amount in rng.integers(900, 2000, 120)]
    frame["id"] = [f"house {index}" for index in range(120)]
    frame.to_csv(path, index=False, encoding=encoding)
    return path
