"""Logged answers as transitions: replayed states, rewards and terminals."""
