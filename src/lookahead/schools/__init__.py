"""Simulated schools whose truth is known."""
