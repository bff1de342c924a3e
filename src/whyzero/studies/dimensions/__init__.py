"""How many coefficients are zero as the dimension grows, and which."""
