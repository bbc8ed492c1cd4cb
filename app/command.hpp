#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/fields.hpp"

namespace dipper {

struct Option {
  std::string name;   ///< "--subject", "-o", or "PROTOCOL" for one that is known by its position
  std::string value;  ///< what help calls its value, such as "FILE"; empty for a flag or a position
  std::string help;
  bool needed = false;
  bool repeats = false;
  std::string alias;  ///< another way to give it, such as "--db"
  /// Throws BadInput for a value that should be refused before the command starts its work.
  void (*check)(const std::string& value) = nullptr;
  bool from_field = false;  ///< a field reads it, so a flag may be given as `--name=false`
};

/// What was given on the command line, as text under each option's name.
class Arguments {
 public:
  using Given = std::map<std::string, std::vector<std::string>>;
  explicit Arguments(Given given) : given_(std::move(given)) {}

  [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }
  [[nodiscard]] std::string text(const std::string& name, const std::string& otherwise = "") const;
  /// Each value of an option that repeats.
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  /// The parts of "a,b,c".
  [[nodiscard]] std::vector<std::string> list(const std::string& name,
                                              const std::string& otherwise = "") const;

  /// An option as one of the types that Fields reads. Throws BadInput if it is not one.
  template <class T>
  [[nodiscard]] std::optional<T> get(const std::string& name, Range range = {}) const {
    const std::string field = field_name(name);
    return read([&](Fields& fields) { return fields.maybe<T>({field, "", required, range}); });
  }

  /// What a reader makes of the options that options_of() made from it. Throws BadInput.
  template <class Reader>
  std::invoke_result_t<Reader, Fields&> read(const Reader& reader) const {
    std::optional<std::invoke_result_t<Reader, Fields&>> value;
    give_to([&](Fields& fields) { value.emplace(reader(fields)); });
    return std::move(value).value();
  }

 private:
  void give_to(const std::function<void(Fields&)>& reader) const;
  static std::string field_name(std::string option);

  Given given_;
};

/// An option for each field that a reader declares: `lapse_rate` becomes `--lapse-rate`.
std::vector<Option> options_of(const std::function<void(Fields&)>& reader);

/// Joins lists of options.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

/// `run` prints results to standard output. It throws BadInput for exit status 2, and anything else
/// for 1.
struct Command {
  std::string name;  ///< one word, or a family and a word, as in "fit classification"
  std::string help;
  std::vector<Option> options;
  void (*run)(const Arguments&);
};

/// "--subject ID".
std::string spelt(const Option& option);
/// The command with the options that it needs, as in "dipper backup DB -o FILE".
std::string synopsis(const Command& command);

/// Every command, in the order of `--help`.
std::vector<Command> commands();
/// The help of a word that starts several commands.
std::string family_help(const std::string& family);

}  // namespace dipper
