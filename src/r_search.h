// R's descriptions of a search as the core's, for every binding that runs one.
#pragma once

#include <Rcpp/Lightest>

#include "search/stepwise.h"
#include "search/subsets.h"

namespace lmkit {

// Reads the list that R/search-space.R describes.
Space as_space(const Rcpp::List& space);

// Reads the list of step_options() in R/step.R.
StepwiseOptions as_stepwise_options(const Rcpp::List& settings);

// What new_step_search() in R/step-path.R reads.
Rcpp::List stepwise_to_r(const StepwisePath& path);

// The search that the settings of R/regsubsets-search.R name.
SubsetMethod as_subset_method(const Rcpp::List& settings);

}  // namespace lmkit
