// How a pass over the rows is cut up. The cuts depend on the size of the data alone, never on the
// number of threads, so sums are taken in the same order and results are identical.
#pragma once

#include <algorithm>

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

// A chunk is one thread's task: a run of whole blocks.
class Chunks {
 public:
  Chunks(Index rows, Index block_rows, Index min_chunk_rows, Index max_chunks = 64)
      : rows_(rows), block_rows_(block_rows) {
    while (2 * size_ <= max_chunks && 2 * size_ * std::max(min_chunk_rows, block_rows) <= rows) {
      size_ *= 2;
    }
  }

  Index size() const { return size_; }

  // Runs task(chunk) for every chunk, as one stage of the progress.
  template <typename Task>
  void run(Runtime& runtime, Index operations_per_row, const Task& task) const {
    const auto rows = static_cast<double>(rows_);
    runtime.begin_stage(rows);
    runtime.for_each(size_, rows * static_cast<double>(operations_per_row), task);
  }

  // Calls visit(RowRange) for each block of a chunk, in order.
  template <typename Visit>
  void for_each_block(Index chunk, Runtime& runtime, const Visit& visit) const {
    const Index blocks = (rows_ + block_rows_ - 1) / block_rows_;
    for (Index block = blocks * chunk / size_; block < blocks * (chunk + 1) / size_; ++block) {
      const Index begin = block * block_rows_;
      const RowRange range{begin, std::min(block_rows_, rows_ - begin)};
      visit(range);
      runtime.advance(static_cast<double>(range.size));
    }
  }

 private:
  Index rows_;
  Index block_rows_;
  Index size_ = 1;
};

// For a pass that takes one column at a time: long runs, which memory delivers fastest.
inline constexpr Index kStreamRows = 2048;

inline Chunks stream_chunks(Index rows) { return {rows, kStreamRows, kStreamRows}; }

}  // namespace lmkit
