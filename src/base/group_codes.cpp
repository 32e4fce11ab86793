#include "base/group_codes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

namespace lmkit {
namespace {

constexpr std::int64_t kMissing = std::numeric_limits<std::int64_t>::min();

// A code for each key that is met, or 0 until it gets one. Open addressing, at most half full.
class HashTable {
 public:
  int& operator[](std::int64_t key) {
    if (2 * used_ >= slots_.size()) {
      grow();
    }
    Slot& slot = find(key);
    if (slot.code == 0) {
      slot.key = key;
      ++used_;
    }
    return slot.code;
  }

  void expect(std::int64_t key) const { __builtin_prefetch(&slots_[home(key)]); }

 private:
  struct Slot {
    std::int64_t key = 0;
    int code = 0;
  };

  std::size_t home(std::int64_t key) const {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    const std::uint64_t mixed = static_cast<std::uint64_t>(key) * kOdd;
    return (mixed ^ mixed >> 32U) * kOdd >> (64U - bits_);
  }

  Slot& find(std::int64_t key) {
    std::size_t at = home(key);
    while (slots_[at].code != 0 && slots_[at].key != key) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return slots_[at];
  }

  void grow() {
    std::vector<Slot> old(std::size_t{1} << ++bits_);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.code != 0) {
        find(slot.key) = slot;
      }
    }
  }

  unsigned bits_ = 8;
  std::size_t used_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << bits_);
};

// The same for keys that lie close together.
class DirectTable {
 public:
  DirectTable(std::int64_t low, std::int64_t high) : low_(low), codes_(high - low + 1) {}

  int& operator[](std::int64_t key) { return codes_[key - low_]; }
  void expect(std::int64_t /*key*/) const {}

 private:
  std::int64_t low_;
  std::vector<int> codes_;
};

template <typename Key, typename Table>
Indices look_up(const Key& key, Table table, Index rows, int* codes, Runtime& runtime) {
  constexpr Index kRun = 1 << 16;
  constexpr Index kAhead = 16;
  Indices first;
  runtime.begin_stage(static_cast<double>(rows));
  for (Index begin = 0; begin < rows; begin += kRun) {
    const Index end = std::min(begin + kRun, rows);
    for (Index i = begin; i < end; ++i) {
      table.expect(key(std::min(i + kAhead, rows - 1)));
      const std::int64_t value = key(i);
      if (value == kMissing) {
        codes[i] = kNoGroup;
        continue;
      }
      int& code = table[value];
      if (code == 0) {
        first.push_back(i);
        code = static_cast<int>(first.size());
      }
      codes[i] = code;
    }
    runtime.advance(static_cast<double>(end - begin));
  }
  return first;
}

// key(i) is the same for two rows if their values are.
template <typename Key>
Indices code_keys(const Key& key, Index rows, int* codes, Runtime& runtime) {
  std::int64_t low = std::numeric_limits<std::int64_t>::max();
  std::int64_t high = kMissing;
  for (Index i = 0; i < rows; ++i) {
    const std::int64_t value = key(i);
    low = std::min(low, value == kMissing ? low : value);
    high = std::max(high, value);
  }
  const auto span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  if (low <= high && span < 4 * static_cast<std::uint64_t>(rows)) {
    return look_up(key, DirectTable(low, high), rows, codes, runtime);
  }
  return look_up(key, HashTable(), rows, codes, runtime);
}

template <typename Word>
Word bits_at(const void* words, Index i) {
  Word word = 0;
  std::memcpy(&word, static_cast<const char*>(words) + i * sizeof word, sizeof word);
  return word;
}

}  // namespace

Indices code_integers(const int* x, Index rows, int* codes, Runtime& runtime) {
  const auto key = [x](Index i) -> std::int64_t { return x[i] == kNoGroup ? kMissing : x[i]; };
  return code_keys(key, rows, codes, runtime);
}

Indices code_reals(const double* x, Index rows, int* codes, Runtime& runtime) {
  const auto is_whole = [](double value) {
    return std::abs(value) < 0x1p62 ? static_cast<double>(static_cast<std::int64_t>(value)) == value
                                    : std::isnan(value);
  };
  if (std::all_of(x, x + rows, is_whole)) {
    const auto key = [x](Index i) {
      return std::isnan(x[i]) ? kMissing : static_cast<std::int64_t>(x[i]);
    };
    return code_keys(key, rows, codes, runtime);
  }
  // Zero has two sets of bits.
  const auto key = [x](Index i) {
    return std::isnan(x[i]) ? kMissing : x[i] == 0 ? 0 : bits_at<std::int64_t>(x, i);
  };
  return code_keys(key, rows, codes, runtime);
}

Indices code_long_integers(const double* x, Index rows, int* codes, Runtime& runtime) {
  return code_keys([x](Index i) { return bits_at<std::int64_t>(x, i); }, rows, codes, runtime);
}

Indices code_addresses(const void* x, const void* missing, Index rows, int* codes,
                       Runtime& runtime) {
  const auto none = bits_at<std::intptr_t>(static_cast<const void*>(&missing), 0);
  const auto key = [=](Index i) -> std::int64_t {
    const auto address = bits_at<std::intptr_t>(x, i);
    return address == none ? kMissing : address;
  };
  return code_keys(key, rows, codes, runtime);
}

Indices code_pairs(GroupCodes a, GroupCodes b, Index rows, int* codes, Runtime& runtime) {
  const auto key = [=](Index i) -> std::int64_t {
    const bool is_missing = a.codes[i] == kNoGroup || b.codes[i] == kNoGroup;
    return is_missing ? kMissing : std::int64_t{a.codes[i]} * b.count + b.codes[i];
  };
  return code_keys(key, rows, codes, runtime);
}

GroupRows::GroupRows(GroupCodes groups, Index size) : starts(groups.count + 1), rows(size) {
  for (Index i = 0; i < size; ++i) {
    ++starts[groups.codes[i]];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Indices next = starts;
  for (Index i = 0; i < size; ++i) {
    rows[next[groups.codes[i] - 1]++] = i;
  }
}

}  // namespace lmkit
