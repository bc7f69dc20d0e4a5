"""`python -m tools.windows_python ARGUMENTS` gives the arguments to Windows Python under Wine."""

import subprocess
import sys

from meatnose.errors import MeatnoseError
from tools.toolchain.windows import windows


def main() -> None:
    try:
        system = windows()
    except MeatnoseError as error:
        sys.exit(str(error))
    command = system.command(system.python, *sys.argv[1:])
    sys.exit(subprocess.run(command, env=system.environment).returncode)


main()
