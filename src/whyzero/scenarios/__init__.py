"""Random losses of two coefficients, which several studies and claims share."""
