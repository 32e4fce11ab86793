#include "path/elastic_net.h"

#include <limits>

namespace lmkit {
namespace {

constexpr double kSmallestAlpha = 1e-3;

// The most members whose products are held, for sparse data and for wide data.
constexpr Index kMaxSparseMembers = 2500;
Index max_dense_members(const Problem& problem) {
  return problem.alpha == 1 ? problem.cols() : std::max<Index>(3 * problem.z->rows(), 600);
}

}  // namespace

ElasticNet::ElasticNet(const Problem& problem, const Accuracy& accuracy, Runtime& runtime)
    : problem_(problem),
      accuracy_(accuracy),
      runtime_(runtime),
      c_(Vector::Zero(problem.cols())),
      gradient_(accuracy.gradient_at_zero()),
      residual_{problem.response},
      is_member_(problem.cols(), 0),
      exact_tolerance_(accuracy.tolerances(kExactTolerance)),
      iterative_tolerance_(accuracy.tolerances(kIterativeTolerance)),
      mu_(std::numeric_limits<double>::infinity()) {
  if (problem.dense() != nullptr) {
    exact_.emplace(problem, runtime);
  }
  for (const Index j : outsiders()) {
    if (problem.l1[j] == 0) {
      add_member(j);
    }
  }
  if (!members_.empty()) {
    solve_members(penalty_at(0, 0));
    residual_ = problem.residual_at(members_, c_);
    problem.z->correlate_all(outsiders(), residual_, gradient_, runtime);
  }
  for (const Index j : outsiders()) {
    entry_ = std::max(entry_, std::abs(gradient_[j]) / problem.l1[j]);
  }
}

double ElasticNet::largest_mu() const { return entry_ / std::max(problem_.alpha, kSmallestAlpha); }

double ElasticNet::residual_squares() const {
  return exact_ ? exact_->residual_squares(c_) : std::max(residual_.squared_norm(), 0.0);
}

void ElasticNet::start_from(double mu, const Vector& c) {
  c_ = c;
  mu_ = mu;
  earlier_mu_ = 0;
  for (const Index j : outsiders()) {
    if (c[j] != 0) {
      add_member(j);
    }
  }
  if (exact_) {
    exact_->update_gradient(c_);
  }
  residual_ = problem_.residual_at(members_, c_);
  problem_.z->correlate_all(outsiders(), residual_, gradient_, runtime_);
}

Penalty ElasticNet::penalty_at(double l1, double l2) const {
  return {problem_, l1, l2, exact_ ? exact_tolerance_ : iterative_tolerance_};
}

void ElasticNet::add_member(Index j) {
  members_.push_back(j);
  is_member_[j] = 1;
}

Indices ElasticNet::outsiders() const {
  Indices columns;
  for (Index j = 0; j < problem_.cols(); ++j) {
    if (is_member_[j] == 0 && problem_.is_used(j)) {
      columns.push_back(j);
    }
  }
  return columns;
}

// The outsiders that may break their condition, with their exact gradients.
Indices ElasticNet::suspects(const Penalty& penalty) {
  Indices columns = outsiders();
  const double error = problem_.z->estimate_all(columns, residual_, gradient_, runtime_);
  const auto is_clear = [&](Index j) { return std::abs(gradient_[j]) + error < penalty.l1(j); };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_clear), columns.end());
  if (error > 0) {
    problem_.z->correlate_all(columns, residual_, gradient_, runtime_);
  }
  return columns;
}

bool ElasticNet::admit_violators(const Indices& candidates, const Penalty& penalty) {
  const double noise = gradient_noise(c_);
  const auto excess = [&](Index j) {
    return penalty.violation(j, 0, gradient_[j]) - penalty.tolerance(j) - noise;
  };
  Indices violators;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(violators),
               [&](Index j) { return is_member_[j] == 0 && excess(j) > 0; });
  // Once the worst have entered, most of the others no longer want to.
  const Index room = 32 + count(members_) / 4;
  if (exact_ && count(violators) > room) {
    std::stable_sort(violators.begin(), violators.end(),
                     [&](Index a, Index b) { return excess(a) > excess(b); });
    violators.resize(room);
  }
  for (const Index j : violators) {
    add_member(j);
  }
  return !violators.empty();
}

// Dense data start with the exact solver and leave it when the members become too many. Sparse
// data start with descent, and take up the exact solver if it is faster and they are few.
bool ElasticNet::solve_members(const Penalty& penalty) {
  const Index limit = problem_.dense() != nullptr ? max_dense_members(problem_) : kMaxSparseMembers;
  const bool can_hold = problem_.from_factor || count(members_) <= limit;
  if (exact_ && !can_hold) {
    exact_.reset();
    residual_ = problem_.residual_at(members_, c_);
  }
  if (!exact_) {
    Descent descent(problem_, members_, penalty, c_, residual_, runtime_);
    if (!can_hold) {
      return descent.solve(std::numeric_limits<double>::infinity());
    }
    if (descent.solve(sweeps_per_exact_solve(problem_, count(members_)))) {
      return true;
    }
    exact_.emplace(problem_, runtime_);
  }
  return exact_->solve(members_, penalty, c_);
}

// Between changes of sign the lasso's path is a straight line, which gives iterations their start.
void ElasticNet::extrapolate(double mu, const Penalty& penalty) {
  const Vector last = c_;
  if (earlier_mu_ > mu_ && std::isfinite(earlier_mu_)) {
    const double share = std::min((mu_ - mu) / (earlier_mu_ - mu_), 1.0);
    for (const Index j : members_) {
      if (penalty.is_free(j, c_[j])) {
        c_[j] = std::clamp(c_[j] + share * (c_[j] - earlier_c_[j]), penalty.floor(j, c_[j]),
                           penalty.ceiling(j, c_[j]));
      }
    }
    residual_ = problem_.residual_at(members_, c_);
    if (exact_) {
      exact_->update_gradient(c_);
    }
  }
  earlier_c_ = last;
  earlier_mu_ = mu_;
}

bool ElasticNet::step_to(double mu) {
  const double alpha = problem_.alpha;
  const Penalty penalty = penalty_at(alpha * mu, (1 - alpha) * mu);
  // The exact solver gains from a start only where it iterates, and after a short step.
  const bool looks_ahead = !exact_ || (alpha < 1 && !problem_.from_factor && mu > 0.8 * mu_);
  if (looks_ahead) {
    extrapolate(mu, penalty);
  }
  const double threshold = 2 * alpha * mu - std::min(alpha * mu_, entry_);
  mu_ = mu;
  Indices likely;
  for (const Index j : outsiders()) {
    const bool is_likely = std::abs(gradient_[j]) >= threshold * problem_.l1[j];
    if (problem_.from_factor || (is_likely && !exact_)) {
      add_member(j);
    } else if (is_likely) {
      likely.push_back(j);
    }
  }
  if (looks_ahead) {
    problem_.z->correlate_all(likely, residual_, gradient_, runtime_);
    admit_violators(likely, penalty);
  }
  return solve_all(likely, penalty);
}

bool ElasticNet::solve_all(const Indices& likely, const Penalty& penalty) {
  while (true) {
    const bool converged = solve_members(penalty);
    if (problem_.from_factor) {
      return converged;
    }
    if (exact_) {
      residual_ = problem_.residual_at(members_, c_);
    }
    problem_.z->correlate_all(likely, residual_, gradient_, runtime_);
    if (admit_violators(likely, penalty)) {
      continue;
    }
    if (!admit_violators(suspects(penalty), penalty)) {
      return converged;
    }
  }
}

// From the data, and without the least ridge.
Vector ElasticNet::violations(const Penalty& penalty) {
  const Indices used = problem_.used_columns();
  const Penalty stated = penalty.with_least_ridge(0);
  problem_.z->correlate_all(used, problem_.residual_at(members_, c_), gradient_, runtime_);
  Vector found = Vector::Zero(problem_.cols());
  for (const Index j : used) {
    found[j] = stated.violation(j, c_[j], gradient_[j]);
  }
  return found;
}

// Coefficients can be so large that the least ridge alone breaks the conditions. Less of it is then
// tried, which is not safe, so the result is kept only if it meets them.
bool ElasticNet::refine(const Penalty& penalty) {
  const Vector safe = c_;
  for (double ridge = kLeastRidge / 4; !accuracy_.accepts(violations(penalty), c_); ridge /= 4) {
    if (!exact_ || ridge < kEpsilon / 4 || !accuracy_.accepts(0, 0, c_)) {
      c_ = safe;
      if (exact_) {
        exact_->update_gradient(c_);
      }
      return false;
    }
    solve_all({}, penalty.with_least_ridge(ridge));
  }
  return true;
}

// A long way down is taken in steps, so that few coefficients enter at once.
bool ElasticNet::solve(double mu) {
  constexpr double kStep = 0.6;
  if (problem_.alpha > 0) {
    const double start = entry_ / problem_.alpha;
    const double end = std::max(mu / kStep, 1e-7 * start);
    for (double next = std::min(mu_, start) * kStep; next > end;) {
      step_to(next);
      next *= kStep;
    }
  }
  const bool converged = step_to(mu);
  const Penalty penalty = penalty_at(problem_.alpha * mu, (1 - problem_.alpha) * mu);
  const double unseen = gradient_noise(c_) + kLeastRidge * c_.lpNorm<Eigen::Infinity>();
  const double share = exact_ ? kExactTolerance : kIterativeTolerance;
  return (converged && accuracy_.accepts(share, unseen, c_)) || refine(penalty);
}

}  // namespace lmkit
