"""A tool with which crowdworkers turn chat logs into training pairs: `rewriter-collect`."""
