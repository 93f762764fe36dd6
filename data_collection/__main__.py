import sys

from data_collection.cli import main

sys.exit(main())
