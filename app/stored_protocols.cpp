#include "app/stored_protocols.hpp"

namespace dipper {

std::shared_ptr<const Protocol> StoredProtocols::of(const StoredRun& run) {
  std::shared_ptr<const Protocol>& protocol = read_[{run.protocol, run.record.station}];
  if (protocol) return protocol;
  Mistakes mistakes;
  auto read = std::make_shared<const Protocol>(
      read_protocol(read_source(study_.protocol(run.protocol), mistakes),
                    read_station(run.record.station, Place(study_.path())), mistakes));
  mistakes.throw_if_any();
  return protocol = std::move(read);
}

}  // namespace dipper
