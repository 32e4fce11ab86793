// Numbers that look random and are the same in every run. R's generator is left alone.
#pragma once

#include <cstdint>

#include "base/types.h"

namespace lmkit {

// A number in [0, 1) for each index, by the SplitMix64 hash.
inline double scatter(Index index) {
  std::uint64_t bits = (static_cast<std::uint64_t>(index) + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return static_cast<double>(static_cast<std::int64_t>((bits ^ (bits >> 31U)) >> 11U)) * 0x1p-53;
}

}  // namespace lmkit
