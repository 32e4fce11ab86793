// The lasso, the elastic net, and any problem with limits, along a decreasing lambda.
//
// The solvers work on the members, a set of columns that only grows. The optimality conditions of
// the others are checked afterwards, first for those that the strong rule expects to enter.
#pragma once

#include <optional>

#include "path/active_set.h"
#include "path/descent.h"

namespace lmkit {

class ElasticNet {
 public:
  // Starts at the fit of the unpenalised columns.
  ElasticNet(const Problem& problem, const Accuracy& accuracy, Runtime& runtime);

  // glmnet's first mu: the smallest at which no penalised column enters, if alpha >= 0.001.
  double largest_mu() const;
  // False if the conditions could not be met.
  bool solve(double mu);
  // Goes on from a solution that another solver found.
  void start_from(double mu, const Vector& c);

  const Vector& coefficients() const { return c_; }
  double residual_squares() const;

 private:
  Penalty penalty_at(double l1, double l2) const;
  void add_member(Index j);
  Indices outsiders() const;
  Indices suspects(const Penalty& penalty);
  bool admit_violators(const Indices& candidates, const Penalty& penalty);
  bool solve_members(const Penalty& penalty);
  void extrapolate(double mu, const Penalty& penalty);
  bool solve_all(const Indices& likely, const Penalty& penalty);
  bool step_to(double mu);
  Vector violations(const Penalty& penalty);
  bool refine(const Penalty& penalty);

  const Problem& problem_;
  const Accuracy& accuracy_;
  Runtime& runtime_;
  Vector c_;
  Vector gradient_;  // Of the outsiders, as last computed or estimated
  Residual residual_;
  Indices members_;
  std::vector<char> is_member_;
  std::optional<ActiveSet> exact_;
  Vector exact_tolerance_, iterative_tolerance_;
  double entry_ = 0;  // alpha * mu at which the first penalised column enters
  double mu_;
  Vector earlier_c_;
  double earlier_mu_ = 0;
};

}  // namespace lmkit
