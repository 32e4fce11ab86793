// Eigen's Cholesky as a system header: see base/eigen.h. It is slow to compile, so few files include it.
#pragma once
#pragma GCC system_header

#include <Eigen/Cholesky>
