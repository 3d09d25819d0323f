"""Applies trained models to films."""
