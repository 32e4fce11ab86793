// The columns outside the working set, whose coefficients are zero, and their KKT check.
//
// The check seldom reads them all. Their gradients are known at two earlier residuals, the anchors,
// and so at every combination of these. A column has length 1, so its gradient is no further from
// that at the nearest combination than the residual is. Only the gradients that this leaves in
// doubt are computed. Once they are many, all are, and the residual becomes an anchor.
#pragma once

#include <vector>

#include "path/penalty.h"

namespace lmkit {

class InactiveSet {
 public:
  // It starts with every column in use, and their `gradient` at the response.
  InactiveSet(const Problem& problem, const Vector& gradient, Runtime& runtime);

  bool is_empty() const { return size_ == 0; }
  Index size() const { return size_; }
  bool contains(Index j) const { return is_inactive_[j] != 0; }
  void remove(Index j);

  // As last computed.
  double gradient(Index j) const { return gradient_[j]; }
  // The columns for which that is at least `level` times their weight in the lasso's penalty.
  Indices reaching(double level) const;
  // Computes the gradients of these columns.
  void update(const Indices& columns, const Residual& residual);
  // Does so for every column that may reach `level` at the residual, and returns those.
  Indices update_near(double level, const Residual& residual);
  // The candidates that break their condition by more than `noise`, or the `most` worst of them.
  Indices violators(const Indices& candidates, const Penalty& penalty, double noise,
                    Index most) const;

 private:
  // A residual's level is left out. No column sees it, and it could only shorten a distance.
  struct Anchor {
    Vector residual;
    Vector gradient;

    // The multiple of it that is nearest to `other`.
    double share_of(const Vector& other) const;
  };

  Indices in_doubt(double level, const Residual& residual) const;
  void add_anchor(const Residual& residual);

  const Problem& problem_;
  Runtime& runtime_;
  std::vector<char> is_inactive_;
  Index size_ = 0;
  Vector gradient_;
  Anchor newer_, older_;  // The older is kept orthogonal to the newer
};

}  // namespace lmkit
