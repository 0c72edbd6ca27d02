"""Arrays that have one value for each protein of a set."""

import numpy as np
from numpy.typing import NDArray

# Rows of the set, or the numbers of the proteins' groups.
Indices = NDArray[np.intp]
# True for a positive.
Labels = NDArray[np.bool_]
