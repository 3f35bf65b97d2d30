"""Simulated sessions, all pupils in lock-step."""
