// Which new rows a fit with aliased columns can predict.
#pragma once

#include "linalg/rank.h"

namespace lmkit {

// The rows of x whose aliased columns are not the combinations of the others that they were in the
// `fitted_rows`, to `tolerance` times the variation of those others and the noise of the data.
Indices inestimable_rows(const Columns& x, const Basis& basis, double fitted_rows, double tolerance,
                         Runtime& runtime);

}  // namespace lmkit
