// Vectors that are computed when first read. An R function of no arguments gives the values.
//
// There is no Serialized_state method, so a saved vector is plain data and opens without lmkit.
#include <Rcpp/Lightest>
// Rcpp must come first.
#include <R_ext/Altrep.h>

namespace {

R_altrep_class_t lazy_reals;
R_altrep_class_t lazy_strings;

// data1 is list(length, function) until the values are known, and data2 is then the values.
SEXP values_of(SEXP x) {
  if (Rf_isNull(R_altrep_data2(x))) {
    SEXP call = PROTECT(Rf_lang1(VECTOR_ELT(R_altrep_data1(x), 1)));
    SEXP values = PROTECT(Rf_eval(call, R_BaseEnv));
    if (TYPEOF(values) != TYPEOF(x) || Rf_xlength(values) != Rf_xlength(x)) {
      Rf_errorcall(R_NilValue, "A part of the fit could not be computed.");
    }
    R_set_altrep_data2(x, values);
    R_set_altrep_data1(x, R_NilValue);
    UNPROTECT(2);
  }
  return R_altrep_data2(x);
}

R_xlen_t length_of(SEXP x) {
  if (Rf_isNull(R_altrep_data2(x))) {
    return static_cast<R_xlen_t>(REAL(VECTOR_ELT(R_altrep_data1(x), 0))[0]);
  }
  return Rf_xlength(R_altrep_data2(x));
}

void* data_of(SEXP x, Rboolean /*writeable*/) {
  SEXP values = values_of(x);
  if (TYPEOF(values) == REALSXP) {
    return REAL(values);
  }
  return const_cast<SEXP*>(STRING_PTR_RO(values));
}

const void* data_if_known(SEXP x) {
  return Rf_isNull(R_altrep_data2(x)) ? nullptr : data_of(x, FALSE);
}

double real_at(SEXP x, R_xlen_t i) { return REAL(values_of(x))[i]; }

SEXP string_at(SEXP x, R_xlen_t i) { return STRING_ELT(values_of(x), i); }

void set_string_at(SEXP x, R_xlen_t i, SEXP value) { SET_STRING_ELT(values_of(x), i, value); }

}  // namespace

// [[Rcpp::init]]
void register_lazy_vectors(DllInfo* dll) {
  lazy_reals = R_make_altreal_class("lazy_reals", "lmkit", dll);
  lazy_strings = R_make_altstring_class("lazy_strings", "lmkit", dll);
  for (const R_altrep_class_t lazy : {lazy_reals, lazy_strings}) {
    R_set_altrep_Length_method(lazy, length_of);
    R_set_altvec_Dataptr_method(lazy, data_of);
    R_set_altvec_Dataptr_or_null_method(lazy, data_if_known);
  }
  R_set_altreal_Elt_method(lazy_reals, real_at);
  R_set_altstring_Elt_method(lazy_strings, string_at);
  R_set_altstring_Set_elt_method(lazy_strings, set_string_at);
}

// `compute` must return a vector that nothing else changes. The attributes are set here, in
// order, because R would copy the vector, and so compute it, to set them.
// [[Rcpp::export(rng = false)]]
SEXP cpp_lazy_vector(bool strings, double length, const Rcpp::Function& compute,
                     const Rcpp::List& attributes) {
  const Rcpp::List recipe = Rcpp::List::create(length, compute);
  const Rcpp::RObject lazy = R_new_altrep(strings ? lazy_strings : lazy_reals, recipe, R_NilValue);
  for (R_xlen_t k = 0; k < attributes.size(); ++k) {
    Rf_setAttrib(lazy, Rf_installChar(STRING_ELT(attributes.names(), k)), attributes[k]);
  }
  return lazy;
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_pending(SEXP x) {
  const bool is_lazy = R_altrep_inherits(x, lazy_reals) || R_altrep_inherits(x, lazy_strings);
  return is_lazy && Rf_isNull(R_altrep_data2(x));
}
