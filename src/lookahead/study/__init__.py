"""Comparisons of policies, their intervals and the verdict."""
