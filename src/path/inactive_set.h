// The columns outside the working set, whose coefficients are zero, and their KKT check.
//
// The check seldom reads them all. Their gradients are known, or estimated, at one residual, the
// anchor. A column has length 1, so its gradient has since moved by no more than the residual has,
// and only those that this leaves in doubt are computed. Once they are many, the anchor moves.
#pragma once

#include <vector>

#include "path/problem.h"

namespace lmkit {

class InactiveSet {
 public:
  // It starts with every column in use, and their `gradient` at the response.
  InactiveSet(const Problem& problem, const Vector& gradient, Runtime& runtime);

  bool is_empty() const { return size_ == 0; }
  bool contains(Index j) const { return is_inactive_[j] != 0; }
  void remove(Index j);

  // As last computed or estimated.
  double gradient(Index j) const { return gradient_[j]; }
  // The columns for which that is at least `level` times their weight in the lasso's penalty.
  Indices reaching(double level) const;
  // Computes the gradients of these columns.
  void update(const Indices& columns, const Residual& residual);
  // Does so for every column that may reach `level` at the residual, and returns those.
  Indices update_near(double level, const Residual& residual);

 private:
  Indices in_doubt(double level, const Residual& residual) const;
  void move_anchor(const Residual& residual);

  const Problem& problem_;
  Runtime& runtime_;
  std::vector<char> is_inactive_;
  Index size_ = 0;
  Vector gradient_;
  Residual anchor_;
  Vector anchor_gradient_;
  double anchor_error_ = 0;  // A bound on the errors of those
};

}  // namespace lmkit
