// The memory that ESP-IDF leaves to MicroPython on an ESP32 without PSRAM, laid out in a Pico's RAM.
//
// MicroPython starts with one small area of heap. When that is full, its own collector asks the
// system for another, as large as all before it or as the largest free block. Machine code is
// taken from the system too, and is given back only at a soft reset.
#include <string.h>

#include "py/gc.h"
#include "py/runtime.h"

// MICROPY_GC_INITIAL_HEAP_SIZE in ports/esp32/mpconfigport.h.
#define FIRST_AREA_BYTES (56 * 1024)
// ESP-IDF keeps a header before each block, and sorts free blocks into 16 sizes an octave.
#define HEADER_BYTES 16
#define SIZE_CLASS_BITS 4

typedef struct {
    size_t bytes;
    bool holds_data;
    char *start;
    size_t used;
} region_t;

// What public boot logs leave free. The first is instruction RAM, which only code can use.
static region_t regions[] = {{8000, false}, {14656, true}, {112000, true}};
#define FOR_EACH_REGION(r) for (region_t *r = regions; r < regions + MP_ARRAY_SIZE(regions); r++)

extern char __GcHeapStart[];
void __real_mp_init(void);

// This runs at power-on and after each soft reset, just before the interpreter starts.
void __wrap_mp_init(void) {
    char *next = __GcHeapStart + FIRST_AREA_BYTES;
    gc_init(__GcHeapStart, next);
    FOR_EACH_REGION(region) {
        region->start = next;
        region->used = 0;
        next += region->bytes;
    }
    __real_mp_init();
}

static void *take(size_t bytes, bool is_code) {
    size_t with_header = HEADER_BYTES + (bytes + 3) / 4 * 4;
    FOR_EACH_REGION(region) {
        if ((is_code || region->holds_data) && with_header <= region->bytes - region->used) {
            char *header = region->start + region->used;
            *(size_t *)header = with_header;
            region->used += with_header;
            return header + HEADER_BYTES;
        }
    }
    return NULL;
}

void *system_allocate(size_t bytes) {
    return take(bytes, false);
}

// Only the newest block of a region can be used again, so this model has less room, never more.
void system_free(void *block) {
    char *header = (char *)block - HEADER_BYTES;
    FOR_EACH_REGION(region) {
        if (header >= region->start && header + *(size_t *)header == region->start + region->used) {
            region->used = header - region->start;
        }
    }
}

void *place_machine_code(const void *code, size_t bytes) {
    void *place = take(bytes, true);
    if (place == NULL) {
        m_malloc_fail(bytes);
    }
    return memcpy(place, code, bytes);
}

// The collector calls this, where an ESP32 answers with heap_caps_get_largest_free_block.
size_t gc_get_max_new_split(void) {
    size_t largest = 0;
    FOR_EACH_REGION(region) {
        if (region->holds_data && region->bytes - region->used > largest + HEADER_BYTES) {
            largest = region->bytes - region->used - HEADER_BYTES;
        }
    }
    size_t step = 4;
    while (largest / step >= 2 << SIZE_CLASS_BITS) {
        step *= 2;
    }
    return largest - largest % step;
}
