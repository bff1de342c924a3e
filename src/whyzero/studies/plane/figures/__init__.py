"""The plane study's figures."""
