"""Paths on sparse columns, by methods that need no Hessian and so no dense matrix."""
