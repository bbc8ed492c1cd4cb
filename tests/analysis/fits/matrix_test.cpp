#include "analysis/fits/matrix.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace dipper {
namespace {

Matrix random_matrix(int rows, int columns, int seed) {
  Matrix matrix(rows, columns);
  std::uint32_t index = 0;
  for (double& value : matrix.values()) value = Key(seed).uniform(index++) - 0.5;
  return matrix;
}

}  // namespace

TEST_CASE("matrix products equal their sums, at sizes on both sides of a panel's edges") {
  for (const auto& [depth, size] : {std::pair{1, 1}, {5, 11}, {160, 12}, {161, 13}, {330, 30}}) {
    const Matrix a = random_matrix(depth, size, 1);
    const Matrix b = random_matrix(depth, size + 2, 2);
    std::vector<double> weights(depth);
    for (int k = 0; k < depth; ++k) weights[k] = k % 3;
    const Matrix crossed = cross(a, b);
    const Matrix plain = product(a.transposed(), b);
    const Matrix gram = weighted_gram(a, weights);
    double worst = 0;
    for (int j = 0; j < size; ++j) {
      const std::vector<double> by_columns = cross(a, b.column(j));
      const std::vector<double> by_rows = product(a.transposed(), b.column(j));
      for (int i = 0; i < size; ++i) {
        double sum = 0;
        double weighted = 0;
        for (int k = 0; k < depth; ++k) {
          sum += a(k, i) * b(k, j);
          weighted += a(k, i) * weights[k] * a(k, j);
        }
        for (const double found : {crossed(i, j), plain(i, j), by_columns[i], by_rows[i]})
          worst = std::max(worst, std::abs(found - sum));
        worst = std::max(worst, std::abs(gram(i, j) - weighted));
      }
    }
    CHECK(worst < 1e-12);
  }
}

TEST_CASE("a matrix times its inverse is the identity, and leverages sum to the rank") {
  for (const int size : {1, 21, 49, 200}) {
    const Matrix x = random_matrix(3 * size + 1, size, size);
    const Matrix gram = cross(x, x);
    const Inverse inverse = Inverse::of(gram).value();
    const Matrix identity = product(gram, inverse.matrix());
    double worst = 0;
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j)
        worst = std::max(worst, std::abs(identity(i, j) - (i == j ? 1 : 0)));
    }
    CHECK(worst < 1e-11);
    const std::vector<double> leverages = inverse.quadratic_forms(x);
    CHECK(inner(leverages, std::vector<double>(x.rows(), 1)) == doctest::Approx(size));
  }
}

TEST_CASE("a singular matrix has no inverse") {
  const Matrix x = random_matrix(59, 60, 1);
  CHECK_FALSE(Inverse::of(cross(x, x)));
  CHECK_FALSE(Inverse::of(Matrix(3, 3)));
}

}  // namespace dipper
