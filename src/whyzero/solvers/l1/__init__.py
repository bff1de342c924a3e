"""The L1 penalty and its methods."""
