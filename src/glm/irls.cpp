#include "glm/irls.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lmkit {
namespace {

using Outcome = GlmFit::Outcome;

// Up to here, cross products keep eleven digits of the standard errors.
constexpr double kProductsCondition = 200;
constexpr int kMaxHalvings = 40;
constexpr int kRoundsFromGuess = 8;

bool is_usable(const Deviance& deviance) {
  return deviance.is_valid && std::isfinite(deviance.value);
}

Coefficients combine(const Coefficients& a, const Coefficients& b, double scale) {
  Coefficients sum(a.size());
  for (Index j = 0; j < count(a); ++j) {
    sum[j] = (a[j] + b[j]) * scale;
  }
  return sum;
}

// Whether no column comes near to depending on the others, or to being only its offset.
bool is_plainly_full_rank(const Basis& basis) {
  const auto varies = [](const ColumnSize& size) { return size.shifted_norm > 1e-4 * size.norm; };
  return basis.aliased.empty() && basis.condition <= kProductsCondition &&
         std::all_of(basis.sizes.begin(), basis.sizes.end() - 1, varies);
}

class Irls {
 public:
  Irls(const GlmProblem& problem, const IrlsControl& control, bool halves_rises, Runtime& runtime)
      : problem_(problem),
        control_(control),
        runtime_(runtime),
        shift_(rough_means(problem)),
        halves_rises_(halves_rises) {
    fit_.eta = row_buffer(problem.rows.size);
    fit_.previous_eta = row_buffer(problem.rows.size);
  }

  GlmFit run(const IrlsStart& start) {
    fit_.outcome = begin(start);
    while (fit_.outcome == Outcome::kNotConverged && count(fit_.rounds) < control_.max_iterations) {
      const std::optional<Coefficients> proposal = solve();
      if (!proposal) {
        fit_.outcome = fit_.rounds.empty() ? Outcome::kNotFinite : Outcome::kNotConverged;
        break;
      }
      fit_.outcome = step_to(*proposal);
    }
    fit_.basis.kept = std::move(rank_.kept);
    fit_.basis.aliased = std::move(rank_.aliased);
    fit_.basis.rescued = std::move(rank_.rescued);
    fit_.basis.dependencies = std::move(rank_.dependencies);
    fit_.basis.slack = std::move(rank_.slack);
    fit_.coefficients = coefficients_.value_or(Coefficients());
    return std::move(fit_);
  }

  // After run(): whether the steps have left a better fit behind.
  bool has_gone_uphill(double deviance) const {
    return deviance - least_deviance_ >= tolerance(deviance);
  }

  // After run(). The deviance also stands still where every mean is at a limit of its range.
  bool expects_no_fall(double deviance) const { return expected_fall_ < 100 * tolerance(deviance); }

 private:
  Target target() const { return coefficients_ ? Target::kResiduals : Target::kResponse; }
  double tolerance(double deviance) const { return control_.epsilon * (0.1 + std::abs(deviance)); }

  // Sets eta, and with `target` prepares the next round.
  Deviance move_to(const Coefficients* b, std::optional<Target> target = {}) {
    SweepResult result = sweep(problem_, {b, shift_, target}, fit_.eta.data(), runtime_);
    triangle_ = std::move(result.triangle);
    return result.deviance;
  }

  Outcome begin(const IrlsStart& start) {
    coefficients_ = problem_.x.cols() == 0 ? Coefficients() : start.coefficients;
    if (start.eta != nullptr) {
      std::copy_n(start.eta, problem_.rows.size, fit_.eta.data());
    }
    const Deviance deviance = move_to(coefficients_ ? &*coefficients_ : nullptr, target());
    fit_.deviance = deviance.value;
    if (!deviance.is_valid) {
      return Outcome::kInvalidStart;
    }
    if (problem_.x.cols() > 0 && !decide_rank()) {
      return Outcome::kNotFinite;
    }
    return Outcome::kNotConverged;
  }

  // Leaves only the kept columns in the problem.
  bool decide_rank() {
    if (triangle_) {
      rank_ = find_basis(*triangle_, problem_.x.cols(), runtime_);
      if (is_plainly_full_rank(rank_)) {
        return true;
      }
    }
    std::optional<Basis> basis =
        design_basis(problem_.x, {problem_.rows.weights, problem_.intercept}, runtime_);
    if (!basis) {
      return false;
    }
    rank_ = std::move(*basis);
    if (coefficients_) {
      coefficients_ = on_kept_columns(*coefficients_);
    }
    problem_.x = problem_.x.select(rank_.kept);
    shift_ = rank_.shift;
    triangle_.reset();
    return true;
  }

  Coefficients on_kept_columns(const Coefficients& b) const {
    Coefficients kept;
    for (Index k = 0; k < rank_.rank(); ++k) {
      kept.push_back(b[rank_.kept[k]]);
      for (Index at = 0; at < count(rank_.aliased); ++at) {
        kept[k] = kept[k] + b[rank_.aliased[at]] * rank_.dependencies(k, at);
      }
    }
    return kept;
  }

  // The coefficients of the weighted least squares fit at eta. Empty if they are not finite.
  std::optional<Coefficients> solve() {
    const Index cols = problem_.x.cols();
    if (cols == 0) {
      return Coefficients();
    }
    Indices all(cols);
    std::iota(all.begin(), all.end(), 0);
    Basis basis;
    if (triangle_) {
      basis = basis_on(*triangle_, cols, all, runtime_);
    }
    if (!triangle_ || basis.condition > kProductsCondition) {
      triangle_ = fold_working(problem_, fit_.eta.data(), target(), runtime_);
      if (!triangle_->r.allFinite() || (triangle_->r.diagonal().head(cols).array() == 0).any()) {
        return {};
      }
      basis = basis_on(*triangle_, cols, all, runtime_);
    }
    Coefficients b = solve_basis(basis, *triangle_);
    expected_fall_ = kUnknown;
    if (coefficients_) {
      b = combine(*coefficients_, b, 1);
      basis.effects(0, 0) += triangle_->shift[cols] * basis.r(0, 0);
      expected_fall_ = basis.effects.squaredNorm();
    }
    if (!std::all_of(b.begin(), b.end(), [](DoubleDouble x) { return std::isfinite(x.high); })) {
      return {};
    }
    shift_ = basis.shift;
    fit_.basis = std::move(basis);
    return b;
  }

  Outcome step_to(Coefficients b) {
    const double before = fit_.deviance;
    const bool may_rise = !halves_rises_ || !coefficients_;
    const bool expects_more =
        expected_fall_ >= tolerance(before) && fit_.basis.condition <= kProductsCondition;
    if (coefficients_) {
      least_deviance_ = std::min(least_deviance_, before);
    }
    fit_.eta.swap(fit_.previous_eta);
    Deviance deviance =
        move_to(&b, expects_more ? std::optional(Target::kResiduals) : std::nullopt);
    Round round{deviance.value, 0, false};
    fit_.is_on_boundary = !is_usable(deviance);
    if (fit_.is_on_boundary && !halve_into_range(b, deviance)) {
      return Outcome::kNoValidStep;
    }
    const bool rises = !may_rise && deviance.value - before >= tolerance(deviance.value);
    round.is_halved = (rises && halve_downhill(b, deviance, before)) || fit_.is_on_boundary;
    round.deviance = fit_.deviance = deviance.value;
    fit_.rounds.push_back(round);
    coefficients_ = std::move(b);
    const bool is_still = std::abs(deviance.value - before) < tolerance(deviance.value);
    // A halved step is short whether or not the minimum is near.
    return (is_still && (!rises || fit_.is_on_boundary)) || problem_.x.cols() == 0
               ? Outcome::kConverged
               : Outcome::kNotConverged;
  }

  bool halve_into_range(Coefficients& b, Deviance& deviance) {
    const Coefficients from = coefficients_ ? *coefficients_ : mean_alone();
    for (int k = 0; k < kMaxHalvings && !is_usable(deviance); ++k) {
      b = combine(from, b, 0.5);
      deviance = move_to(&b);
    }
    return is_usable(deviance);
  }

  // Halves for as long as that lowers the deviance, and until it is below what it was `before`.
  // A family's deviance may fit its variance so badly that none is. Its steps are then left whole.
  bool halve_downhill(Coefficients& b, Deviance& deviance, double before) {
    Coefficients trial = b;
    double least = before;
    for (int k = 0; k < kMaxHalvings && coefficients_; ++k) {
      trial = combine(*coefficients_, trial, 0.5);
      const Deviance reached = move_to(&trial);
      if (is_usable(reached) && reached.value < least) {
        least = reached.value;
        b = trial;
      } else if (least < before) {
        break;
      }
    }
    deviance = move_to(&b);
    halves_rises_ = least < before;
    return halves_rises_;
  }

  // The model of an intercept alone, which is in the family's range if any is.
  Coefficients mean_alone() const {
    Coefficients b(problem_.x.cols());
    if (problem_.intercept) {
      const Vector mean = Vector::Constant(problem_.rows.size, problem_.rows.mean());
      Vector eta(mean.size());
      problem_.family.link(mean.size(), mean.data(), eta.data());
      b[0].high = eta[0];
    }
    return b;
  }

  static constexpr double kUnknown = std::numeric_limits<double>::infinity();

  GlmProblem problem_;
  const IrlsControl& control_;
  Runtime& runtime_;
  Vector shift_;
  bool halves_rises_;
  double least_deviance_ = kUnknown;  // Of the coefficients that have been tried
  Basis rank_;
  GlmFit fit_;
  std::optional<Coefficients> coefficients_;
  std::optional<Triangle> triangle_;  // At eta, if the sweep has given it
  double expected_fall_ = kUnknown;   // Of the deviance, by the quadratic approximation
};

}  // namespace

GlmFit fit_glm(const GlmProblem& problem, const IrlsStart& start, const IrlsControl& control,
               Runtime& runtime) {
  if (start.eta != nullptr && start.coefficients) {
    const IrlsControl brief{control.epsilon, std::min(control.max_iterations, kRoundsFromGuess)};
    Irls from_guess(problem, brief, false, runtime);
    GlmFit fit = from_guess.run({nullptr, start.coefficients});
    if (fit.outcome == Outcome::kConverged && from_guess.expects_no_fall(fit.deviance) &&
        !fit.is_on_boundary) {
      return fit;
    }
  }
  const IrlsStart from = start.eta != nullptr ? IrlsStart{start.eta} : start;
  Irls whole_steps(problem, control, false, runtime);
  GlmFit fit = whole_steps.run(from);
  const auto rises = [](const Round& a, const Round& b) { return b.deviance > a.deviance; };
  const bool cycles =
      fit.outcome != Outcome::kConverged &&
      std::adjacent_find(fit.rounds.begin(), fit.rounds.end(), rises) != fit.rounds.end();
  if (cycles || whole_steps.has_gone_uphill(fit.deviance)) {
    GlmFit halved = Irls(problem, control, true, runtime).run(from);
    if (!fit.exists() || halved.outcome == Outcome::kConverged ||
        (halved.exists() && halved.deviance <= fit.deviance)) {
      return halved;
    }
  }
  return fit;
}

std::optional<Basis> design_basis(const Design& x, const FoldOptions& options, Runtime& runtime) {
  Triangle triangle = fold(x, options, runtime);
  if (!triangle.r.allFinite()) {
    return {};
  }
  profile_if_needed(triangle, x, x.cols(), options.weights, runtime);
  return find_basis(triangle, x.cols(), runtime);
}

}  // namespace lmkit
