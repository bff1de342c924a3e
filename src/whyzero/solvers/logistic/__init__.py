"""The logistic loss, and Newton steps on the quadratic solvers."""
