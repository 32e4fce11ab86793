// Coordinate descent on a working set that is too large for the active-set solver, with conjugate
// gradients on the free coefficients where descent is slow.
#pragma once

#include "path/penalty.h"

namespace lmkit {

class Descent {
 public:
  // Both c and its residual are updated.
  Descent(const Problem& problem, Indices working, const Penalty& penalty, Vector& c,
          Residual& residual, Runtime& runtime);

  // Whether the optimality conditions were met in about `max_passes` passes over the working set.
  bool solve(double max_passes);
  double passes() const { return passes_; }

 private:
  double sweep();
  bool sweep_while_fast();
  bool is_optimal();
  Vector conjugate_gradients(const Indices& free, double max_passes);
  void move_along(const Indices& free, const Vector& step);

  const Problem& problem_;
  Indices working_;  // In the order of memory
  const Penalty penalty_;
  Vector& c_;
  Residual& residual_;
  Runtime& runtime_;
  Vector gradient_;
  double passes_ = 0;
};

}  // namespace lmkit
