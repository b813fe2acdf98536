"""The default optimizer: for each loss and regularizer, the method that finds the exact minimum.

Each method has a module, in its textbook form. `dispatch` selects the method, and uses the
`large` package for large or ill-conditioned problems. `constants` holds the tolerances and limits.
"""

from .active_set import active_set as active_set
from .bfgs import bfgs as bfgs
from .dispatch import solve as solve
from .interior_point import interior_point as interior_point
from .newton import newton as newton
from .normal_equations import normal_equations as normal_equations
from .paths import solve_paths as solve_paths
from .proximal_newton import proximal_newton as proximal_newton
from .simplex import simplex as simplex
