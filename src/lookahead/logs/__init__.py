"""Exports in, one answer table out; splits and sessions."""
