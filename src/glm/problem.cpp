#include "glm/problem.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/memory.h"
#include "kernels/products.h"
#include "kernels/vectors.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// The working residuals of a range become its working response.
void add_predictor(const GlmProblem& problem, RowRange range, const double* eta, double* values) {
  add_multiple(range.size, eta + range.begin, 0, 1, values);
  if (problem.offset != nullptr) {
    add_multiple(range.size, problem.offset + range.begin, 0, -1, values);
  }
}

// Adds blocks of rows to the upper triangle of Z'WZ, where Z is [X - shift, target].
class CrossProducts {
 public:
  CrossProducts(Index rows, Index cols, Matrix& sums)
      : block_(rows, cols),
        weighted_(rows, kPanel),
        weights_(rows),
        panel_(cols, kPanel),
        sums_(sums) {
    sums_.setZero(cols, cols);
    for (Index j = 0; j < cols; ++j) {
      columns_.push_back(block_.column(j));
    }
    for (Index j = 0; j < kPanel; ++j) {
      weighted_columns_.push_back(weighted_.column(j));
    }
  }

  double* weights() { return weights_.data(); }
  double* target() const { return block_.column(sums_.cols() - 1); }

  // Returns the shifted columns.
  ColumnList read(const Design& x, const Vector& shift, RowRange range) {
    for (Index j = 0; j < x.cols(); ++j) {
      subtract(range.size, x.read(j, range, block_.column(j)), shift[j], block_.column(j));
    }
    return {columns_.data(), x.cols()};
  }

  // The rows that were last read, with their weights and target filled in.
  void add(RowRange range) {
    // The short panel comes first, where it meets few columns.
    for (Index end = sums_.cols(); end > 0; end -= kPanel) {
      const Index width = std::min(kPanel, end);
      for (Index k = 0; k < width; ++k) {
        shift_and_scale(range.size, columns_[end - width + k], 0, 1, weights(),
                        weighted_.column(k));
      }
      cross_product(range.size, {columns_.data(), end}, {weighted_columns_.data(), width}, panel_);
      for (Index k = 0; k < width; ++k) {
        add_multiple(end, &panel_(0, k), 0, 1, &sums_(0, end - width + k));
      }
    }
  }

 private:
  Block block_;
  Block weighted_;
  Vector weights_;
  Matrix panel_;
  Matrix& sums_;
  std::vector<const double*> columns_;
  std::vector<const double*> weighted_columns_;
};

// Cholesky's factor, in place. False if a predictor is out of range, or has little of its own.
bool factorise(Matrix& sums, Runtime& runtime) {
  constexpr double kLeastOwnSquares = 1e-6;
  const Index last = sums.cols() - 1;
  for (Index j = 0; j <= last; ++j) {
    const double squares = sums(j, j);
    forward_substitute(sums.topLeftCorner(j, j), sums.col(j).head(j));
    const double own = squares - sums.col(j).head(j).squaredNorm();
    if (!(squares > 1e-200 && squares < 1e200 && (j == last || own > kLeastOwnSquares * squares))) {
      return false;
    }
    sums(j, j) = std::sqrt(std::max(own, 0.0));
    sums.col(j).tail(last - j).setZero();
    runtime.advance();
  }
  return true;
}

std::optional<Triangle> triangle_from(std::vector<Matrix>& sums, const GlmProblem& problem,
                                      const Vector& shift, Runtime& runtime) {
  for (Index chunk = 1; chunk < count(sums); ++chunk) {
    sums[0] += sums[chunk];
  }
  if (!factorise(sums[0], runtime)) {
    return {};
  }
  Triangle triangle{std::move(sums[0]), Vector::Zero(shift.size() + 1),
                    static_cast<double>(problem.rows.observed())};
  triangle.shift.head(shift.size()) = shift;
  return triangle;
}

}  // namespace

Vector row_buffer(Index rows) {
  Vector values(rows);
  expect_writes(values.data(), sizeof(double) * rows);
  return values;
}

Triangle fold_working(const GlmProblem& problem, const double* eta, Target target,
                      Runtime& runtime) {
  const Index rows = problem.rows.size;
  Vector weights = row_buffer(rows);
  Vector values = row_buffer(rows);
  evaluate(problem.family, problem.rows, eta, {nullptr, weights.data(), values.data()}, runtime);
  if (target == Target::kResponse) {
    add_predictor(problem, {0, rows}, eta, values.data());
  }
  Design data = problem.x;
  data.add({{values.data()}});
  return fold(data, {weights.data(), problem.intercept}, runtime);
}

SweepResult sweep(const GlmProblem& problem, const Sweep& request, double* eta, Runtime& runtime) {
  const Index rows = problem.rows.size;
  const Index cols = problem.x.cols() + 1;
  const bool is_native = problem.family.is_native();
  const bool sums_products = is_native && request.target && cols <= rows;
  std::optional<LinearPredictor> predictor;
  Vector slopes(problem.x.cols());
  if (request.coefficients != nullptr) {
    std::transform(request.coefficients->begin(), request.coefficients->end(), slopes.data(),
                   std::mem_fn(&DoubleDouble::high));
    // With a shift, the intercept is part of the predictor's level.
    if (!request.shift.isZero(0)) {
      slopes[0] = 0;
    }
    predictor.emplace(problem.x, *request.coefficients, request.shift);
  }
  const Index block_rows = std::min(Block::rows_for(cols), rows);
  // The chunks' sums together must stay small.
  const Chunks chunks(rows, block_rows, 4 * kStreamRows,
                      std::clamp<Index>((Index{1} << 18) / (cols * cols), 2, 64));
  std::vector<Deviance> deviances(chunks.size());
  std::vector<Matrix> sums(chunks.size());
  chunks.run(runtime, cols * (sums_products ? cols / 16 + 2 : 1) + 16, [&](Index chunk) {
    std::optional<CrossProducts> products;
    if (sums_products) {
      products.emplace(block_rows, cols, sums[chunk]);
    }
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      double* const own = eta + range.begin;
      const ColumnList shifted =
          products ? products->read(problem.x, request.shift, range) : ColumnList(nullptr, 0);
      if (predictor) {
        if (products) {
          std::fill_n(own, range.size, 0.0);
          add_combination(range.size, shifted, slopes.data(), own);
        } else {
          predictor->deviations(range, own);
        }
        shift_and_scale(range.size, own, -predictor->level().high, 1, nullptr, own);
        if (problem.offset != nullptr) {
          add_multiple(range.size, problem.offset + range.begin, 0, 1, own);
        }
      }
      if (products) {
        deviances[chunk] += evaluate(problem.family, problem.rows.part(range), own,
                                     {nullptr, products->weights(), products->target()});
        if (request.target == Target::kResponse) {
          add_predictor(problem, range, eta, products->target());
        }
        products->add(range);
      } else if (is_native) {
        deviances[chunk] += evaluate(problem.family, problem.rows.part(range), own);
      }
    });
  });
  SweepResult result{is_native ? Deviance{} : evaluate(problem.family, problem.rows, eta), {}};
  for (const Deviance& part : deviances) {
    result.deviance += part;
  }
  if (sums_products) {
    result.triangle = triangle_from(sums, problem, request.shift, runtime);
  }
  return result;
}

double deviance_of_mean(const GlmProblem& problem, Runtime& runtime) {
  const Index rows = problem.rows.size;
  const Index block = problem.family.is_native() ? std::min(rows, kStreamRows) : rows;
  const Vector mean = Vector::Constant(block, problem.rows.mean());
  Vector parts(block);
  double deviance = 0;
  for (Index begin = 0; begin < rows; begin += block) {
    const Observations part = problem.rows.part({begin, std::min(block, rows - begin)});
    problem.family.deviances(part, mean.data(), parts.data());
    deviance += parts.head(part.size).sum();
    runtime.advance();
  }
  return deviance;
}

Vector rough_means(const GlmProblem& problem) {
  const Index samples = std::min<Index>(problem.rows.size, 32);
  Vector means = Vector::Zero(problem.x.cols());
  for (Index j = 1; problem.intercept && j < means.size(); ++j) {
    for (Index k = 0; k < samples; ++k) {
      double value = 0;
      means[j] += *problem.x.read(j, {problem.rows.size * k / samples, 1}, &value);
    }
  }
  return means / static_cast<double>(samples);
}

Coefficients solve_basis(const Basis& basis, const Triangle& triangle) {
  Vector b = basis.effects.col(0);
  back_substitute(basis.r, b);
  return unshifted(b, basis.shift, triangle.shift[triangle.cols() - 1]);
}

}  // namespace lmkit
