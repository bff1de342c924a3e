"""Arrays in, coefficients out: standardising, paths, validation and the estimators."""
