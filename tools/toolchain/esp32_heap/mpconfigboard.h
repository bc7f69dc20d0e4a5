#include <stddef.h>

#include "boards/RPI_PICO/mpconfigboard.h"

void *system_allocate(size_t bytes);
void system_free(void *block);
void *place_machine_code(const void *code, size_t bytes);

// These are the settings of ports/esp32/mpconfigport.h, with our allocator in place of ESP-IDF's.
#define MICROPY_GC_SPLIT_HEAP (1)
#define MICROPY_GC_SPLIT_HEAP_AUTO (1)
#define MP_PLAT_ALLOC_HEAP(bytes) system_allocate(bytes)
#define MP_PLAT_FREE_HEAP(block) system_free(block)
// Only modules that are written in C have relocations, and meatnose has none.
#define MP_PLAT_COMMIT_EXEC(code, bytes, relocations) ((void)relocations, place_machine_code(code, bytes))
