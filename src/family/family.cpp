#include "family/family.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/chunks.h"
#include "kernels/elementary.h"
#include "kernels/vectors.h"

namespace lmkit {
namespace {

// What the family gives for each row.
struct FamilyValues {
  static constexpr Index kArrays = 4;
  FamilyValues(double* scratch, Index size)
      : mu(scratch), slope(mu + size), variance(slope + size), deviances(variance + size) {}

  double* mu;
  double* slope;
  double* variance;
  double* deviances;
};

struct WorkingProblem {
  template <int W>
  LMKIT_INLINE static void at(Index i, const Observations rows, const FamilyValues in,
                              const WorkingValues out) {
    using P = Pack<W>;
    const P slope = P::load(in.slope + i);
    P weight = slope * (slope / P::load(in.variance + i));
    if (rows.weights != nullptr) {
      const P prior = P::load(rows.weights + i);
      weight = unless_zero(prior, prior * weight);
    }
    if (out.weights != nullptr) {
      weight.store(out.weights + i);
    }
    if (out.residuals != nullptr) {
      const P residual = (P::load(rows.y + i) - P::load(in.mu + i)) / slope;
      unless_zero(weight, residual).store(out.residuals + i);
    }
  }
};

struct Sum {
  template <int W>
  LMKIT_INLINE static double run(Index size, const double* x) {
    Pack<W> sums = {};
    Index i = 0;
    for (; i + W <= size; i += W) {
      sums = sums + Pack<W>::load(x + i);
    }
    double total = sums.sum();
    for (; i < size; ++i) {
      total += x[i];
    }
    return total;
  }
};

Deviance evaluate_at_once(const Family& family, const Observations& rows, const double* eta,
                          WorkingValues out, double* scratch) {
  FamilyValues values(scratch, rows.size);
  values.mu = out.mu == nullptr ? values.mu : out.mu;
  family.inverse_link(rows.size, eta, values.mu, values.slope);
  family.deviances(rows, values.mu, values.deviances);
  if (out.weights != nullptr || out.residuals != nullptr) {
    family.variance(rows.size, values.mu, values.variance);
    dispatch<Elementwise<WorkingProblem>>(rows.size, rows, values, out);
  }
  return {dispatch<Sum>(rows.size, values.deviances), family.is_valid(rows.size, eta, values.mu)};
}

}  // namespace

Index Observations::observed() const {
  return weights == nullptr ? size : size - std::count(weights, weights + size, 0.0);
}

double Observations::total_weight() const {
  return weights == nullptr ? static_cast<double>(size) : dispatch<Sum>(size, weights);
}

double Observations::mean() const {
  return (weights == nullptr ? dispatch<Sum>(size, y) : dot(size, weights, y)) / total_weight();
}

Deviance evaluate(const Family& family, const Observations& rows, const double* eta,
                  WorkingValues out) {
  if (!family.is_native()) {
    Vector scratch(FamilyValues::kArrays * rows.size);
    return evaluate_at_once(family, rows, eta, out, scratch.data());
  }
  constexpr Index kRows = 384;
  alignas(64) std::array<double, FamilyValues::kArrays * kRows> scratch;
  Deviance total;
  for (Index begin = 0; begin < rows.size; begin += kRows) {
    const Observations part = rows.part({begin, std::min(kRows, rows.size - begin)});
    total += evaluate_at_once(family, part, eta + begin, out.from(begin), scratch.data());
  }
  return total;
}

Deviance evaluate(const Family& family, const Observations& rows, const double* eta,
                  WorkingValues out, Runtime& runtime) {
  if (!family.is_native()) {
    return evaluate(family, rows, eta, out);
  }
  const Chunks chunks = stream_chunks(rows.size);
  std::vector<Deviance> parts(chunks.size());
  chunks.run(runtime, 16, [&](Index chunk) {
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      parts[chunk] += evaluate(family, rows.part(range), eta + range.begin, out.from(range.begin));
    });
  });
  Deviance total;
  for (const Deviance& part : parts) {
    total += part;
  }
  return total;
}

}  // namespace lmkit
