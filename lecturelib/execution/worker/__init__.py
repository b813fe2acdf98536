"""The process in which student code runs. It maps inputs to outputs and computes no verdict."""

import re

# The fork server is not confined, so it imports only these modules on a notebook's behalf.
PRELOADABLE_MODULE = re.compile(
    r"matplotlib\.(pyplot|font_manager)|pandas"
    r"|lecturelib\.(drawing\.style|sklearn|figures\.nb\w{1,60})"
    r"|scipy\.(linalg|optimize|special|stats)"
    r"|sklearn\.(compose|datasets|feature_selection|impute|linear_model|metrics|model_selection"
    r"|pipeline|preprocessing|svm)",
    re.ASCII,
)
MAX_PRELOADED_MODULE_COUNT = 50
