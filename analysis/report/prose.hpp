#pragma once

// Lists, counts, names and times as they read in a sentence.

#include <string>
#include <string_view>
#include <vector>

#include "core/units.hpp"

namespace dipper {

std::string capitalised(std::string text);
/// With a capital letter and a full stop.
std::string as_sentence(std::string text);
/// "a, b and c", with `last` as the last word between them.
std::string in_prose(const std::vector<std::string>& items, std::string_view last = "and");
/// "14,400".
std::string with_commas(double count);
/// "14,400 trials".
std::string counted_in_prose(double count, std::string_view noun);

/// A field's or a kind's name, without its underscores.
std::string with_spaces(std::string name);
/// The same, with a capital letter: "Classification image".
std::string as_title(std::string name);

/// "45 s", "8 min" or "1.5 h".
std::string span_of_time(Seconds span);
/// "2027-01-31 09:30", from "2027-01-31T09:30:00.000Z".
std::string minute_of(const std::string& time);

}  // namespace dipper
