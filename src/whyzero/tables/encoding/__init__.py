"""From typed columns to the matrix and target of a regression."""
