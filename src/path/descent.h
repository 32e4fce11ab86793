// The iterative solver, for sets of columns that are too large to hold a factor of: coordinate
// descent, with conjugate gradients on the free coefficients where descent is slow.
#pragma once

#include "path/penalty.h"

namespace lmkit {

class Descent {
 public:
  // Both c and its residual are updated.
  Descent(const Problem& problem, const Indices& members, const Penalty& penalty, Vector& c,
          Residual& residual, Runtime& runtime);

  // Whether the optimality conditions were met in about `max_steps` passes over the members.
  bool solve(double max_steps);

 private:
  double sweep();
  bool sweep_while_fast();
  bool is_optimal();
  Vector conjugate_gradients(const Indices& free, double max_steps);
  void move_along(const Indices& free, const Vector& step);

  const Problem& problem_;
  const Indices& members_;
  const Penalty& penalty_;
  Vector& c_;
  Residual& residual_;
  Runtime& runtime_;
  Vector gradient_;
  double steps_ = 0;
};

}  // namespace lmkit
