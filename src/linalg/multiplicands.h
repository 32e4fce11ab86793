// Which columns are products or powers of others, as x^3 is of x and x^2. The values tell, so a
// matrix gets the same answer as a formula.
#pragma once

#include "base/types.h"

namespace lmkit {

// The columns whose product is `column` in every row of `probes`. None if there are no such.
Indices find_multiplicands(const Matrix& probes, Index column);

}  // namespace lmkit
