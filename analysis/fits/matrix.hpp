#pragma once

// The dense products behind the regressions. Eigen's are limited to SSE2 in a portable build, and
// OpenBLAS starts a thread for each core in every process that links it, the one that times frames
// included. These choose AVX2 at run time, and are the same to the bit on any number of threads.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace dipper {

/// Stored one column after another.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns)
      : rows_(rows), columns_(columns), values_(static_cast<std::size_t>(rows) * columns) {}
  /// Of independent standard normal draws.
  static Matrix of_normals(int rows, int columns, Key key);

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }
  std::span<double> column(int index) { return values().subspan(start(index), rows_); }
  [[nodiscard]] std::span<const double> column(int index) const {
    return values().subspan(start(index), rows_);
  }
  double& operator()(int row, int index) { return values_[start(index) + row]; }
  double operator()(int row, int index) const { return values_[start(index) + row]; }

  /// A copy of `height` rows and `width` columns, from (`top`, `left`).
  [[nodiscard]] Matrix part(int top, int left, int height, int width) const;
  [[nodiscard]] Matrix transposed() const;

 private:
  [[nodiscard]] std::size_t start(int index) const {
    return static_cast<std::size_t>(index) * rows_;
  }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

double inner(std::span<const double> a, std::span<const double> b);
double cosine(std::span<const double> a, std::span<const double> b);
/// Adds `gain` times `term` to `sum`.
void add_times(std::span<double> sum, double gain, std::span<const double> term);

/// A B, and A' B.
Matrix product(const Matrix& a, const Matrix& b);
Matrix cross(const Matrix& a, const Matrix& b);
std::vector<double> product(const Matrix& a, std::span<const double> b);
std::vector<double> cross(const Matrix& a, std::span<const double> b);

/// X' diag(weights) X. The weights are not negative.
Matrix weighted_gram(const Matrix& x, std::span<const double> weights);

/// The inverse of a symmetric matrix A, as U U' with U upper triangular.
class Inverse {
 public:
  /// Empty unless A is positive definite, with no pivot under 1e-11 of its diagonal entry.
  static std::optional<Inverse> of(const Matrix& a);

  [[nodiscard]] const Matrix& root() const { return root_; }
  [[nodiscard]] Matrix matrix() const;
  [[nodiscard]] std::vector<double> times(std::span<const double> b) const;
  /// x A^-1 x' for each row x.
  [[nodiscard]] std::vector<double> quadratic_forms(const Matrix& x) const;
  /// Of A.
  [[nodiscard]] double log_determinant() const;

 private:
  Matrix root_;
};

}  // namespace dipper
