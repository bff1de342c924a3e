"""The elastic net and its methods."""
