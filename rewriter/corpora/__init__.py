"""Readers of public corpora, one format a file. docs/training.md says where to get each."""
