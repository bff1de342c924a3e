"""The L2 penalty and its methods."""
