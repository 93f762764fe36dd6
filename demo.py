"""Start the demo: `python demo.py [FOLDER]`. It takes the options of `rewriter-chat`."""

import sys

from chatbot.cli import main

if __name__ == "__main__":
    sys.exit(main(["--demo", *sys.argv[1:]]))
