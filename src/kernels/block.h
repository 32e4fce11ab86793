// A block of rows in the layout that the kernels want.
#pragma once

#include <algorithm>
#include <memory>

#include "base/types.h"

namespace lmkit {

// The kernels take columns in panels and rows in strips. A block is padded with zeros to both.
inline constexpr Index kPanel = 4;
inline constexpr Index kStrip = 32;

inline Index round_up(Index size, Index multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

class Block {
 public:
  // A narrow block stays in the first cache. A wider one is longer, to spread the cost of summing
  // the lanes of its products.
  static Index rows_for(Index cols) { return cols <= 16 ? 256 : 384; }

  // One cache line between columns keeps them out of each other's cache sets.
  Block(Index rows, Index cols)
      : rows_(round_up(rows, kStrip)),
        cols_(round_up(cols, kPanel)),
        stride_(rows_ + kLine),
        storage_(Vector::Zero(stride_ * cols_ + kLine)) {
    void* start = storage_.data();
    std::size_t space = sizeof(double) * storage_.size();
    data_ = static_cast<double*>(std::align(sizeof(double) * kLine, 0, start, space));
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  double* column(Index j) const { return data_ + j * stride_; }

  void clear_rows_from(Index row) {
    for (Index j = 0; row < rows_ && j < cols_; ++j) {
      std::fill(column(j) + row, column(j) + rows_, 0.0);
    }
  }

 private:
  static constexpr Index kLine = 8;

  Index rows_;
  Index cols_;
  Index stride_;
  Vector storage_;
  double* data_;
};

}  // namespace lmkit
