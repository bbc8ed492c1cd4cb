#include "analysis/report/prose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/text.hpp"

namespace dipper {
std::string capitalised(std::string text) {
  if (!text.empty() && !text.starts_with("d'"))
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string as_sentence(std::string text) {
  if (!text.ends_with('.')) text += '.';
  return capitalised(std::move(text));
}

std::string in_prose(const std::vector<std::string>& items, std::string_view last) {
  if (items.size() < 2) return join(items, "");
  return fmt::format("{} {} {}", join({items.begin(), items.end() - 1}, ", "), last, items.back());
}

std::string with_commas(double count) {
  std::string text = std::to_string(std::lround(count));
  for (std::size_t digits = text.size(); digits > 3;) text.insert(digits -= 3, ",");
  return text;
}

std::string counted_in_prose(double count, std::string_view noun) {
  const std::string counted = count_of(std::lround(count), noun);
  return with_commas(count) + counted.substr(counted.find(' '));
}

std::string with_spaces(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string as_title(std::string name) {
  return capitalised(with_spaces(std::move(name)));
}

std::string span_of_time(Seconds span) {
  if (span.value < 90) return fmt::format("{:.0f} s", std::max(span.value, 0.0));
  if (span.value < 90 * 60) return fmt::format("{:.0f} min", span.value / 60);
  return fmt::format("{:.1f} h", span.value / 3600);
}

std::string minute_of(const std::string& time) {
  std::string minute = time.substr(0, std::string_view("2027-01-31T09:30").size());
  std::ranges::replace(minute, 'T', ' ');
  return minute;
}

}  // namespace dipper
