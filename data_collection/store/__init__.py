"""The study database: its tables, its migrations and every change made to it."""
