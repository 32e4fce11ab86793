// Ridge without limits, solved directly, and least squares as its case mu = 0.
//
// The unpenalised columns are reflected out of the problem, and the others are scaled so that their
// penalties are equal. That leaves a damped least squares problem.
#pragma once

#include <optional>

#include "path/damped.h"
#include "path/problem.h"

namespace lmkit {

class Ridge {
 public:
  // Takes over the problem's dense matrix.
  Ridge(Problem& problem, Runtime& runtime);

  // The values of mu decrease. Where least squares has many solutions, mu = 0 gives the one with
  // the least penalty.
  Solutions solve(const Vector& mu);
  // False once a mu near 0 has been solved and the columns were found to be dependent.
  bool is_unique() const { return is_unique_; }

  // The length of the longest part of a column that was taken for rounding error and left out. It
  // bounds what that adds to a gradient.
  double neglected() const { return neglected_; }

  // The mean squared error of each row when it is left out, weighted, in units of y_scale^2. The
  // scaling stays that of all the rows. Needs an intercept and no unpenalised column. NaN
  // where a row has leverage 1.
  Vector leave_one_out(const PathData& data, const Vector& mu);

 private:
  void arrange_columns();
  void eliminate_unpenalised();
  double full_length(Index k) const;
  double dimensions_left() const;
  const DampedSystem& system();
  Index count_accurate(const Vector& mu, const Solutions& solutions);
  Solutions solve_as_given(const Vector& mu);
  Solutions solve_without_noise(Index points);
  Solutions solve_dependent(const Vector& mu, Index least_rank);
  Solutions solve_near_zero(const Vector& mu);
  Solutions in_problem_order(const Solutions& penalised) const;
  auto penalised() const {
    return z_.block(rank_, first_, z_.rows() - rank_, count(order_) - first_);
  }

  const Problem& problem_;
  Runtime& runtime_;
  Matrix z_;
  Vector response_;
  Indices order_;    // The problem's column behind each column of z_ that is in use
  Vector stretch_;   // What each was multiplied by
  Index first_ = 0;  // The first penalised one
  Index rank_ = 0;   // Of the unpenalised ones, which form a triangle at the front
  std::optional<DampedSystem> system_;
  bool is_unique_ = true;
  double neglected_ = 0;
};

}  // namespace lmkit
