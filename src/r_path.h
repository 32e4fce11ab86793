// R's descriptions of a penalised fit as the core's, for every binding that runs one.
#pragma once

#include <Rcpp/Lightest>
#include <memory>

#include "path/path.h"

namespace lmkit {

// A design, or a dgCMatrix.
std::unique_ptr<Columns> as_columns(SEXP x);

// These read the lists of R/glmnet-arguments.R.
PathModel as_model(const Rcpp::List& model);
PathGrid as_grid(const Rcpp::List& grid);

// The groups are numbered from 1, and none is empty.
std::vector<Indices> as_groups(const Rcpp::IntegerVector& group_of);

}  // namespace lmkit
