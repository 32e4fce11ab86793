// Bindings for families.
#include "r_family.h"

#include <algorithm>

#include "family/native.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// Its functions have been wrapped in R, and give a double for each row.
class RFamily : public Family {
 public:
  explicit RFamily(const Rcpp::List& functions) : functions_(functions) {}

  bool is_native() const override { return false; }
  void link(Index size, const double* mu, double* eta) const override {
    call("linkfun", eta, values(size, mu));
  }
  void inverse_link(Index size, const double* eta, double* mu, double* slope) const override {
    const Rcpp::NumericVector predictor = values(size, eta);
    call("linkinv", mu, predictor);
    call("mu.eta", slope, predictor);
  }
  void variance(Index size, const double* mu, double* out) const override {
    call("variance", out, values(size, mu));
  }
  void deviances(const Observations& rows, const double* mu, double* out) const override {
    call("dev.resids", out, values(rows.size, rows.y), values(rows.size, mu),
         rows.weights == nullptr ? Rcpp::NumericVector(rows.size, 1.0)
                                 : values(rows.size, rows.weights));
  }
  bool is_valid(Index size, const double* eta, const double* mu) const override {
    const Rcpp::Function is_valid = functions_["is_valid"];
    return Rcpp::as<bool>(is_valid(values(size, eta), values(size, mu)));
  }

 private:
  static Rcpp::NumericVector values(Index size, const double* x) { return {x, x + size}; }

  template <typename... Arguments>
  void call(const char* name, double* out, const Arguments&... arguments) const {
    const Rcpp::Function function = functions_[name];
    const Rcpp::NumericVector result = function(arguments...);
    std::copy(result.begin(), result.end(), out);
  }

  Rcpp::List functions_;
};

}  // namespace

std::unique_ptr<Family> lmkit::as_family(const Rcpp::List& family) {
  if (!Rcpp::as<bool>(family["is_native"])) {
    return std::make_unique<RFamily>(Rcpp::as<Rcpp::List>(family["functions"]));
  }
  return std::make_unique<NativeFamily>(
      static_cast<Distribution>(Rcpp::as<int>(family["variance"]) - 1),
      Link{static_cast<Link::Kind>(Rcpp::as<int>(family["link"]) - 1),
           Rcpp::as<double>(family["power"])});
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_link(const Rcpp::List& family, const Rcpp::NumericVector& mu) {
  Rcpp::NumericVector eta = unset_reals(mu.size());
  as_family(family)->link(mu.size(), mu.begin(), eta.begin());
  return eta;
}

// The working values of src/family/family.h, and the deviance. The arguments have one length.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_working_values(const Rcpp::List& family, const Rcpp::NumericVector& y, SEXP weights,
                              const Rcpp::NumericVector& eta) {
  Rcpp::NumericVector mu = unset_reals(y.size());
  Rcpp::NumericVector working_weights = unset_reals(y.size());
  Rcpp::NumericVector residuals = unset_reals(y.size());
  RRuntime runtime;
  const Deviance deviance =
      evaluate(*as_family(family), {y.size(), y.begin(), optional_reals(weights)}, eta.begin(),
               {mu.begin(), working_weights.begin(), residuals.begin()}, runtime);
  return Rcpp::List::create(Named("mu") = mu, Named("weights") = working_weights,
                            Named("residuals") = residuals, Named("deviance") = deviance.value,
                            Named("is_valid") = deviance.is_valid);
}
