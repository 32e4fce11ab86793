#include "kernels/left_out.h"

#include <algorithm>

#include "kernels/simd.h"

namespace lmkit {
namespace {

struct Errors {
  const double* w;
  Index rows, cols, stride;
  const RidgeCoordinate* coordinates;
  const double *response, *rest;

  // Takes S packs of rows at a time from `row` on, and returns where it stopped.
  template <int W, Index S>
  LMKIT_INLINE Index strips(Index row, LeftOut& result) const {
    using P = Pack<W>;
    P squares = {};
    P least = P::all(1);
    for (; row + S * W <= rows; row += S * W) {
      P solved[S] = {}, leverage[S] = {}, fitted[S] = {};
      for (Index k = 0; k < cols; ++k) {
        LMKIT_UNROLL
        for (Index at = 0; at < S; ++at) {
          const P value = P::load(w + k * stride + row + at * W);
          P next = value * P::all(coordinates[k].scale);
          next.add_product(solved[at], P::all(coordinates[k].carry));
          solved[at] = next;
          leverage[at].add_product(next, next);
          fitted[at].add_product(value, P::all(coordinates[k].coefficient));
        }
      }
      LMKIT_UNROLL
      for (Index at = 0; at < S; ++at) {
        const P left = P::load(rest + row + at * W) - leverage[at];
        const P error{(P::load(response + row + at * W) - fitted[at]).lanes / left.lanes};
        squares.add_product(error, error);
        least.lanes = left.lanes < least.lanes ? left.lanes : least.lanes;
      }
    }
    result.squares += squares.sum();
    for (int lane = 0; lane < W; ++lane) {
      result.least_rest = std::min(result.least_rest, double{least.lanes[lane]});
    }
    return row;
  }

  template <int W>
  LMKIT_INLINE static LeftOut run(Errors errors) {
    constexpr Index kPacks = W == 8 ? 4 : 2;
    LeftOut result{0, 1};
    const Index done = errors.strips<W, kPacks>(0, result);
    errors.strips<1, 1>(done, result);
    return result;
  }
};

}  // namespace

LeftOut left_out_errors(const MatrixView& rows, const RidgeCoordinate* coordinates,
                        const double* response, const double* rest) {
  return dispatch<Errors>(Errors{rows.data(), rows.rows(), rows.cols(), rows.outerStride(),
                                 coordinates, response, rest});
}

}  // namespace lmkit
