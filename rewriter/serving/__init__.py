"""The HTTP service, and what the project's servers share.

`base.create_app` makes a FastAPI app with limits, an API key and plain errors.
`running` has the command-line options and runs an app; importing it loads no web library.
"""
