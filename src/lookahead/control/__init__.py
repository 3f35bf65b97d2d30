"""The study of value-function approximators on control tasks."""
