// Minus twice the log-likelihood of the native families, with the dispersion that R's AIC() takes.
// It is the sum of two parts, of which a comparison of models needs only the first.
#pragma once

#include "family/native.h"

namespace lmkit {

double misfit_of_deviance(Distribution distribution, const Observations& rows, double deviance);

// The counts must be whole. `trials` are the binomial's; null if the weights are.
double misfit_of_response(Distribution distribution, const Observations& rows,
                          const double* trials);

}  // namespace lmkit
