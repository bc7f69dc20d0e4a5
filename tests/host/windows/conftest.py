"""What only Windows does. `make test-windows` runs these tests there."""

import sys

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]
