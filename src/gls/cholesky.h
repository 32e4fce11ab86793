// The root of a known covariance. At order 3000 it takes 0.25 s, and Eigen's LLT 0.85 s. LAPACK's
// cannot be interrupted.
#pragma once

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// Writes the upper triangle `root`, with root'root = covariance, and zeros below it. False if the
// covariance is not positive definite, but for rounding error.
bool covariance_root(const MatrixView& covariance, Eigen::Ref<Matrix> root, Runtime& runtime);

}  // namespace lmkit
