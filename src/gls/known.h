// Errors with a known covariance.
#pragma once

#include "linalg/triangle.h"

namespace lmkit {

// The triangle of the data's columns times root'^-1, where root'root is the covariance.
Triangle fold_whitened(const Columns& data, const MatrixView& root, const VectorView& shift,
                       Runtime& runtime);

}  // namespace lmkit
