"""Whether a penalty removes the units of a small network."""
