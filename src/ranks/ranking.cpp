#include "ranks/ranking.h"

#include <algorithm>
#include <cmath>

namespace lmkit {
namespace {

// How far rounding may have moved an input. The cap keeps whole numbers apart for as long as
// doubles hold them exactly.
double rounding_radius(double value) {
  constexpr double kLargestExactInteger = 0x1p53;
  constexpr double kCap = 1.0 / 16;
  const double size = std::abs(value);
  if (size <= kLargestExactInteger) {
    return std::min(kEpsilon * size, kCap);
  }
  return std::isinf(size) ? 0 : kEpsilon * size;
}

// A run is a set of values whose intervals value +- radius have a point in common, so a chain of
// close neighbours does not grow without end. Equal values count with their smallest radius.
template <typename Radius>
Ranking find_runs(Observations sorted, const Radius& radius_of) {
  Indices ends;
  ends.reserve(sorted.size());
  const Index size = count(sorted);
  double ceiling = 0;
  for (Index begin = 0, end = 0; begin < size; begin = end) {
    const double value = sorted[begin].value;
    double radius = radius_of(sorted[begin]);
    for (++end; end < size && sorted[end].value == value; ++end) {
      radius = std::min(radius, radius_of(sorted[end]));
    }
    const double top = std::min(value + radius, std::numeric_limits<double>::max());
    if (begin > 0 && value - radius <= ceiling) {
      ends.back() = end;
      ceiling = std::min(ceiling, top);
    } else {
      ends.push_back(end);
      ceiling = top;
    }
  }
  return {std::move(sorted), std::move(ends)};
}

}  // namespace

Observations sort_samples(const Samples& samples, Runtime& runtime) {
  Index size = 0;
  for (const Sample& sample : samples) {
    size += sample.size;
  }
  Observations pooled;
  pooled.reserve(size);
  for (int group = 0; group < count(samples); ++group) {
    for (int i = 0; i < samples[group].size; ++i) {
      pooled.push_back({samples[group].values[i], group, i});
    }
  }
  sort_by_value(pooled, runtime);
  return pooled;
}

Ranking rank_samples(const Samples& samples, Runtime& runtime) {
  return find_runs(sort_samples(samples, runtime),
                   [](const Observation& item) { return rounding_radius(item.value); });
}

Ranking rank_two(const Observations& x, const Observations& y, double shift) {
  Observations merged(x.size() + y.size());
  std::size_t i = 0;
  std::size_t j = 0;
  for (Observation& next : merged) {
    if (j == y.size() || (i < x.size() && x[i].value - shift <= y[j].value)) {
      next = {x[i].value - shift, 0, x[i].position};
      ++i;
    } else {
      next = {y[j].value, 1, y[j].position};
      ++j;
    }
  }
  const double shift_radius = rounding_radius(shift);
  return find_runs(std::move(merged), [=](const Observation& item) {
    const bool is_shifted = shift != 0 && item.group == 0;
    return is_shifted ? rounding_radius(item.value + shift) + shift_radius
                      : rounding_radius(item.value);
  });
}

Ranking rank_differences(Sample x, const double* y, double shift, Runtime& runtime) {
  const auto other = [=](int i) { return y == nullptr ? 0 : y[i]; };
  const auto radius = [&](int i) {
    return rounding_radius(x.values[i]) + rounding_radius(other(i)) + rounding_radius(shift);
  };
  Observations sizes(x.size);
  for (int i = 0; i < x.size; ++i) {
    const double difference = x.values[i] - other(i) - shift;
    const bool is_zero = std::abs(difference) <= radius(i);
    // A negative stand-in keeps the zeros from being tied with a tiny difference.
    sizes[i] = is_zero ? Observation{-1, 0, i}
                       : Observation{std::abs(difference), difference > 0 ? 1 : -1, i};
  }
  sort_by_value(sizes, runtime);
  return find_runs(std::move(sizes), [&](const Observation& item) {
    return item.group == 0 ? 0 : radius(item.position);
  });
}

}  // namespace lmkit
