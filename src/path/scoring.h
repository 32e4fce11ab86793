// The measures by which held-out rows judge their linear predictors.
#pragma once

#include <cstdint>

#include "family/family.h"

namespace lmkit {

// In the order of `path_measures` in R/cv-glmnet-measures.R.
enum class Measure : std::uint8_t { kSquared, kAbsolute, kDeviance, kClass, kAuc };

struct Scoring {
  Measure measure = Measure::kSquared;
  const Family* family = nullptr;  // Null for least squares
  double least_probability = 0;    // If above 0, a deviance takes means this far from 0 and 1

  // Each row's error times its weight. The AUC has none.
  Vector row_errors(const Observations& rows, const double* eta) const;
  // Their sum, or the AUC times the weight of the rows.
  double total(const Observations& rows, const double* eta) const;
};

}  // namespace lmkit
