// The rows on which a procedure is repeated.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/triangle.h"

namespace lmkit {

struct Data {
  const Columns& x;  // A Design, unless the procedure is penalised
  const double* y;
  const double* weights;  // Null for equal weights
  bool intercept;         // Whether the first column of x is one

  Index rows() const { return x.rows(); }
  const Design& design() const { return dynamic_cast<const Design&>(x); }
  // [X y]
  Design with_response() const;
};

// How many times a sample has a row.
using Copies = std::uint8_t;

class Sample {
 public:
  // `copies` is null for one of each row. They become weights, so that wherever a procedure leaves
  // rows out, the copies of a row go together.
  explicit Sample(const Data& data, const Copies* copies = nullptr);
  // For a procedure that needs no rows.
  Sample(const Data& data, Triangle triangle);

  // All the rows, with weight 0 for those that the sample lacks.
  Data data() const;
  // The rows that have weight, with each copy counted.
  double size() const { return size_; }
  // Of [X y], as if each copy were a row.
  Triangle triangle(Runtime& runtime) const;
  // What the sample has of each group, without the groups of which it has nothing.
  std::vector<Indices> within(const std::vector<Indices>& groups) const;

 private:
  Data data_;
  double size_ = 0;
  Vector weights_;  // Empty if they are the data's
  std::optional<Triangle> triangle_;
};

}  // namespace lmkit
