// A = U B V' with B upper bidiagonal: the one reduction after which ridge is cheap for any mu.
#pragma once

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

struct Bidiagonal {
  Vector diagonal;
  Vector above;  // above[k] is in row k and column k + 1; the last is 0

  // The triangle T with T'T = B'B + mu I, by rotations of [B; sqrt(mu) I] (Elden 1977). They also
  // turn [right; 0], unless it is null.
  Bidiagonal damped(double mu, Vector* right = nullptr) const;
  // x becomes B^-1 x, or B'^-1 x.
  void solve(Vector& x) const;
  void solve_transposed(Vector& x) const;
  // The trace of (B'B)^-1
  double inverse_trace() const;
};

class Bidiagonalisation {
 public:
  // A has at least as many rows as columns. `left`, unless it is null, becomes U' left.
  Bidiagonalisation(Matrix a, Vector* left, Runtime& runtime);

  const Bidiagonal& b() const { return b_; }
  // `rows` becomes rows V, or rows V'.
  void rotate(Matrix& rows, Runtime& runtime) const;
  void rotate_back(Matrix& rows, Runtime& runtime) const;

 private:
  void reflect(Matrix& rows, bool backwards, Runtime& runtime) const;

  // Below the diagonal, column k holds v of the reflection I - v v' of the columns after k.
  Matrix reflections_;
  Bidiagonal b_;
};

}  // namespace lmkit
