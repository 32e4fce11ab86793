#include "resample/searches.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/groups.h"
#include "resample/linear.h"

namespace lmkit {
namespace {

Space with_triangle(Space space, Triangle triangle) {
  space.triangle = std::move(triangle);
  return space;
}

Model model_of(const Space& space, const Indices& terms, Model::Order order) {
  Model model(space, order);
  for (const Index term : terms) {
    model.add(term);
  }
  return model;
}

Estimate fit_terms(const Space& space, Indices terms, Model::Order order, Runtime& runtime) {
  Indices columns = model_of(space, terms, order).columns();
  if (space.intercept) {
    columns.push_back(0);
  }
  std::sort(columns.begin(), columns.end());
  Estimate estimate = fit_columns(space.triangle, std::move(columns), space.intercept, runtime);
  std::sort(terms.begin(), terms.end());
  estimate.chosen = std::move(terms);
  return estimate;
}

Estimate fit_stepwise(const Space& space, const StepwiseOptions& options, Runtime& runtime) {
  const StepwisePath path = search_stepwise(space, options, runtime);
  if (options.scale == 0 && static_cast<double>(path.moves[0].fit.rank) >= space.triangle.rows) {
    return {};
  }
  return fit_terms(space, path.terms_after(options.start), Model::Order::kByArrival, runtime);
}

struct Subset {
  SubsetFit fit;
  Indices terms;
};

// The best subsets of one triangle.
class SubsetChoice {
 public:
  SubsetChoice(Space space, const BestSubsetOptions& options, Runtime& runtime)
      : space_(std::move(space)), options_(options), runtime_(runtime) {
    Indices allowed = options.forced;
    allowed.insert(allowed.end(), options.free.begin(), options.free.end());
    std::sort(allowed.begin(), allowed.end());
    widest_ = model_of(space_, allowed, kOrder).fit();
  }

  bool can_search() const { return options_.search != search_backward || has_room(); }
  // The largest size that may be chosen.
  Index largest_rank() const {
    const bool grows = options_.may_grow && has_room();
    return grows ? widest_.rank : std::min(widest_.rank, options_.max_rank);
  }

  // The model of what is forced in, and then the best of each larger size that has one.
  std::vector<Subset> best_up_to(Index max_rank) const {
    const Model base = model_of(space_, options_.forced, kOrder);
    std::vector<Subset> subsets{{base.fit(), options_.forced}};
    max_rank = std::min({max_rank, widest_.rank, static_cast<Index>(rows()) - 1});
    if (max_rank > base.fit().rank) {
      BestSubsets best(base.fit().rank + 1, max_rank, 1);
      options_.search({space_, base, options_.free, best, runtime_, options_.nested});
      for (Index rank = best.smallest(); rank <= max_rank; ++rank) {
        for (const auto& [norm, terms] : best.of_size(rank)) {
          subsets.push_back({{rank, norm}, terms});
        }
      }
    }
    return subsets;
  }

  Estimate fit(const Subset& subset) const {
    return fit_terms(space_, subset.terms, kOrder, runtime_);
  }

  Estimate fit_by_criterion() const {
    Indices all(space_.terms.size());
    std::iota(all.begin(), all.end(), 0);
    const SubsetFit full = model_of(space_, all, kOrder).fit();
    if (options_.criterion == SizeCriterion::kCp && full.residual_norm == 0) {
      return {};
    }
    const auto winner_up_to = [&](Index max_rank) {
      const std::vector<Subset> subsets = best_up_to(max_rank);
      return *std::min_element(subsets.begin(), subsets.end(), [&](const auto& a, const auto& b) {
        return loss(a.fit, full) < loss(b.fit, full);
      });
    };
    const Subset winner = winner_up_to(options_.max_rank);
    // No model fits better than the widest, which limits the sizes that can still win.
    Index rank = largest_rank();
    while (rank > options_.max_rank &&
           loss({rank, widest_.residual_norm}, full) >= loss(winner.fit, full)) {
      --rank;
    }
    return fit(rank > options_.max_rank ? winner_up_to(rank) : winner);
  }

 private:
  static constexpr Model::Order kOrder = Model::Order::kAsInTriangle;

  double rows() const { return space_.triangle.rows; }
  bool has_room() const { return static_cast<double>(widest_.rank) < rows(); }

  // It orders the models as the criterion does.
  double loss(SubsetFit fit, SubsetFit full) const {
    const auto rank = static_cast<double>(fit.rank);
    const double log_rss = 2 * std::log(fit.residual_norm);
    switch (options_.criterion) {
      case SizeCriterion::kCp:
        return std::pow(fit.residual_norm / full.residual_norm, 2) *
                   (rows() - static_cast<double>(full.rank)) +
               2 * rank;
      case SizeCriterion::kAdjustedRSquared:
        return log_rss - std::log(rows() - rank);
      case SizeCriterion::kBic:
        return rows() * log_rss + std::log(rows()) * rank;
      default:
        return rows() * log_rss + 2 * rank;
    }
  }

  Space space_;
  const BestSubsetOptions& options_;
  Runtime& runtime_;
  SubsetFit widest_;
};

// With whole terms a size can lack a model, or have only a poor one.
const Subset& best_within(const std::vector<Subset>& subsets, Index max_rank) {
  const Subset* best = subsets.data();
  for (const Subset& subset : subsets) {
    if (subset.fit.rank <= max_rank && subset.fit.residual_norm < best->fit.residual_norm) {
      best = &subset;
    }
  }
  return *best;
}

// The root of the sum of squared errors on the rows behind a triangle. An aliased column adds 0.
double error_norm(const Estimate& estimate, const Triangle& held_out) {
  if (estimate.failed()) {
    return INFINITY;
  }
  Vector b(held_out.cols());
  b << estimate.coefficients.array().isNaN().select(0, estimate.coefficients), -1;
  return (held_out.unshifted() * b).stableNorm();
}

// Each training set is searched anew, and the size whose models predict best is chosen.
Estimate fit_by_validation(const Space& space, const BestSubsetOptions& options,
                           const Sample& sample, const SubsetChoice& whole, Runtime& runtime) {
  const Data data = sample.data();
  const std::vector<Triangle> parts = fold_groups(
      data.with_response(), sample.within(options.groups), {data.weights, data.intercept}, runtime);
  if (parts.size() < 2) {
    return {};
  }
  const Index max_rank = whole.largest_rank();
  Vector errors = Vector::Zero(max_rank + 1);
  bool can_search = true;
  for (const Index half : {0, 1}) {
    for_each_complement(parts, half, runtime, [&](Index group, const Triangle& triangle) {
      const SubsetChoice training(with_triangle(space, triangle), options, runtime);
      can_search = can_search && training.can_search();
      if (!can_search) {
        return;
      }
      const std::vector<Subset> subsets = training.best_up_to(max_rank);
      for (Index rank = 0; rank <= max_rank; ++rank) {
        const Estimate estimate = training.fit(best_within(subsets, rank));
        errors[rank] = std::hypot(errors[rank], error_norm(estimate, parts[group]));
      }
    });
  }
  if (!can_search) {
    return {};
  }
  const Index rank = std::min_element(errors.data(), errors.data() + errors.size()) - errors.data();
  return whole.fit(best_within(whole.best_up_to(rank), rank));
}

}  // namespace

Procedure stepwise_procedure(Space space, StepwiseOptions options, bool penalty_is_log_rows) {
  const auto run = [space = std::move(space), options = std::move(options), penalty_is_log_rows](
                       const Sample& sample, Runtime& runtime) {
    const Space own = with_triangle(space, sample.triangle(runtime));
    StepwiseOptions settings = options;
    if (penalty_is_log_rows) {
      settings.penalty = std::log(sample.size());
    }
    return own.triangle.r.allFinite() ? fit_stepwise(own, settings, runtime) : Estimate();
  };
  return {run, false};
}

Procedure best_subset_procedure(Space space, BestSubsetOptions options) {
  const bool validates = options.criterion == SizeCriterion::kCrossValidation;
  const auto run = [space = std::move(space), options = std::move(options), validates](
                       const Sample& sample, Runtime& runtime) {
    Triangle triangle = sample.triangle(runtime);
    if (!triangle.r.allFinite()) {
      return Estimate();
    }
    const SubsetChoice choice(with_triangle(space, std::move(triangle)), options, runtime);
    if (!choice.can_search()) {
      return Estimate();
    }
    return validates ? fit_by_validation(space, options, sample, choice, runtime)
                     : choice.fit_by_criterion();
  };
  return {run, validates};
}

}  // namespace lmkit
