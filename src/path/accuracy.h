// How nearly the optimality conditions must hold, and how nearly rounding lets them.
#pragma once

#include "path/problem.h"

namespace lmkit {

// What the solvers aim at, as shares of the largest gradient at zero.
inline constexpr double kExactTolerance = 1e-12;
inline constexpr double kIterativeTolerance = 8e-10;

// The most that rounding adds to a gradient at the coefficients c. No solver looks below it.
inline double gradient_noise(const VectorView& c) { return 4 * kEpsilon * (1 + c.lpNorm<1>()); }

// For wide data, sizes of c are much quicker to find from these than from all its zeros.
inline Vector entries_of(const Vector& c, const Indices& columns) {
  Vector entries(count(columns));
  for (Index k = 0; k < count(columns); ++k) {
    entries[k] = c[columns[k]];
  }
  return entries;
}

class Accuracy {
 public:
  Accuracy(const Problem& problem, Runtime& runtime);
  // For a part of another problem, which sets the sizes. It has no gradient.
  explicit Accuracy(Vector sizes) : sizes_(std::move(sizes)), least_size_(sizes_.minCoeff()) {}

  double least_size() const { return least_size_; }
  const Vector& gradient_at_zero() const { return gradient_; }
  // The largest of those, on the scale of each column. Tolerances are shares of it.
  const Vector& sizes() const { return sizes_; }
  // Whether violations that were computed at c keep the promise of 1e-9, with room for the
  // rounding of the data and of c.
  bool accepts(const Vector& violations, const VectorView& c) const;
  // The same for a bound on them: `share` of that gradient, and `error` more.
  bool accepts(double share, double error, const VectorView& c) const;

 private:
  Vector gradient_;
  Vector sizes_;
  double least_size_;
};

}  // namespace lmkit
