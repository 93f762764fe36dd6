"""Judging answers: hints for the worker, check tasks, and agreement between workers."""
