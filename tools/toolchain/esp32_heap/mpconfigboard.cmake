# A Pico, as MicroPython's build knows boards, whose heap behaves like an ESP32's. See heap.c.
include(${MICROPY_PORT_DIR}/boards/RPI_PICO/mpconfigboard.cmake)
set(MICROPY_SOURCE_BOARD ${MICROPY_BOARD_DIR}/heap.c)
add_link_options(-Wl,--wrap=mp_init)
