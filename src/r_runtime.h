// The Runtime of a call from R: the user's thread option, interrupts and a progress bar.
#pragma once

#include <Rcpp/Lightest>

#include "base/runtime.h"

namespace lmkit {

// One of the package's own R functions.
Rcpp::Function package_function(const char* name);

// Its destructor runs R code, after the return value is made. So a binding that has one must
// return an Rcpp object, which protects itself, and never a bare SEXP.
class RRuntime : public Runtime {
 public:
  RRuntime();
  ~RRuntime();

 private:
  void report(double share_done);

  Rcpp::RObject progress_bar_;
};

}  // namespace lmkit
