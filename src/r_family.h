// R's family objects as the core's.
#pragma once

#include <Rcpp/Lightest>
#include <memory>

#include "family/family.h"

namespace lmkit {

// Reads the list that core_family() in R/family.R makes. The result is a NativeFamily if it
// is_native().
std::unique_ptr<Family> as_family(const Rcpp::List& family);

}  // namespace lmkit
