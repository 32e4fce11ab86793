// Separation: a direction of the coefficients in which the likelihood never falls. It takes the
// means of some rows to their responses of 0 or 1, and leaves those of the others as they are. The
// estimate is then infinite, wherever the iteration happens to stop.
#pragma once

#include "glm/irls.h"

namespace lmkit {

// The responses that the family's mean reaches only as eta goes to minus or plus infinity.
struct Limits {
  bool zero = false;
  bool one = false;
};

struct Separation {
  Indices rows;  // All that some direction predicts perfectly. Empty if the estimate is finite.
  // For each kept column: 0 if its estimate is finite, and -Inf or Inf if every direction takes it
  // there. NaN if the data do not fix even its sign, or finding that would take too long.
  Vector infinite;
};

// Without `with_signs`, every estimate that is not finite gets NaN.
Separation find_separation(const GlmProblem& problem, const GlmFit& fit, Limits limits,
                           bool with_signs, Runtime& runtime);

}  // namespace lmkit
