// The family of a generalised linear model: its link, its variance and its deviance.
#pragma once

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

struct Observations {
  Index size;
  const double* y;
  const double* weights;  // The prior weights; null for ones

  double weight(Index i) const { return weights == nullptr ? 1 : weights[i]; }
  Index observed() const;  // The rows that have weight
  double total_weight() const;
  double mean() const;
  Observations part(RowRange range) const {
    return {range.size, y + range.begin, weights == nullptr ? nullptr : weights + range.begin};
  }
};

// The functions of one of R's family objects, on arrays. No output may be an input.
class Family {
 public:
  virtual ~Family() = default;

  // Whether any thread may call it, on any part of the rows. If not, it runs R code: only the main
  // thread may call it, and with all the rows at once.
  virtual bool is_native() const = 0;

  virtual void link(Index size, const double* mu, double* eta) const = 0;
  // `slope` is d mu / d eta.
  virtual void inverse_link(Index size, const double* eta, double* mu, double* slope) const = 0;
  virtual void variance(Index size, const double* mu, double* out) const = 0;
  // Each row's part of the deviance, times its weight.
  virtual void deviances(const Observations& rows, const double* mu, double* out) const = 0;
  virtual bool is_valid(Index size, const double* eta, const double* mu) const = 0;
};

// Where the weighted least squares problem at a linear predictor eta goes. Its response is
// eta + residuals, and the score of a column x is sum(x * weights * residuals). Any may be null.
struct WorkingValues {
  double* mu = nullptr;
  double* weights = nullptr;    // prior weight * slope^2 / variance
  double* residuals = nullptr;  // (y - mu) / slope, and 0 where the weight is

  WorkingValues from(Index row) const {
    const auto moved = [row](double* values) { return values == nullptr ? nullptr : values + row; };
    return {moved(mu), moved(weights), moved(residuals)};
  }
};

struct Deviance {
  double value = 0;
  bool is_valid = true;  // Whether eta and mu are in the family's range

  Deviance& operator+=(const Deviance& part) {
    value += part.value;
    is_valid = is_valid && part.is_valid;
    return *this;
  }
};

// On the calling thread. With a native family the rows may be a part, such as a block.
Deviance evaluate(const Family& family, const Observations& rows, const double* eta,
                  WorkingValues out = {});

// For all the rows, on several threads where the family allows.
Deviance evaluate(const Family& family, const Observations& rows, const double* eta,
                  WorkingValues out, Runtime& runtime);

}  // namespace lmkit
