"""Rewrite a file of any size: rows → chunks → workers (local or Ray) → an output that resumes."""
