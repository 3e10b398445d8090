"""Computation, with no database and no screen."""
