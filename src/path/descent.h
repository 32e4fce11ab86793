// The iterative solver, for sets of columns that are too large to hold a factor of: coordinate
// descent, with conjugate gradients on the free coefficients where descent is slow.
#pragma once

#include "path/penalty.h"

namespace lmkit {

// r - Z c, where c is zero outside `members`.
Residual residual_at(const Problem& problem, const Indices& members, const Vector& c);

class Descent {
 public:
  // Both c and its residual are updated.
  Descent(const Problem& problem, const Indices& members, const Penalty& penalty, Vector& c,
          Residual& residual, Runtime& runtime);

  // These return whether the optimality conditions hold. The first gives up once it is slow.
  bool sweep_while_fast();
  bool solve();

 private:
  double sweep();
  bool is_optimal();
  Vector conjugate_gradients(const Indices& free);
  void move_along(const Indices& free, const Vector& step);

  const Problem& problem_;
  const Indices& members_;
  const Penalty& penalty_;
  Vector& c_;
  Residual& residual_;
  Runtime& runtime_;
  Vector gradient_;
};

}  // namespace lmkit
