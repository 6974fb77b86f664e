#include "util/core/heap.hpp"

#include <malloc.h>

namespace korun {

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

void return_freed_memory() { malloc_trim(0); }

void share_one_heap() { mallopt(M_ARENA_MAX, 1); }

}  // namespace korun
