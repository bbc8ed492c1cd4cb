#include "analysis/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace dipper {

std::string to_label(const GroupKey& key, std::string_view link) {
  if (key.empty()) return "";
  std::vector<std::string> parts;
  parts.reserve(key.size());
  for (const GroupValue& value : key) parts.push_back(value.name + " " + value.text);
  return std::string(link) + join(parts, ", ");
}

std::string_view to_text(Status status) {
  constexpr std::array<std::string_view, 3> words{"ok", "undetermined", "failed"};
  return words[static_cast<int>(status)];
}

const Estimate* Result::find(std::string_view name) const {
  const auto found = std::ranges::find(estimates, name, &Estimate::name);
  return found == estimates.end() ? nullptr : &*found;
}

Interval Result::interval(std::string_view name) const {
  const auto first = [](const Numbers& numbers) {
    return numbers.values.empty() ? std::nan("") : numbers.values[0];
  };
  const Estimate* estimate = find(name);
  if (estimate == nullptr) return {NAN, NAN, NAN};
  return {first(estimate->value), first(estimate->low), first(estimate->high)};
}

Result& Result::undetermined(std::string cause) {
  status = Status::undetermined;
  warnings.insert(warnings.begin(), std::move(cause));
  return *this;
}

void Result::name_group() {
  for (Figure& figure : figures) figure.title += to_label(group, ", ");
  if (group.empty() || finding.empty()) return;
  finding =
      fmt::format("With {}, {}{}", to_label(group), lower(finding.substr(0, 1)), finding.substr(1));
}

std::string to_label(const Interval& interval, Unit unit) {
  if (!std::isfinite(interval.value)) return "-";
  std::string value = Measure{interval.value, unit}.label();
  if (std::isnan(interval.low)) return value;
  const auto bound = [&](double end) -> std::string {
    if (std::isinf(end)) return end > 0 ? "infinity" : "-infinity";
    return (unit == Unit::fraction ? Measure{end, unit} : Measure{shown_unit(unit).times * end})
        .label();
  };
  return fmt::format("{} ({} to {})", value, bound(interval.low), bound(interval.high));
}

}  // namespace dipper
