"""`python -m tools.toolchain [pico|qemu|unix32]` installs one part. unix32 prints its path."""

import argparse
import sys

from meatnose.errors import MeatnoseError
from tools.toolchain.bare import bare_micropython
from tools.toolchain.emulator import boot_rom, node, node_modules
from tools.toolchain.image import pico_image
from tools.toolchain.unix32 import micropython_32_bit, micropython_arm


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.toolchain")
    parser.add_argument("part", nargs="?", choices=["pico", "qemu", "unix32"], default="pico")
    part = parser.parse_args().part
    try:
        if part == "unix32":
            print(micropython_32_bit())
        elif part == "qemu":
            bare_micropython("xtensawin")
            micropython_arm()
        else:
            for install in (pico_image, node, node_modules, boot_rom):
                install()
    except MeatnoseError as error:
        sys.exit(str(error))


main()
