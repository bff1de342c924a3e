"""What a user should know of a table, beside its verdicts."""
