"""The Lp penalties, from the cross at p = 0 to the square at p = ∞, and their methods."""
