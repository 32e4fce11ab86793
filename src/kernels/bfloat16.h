// Columns in bfloat16, the upper half of a float. A pass over them reads a quarter of the memory,
// and gives products that are good enough to tell which of the exact ones are needed.
#pragma once

#include <cstdint>
#include <vector>

#include "base/types.h"

namespace lmkit {

class Bfloat16Columns {
 public:
  Bfloat16Columns(Index rows, Index cols);

  // The values must be within the range of a float. Threads may store different columns at once.
  void store(Index column, const double* values);
  // A vector in the form that dot() takes.
  std::vector<float> prepare(const double* values) const;
  double dot(Index column, const std::vector<float>& prepared) const;
  // A bound on the error of dot(), as a share of the product of the two lengths.
  double relative_error() const;

 private:
  Index rows_;
  Index words_;  // Word i of a column holds the upper halves of the floats of rows i and words_ + i
  Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic> data_;
};

}  // namespace lmkit
