// Products are blocked as in Goto & van de Geijn (2008): slices of both factors are copied into
// panels that stay in the fastest cache, while a tile of the result stays in registers.
#include "analysis/fits/matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/parallel.hpp"
#include "core/vectorised.hpp"

namespace dipper {
namespace {

constexpr int lane_count = 4;
constexpr int panel_width = 12;  // 12 x 4 sums and their inputs fill the 16 AVX2 registers
constexpr int panel_depth = 160;
constexpr long least_shared_work = 400'000;  // multiplications; less is quicker on one thread

using Lanes [[gnu::vector_size(lane_count * sizeof(double))]] = double;

/// Calls `work` with 0 to `count` - 1, on all cores if the job is large enough.
template <class Work>
void share_out(int count, long multiplications, const Work& work) {
  if (multiplications >= least_shared_work) return parallel_for(count, work);
  for (int i = 0; i < count; ++i) work(i);
}

/// One side of a product, as `count` lines of numbers. Each entry of the result is the inner
/// product of a line from each side.
struct Factor {
  const double* data;
  int count;
  std::ptrdiff_t line_step;
  std::ptrdiff_t depth_step;
  const double* gains = nullptr;  // along the depth; null for none

  [[nodiscard]] int panels() const { return (count + panel_width - 1) / panel_width; }
};

Factor columns_of(const Matrix& m) {
  return {m.values().data(), m.columns(), m.rows(), 1};
}

Factor rows_of(const Matrix& m) {
  return {m.values().data(), m.rows(), 1, m.rows()};
}

void fill_panel(const Factor& factor, int index, int first, int depth, double* panel) {
  const int width = std::min(panel_width, factor.count - index * panel_width);
  const double* from =
      factor.data + index * panel_width * factor.line_step + first * factor.depth_step;
  if (width < panel_width) std::fill_n(panel, depth * panel_width, 0);
  for (int k = 0; k < depth; ++k, from += factor.depth_step, panel += panel_width) {
    const double gain = factor.gains != nullptr ? factor.gains[first + k] : 1;
    for (int i = 0; i < width; ++i) panel[i] = gain * from[i * factor.line_step];
  }
}

/// Adds the product of two panels to `height` x `width` entries of the result.
DIPPER_VECTORISED void add_panels(const double* a, const double* b, int depth, double* result,
                                  std::ptrdiff_t stride, int height, int width) {
  constexpr int groups = panel_width / lane_count;
  for (int left = 0; left < width; left += lane_count) {
    Lanes sums[lane_count][groups] = {};
    for (int k = 0; k < depth * panel_width; k += panel_width) {
      // In this order the loop needs exactly 16 registers. In the other, GCC keeps a sum in memory.
      Lanes inputs[groups];
#pragma GCC unroll 3
      for (int i = 0; i < groups; ++i)
        std::memcpy(&inputs[i], a + k + i * lane_count, sizeof(Lanes));
#pragma GCC unroll 12
      for (int n = 0; n < lane_count * groups; ++n)
        sums[n / groups][n % groups] += inputs[n % groups] * b[k + left + n / groups];
    }
    double tile[lane_count][panel_width];
#pragma GCC unroll 12
    for (int n = 0; n < lane_count * groups; ++n) {
      const Lanes sum = sums[n / groups][n % groups];
      std::memcpy(&tile[n / groups][n % groups * lane_count], &sum, sizeof sum);
    }
    for (int j = 0; j < std::min(lane_count, width - left); ++j) {
#pragma omp simd
      for (int i = 0; i < height; ++i) result[(left + j) * stride + i] += tile[j][i];
    }
  }
}

enum class ProductShape {
  full,
  symmetric,   // the two sides are the same
  triangular,  // line j of the right side is 0 beyond depth j
};

Matrix multiply(const Factor& a, const Factor& b, int depth, ProductShape shape) {
  const bool symmetric = shape == ProductShape::symmetric;
  Matrix result(a.count, b.count);
  const int panels = a.panels() + (symmetric ? 0 : b.panels());
  const std::size_t panel_size = std::size_t{panel_width} * std::min(depth, panel_depth);
  std::vector<double> packed(panels * panel_size);
  const auto panel = [&](int index) { return packed.data() + index * panel_size; };
  for (int first = 0; first < depth; first += panel_depth) {
    const int slice = std::min(panel_depth, depth - first);
    const long work = long{a.count} * b.count * slice / 8;
    share_out(panels, work, [&](int i) {
      const bool in_a = i < a.panels();
      fill_panel(in_a ? a : b, in_a ? i : i - a.panels(), first, slice, panel(i));
    });
    share_out(b.panels(), work, [&](int j) {
      const int left = j * panel_width;
      const int reach =
          shape == ProductShape::triangular ? std::min(slice, left + panel_width - first) : slice;
      for (int i = symmetric ? j : 0; i < a.panels() && reach > 0; ++i) {
        const int top = i * panel_width;
        add_panels(panel(i), panel(symmetric ? j : a.panels() + j), reach, &result(top, left),
                   a.count, std::min(panel_width, a.count - top),
                   std::min(panel_width, b.count - left));
      }
    });
  }
  for (int j = 0; symmetric && j < b.count; ++j) {
    for (int i = 0; i < j; ++i) result(i, j) = result(j, i);
  }
  return result;
}

/// Adds some rows of A b to `sum`, four columns at a time.
DIPPER_VECTORISED void add_product_rows(const Matrix& a, std::span<const double> b, int top,
                                        std::span<double> sum) {
  const std::ptrdiff_t step = a.rows();
  int j = 0;
  for (; j + 4 <= a.columns(); j += 4) {
    const double* x = a.column(j).data() + top;
    const std::array<double, 4> w{b[j], b[j + 1], b[j + 2], b[j + 3]};
#pragma omp simd
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] += w[0] * x[i] + w[1] * x[step + i] + w[2] * x[2 * step + i] + w[3] * x[3 * step + i];
  }
  for (; j < a.columns(); ++j) add_times(sum, b[j], a.column(j).subspan(top));
}

/// Sets four entries of A' b, from `left`. Reading four columns at once keeps the memory busier.
DIPPER_VECTORISED void set_four_inners(const Matrix& a, std::span<const double> b, int left,
                                       std::span<double> result) {
  const std::size_t step = a.rows();
  const double* x = a.column(left).data();
  double first = 0;
  double second = 0;
  double third = 0;
  double fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
  for (std::size_t i = 0; i < step; ++i) {
    first += x[i] * b[i];
    second += x[step + i] * b[i];
    third += x[2 * step + i] * b[i];
    fourth += x[3 * step + i] * b[i];
  }
  std::ranges::copy(std::array{first, second, third, fourth}, result.begin() + left);
}

/// Gram-Schmidt in the inner product that `a` defines. False if `a` is not positive definite.
DIPPER_VECTORISED bool find_small_root(const Matrix& a, Matrix& root) {
  const int size = a.rows();
  // Column j is A times column j of the root in its first half, and that column in its second.
  Matrix both(2 * size, size);
  for (int j = 0; j < size; ++j) {
    double* own = both.column(j).data();
    std::ranges::copy(a.column(j), own);
    own[size + j] = 1;
    for (int k = 0; k < j; ++k) {
      const double* earlier = both.column(k).data();
      const double share = earlier[j];
#pragma omp simd
      for (int i = j; i < size + j; ++i) own[i] -= share * earlier[i];
    }
    if (!(own[j] > 0)) return false;
    const double scale = 1 / std::sqrt(own[j]);
    for (int i = j; i <= size + j; ++i) own[i] *= scale;
    std::copy_n(own + size, j + 1, root.column(j).begin());
  }
  return true;
}

void place_part(Matrix& whole, int top, int left, const Matrix& part, double gain = 1) {
  for (int j = 0; j < part.columns(); ++j)
    add_times(whole.column(left + j).subspan(top, part.rows()), gain, part.column(j));
}

/// By halves: with L = A21 U11, U22 is the root for A22 - L L', and U12 = -U11 L' U22.
bool find_root(const Matrix& a, Matrix& root) {
  const int size = a.rows();
  root = Matrix(size, size);
  if (size <= 4 * panel_width) return find_small_root(a, root);
  const int half = size / 2 / panel_width * panel_width;
  const int rest = size - half;
  Matrix first;
  Matrix second;
  if (!find_root(a.part(0, 0, half, half), first)) return false;
  const Matrix below = multiply(rows_of(a.part(half, 0, rest, half)), columns_of(first), half,
                                ProductShape::triangular);
  Matrix remainder = a.part(half, half, rest, rest);
  place_part(remainder, 0, 0,
             multiply(rows_of(below), rows_of(below), half, ProductShape::symmetric), -1);
  if (!find_root(remainder, second)) return false;
  place_part(root, 0, 0, first);
  place_part(root, half, half, second);
  place_part(root, 0, half,
             product(first, multiply(columns_of(below), columns_of(second), rest,
                                     ProductShape::triangular)),
             -1);
  return true;
}

}  // namespace

Matrix Matrix::of_normals(int rows, int columns, Key key) {
  Matrix normals(rows, columns);
  std::vector<float> draws(normals.values().size());
  key.fill_normal(draws);
  std::ranges::copy(draws, normals.values().begin());
  return normals;
}

Matrix Matrix::part(int top, int left, int height, int width) const {
  Matrix result(height, width);
  for (int j = 0; j < width; ++j)
    std::ranges::copy(column(left + j).subspan(top, height), result.column(j).begin());
  return result;
}

Matrix Matrix::transposed() const {
  Matrix result(columns_, rows_);
  for (int j = 0; j < columns_; ++j) {
    for (int i = 0; i < rows_; ++i) result(j, i) = (*this)(i, j);
  }
  return result;
}

DIPPER_VECTORISED double inner(std::span<const double> a, std::span<const double> b) {
  constexpr std::size_t step = 16;  // independent sums, so that no addition waits for the last
  std::array<double, step> sums{};
  std::size_t i = 0;
  for (; i + step <= a.size(); i += step) {
#pragma GCC unroll 16
    for (std::size_t j = 0; j < step; ++j) sums[j] += a[i + j] * b[i + j];
  }
  double sum = 0;
  for (; i < a.size(); ++i) sum += a[i] * b[i];
  for (const double part : sums) sum += part;
  return sum;
}

double cosine(std::span<const double> a, std::span<const double> b) {
  return inner(a, b) / std::sqrt(inner(a, a) * inner(b, b));
}

DIPPER_VECTORISED void add_times(std::span<double> sum, double gain, std::span<const double> term) {
#pragma omp simd
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += gain * term[i];
}

Matrix product(const Matrix& a, const Matrix& b) {
  return multiply(rows_of(a), columns_of(b), b.rows(), ProductShape::full);
}

Matrix cross(const Matrix& a, const Matrix& b) {
  return multiply(columns_of(a), columns_of(b), b.rows(), ProductShape::full);
}

std::vector<double> product(const Matrix& a, std::span<const double> b) {
  const int parts = a.rows() / 2600 + 1;  // the sums of one part fit the fastest cache
  const int height = (a.rows() + parts - 1) / parts;
  std::vector<double> result(a.rows());
  share_out(parts, std::ssize(a.values()), [&](int part) {
    const int top = std::min(a.rows(), part * height);
    add_product_rows(a, b, top, std::span(result).subspan(top, std::min(height, a.rows() - top)));
  });
  return result;
}

std::vector<double> cross(const Matrix& a, std::span<const double> b) {
  std::vector<double> result(a.columns());
  const int fours = a.columns() / 4;
  share_out(fours, std::ssize(a.values()), [&](int i) { set_four_inners(a, b, 4 * i, result); });
  for (int j = 4 * fours; j < a.columns(); ++j) result[j] = inner(a.column(j), b);
  return result;
}

Matrix weighted_gram(const Matrix& x, std::span<const double> weights) {
  std::vector<double> roots(weights.size());
  for (std::size_t i = 0; i < roots.size(); ++i) roots[i] = std::sqrt(weights[i]);
  Factor side = columns_of(x);
  side.gains = roots.data();
  return multiply(side, side, x.rows(), ProductShape::symmetric);
}

std::optional<Inverse> Inverse::of(const Matrix& a) {
  Inverse inverse;
  if (!find_root(a, inverse.root_)) return std::nullopt;
  for (int i = 0; i < a.rows(); ++i) {
    if (!(inverse.root_(i, i) * inverse.root_(i, i) * a(i, i) < 1e11)) return std::nullopt;
  }
  return inverse;
}

Matrix Inverse::matrix() const {
  return multiply(rows_of(root_), rows_of(root_), root_.rows(), ProductShape::symmetric);
}

std::vector<double> Inverse::times(std::span<const double> b) const {
  return product(root_, cross(root_, b));
}

std::vector<double> Inverse::quadratic_forms(const Matrix& x) const {
  constexpr int height = 40 * panel_width;
  std::vector<double> forms(x.rows());
  share_out((x.rows() + height - 1) / height, std::ssize(x.values()) * x.columns(), [&](int part) {
    Factor some = rows_of(x);
    some.data += part * height;
    some.count = std::min(height, x.rows() - part * height);
    const Matrix turned = multiply(some, columns_of(root_), x.columns(), ProductShape::triangular);
    for (int j = 0; j < turned.columns(); ++j) {
      for (int i = 0; i < some.count; ++i) forms[part * height + i] += turned(i, j) * turned(i, j);
    }
  });
  return forms;
}

double Inverse::log_determinant() const {
  double sum = 0;
  for (int i = 0; i < root_.rows(); ++i) sum -= 2 * std::log(root_(i, i));
  return sum;
}

}  // namespace dipper
