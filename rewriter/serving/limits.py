"""The default limits of a server."""

MAX_BODY_BYTES = 4_000_000
MAX_REQUESTS = 256
MAX_BATCH = 256
