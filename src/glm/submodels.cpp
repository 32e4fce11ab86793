#include "glm/submodels.h"

#include <algorithm>
#include <cmath>

namespace lmkit {
namespace {

// A fit that takes longer is drifting off to infinity, and its weights say little of other models.
constexpr Index kOrdinaryRounds = 10;

Triangle predictor_triangle(const GlmFit& fit, const GlmProblem& kept) {
  const Basis& basis = fit.basis;
  const Index rank = basis.rank();
  Vector shifted(rank);
  std::transform(fit.coefficients.begin(), fit.coefficients.end(), shifted.data(),
                 std::mem_fn(&DoubleDouble::high));
  if (kept.intercept) {
    shifted[0] = LinearPredictor(kept.x, fit.coefficients, basis.shift).level().high;
  }
  Triangle triangle{Matrix::Zero(rank + 1, rank + 1), Vector::Zero(rank + 1),
                    static_cast<double>(kept.rows.size)};
  triangle.r.topLeftCorner(rank, rank) = basis.r;
  for (Index j = 0; j < rank; ++j) {
    triangle.r.col(rank).head(j + 1) += shifted[j] * basis.r.col(j).head(j + 1);
  }
  triangle.shift.head(rank) = basis.shift;
  return triangle;
}

}  // namespace

const GlmFit& Submodels::move_to(const Indices& columns) {
  current_ = fit_glm(whole_.on(columns), {start_eta_}, control_, runtime_);
  kept_.clear();
  predictor_.reset();
  if (current_.outcome == GlmFit::Outcome::kConverged &&
      count(current_.rounds) <= kOrdinaryRounds && current_.basis.rank() > 0) {
    for (const Index k : current_.basis.kept) {
      kept_.push_back(columns[k]);
    }
    predictor_ = predictor_triangle(current_, whole_.on(kept_));
  }
  return current_;
}

// The columns that stay take over as much of the linear predictor as they can. New ones get 0.
std::optional<Coefficients> Submodels::guess(const Indices& columns, Runtime& runtime) const {
  Indices staying;
  Indices places;
  for (Index j = 0; j < count(columns); ++j) {
    const auto at = std::lower_bound(kept_.begin(), kept_.end(), columns[j]);
    if (at != kept_.end() && *at == columns[j]) {
      staying.push_back(at - kept_.begin());
      places.push_back(j);
    }
  }
  if (!predictor_ || staying.empty()) {
    return {};
  }
  const Coefficients nearest =
      staying.size() == kept_.size()
          ? current_.coefficients
          : solve_basis(basis_on(*predictor_, count(kept_), staying, runtime), *predictor_);
  Coefficients b(columns.size());
  for (Index k = 0; k < count(places); ++k) {
    b[places[k]] = nearest[k];
  }
  return b;
}

std::vector<Submodel> Submodels::fit_near(const std::vector<Indices>& models) {
  std::vector<Submodel> fits(models.size());
  const auto cols = static_cast<double>(current_.coefficients.size() + 8);
  const double each = cols * cols * static_cast<double>(whole_.rows.size);
  const double operations = whole_.family.is_native() ? each * static_cast<double>(fits.size()) : 0;
  runtime_.begin_stage(static_cast<double>(models.size()));
  runtime_.for_each(count(models), operations, [&](Index k) {
    Runtime quiet(1, [this](double /*share*/) { runtime_.advance(); });
    const GlmFit fit =
        fit_glm(whole_.on(models[k]), {start_eta_, guess(models[k], quiet)}, control_, quiet);
    fits[k] = {fit.basis.rank(), fit.exists() ? fit.deviance : std::nan("")};
    // Under complete separation the deviance is as good as 0 long before the iteration ends.
    unfinished_ += fit.outcome == GlmFit::Outcome::kNotConverged && fit.deviance > 1e-4 ? 1 : 0;
    runtime_.advance(1);
  });
  return fits;
}

}  // namespace lmkit
