// Repeats procedures on threads. Each repetition is the work of one thread, and whatever is random
// has been drawn beforehand, so the results are the same for any number of threads.
#pragma once

#include "resample/procedure.h"

namespace lmkit {

// What is kept of a repetition. Its estimate has no support.
struct Replicate {
  Estimate estimate;
  // Of least squares, as if the model had not been chosen: NaN for a column that it lacks.
  Vector standard_errors;
  double df = 0;
  // The rows that were left out and that the estimate cannot predict.
  Indices inestimable;
};

using Replicates = std::vector<Replicate>;

// `copies` has a run of data.rows() values for each resample.
Replicates repeat_on_resamples(const Data& data, const Procedure& procedure,
                               const std::vector<Copies>& copies, Runtime& runtime);

// Gives the responses first, ..., first + size - 1 as columns. Only the calling thread runs it.
using ResponseSource = std::function<Matrix(Index first, Index size)>;

// One result for each procedure, on the same responses. These are drawn a batch at a time.
std::vector<Replicates> repeat_on_responses(const Data& data,
                                            const std::vector<Procedure>& procedures, Index times,
                                            const ResponseSource& draw, Runtime& runtime);

// For each procedure, a replicate without each of two or more groups.
std::vector<Replicates> repeat_without_groups(const Data& data,
                                              const std::vector<Procedure>& procedures,
                                              const std::vector<Indices>& groups, Runtime& runtime);

// Predicts each row by the replicate of its group. NaN where that cannot.
Vector predict_by_group(const Columns& x, const Replicates& replicates, const Indices& group_of,
                        Runtime& runtime);

}  // namespace lmkit
