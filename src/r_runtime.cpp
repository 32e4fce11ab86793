#include "r_runtime.h"

namespace lmkit {
namespace {

int thread_count() {
  static SEXP option = Rf_install("lmkit.threads");
  constexpr int kCranLimit = 2;
  if (Rf_isNull(Rf_GetOption1(option))) {
    return kCranLimit;
  }
  return Rcpp::as<int>(package_function("thread_option")());
}

}  // namespace

Rcpp::Function package_function(const char* name) {
  return Rcpp::Environment::namespace_env("lmkit")[name];
}

RRuntime::RRuntime() : Runtime(thread_count(), [this](double share) { report(share); }) {}

RRuntime::~RRuntime() {
  if (progress_bar_.isNULL()) {
    return;
  }
  try {
    package_function("close_progress")(progress_bar_);
  } catch (...) {
    // The call is already ending, and a bar left on the screen does no harm.
  }
}

void RRuntime::report(double share_done) {
  Rcpp::unwindProtect(
      [](void* /*unused*/) {
        R_CheckUserInterrupt();
        return R_NilValue;
      },
      nullptr);
  progress_bar_ = package_function("show_progress")(progress_bar_, share_done);
}

}  // namespace lmkit
