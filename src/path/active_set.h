// The exact solver, for a set of columns whose products it holds.
//
// Coordinate descent lets in the coefficients that break their optimality condition. With the
// signs then fixed the objective is quadratic, and one linear solve gives its minimum; a
// coefficient that reaches 0 or a limit on the way there is held, and the rest are solved again.
// Every step lowers the objective.
//
// The elastic net's ridge changes with lambda. A factor with an earlier ridge then serves as the
// preconditioner of conjugate gradients, until that has cost as much as a new one.
#pragma once

#include <vector>

#include "path/cholesky.h"
#include "path/penalty.h"

namespace lmkit {

// How many sweeps of descent over sparse columns take as long as this solver at one lambda.
double sweeps_per_exact_solve(const Problem& problem, Index members);

class ActiveSet {
 public:
  ActiveSet(const Problem& problem, Runtime& runtime);

  // Minimises over `members`, from c. Between calls, members may be appended, and any other
  // change to c needs update_gradient(). False if the conditions could not be met.
  bool solve(const Indices& members, const Penalty& penalty, Vector& c);
  void update_gradient(const Vector& c);
  // |r - Z c|^2 at the last solution
  double residual_squares(const Vector& c) const;

 private:
  // A free coefficient that a step would take past 0 or a limit.
  struct Crossing {
    Index position;
    double edge;
    double back;  // From the end of the step to the edge
  };

  void extend(const Indices& members);
  bool is_worn(const Penalty& penalty) const;
  void update_factor(const Penalty& penalty, const Vector& c);
  void release_held(const Penalty& penalty, const Vector& c);
  void solve_free(const Penalty& penalty, Vector& c);
  double loss_from_holding(const std::vector<Crossing>& crossings, const Penalty& penalty) const;
  bool move(const Penalty& penalty, double gain, Vector& c);
  bool descend(const Penalty& penalty, Vector& c);

  const Problem& problem_;
  Runtime& runtime_;
  // All that follows is indexed by the place among the members.
  Indices members_;
  Matrix gram_;
  Vector gradient_at_zero_;
  Vector gradient_;
  Indices free_;  // In the order of the factor
  std::vector<char> is_factored_;
  Cholesky factor_;
  Vector factored_ridge_;
  double factored_l2_ = 0;
  Index extra_solves_ = 0;  // Those that a factor with the right ridge would have spared

  Vector slopes_, step_, multiples_;
  std::vector<const double*> columns_;
};

}  // namespace lmkit
