#include "app/checked_protocol.hpp"

#include "analysis/noise/chooser.hpp"
#include "app/console.hpp"
#include "app/station_file.hpp"

namespace dipper {

std::vector<Option> protocol_options() {
  return {{"PROTOCOL", "", "A protocol file, or the name of a shipped one.", true},
          {"--station", "FILE", "The station file."},
          {"--set", "NAME=VALUE", "Fix a variable, or change a field, as in procedure.trials=20.",
           false, true}};
}

Station station_of(const Arguments& arguments) {
  return arguments.has("--station") ? load_station(arguments.text("--station")) : assumed_station();
}

ExaminedProtocol examine_protocol(const std::string& name, const std::vector<std::string>& settings,
                                  const Station& station, Assets::Files derived) {
  ExaminedProtocol examined;
  Mistakes& mistakes = examined.mistakes;
  CheckedProtocol& checked = examined.checked;
  mistakes.collect([&] {
    Protocol protocol =
        read_protocol(read_source(name, settings, mistakes, std::move(derived)), station, mistakes);
    attach_chooser(protocol, mistakes);
    checked.protocol = std::make_shared<const Protocol>(std::move(protocol));
    checked.analyses = read_analyses(checked.protocol->analyses, *checked.protocol, mistakes);
    examined.readable = mistakes.empty();
    std::optional<Progress> progress;
    checked.survey = check_protocol(*checked.protocol, mistakes, [&](long cases) {
      if (!progress) progress.emplace("Checking", cases);
      progress->advance();
    });
  });
  return examined;
}

CheckedProtocol load_protocol(const std::string& name, const std::vector<std::string>& settings,
                              const Station& station, Assets::Files derived) {
  ExaminedProtocol examined = examine_protocol(name, settings, station, std::move(derived));
  examined.mistakes.throw_if_any();
  return std::move(examined.checked);
}

CheckedProtocol load_protocol(const Arguments& arguments) {
  return load_protocol(arguments.text("PROTOCOL"), arguments.all("--set"), station_of(arguments));
}

}  // namespace dipper
