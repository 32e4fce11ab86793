// Errors whose standard deviation is a power of the fitted value.
//
// The power maximises the likelihood for given fitted values, which in turn are the weighted least
// squares fit for that power. Where fitted values come near 0, several powers can satisfy both. So
// the search has several starts, and the solution with the highest likelihood wins.
#pragma once

#include <optional>

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

struct PowerData {
  const Design& x;      // Independent columns
  const Design& rows;   // The same, and then the response less the offset
  VectorView response;  // With the offset
  bool intercept;
  bool restricted;
};

// The standard deviations are exp(power * sizes), up to a constant.
struct PowerLaw {
  double power;
  Vector sizes;  // log |fitted|
};

// `sizes` are those of the unweighted fit: finite, and not all equal. Empty if no start settles.
std::optional<PowerLaw> estimate_power(const PowerData& data, const VectorView& sizes,
                                       Runtime& runtime);

}  // namespace lmkit
