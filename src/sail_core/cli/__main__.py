"""`python -m sail_core.cli`, for when `sail` is not on the path."""

import sys

from sail_core.cli import main

sys.exit(main())
