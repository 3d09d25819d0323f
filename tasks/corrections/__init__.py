"""Reviewers' corrections of labels and boxes."""
