"""Which features matter: half-samples, tests and verdicts."""
