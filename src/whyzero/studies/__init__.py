"""One package for each study. docs/architecture.md says what such a package holds."""
