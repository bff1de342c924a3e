"""The published experiment in two dimensions, counted on a grid, by cut-off and exactly."""
