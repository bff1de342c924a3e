"""Any loss of a linear predictor, and Newton steps on the quadratic solvers."""
