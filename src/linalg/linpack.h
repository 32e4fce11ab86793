// The QR decomposition in LINPACK's format, which R's own functions read from a fit.
#pragma once

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// Replaces x by R, with the reflections below it, and y by Q'y for the first `rank` of them. The
// columns keep their order. Returns the first entry of each reflection, which R calls `qraux`.
Vector linpack_qr(Eigen::Ref<Matrix> x, Eigen::Ref<Matrix> y, Index rank, Runtime& runtime);

}  // namespace lmkit
