#include "app/catalogue.hpp"
#include "app/console.hpp"

namespace dipper {
namespace {

bool asks_for_station(Fields& fields) {
  return fields.choice({"of", "The kind of file.", "protocol"}, {"protocol", "station"}) == 1;
}

void print_schema(const Arguments& arguments) {
  print(arguments.read(asks_for_station) ? station_schema() : protocol_schema());
}

}  // namespace

Command schema_command() {
  return {"schema", "Print the JSON Schema with which an editor completes protocols.",
          options_of(asks_for_station), print_schema};
}

}  // namespace dipper
