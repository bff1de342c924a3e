"""One loss at each of many falling alphas, as cross-validation asks for."""
