"""What compiled code stands on: the compiler's set-up, products with H, and a Cholesky factor."""
