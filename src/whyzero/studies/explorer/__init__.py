"""The one loss that every report opens with."""
