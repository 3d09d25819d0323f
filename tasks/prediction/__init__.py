"""Applies trained models to films."""

NOTICE = "Research software, not a medical device. Not for clinical decisions."
