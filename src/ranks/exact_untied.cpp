// The number of splits with W = w is the coefficient of q^w in the product over i = 1, ..., m of
// (1 - q^(n + i)) / (1 - q^i). Multiplying it out takes m passes, but in floating point its
// subtractions ruin the result for large samples. So the counts are long integers.
#include <algorithm>
#include <numeric>

#include "ranks/exact.h"

namespace lmkit {
namespace {

// Three digits and a carry add up without overflow.
constexpr int kDigitBits = 61;
constexpr std::int64_t kDigitMask = (std::int64_t{1} << kDigitBits) - 1;

// The same digit of every count.
using Digits = std::vector<std::int64_t>;

Index digits_for(double bits) { return static_cast<Index>((bits + 1) / kDigitBits) + 1; }

// One digit of `from` times (1 - q^far) / (1 - q^near), where near < far.
void multiply_digits(const std::int64_t* from, Index size, Index near, Index far,
                     std::int8_t* carries, std::int64_t* to) {
  const auto store = [=](Index w, std::int64_t sum) {
    sum += carries[w];
    carries[w] = static_cast<std::int8_t>(sum >> kDigitBits);
    to[w] = sum & kDigitMask;
  };
  Index w = 0;
  for (; w < std::min(near, size); ++w) {
    store(w, from[w]);
  }
  for (; w < std::min(far, size); ++w) {
    store(w, from[w] + to[w - near]);
  }
  for (; w < size; ++w) {
    store(w, from[w] + to[w - near] - from[w - far]);
  }
}

// The counts for w = 0, ..., last, with the lowest digit first.
std::vector<Digits> count_splits(Index m, Index n, Index last, Runtime& runtime) {
  std::vector<Digits> counts(1, Digits(last + 1));
  counts[0][0] = 1;
  Digits product(last + 1);
  std::vector<std::int8_t> carries(last + 1);
  Index known = 1;
  double bits = 0;
  runtime.begin_stage(std::pow(m, 3) / 3);
  for (Index i = 1; i <= m; ++i) {
    bits += std::log2(static_cast<double>(n + i) / static_cast<double>(i));
    while (count(counts) < digits_for(bits)) {
      counts.emplace_back(last + 1);
    }
    // The counts are symmetric, so only their lower half is computed.
    const Index size = std::min(i * n / 2, last) + 1;
    const Index top = (i - 1) * n;
    std::fill_n(carries.begin(), size, 0);
    for (Digits& digits : counts) {
      for (Index w = known; w < size; ++w) {
        digits[w] = w <= top ? digits[top - w] : 0;
      }
      multiply_digits(digits.data(), size, i, n + i, carries.data(), product.data());
      digits.swap(product);
    }
    known = size;
    runtime.advance(static_cast<double>(i * i));
  }
  return counts;
}

}  // namespace

std::vector<double> rank_sum_cdf(Index m, Index n, Index last, Runtime& runtime) {
  if (m > n) {
    std::swap(m, n);
  }
  const std::vector<Digits> counts = count_splits(m, n, last, runtime);
  // The number of all splits is fraction * 2^exponent, which a double may not hold.
  double fraction = 1;
  int exponent = 0;
  for (Index i = 1; i <= m; ++i) {
    int gained = 0;
    fraction = std::frexp(fraction * static_cast<double>(n + i) / static_cast<double>(i), &gained);
    exponent += gained;
  }
  // The sums are taken 2^kHeadroom too large, so that no digit that matters underflows.
  constexpr int kHeadroom = 512;
  std::vector<double> cdf(last + 1);
  for (int place = 0; place < count(counts); ++place) {
    const double unit = std::ldexp(1.0, place * kDigitBits - exponent + kHeadroom);
    for (Index w = 0; w <= last; ++w) {
      cdf[w] += static_cast<double>(counts[place][w]) * unit;
    }
  }
  std::partial_sum(cdf.begin(), cdf.end(), cdf.begin());
  const double total = std::ldexp(fraction, kHeadroom);
  for (double& probability : cdf) {
    probability /= total;
  }
  return cdf;
}

Cost rank_sum_cost(Index m, Index n) {
  const Index smaller = std::min(m, n);
  const auto arrays = static_cast<double>(digits_for(log2_choose(m + n, smaller)) + 2);
  const double cells = arrays * static_cast<double>(m) * static_cast<double>(n) / 2;
  return {cells * static_cast<double>(smaller), cells};
}

}  // namespace lmkit
