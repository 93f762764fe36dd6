"""What each command of `rewriter-collect` does, one module each."""
