// Eigen as a system header. GCC would otherwise print thousands of warnings about its code.
#pragma once
#pragma GCC system_header

#include <Eigen/Core>
