"""Policies, and the ways in which they are trained."""
