// The simplex on many rows, after Portnoy and Koenker: a fit to a sample tells the sign of most
// residuals, so only the rows near that fit need be searched. The signs are then checked.
#pragma once

#include "lad/simplex.h"

namespace lmkit {

// Minimises the sum of |r| + tilt * r over the residuals r. Tilt 0 gives the median.
Vertex descend_screened(const LadRows& rows, double tilt, Runtime& runtime);

}  // namespace lmkit
