"""What every study stands on: settings, cases, shards, tallies, seeding, freshness and files."""
