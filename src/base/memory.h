// Large allocations.
#pragma once

#include <cstddef>

namespace lmkit {

// For new memory that is about to be filled. Asks Linux for large pages, because faulting in small
// ones takes longer than a pass over the rows.
void expect_writes(void* start, std::size_t bytes);

}  // namespace lmkit
