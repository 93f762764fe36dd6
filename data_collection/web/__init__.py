"""The HTTP server, with the pages for workers and for the owner."""
