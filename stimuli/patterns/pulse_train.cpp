#include "stimuli/wave.hpp"

namespace dipper {
namespace {

class PulseTrain final : public Wave {
 public:
  explicit PulseTrain(Fields& fields)
      : Wave(fields),
        count_(fields.get<int>({"harmonics", "How many harmonics are summed.", "8", {1, 256}})) {
    check_resolution({frequency().value * count_}, "frequency", "the highest harmonic", fields);
    if (fields.sound())
      check_rate({drift().value * count_}, "drift", "the highest harmonic's drift", fields);
  }

  [[nodiscard]] Image draw(const Grid& grid, int picture, Key /*key*/) const override {
    return harmonics(grid, picture, count_);
  }

 private:
  int count_;
};

}  // namespace

PatternKind pulse_train_kind() {
  return {"pulse_train", "Thin bright lines: harmonics in cosine phase, each at `contrast`.",
          make_pattern<PulseTrain>};
}

}  // namespace dipper
