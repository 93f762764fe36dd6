"""Training and export. Needs the `train` extra; inference never imports it."""
