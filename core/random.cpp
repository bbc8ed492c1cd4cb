// Normal draws use only +, x and the square root, which IEEE 754 fixes to the bit; libm's log and
// sin vary by CPU. This file is compiled with -ffp-contract=off, so that no step is fused.
#include "core/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/philox_batch.hpp"
#include "core/vectorised.hpp"

namespace dipper {
namespace {

using Words = std::array<std::uint32_t, 4>;

// The last word of Philox's counter keeps these uses apart.
enum Purpose : std::uint32_t { numbered_child, named_child, uniforms, normals, normal_batch };

inline Words random_words(std::uint32_t low, std::uint32_t high, const Words& counter) {
  const auto out =
      r123::Philox4x32()({{counter[0], counter[1], counter[2], counter[3]}}, {{low, high}});
  return {out.v[0], out.v[1], out.v[2], out.v[3]};
}

/// sqrt(-2 ln u), for u uniform on (0, 1]: the radius in the Box-Muller transform.
inline float normal_radius(std::uint32_t word) {
  const float u = (static_cast<float>(static_cast<std::int32_t>(word >> 1)) + 0.5F) * 0x1p-31F;
  // u = m 2^exponent with m in [sqrt(1/2), sqrt(2)), and ln m = 2 atanh((m - 1)/(m + 1)).
  constexpr auto lowest = std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2);
  const std::int32_t shifted = std::bit_cast<std::int32_t>(u) - lowest;
  const auto m = std::bit_cast<float>((shifted & 0x7FFFFF) + lowest);
  const float s = (m - 1) / (m + 1);
  const float s2 = s * s;
  const float log_m = 2 * s * (1 + s2 * (1.F / 3 + s2 * (1.F / 5 + s2 * (1.F / 7 + s2 / 9))));
  const float log_u = static_cast<float>(shifted >> 23) * std::numbers::ln2_v<float> + log_m;
  return std::sqrt(std::abs(2 * log_u));
}

inline void box_muller(std::uint32_t first, std::uint32_t second, float& x, float& y) {
  // An angle within +-90 degrees, where the Taylor series are good to 1e-7; one bit mirrors it.
  const float a = static_cast<float>(static_cast<std::int32_t>(second) >> 8) *
                  (std::numbers::pi_v<float> * 0x1p-24F);
  const float a2 = a * a;
  float sine = 1;
  float cosine = 1;
#pragma GCC unroll 6
  for (int n = 12; n > 0; n -= 2) {
    sine = 1 - sine * a2 * (1 / static_cast<float>(n * (n + 1)));
    cosine = 1 - cosine * a2 * (1 / static_cast<float>(n * (n - 1)));
  }
  const float radius = normal_radius(first);
  x = std::bit_cast<float>(std::bit_cast<std::uint32_t>(radius * cosine) ^ (second << 31));
  y = radius * sine * a;
}

constexpr std::size_t batch_normals = 4 * PhiloxBatch::counters;

DIPPER_VECTORISED void batch_to_normals(const PhiloxBatch& batch, float* out) {
  constexpr std::size_t count = PhiloxBatch::counters;
  for (std::size_t j = 0; j < 4; j += 2) {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i)
      box_muller(batch.words[j][i], batch.words[j + 1][i], out[j * count + i],
                 out[(j + 1) * count + i]);
  }
}

}  // namespace

Key Key::operator/(std::int64_t number) const {
  const auto bits = static_cast<std::uint64_t>(number);
  const Words words = random_words(low_, high_,
                                   {static_cast<std::uint32_t>(bits),
                                    static_cast<std::uint32_t>(bits >> 32), 0, numbered_child});
  Key child;
  child.low_ = words[0];
  child.high_ = words[1];
  return child;
}

Key Key::operator/(std::string_view name) const {
  constexpr std::size_t chunk = 8;
  Key child = *this;
  for (std::size_t start = 0; start <= name.size(); start += chunk) {
    Words counter{0, 0, static_cast<std::uint32_t>(name.size()), named_child};
    for (std::size_t i = 0; i < chunk && start + i < name.size(); ++i) {
      counter[i / 4] |= std::uint32_t{static_cast<unsigned char>(name[start + i])} << (8 * (i % 4));
    }
    const Words words = random_words(child.low_, child.high_, counter);
    child.low_ = words[0];
    child.high_ = words[1];
  }
  return child;
}

double Key::uniform(std::uint32_t index) const {
  const Words words = random_words(low_, high_, {index, 0, 0, uniforms});
  return static_cast<double>((std::uint64_t{words[0]} << 21) | (words[1] >> 11)) * 0x1p-53;
}

int Key::below(int count, std::uint32_t index) const {
  return std::min(count - 1, static_cast<int>(uniform(index) * count));
}

double Key::normal(std::uint32_t index, double limit) const {
  for (std::uint32_t attempt = 0;; ++attempt) {
    const Words words = random_words(low_, high_, {index, attempt, 0, normals});
    float x = 0;
    float y = 0;
    box_muller(words[0], words[1], x, y);
    if (std::abs(x) <= limit) return x;
  }
}

void Key::fill_normal(std::span<float> out) const {
  PhiloxBatch batch{};
  for (std::size_t start = 0; start < out.size(); start += batch_normals) {
    batch.draw({low_, high_}, {static_cast<std::uint32_t>(start / batch_normals), 0, normal_batch});
    if (out.size() - start >= batch_normals) {
      batch_to_normals(batch, &out[start]);
    } else {
      std::array<float, batch_normals> last{};
      batch_to_normals(batch, last.data());
      std::copy_n(last.begin(), out.size() - start, &out[start]);
    }
  }
}

std::vector<int> Key::permutation(int count) const {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int i = count - 1; i > 0; --i) std::swap(order[i], order[below(i + 1, i)]);
  return order;
}

}  // namespace dipper
