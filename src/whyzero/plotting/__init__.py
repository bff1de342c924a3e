"""What all figures share. A figure draws the tables that it is handed, and runs no experiment."""
