#include "core/text.hpp"

#include <fmt/format.h>
#include <glib.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

namespace dipper {
namespace {

std::string take_glib_text(gchar* text) {
  const std::unique_ptr<gchar, decltype(&g_free)> owner(text, g_free);
  return owner.get();
}

const guchar* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const guchar*>(bytes.data());
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = g_ascii_tolower(c);
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";  // which comes with text from web pages
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (!text.empty() && g_ascii_isspace(text.front())) text.remove_prefix(1);
    while (!text.empty() && g_ascii_isspace(text.back())) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](char c) { return g_ascii_iscntrl(c); }, ' ');
  return line;
}

std::string shortened(std::string_view text, std::size_t longest) {
  std::size_t end = std::min(text.size(), longest);
  while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;  // finish the character
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

std::string escape_markup(std::string_view text) {
  return take_glib_text(g_markup_escape_text(text.empty() ? "" : text.data(), std::ssize(text)));
}

std::string quote(std::string_view text) {
  return "'" + one_line(shortened(text, 60)) + "'";
}

std::string count_of(long count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<double> parse_number(std::string_view text) {
  constexpr std::string_view typeset_minus = "\u2212";
  text = trim(text);
  double sign = 1;
  if (text.starts_with(typeset_minus) || text.starts_with('+')) {
    sign = text.starts_with('+') ? 1 : -1;
    text.remove_prefix(sign > 0 ? 1 : typeset_minus.size());
    if (text.starts_with('-')) return std::nullopt;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return sign * value;
}

std::string decode(std::string_view bytes, const Place& file) {
  UErrorCode status = U_ZERO_ERROR;
  int mark = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(bytes.size()), &mark, &status);
  bytes.remove_prefix(mark);
  std::string text(bytes);
  if (marked != nullptr) {
    text.resize(2 * bytes.size());
    text.resize(ucnv_convert("UTF-8", marked, text.data(), static_cast<int>(text.size()),
                             bytes.data(), static_cast<int>(bytes.size()), &status));
  }
  const gchar* end = nullptr;
  if (g_utf8_validate_len(text.data(), text.size(), &end) == FALSE) {
    const auto line = 1 + std::count(text.c_str(), end, '\n');
    throw BadInput(file.at(static_cast<int>(line)), "this is not UTF-8 text",
                   "Save the file as UTF-8 text (in Excel, \"CSV UTF-8\")");
  }
  return text;
}

bool is_utf8(std::string_view text) {
  return g_utf8_validate_len(text.data(), text.size(), nullptr) != FALSE;
}

std::string sha256(std::string_view bytes) {
  return take_glib_text(
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, as_unsigned(bytes), bytes.size()));
}

std::string base64(std::string_view bytes) {
  return take_glib_text(g_base64_encode(as_unsigned(bytes), bytes.size()));
}

}  // namespace dipper
