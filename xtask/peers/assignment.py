"""The assignment bound of a distance matrix, below which no tour lies.

Usage: assignment.py MATRIX.npy
"""

import json
import sys

import numpy as np
from scipy.optimize import linear_sum_assignment

matrix = np.load(sys.argv[1])
np.fill_diagonal(matrix, np.inf)
print(json.dumps({"bound": matrix[linear_sum_assignment(matrix)].sum()}))
