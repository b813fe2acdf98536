"""Problems on lesson 15: confusion matrices, ROC curves, costs and uncertainty."""

import math

import numpy as np
from numpy.random import Generator

from .answers import EXACT, THREE_DIGITS, NumberAnswer, WrongAnswer
from .charts import Chart
from .markup import (
    format_linear,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers


@register_generator("confusion_matrix_metrics", lesson="15", topic="Precision and recall")
def generate_confusion_matrix_metrics(rng: Generator) -> Problem:
    tp, fp, fn, tn = (
        5 * draw_integers(rng, 1, 9),
        5 * draw_integers(rng, 1, 8),
        5 * draw_integers(rng, 1, 8),
        10 * draw_integers(rng, 8, 30),
    )
    precision, recall, f1 = tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)
    table = format_table(
        {"count": ["predicted 0", "predicted 1"], "true 0": [tn, fp], "true 1": [fn, tp]}
    )
    return Problem(
        "Class 1 is the positive class. Find the `precision`, `recall` and `F1` score of this "
        "confusion matrix, as fractions between 0 and 1.\n\n"
        f"{table}",
        f"There are {tp} true positives, {fp} false positives and {fn} false negatives. The "
        f"precision is ${format_math(tp)} / {format_math(tp + fp)} = {format_math(precision)}$ "
        f"and the recall is ${format_math(tp)} / {format_math(tp + fn)} = "
        f"{format_math(recall)}$. F1 is their harmonic mean, $2PR / (P + R) = {format_math(f1)}$.",
        NumberAnswer(
            {"precision": precision, "recall": recall, "F1": f1},
            [
                WrongAnswer(
                    "precision_recall_swapped",
                    (recall, precision, f1),
                    "Precision and recall are exchanged.",
                ),
                WrongAnswer(
                    "arithmetic_mean",
                    (precision, recall, (precision + recall) / 2),
                    "F1 is taken as the arithmetic mean instead of the harmonic mean.",
                ),
                WrongAnswer(
                    "lost_two",
                    (precision, recall, f1 / 2),
                    "The factor 2 of the harmonic mean is missing.",
                ),
            ],
        ),
        parameters={"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    )


@register_generator("sensitivity_and_specificity", lesson="15", topic="ROC curves")
def generate_sensitivity_and_specificity(rng: Generator) -> Problem:
    y, t = (
        draw_distinct(rng, 1, 9, 8) / 10,
        rng.permutation([0, 0, 0, 1, 1, 1, *draw_integers(rng, 0, 1, 2)]),
    )
    threshold = y[draw_integers(rng, 2, 5)]
    is_predicted, is_above = y >= threshold, y > threshold
    tp, tn = np.sum(is_predicted[t == 1]), np.sum(~is_predicted[t == 0])
    sensitivity, specificity = tp / t.sum(), tn / (8 - t.sum())
    return Problem(
        rf"A classifier predicts positive ($t = 1$) if $y \ge {format_math(threshold)}$. Find "
        "its `sensitivity` and `specificity` on these examples, as fractions between 0 and 1.\n\n"
        f"{format_table({'$y$': y, '$t$': t})}",
        f"It predicts positive for {tp} of the {t.sum()} positives, so the sensitivity (recall) "
        f"is ${format_math(sensitivity)}$. It predicts negative for {tn} of the {8 - t.sum()} "
        f"negatives, so the specificity is ${format_math(specificity)}$.",
        NumberAnswer(
            {"sensitivity": sensitivity, "specificity": specificity},
            [
                WrongAnswer(
                    "strict_inequality",
                    (is_above[t == 1].mean(), 1 - is_above[t == 0].mean()),
                    "The example at the threshold is predicted negative.",
                ),
                WrongAnswer(
                    "false_positive_rate",
                    (sensitivity, 1 - specificity),
                    "The false positive rate is given; specificity is 1 minus it.",
                ),
                WrongAnswer(
                    "precision_for_recall",
                    (tp / is_predicted.sum(), specificity),
                    "The true positives are divided by the predicted positives, which gives "
                    "precision.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"y": y, "t": t, "threshold": threshold},
    )


@register_generator("auc_from_pairs", lesson="15", topic="ROC curves")
def generate_auc_from_pairs(rng: Generator) -> Problem:
    positives, negatives = draw_distinct(rng, 3, 9, 3) / 10, draw_distinct(rng, 1, 7, 4) / 10
    differences = positives[:, None] - negatives
    win_counts, tie_count = np.sum(differences > 0, axis=1), np.sum(differences == 0)
    auc = (win_counts.sum() + tie_count / 2) / 12
    return Problem(
        f"A classifier gives the scores ${format_math(positives)}$ to three positive examples "
        f"and ${format_math(negatives)}$ to four negative ones. Find the area under its ROC "
        "curve (AUC). A tie between a positive and a negative counts as half.",
        r"The AUC is the fraction of the $3 \cdot 4 = 12$ pairs in which the positive has the "
        f"higher score. The positives are above ${format_sum(win_counts)}$ negatives, and the "
        f"number of ties is {tie_count}. The AUC is $({format_math(win_counts.sum())} + "
        f"{format_math(tie_count)} / 2) / 12 = {format_math(auc)}$.",
        NumberAnswer(
            auc,
            [
                WrongAnswer(
                    "ties_as_losses", win_counts.sum() / 12, "Ties count as 0 instead of ½."
                ),
                WrongAnswer(
                    "ties_as_wins",
                    (win_counts.sum() + tie_count) / 12,
                    "Ties count as 1 instead of ½.",
                ),
                WrongAnswer(
                    "classes_swapped",
                    1 - auc,
                    "The pairs in which the negative is higher are counted.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"positives": positives, "negatives": negatives},
    )


@register_generator("threshold_from_costs", lesson="15", topic="Misclassification costs")
def generate_threshold_from_costs(rng: Generator) -> Problem:
    fp_cost, fn_cost = rng.permutation(
        [draw_integers(rng, 1, 6), draw_choice(rng, [8, 9, 12, 14, 15, 18, 19, 24, 45])]
    )
    threshold = fp_cost / (fp_cost + fn_cost)
    return Problem(
        f"A false positive costs {fp_cost}, a false negative costs {fn_cost}, and a correct "
        "prediction costs 0. The predicted probability $y$ of the positive class is calibrated. "
        "Above which value of $y$ does predicting positive have the lower expected cost?",
        f"Predicting positive has the expected cost ${format_math(fp_cost)} (1 - y)$, and "
        f"predicting negative has ${format_linear([fn_cost], 'y')}$. They are equal at $y = "
        f"{format_math(fp_cost)} / ({format_math(fp_cost)} + {format_math(fn_cost)}) = "
        f"{format_math(threshold)}$.",
        NumberAnswer(
            threshold,
            [
                WrongAnswer("costs_swapped", 1 - threshold, "The two costs are exchanged."),
                WrongAnswer(
                    "odds_for_probability",
                    fp_cost / fn_cost,
                    "The ratio of the costs is the threshold on the odds, not on the probability.",
                ),
                WrongAnswer("costs_ignored", 0.5, "The threshold ½ is best only for equal costs."),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"fp_cost": fp_cost, "fn_cost": fn_cost},
    )


@register_generator("precision_under_imbalance", lesson="15", topic="Precision and recall")
def generate_precision_under_imbalance(rng: Generator) -> Problem:
    prevalence, sensitivity, specificity = (
        draw_choice(rng, [1, 2, 5, 10]),
        draw_choice(rng, [60, 70, 80, 90, 95]),
        draw_choice(rng, [80, 90, 95, 98, 99]),
    )
    tp, fp = prevalence * sensitivity, (100 - prevalence) * (100 - specificity)
    accuracy = (tp + (100 - prevalence) * specificity) / 10_000
    return Problem(
        f"A disease affects {prevalence}% of the people screened. A classifier has a sensitivity "
        f"of {sensitivity}% and a specificity of {specificity}%. Find its precision, as a "
        "fraction between 0 and 1.",
        f"Of 10,000 people, {100 * prevalence} have the disease, and {tp} of them are true "
        f"positives. Of the other {100 * (100 - prevalence)}, {100 - specificity}% are false "
        f"positives, which is {fp}. The precision is ${format_math(tp)} / ({format_math(tp)} + "
        f"{format_math(fp)}) = {format_math(tp / (tp + fp))}$.",
        NumberAnswer(
            tp / (tp + fp),
            [
                WrongAnswer(
                    "recall_for_precision", sensitivity / 100, "That is the sensitivity, or recall."
                ),
                WrongAnswer(
                    "prevalence_ignored",
                    sensitivity / (sensitivity + 100 - specificity),
                    "The two classes are treated as equally common.",
                ),
                WrongAnswer("accuracy_for_precision", accuracy, "That is the accuracy."),
            ],
            THREE_DIGITS,
        ),
        parameters={
            "prevalence": prevalence,
            "sensitivity": sensitivity,
            "specificity": specificity,
        },
    )


@register_generator("read_roc_operating_point", lesson="15", topic="Misclassification costs")
def generate_read_roc_operating_point(rng: Generator) -> Problem:
    fpr, tpr = draw_distinct(rng, 1, 6, 3) / 10, draw_distinct(rng, 4, 9, 3) / 10
    slopes = np.diff([0, *tpr, 1]) / np.diff([0, *fpr, 1])
    redraw_unless((np.diff(slopes) < 1e-9).all())
    positive_count, negative_count, fn_cost = (
        10 * draw_integers(rng, 2, 6),
        50 * draw_integers(rng, 2, 6),
        draw_choice(rng, [2, 5, 10]),
    )
    index = draw_integers(rng, 0, 2)
    fp, fn = fpr[index] * negative_count, (1 - tpr[index]) * positive_count
    cost = fp + fn_cost * fn
    chart = Chart(
        "false positive rate", np.arange(11) / 10, "true positive rate", np.arange(11) / 10
    )
    chart.add_line([0, *fpr, 1], [0, *tpr, 1])
    chart.add_points(fpr[[index]], tpr[[index]], 1, "operating point")
    return Problem(
        f"The plot shows an ROC curve on {positive_count} positive and {negative_count} negative "
        "examples. The operating point lies on a grid intersection. A false positive costs 1, a "
        f"false negative costs {fn_cost}, and a correct prediction costs 0. Find the total cost "
        "at the operating point.",
        f"The false positive rate is ${format_math(fpr[index])}$, which gives "
        f"${format_math(fp)}$ false positives. The true positive rate is "
        rf"${format_math(tpr[index])}$, which leaves ${format_math(1 - tpr[index])} \cdot "
        f"{format_math(positive_count)} = {format_math(fn)}$ false negatives. The cost is "
        rf"${format_math(fp)} + {format_math(fn_cost)} \cdot {format_math(fn)} = "
        f"{format_math(cost)}$.",
        NumberAnswer(
            cost,
            [
                WrongAnswer(
                    "true_positives_for_errors",
                    fp + fn_cost * tpr[index] * positive_count,
                    "The true positives are charged instead of the false negatives.",
                ),
                WrongAnswer("costs_swapped", fn_cost * fp + fn, "The two costs are exchanged."),
                WrongAnswer(
                    "rates_for_counts",
                    fpr[index] + fn_cost * (1 - tpr[index]),
                    "The rates are not multiplied by the class sizes.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(
            "An ROC curve whose operating point has false positive rate "
            f"{format_math(fpr[index])} and true positive rate {format_math(tpr[index])}."
        ),
        work_line_count=4,
        parameters={
            "positive_count": positive_count,
            "negative_count": negative_count,
            "fn_cost": fn_cost,
        },
    )


@register_generator("accuracy_standard_error", lesson="15", topic="Uncertainty")
def generate_accuracy_standard_error(rng: Generator) -> Problem:
    N, accuracy = (
        draw_choice(rng, [100, 400, 900, 1600, 2500, 10_000]),
        draw_choice(rng, [0.5, 0.6, 0.64, 0.75, 0.8, 0.9, 0.98]),
    )
    correct_count, variance = round(N * accuracy), accuracy * (1 - accuracy)
    error = math.sqrt(variance / N)
    return Problem(
        f"A classifier is correct on {correct_count} of {N} test examples. A bootstrap sample "
        f"draws {N} of these examples with replacement. Find the standard deviation of the "
        "accuracy (a fraction between 0 and 1) over all bootstrap samples, which is its standard "
        "error.",
        f"Each draw is correct with probability $p = {format_math(accuracy)}$, so it has "
        f"variance $p (1 - p) = {format_math(variance)}$. The accuracy is a mean of {N} "
        rf"independent draws, so its standard deviation is $\sqrt{{{format_math(variance)} / "
        f"{format_math(N)}}} = {format_math(error)}$.",
        NumberAnswer(
            error,
            [
                WrongAnswer("variance_for_std", error**2, "The square root is not taken."),
                WrongAnswer(
                    "averaging_ignored",
                    math.sqrt(variance),
                    "That is the standard deviation of one draw.",
                ),
                WrongAnswer(
                    "root_before_mean",
                    math.sqrt(variance) / N,
                    "The standard deviation is divided by N instead of √N.",
                ),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"N": N, "correct_count": correct_count},
    )
