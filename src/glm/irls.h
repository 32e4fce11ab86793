// Iteratively reweighted least squares, with the start, the steps and the stopping rule of R's
// glm(). Where those steps cycle or run away, it starts again and halves each one that raises the
// deviance.
#pragma once

#include <vector>

#include "glm/problem.h"

namespace lmkit {

struct IrlsControl {
  double epsilon = 1e-8;
  int max_iterations = 25;
};

// With both, the coefficients are a guess: it is given up for eta unless it soon leads to the
// minimum.
struct IrlsStart {
  const double* eta = nullptr;
  std::optional<Coefficients> coefficients = {};
};

struct Round {
  double full_deviance;  // After the whole step
  double deviance;
  bool is_halved;
};

struct GlmFit {
  // In the order of `glm_outcomes` in R/glm-fit.R. The last three leave no fit.
  enum class Outcome : std::uint8_t {
    kConverged,
    kNotConverged,
    kInvalidStart,
    kNoValidStep,
    kNotFinite
  };

  Outcome outcome = Outcome::kNotConverged;
  Basis basis;                // In the weights of the last round, which are those at `previous_eta`
  Coefficients coefficients;  // Of the kept columns
  Vector eta;
  Vector previous_eta;
  double deviance = 0;
  bool is_on_boundary = false;  // The last step left the family's range, and was shortened
  std::vector<Round> rounds;

  bool exists() const { return outcome <= Outcome::kNotConverged; }
};

// The rank is that of least squares in the prior weights: working weights cannot change it.
GlmFit fit_glm(const GlmProblem& problem, const IrlsStart& start, const IrlsControl& control,
               Runtime& runtime);

// The basis of the columns alone. Empty if a value is not finite.
std::optional<Basis> design_basis(const Design& x, const FoldOptions& options, Runtime& runtime);

}  // namespace lmkit
