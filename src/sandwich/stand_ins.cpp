#include "sandwich/stand_ins.h"

#include <algorithm>

namespace lmkit {

StandIns stand_in_rows(const Scores& scores, GroupCodes groups, Runtime& runtime) {
  const Index cols = scores.x.cols();
  const GroupRows members(groups, scores.x.rows());
  const auto size_of = [&](Index g) { return members.starts[g + 1] - members.starts[g]; };
  StandIns result;
  Indices starts;
  for (Index g = 0; g < groups.count; ++g) {
    starts.push_back(count(result.groups));
    result.groups.insert(result.groups.end(), std::min(size_of(g), cols), g);
  }
  result.rows.resize(count(result.groups), cols);
  const Index tasks = std::min<Index>(groups.count, 64);
  const auto operations = static_cast<double>(scores.x.rows() * cols * (cols + 16));
  runtime.for_each(tasks, operations, [&](Index task) {
    for (Index g = groups.count * task / tasks; g < groups.count * (task + 1) / tasks; ++g) {
      Matrix rows(size_of(g), cols);
      read_weighted_rows(scores, &members.rows[members.starts[g]], rows);
      result.rows.middleRows(starts[g], std::min(size_of(g), cols)) = meat_of(rows, runtime);
      runtime.advance();
    }
  });
  return result;
}

}  // namespace lmkit
