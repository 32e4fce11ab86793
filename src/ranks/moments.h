// The mean and spread of a sample, for the t tests.
#pragma once

#include "ranks/ranking.h"

namespace lmkit {

// The mean is first + offset. Kept apart, they lose no digits to a large common level.
struct Moments {
  double first;
  double offset;
  double squares;  // of the deviations from the mean
};

inline Moments sample_moments(Sample sample) {
  const Eigen::Map<const Eigen::ArrayXd> values(sample.values, sample.size);
  const double first = values[0];
  const double offset = (values - first).mean();
  return {first, offset, (values - first - offset).square().sum()};
}

}  // namespace lmkit
