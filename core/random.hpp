#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace dipper {

/// The address of some random draws, such as Key(seed) / subject / session / trial / "mask".
/// Draws depend on the address alone, and are the same to the bit on every machine.
class Key {
 public:
  Key() = default;
  explicit Key(std::int64_t seed) : Key(Key() / seed) {}

  Key operator/(std::int64_t number) const;
  Key operator/(std::string_view name) const;
  bool operator==(const Key&) const = default;

  /// The `index`th uniform draw at this address, in [0, 1).
  [[nodiscard]] double uniform(std::uint32_t index = 0) const;
  /// The `index`th draw of a whole number from 0 to `count` - 1.
  [[nodiscard]] int below(int count, std::uint32_t index = 0) const;
  /// The `index`th standard normal draw, drawn again while it lies beyond +-`limit`.
  [[nodiscard]] double normal(std::uint32_t index = 0, double limit = 10) const;
  /// Fills `out` with standard normal draws, several times faster than calling normal().
  void fill_normal(std::span<float> out) const;
  /// 0 to `count` - 1 in random order.
  [[nodiscard]] std::vector<int> permutation(int count) const;

 private:
  std::uint32_t low_ = 0;
  std::uint32_t high_ = 0;
};

}  // namespace dipper
