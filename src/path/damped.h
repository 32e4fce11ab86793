// Damped least squares: the c that minimises |r - A c|^2 + mu |c|^2, for many mu at once.
#pragma once

#include "path/bidiagonal.h"
#include "path/solutions.h"

namespace lmkit {

// A wide A is first folded to the triangle of A', and then c = A'(AA' + mu I)^-1 r.
class DampedSystem {
 public:
  // A must outlive it.
  DampedSystem(const MatrixView& a, const VectorView& r, Runtime& runtime);

  // A mu of 0 needs an A of full rank.
  Solutions solve(const Vector& mu) const;

  bool is_wide() const { return a_.cols() > a_.rows(); }
  // Of A, or if that is wide of the triangle of A'.
  const Bidiagonalisation& reduction() const { return reduction_; }
  // The solutions before the rotation by V: V'c, or V'(AA' + mu I)^-1 r. One row for each mu.
  Matrix rotated_solutions(const Vector& mu, Solutions& summaries) const;

 private:
  MatrixView a_;
  Runtime& runtime_;
  Vector right_;  // U'r, or for a wide A, V'r
  Bidiagonalisation reduction_;
};

// For a wide A of full rank. Slower, but it does not square the condition of A, however small mu
// is.
Solutions solve_damped_orthogonally(const MatrixView& a, const VectorView& r, const Vector& mu,
                                    Runtime& runtime);

}  // namespace lmkit
