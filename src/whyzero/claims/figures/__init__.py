"""The figures of the theory chapters."""
