#include "protocols/procedures/adaptive.hpp"

#include "protocols/check.hpp"

namespace dipper {
namespace {

class SingleLevel final : public Procedure {
 public:
  explicit SingleLevel(const Measure& level) : level_(level) {}

  [[nodiscard]] int trials() const override { return 1; }
  [[nodiscard]] std::vector<Measure> levels() const override { return {level_}; }
  [[nodiscard]] std::unique_ptr<Track> start(const Outset& outset) const override {
    return constant_track(levels(), 1, outset.key);
  }

 private:
  Measure level_;
};

}  // namespace

Procedure::Traits read_adaptive_traits(Fields& fields) {
  return {.adaptive = true,
          .decreasing = fields.get<bool>({"decreasing", "Higher levels are harder.", "false"}),
          .looks_back = fields.get<bool>(
              {"carry_over", "Start from what the subject's earlier sessions showed.", "false"}),
          .response = fields
                          .maybe<std::string>({"response",
                                               "Count this response as a success, instead of a "
                                               "correct one, as for a point of equality."})
                          .value_or("")};
}

double station_resolution(Unit unit, const Scale& scale) {
  return unit == Unit::seconds ? scale.duration(1).value : 0;
}

ShowableLevels::ShowableLevels(const Protocol& protocol, int condition)
    : probe_(std::make_unique<Protocol>(protocol)) {
  probe_->conditions = {protocol.conditions[condition]};
  probe_->practice.trials = 0;
  probe_->catch_trials.trials = 0;
}

ShowableLevels::~ShowableLevels() = default;

bool ShowableLevels::holds(const Measure& level) {
  probe_->procedures = {std::make_shared<SingleLevel>(level)};
  Mistakes mistakes;
  mistakes.collect([&] { check_protocol(*probe_, mistakes); });
  return mistakes.met() == 0;
}

}  // namespace dipper
