#pragma once

namespace korun {

// Each pass over a large checkout takes and frees megabytes; handing them back at once would fault them all in again.
void keep_freed_memory();

// For a process that is about to wait, perhaps for hours.
void return_freed_memory();

// With a heap for each thread of a pool, each would keep the memory of its largest job.
void share_one_heap();

}  // namespace korun
