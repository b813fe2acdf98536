"""The tolerances and size limits that select a method and stop it, each with its reason."""

import numpy as np

EPS = float(np.finfo(float).eps)

# Accuracy

# Up to this X.size and this number of targets, extended-precision refinement is cheap.
SMALL_PROBLEM_SIZE, MAX_REFINED_TARGET_COUNT = 5000, 3
# On such a problem, least squares computes every weight to this relative error.
SMALL_PROBLEM_TOLERANCE = 1e-13
# On a larger one, and for the lasso, the error is at most this fraction of the largest weight.
WEIGHT_TOLERANCE = 1e-10
# Newton's method stops when a step would decrease the cost by under tolerance × (cost + floor).
COST_TOLERANCE, COST_FLOOR = 1e-13, 1e-6
# If rounding errors stop a method early, this relative error in the cost gives no warning.
LOOSE_COST_TOLERANCE = 1e-8
# On separable data, successive Newton decrements have the ratio 1/e. A higher one is a stall.
STALL_RATIO = 0.8
# BFGS has converged when the norm of the gradient is this fraction of its initial value.
GRADIENT_TOLERANCE = 1e-6
# Newton's method needs about 10 iterations: hundreds near separation, and 50 with a tiny L1.
MAX_NEWTON_ITERATIONS, MAX_PROXIMAL_ITERATIONS = 2000, 300
# The interior-point method needs about 15 iterations, and rarely 40.
MAX_INTERIOR_POINT_ITERATIONS = 100
# The scores of separable examples diverge. Below this |z|, no probability is near 0 or 1.
SATURATED_SCORE = 8
# At a minimum, the last step changes no score z by more than this × (1 + |z|/100).
SCORE_TOLERANCE = 0.01

# Conditioning. XᵀX multiplies rounding errors by its condition number; float64 has 16 digits.

# A column whose range is under this fraction of its values would lose 6 digits in XᵀX.
MIN_RELATIVE_RANGE = 1e-3
# XᵀX then keeps 7 digits, enough for a search direction; or 3, enough for iterative refinement.
MAX_GRAM_CONDITION, MAX_REFINEMENT_CONDITION = 1e9, 1e13
# The limit for XᵀX if the rows will get very unequal weights, which loses further digits: in the
# last interior-point iterations, and in Newton's method on nearly separable classes.
MAX_WEIGHTED_GRAM_CONDITION = 1e4
# The relative increase of the diagonal of a matrix that may be singular: just above rounding.
DAMPING = 1e-14
# float32 products can reduce a residual by this factor before it must be recomputed in float64.
FLOAT32_TOLERANCE = 3e-6
# Magnitudes between the reciprocal of this and this can be squared and summed in float32.
FLOAT32_RANGE = 1e9
# Under this fraction of a column's largest possible gradient, an L1 penalty is lost in rounding.
MIN_RELATIVE_L1 = 1e-8
# Under this fraction of the mean of X², an L2 penalty does not bound the error by the gradient.
MIN_RELATIVE_L2 = 1e-4

# Size. These affect only the running time. They were tuned with `python -m benchmarks`.

# Rows are processed in blocks of about this many entries, so that no temporary is as large as X.
BLOCK_SIZE = 2**19
# Up to this (rows + parameters) × parameters², an exact Newton step takes about a millisecond.
MAX_EXACT_HESSIAN_FLOPS = 8e6
# With this many rows per column, the Hessian of a sample has a relative error of about 0.2.
SAMPLE_ROWS_PER_COLUMN = 70
# Newton's method computes about this many Hessians, which is the time budget for inexact steps.
TYPICAL_NEWTON_ITERATIONS = 10
# Far from the minimum, conjugate gradients stop at this fraction of the initial squared residual.
MAX_FORCING_TERM = 0.1
# From this stride, two Newton steps on a sample of the rows are a worthwhile warm start.
MIN_WARM_START_STRIDE = 4
# Up to this X.size, X is copied to float32, which takes at most 130 MB.
MAX_FLOAT32_COPY_SIZE = 2**25
# Below this fraction of the λ that gives w = 0, proximal gradient descent is too slow to help.
MIN_PROXIMAL_PENALTY = 0.01
# With more parameters than this, the Hessian takes over 100 MB, and seconds to factor.
MAX_HESSIAN_PARAMETERS = 4000
# From this min(N, D), and this cost of XᵀX, a few dozen products with X are faster than XᵀX.
MIN_ITERATIVE_DIMENSION, MIN_ITERATIVE_FLOPS = 100, 3e7
# X counts as well conditioned if a sample of its columns has a condition number under this.
MAX_SAMPLE_CONDITION = 4
# The floating-point throughput of forming XᵀX, relative to a matrix-vector product.
MATRIX_PRODUCT_SPEEDUP = 8
# Above 100 parameters SciPy is worth its import; above 500, BFGS takes minutes on nonsmooth costs.
MAX_NUMPY_PARAMETERS, MAX_BFGS_PARAMETERS = 100, 500
