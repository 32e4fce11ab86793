#include "r_convert.h"

#include <algorithm>

#include "r_runtime.h"

namespace lmkit {
namespace {

void require_rows(SEXP values, Index rows) {
  if (Rf_xlength(values) != rows * (Rf_isMatrix(values) ? Rf_ncols(values) : 1)) {
    Rcpp::stop("A variable does not have one value for each row.");
  }
}

// Codes are valid when a frame is made, but data.table can change them in place afterwards.
void require_codes(SEXP codes, int levels) {
  const Eigen::Map<const Eigen::ArrayXi> values(INTEGER_RO(codes), Rf_xlength(codes));
  if (values.size() > 0 && (values.minCoeff() < 1 || values.maxCoeff() > levels)) {
    package_function("stop_data_changed")();
  }
}

// The columns of one variable of a term: a vector, a matrix, or list(codes, coding).
std::vector<Variable> columns_of(SEXP part, Index rows) {
  const bool is_factor = TYPEOF(part) == VECSXP;
  SEXP values = is_factor ? VECTOR_ELT(part, 0) : part;
  SEXP shape = is_factor ? VECTOR_ELT(part, 1) : part;
  require_rows(values, rows);
  if (is_factor) {
    require_codes(values, Rf_nrows(shape));
  }
  std::vector<Variable> columns(Rf_isMatrix(shape) ? Rf_ncols(shape) : 1);
  for (Index j = 0; j < count(columns); ++j) {
    if (is_factor) {
      columns[j] = {nullptr, INTEGER_RO(values), REAL_RO(shape) + j * Rf_nrows(shape)};
    } else if (TYPEOF(values) == REALSXP) {
      columns[j].reals = REAL_RO(values) + j * rows;
    } else {
      columns[j].integers = INTEGER_RO(values) + j * rows;
    }
  }
  return columns;
}

// Every product of one column of each variable, with the first variable changing fastest.
void add_term(Design& design, SEXP term) {
  std::vector<Design::Product> products(1);
  for (R_xlen_t k = 0; k < Rf_xlength(term); ++k) {
    std::vector<Design::Product> longer;
    for (const Variable& variable : columns_of(VECTOR_ELT(term, k), design.rows())) {
      for (const Design::Product& product : products) {
        longer.push_back(product);
        longer.back().push_back(variable);
      }
    }
    products = std::move(longer);
  }
  for (Design::Product& product : products) {
    design.add(std::move(product));
  }
}

// `absorbed` is list(shift, codes, effects): for each factor its codes, and a matrix of effects
// with a row for each level and a column for each of the design's.
void absorb_effects(Design& design, const Rcpp::List& absorbed) {
  const Rcpp::NumericVector shift = absorbed["shift"];
  const Rcpp::List codes = absorbed["codes"];
  const Rcpp::List effects = absorbed["effects"];
  std::vector<Absorbed> columns(design.cols());
  for (Index k = 0; k < codes.size(); ++k) {
    const Rcpp::List factor = Rcpp::List::create(codes[k], effects.at(k));
    const std::vector<Variable> variables = columns_of(factor, design.rows());
    for (Index j = 0; j < design.cols(); ++j) {
      columns[j].factors.push_back({variables.at(j).integers, variables.at(j).coding});
    }
  }
  for (Index j = 0; j < design.cols(); ++j) {
    design.absorb(j, {shift.at(j), columns[j].factors});
  }
}

// In R each ColumnProfile is a column of a matrix.
constexpr Index kProfileFields = 7;

Profile as_profile(const Rcpp::List& profile) {
  const Eigen::Map<const Matrix> fields = matrix_view(profile["columns"]);
  std::vector<ColumnProfile> columns(fields.cols());
  for (Index j = 0; j < fields.cols(); ++j) {
    const auto f = fields.col(j);
    columns[j] = {f[0], f[1], f[2], f[3], f[4], static_cast<int>(f[5]), f[6] != 0};
  }
  return {std::move(columns), matrix_view(profile["probes"]), Rcpp::as<double>(profile["weight"])};
}

Rcpp::RObject profile_to_r(const Profile& profile) {
  if (profile.empty()) {
    return R_NilValue;
  }
  Matrix fields(kProfileFields, count(profile.columns));
  for (Index j = 0; j < fields.cols(); ++j) {
    const ColumnProfile& c = profile.columns[j];
    fields.col(j) << c.count, c.squares, c.smallest, c.largest, c.single_gap, c.digits,
        static_cast<double>(c.whole);
  }
  return Rcpp::List::create(Rcpp::Named("columns") = matrix_to_r(fields),
                            Rcpp::Named("probes") = matrix_to_r(profile.probes),
                            Rcpp::Named("weight") = profile.weight);
}

}  // namespace

Eigen::Map<const Matrix> matrix_view(SEXP x) {
  return {REAL_RO(x), Rf_nrows(x), Rf_isMatrix(x) ? Rf_ncols(x) : 1};
}

Eigen::Map<const Vector> vector_view(SEXP x) { return {REAL_RO(x), Rf_xlength(x)}; }

const double* optional_reals(SEXP x) { return Rf_isNull(x) ? nullptr : REAL_RO(x); }

Indices as_indices(const Rcpp::IntegerVector& positions) {
  Indices indices(positions.size());
  std::transform(positions.begin(), positions.end(), indices.begin(), [](int k) { return k - 1; });
  return indices;
}

Rcpp::NumericVector unset_reals(Index size) {
  Rcpp::NumericVector values = Rcpp::no_init(size);
  expect_writes(values.begin(), sizeof(double) * size);
  return values;
}

Rcpp::NumericMatrix matrix_to_r(const MatrixView& x) {
  Rcpp::NumericMatrix copy = Rcpp::no_init(static_cast<int>(x.rows()), static_cast<int>(x.cols()));
  Eigen::Map<Matrix>(copy.begin(), x.rows(), x.cols()) = x;
  return copy;
}

Rcpp::NumericVector vector_to_r(const VectorView& x) { return {x.data(), x.data() + x.size()}; }

Rcpp::IntegerVector indices_to_r(const Indices& indices) {
  Rcpp::IntegerVector positions(indices.size());
  std::transform(indices.begin(), indices.end(), positions.begin(), [](Index k) { return k + 1; });
  return positions;
}

Design as_design(const Rcpp::List& design) {
  Design all(Rcpp::as<Index>(design["rows"]));
  const Rcpp::List terms = design["terms"];
  for (SEXP term : terms) {
    add_term(all, term);
  }
  if (design.containsElementNamed("absorbed")) {
    absorb_effects(all, design["absorbed"]);
  }
  if (!design.containsElementNamed("columns")) {
    return all;
  }
  return all.select(as_indices(design["columns"]));
}

void add_columns(Design& design, SEXP values) {
  for (const Variable& variable : columns_of(values, design.rows())) {
    design.add({variable});
  }
}

Triangle as_triangle(const Rcpp::List& triangle) {
  Triangle result{matrix_view(triangle["r"]), vector_view(triangle["shift"]),
                  Rcpp::as<double>(triangle["rows"])};
  if (triangle.containsElementNamed("profile") && !Rf_isNull(triangle["profile"])) {
    result.profile = as_profile(triangle["profile"]);
  }
  if (triangle.containsElementNamed("error")) {
    result.error = triangle["error"];
  }
  return result;
}

Rcpp::List triangle_to_r(const Triangle& triangle) {
  return Rcpp::List::create(Rcpp::Named("r") = matrix_to_r(triangle.r),
                            Rcpp::Named("shift") = vector_to_r(triangle.shift),
                            Rcpp::Named("rows") = triangle.rows,
                            Rcpp::Named("profile") = profile_to_r(triangle.profile));
}

Basis as_basis(const Rcpp::List& basis) {
  Basis result;
  result.kept = as_indices(basis["kept"]);
  result.aliased = as_indices(basis["aliased"]);
  result.r = matrix_view(basis["r"]);
  result.shift = vector_view(basis["shift"]);
  result.dependencies = matrix_view(basis["dependencies"]);
  result.slack = vector_view(basis["slack"]);
  result.condition = Rcpp::as<double>(basis["condition"]);
  return result;
}

Rcpp::List basis_to_r(const Basis& basis) {
  return Rcpp::List::create(Rcpp::Named("kept") = indices_to_r(basis.kept),
                            Rcpp::Named("aliased") = indices_to_r(basis.aliased),
                            Rcpp::Named("r") = matrix_to_r(basis.r),
                            Rcpp::Named("shift") = vector_to_r(basis.shift),
                            Rcpp::Named("dependencies") = matrix_to_r(basis.dependencies),
                            Rcpp::Named("slack") = vector_to_r(basis.slack),
                            Rcpp::Named("rescued") = indices_to_r(basis.rescued),
                            Rcpp::Named("condition") = basis.condition);
}

}  // namespace lmkit
