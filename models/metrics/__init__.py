"""Figures about taxonomies and classifiers."""
