"""What comes out of a study: its status, and its pairs."""
