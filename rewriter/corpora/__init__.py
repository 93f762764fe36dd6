"""Readers of public corpora, one format a file. docs/recipe.md says where to get each."""
