// The format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#include "core/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>

#include "core/files.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";

template <class T>
float read_element(const char* bytes, bool big_endian) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (big_endian) std::ranges::reverse(copy);
  return static_cast<float>(std::bit_cast<T>(copy));
}

/// The text after `name:` in the header's Python dictionary, between two delimiters.
std::string_view header_value(std::string_view header, std::string_view name, char open,
                              char close) {
  const std::size_t start = header.find(open, header.find(':', header.find(name)));
  if (start == std::string_view::npos) return {};
  return header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

std::vector<double> header_shape(std::string_view header) {
  std::vector<double> shape;
  for (std::string_view rest = header_value(header, "'shape'", '(', ')'); !trim(rest).empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    shape.push_back(std::floor(parse_number(rest.substr(0, comma)).value_or(0)));
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  return shape;
}

}  // namespace

std::string npy_header(const std::vector<std::size_t>& shape) {
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
  for (const std::size_t size : shape) header += fmt::format("{}, ", size);
  header += "), }";
  constexpr std::size_t prefix = 10;
  header.append(63 - (prefix + header.size()) % 64, ' ');
  header += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(header.size() % 256) +
         static_cast<char>(header.size() / 256) + header;
}

std::string to_npy(const Image& image) {
  const std::size_t rows = image.height();
  const std::size_t columns = image.width();
  return npy_header({rows, columns}).append(bytes_of(image.pixels()));
}

std::string to_npy(std::span<const Image> images) {
  const std::size_t rows = images.front().height();
  const std::size_t columns = images.front().width();
  std::string bytes = npy_header({images.size(), rows, columns});
  for (const Image& image : images) bytes += bytes_of(image.pixels());
  return bytes;
}

std::vector<Image> read_npy(std::string_view bytes, const Place& file) {
  const auto refuse = [&](const std::string& cause) {
    return BadInput(file, cause, "Save an array of images x rows x columns with numpy.save");
  };
  if (bytes.size() < 12 || !bytes.starts_with(npy_magic)) throw refuse("this is not a .npy file");
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[8], length_bytes);
  const std::string_view header = bytes.substr(8 + length_bytes, length);
  bytes.remove_prefix(8 + length_bytes + header.size());

  static const std::map<std::string_view, float (*)(const char*, bool)> readers{
      {"f4", read_element<float>},        {"f8", read_element<double>},
      {"i1", read_element<std::int8_t>},  {"u1", read_element<std::uint8_t>},
      {"i2", read_element<std::int16_t>}, {"u2", read_element<std::uint16_t>},
      {"i4", read_element<std::int32_t>}, {"u4", read_element<std::uint32_t>},
      {"i8", read_element<std::int64_t>}, {"u8", read_element<std::uint64_t>},
      {"b1", read_element<std::uint8_t>}};
  const std::string_view type = header_value(header, "'descr'", '\'', '\'');
  const auto reader = readers.find(type.substr(type.empty() ? 0 : 1));
  if (reader == readers.end())
    throw refuse(fmt::format("the type {} is not float32, float64 or an integer", quote(type)));
  const auto size = static_cast<std::size_t>(type.back() - '0');

  std::vector<double> shape = header_shape(header);
  if (shape.size() == 2) shape.insert(shape.begin(), 1);
  if (shape.size() != 3 || std::ranges::min(shape) < 1) {
    throw refuse("the array is empty, or has neither two nor three dimensions");
  }
  if (std::ranges::max(shape) > largest_image_side)
    throw refuse(fmt::format("the array is over {} long in one dimension", largest_image_side));
  if (shape[0] * shape[1] * shape[2] * static_cast<double>(size) >
      static_cast<double>(bytes.size())) {
    throw refuse("the file is shorter than its array");
  }
  const auto count = static_cast<std::size_t>(shape[0]);
  const auto rows = static_cast<int>(shape[1]);
  const auto columns = static_cast<int>(shape[2]);
  const bool fortran = trim(header_value(header, "'fortran_order'", ':', ',')) == "True";

  std::vector<Image> images(count, Image(columns, rows));
  for (std::size_t i = 0; i < count; ++i) {
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        const std::size_t at =
            fortran ? i + count * (y + std::size_t{1} * rows * x) : x + columns * (y + rows * i);
        images[i](x, y) = reader->second(&bytes[at * size], type.front() == '>');
        if (!std::isfinite(images[i](x, y))) throw refuse("the array holds NaN or infinity");
      }
    }
  }
  return images;
}

}  // namespace dipper
