"""`python -m rewriter`, which is also what `accelerate launch -m rewriter` starts."""

from rewriter.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
