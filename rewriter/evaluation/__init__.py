"""Score rewrites against references."""
