"""The nightly schedule, retraining and alerts."""
