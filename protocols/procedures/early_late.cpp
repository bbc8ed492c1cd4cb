// The choosing itself needs a model of vision, and so is in analysis/noise/.
#include <algorithm>

#include "protocols/measures.hpp"
#include "protocols/procedure.hpp"

namespace dipper {
namespace {

class EarlyLateProcedure final : public Procedure {
 public:
  explicit EarlyLateProcedure(Fields& fields) {
    const auto levels = fields.get<Node>(
        {"levels", "The levels to choose from: a list, or {from, to, count, spacing}."});
    trials_ = fields.get<int>(
        {"trials",
         "The mean number of trials a condition. Some conditions get many more, and some none.",
         required,
         {1, most_trials_a_pass}});
    if (fields.has("levels")) levels_ = read_levels(levels, "levels", fields);
    std::ranges::stable_sort(levels_, {}, &Measure::value);
  }

  [[nodiscard]] int trials() const override { return trials_; }
  [[nodiscard]] std::vector<Measure> levels() const override { return levels_; }
  [[nodiscard]] Traits traits() const override {
    return {.adaptive = true, .looks_back = true, .uses_chooser = true};
  }
  [[nodiscard]] std::unique_ptr<Chooser> start_chooser(const Outset& outset) const override {
    std::unique_ptr<Chooser> chooser = Procedure::start_chooser(outset);
    for (const Answer& answer : outset.earlier) chooser->tell(answer);
    return chooser;
  }
  [[nodiscard]] std::unique_ptr<Track> start(const Outset& outset) const override {
    return constant_track({}, trials_, outset.key);
  }

 private:
  std::vector<Measure> levels_;
  int trials_ = 0;
};

}  // namespace

ProcedureKind early_late_procedure_kind() {
  return {"early_late", "Picks the condition and level that tell most about early and late noise.",
          [](Fields& fields) -> std::shared_ptr<const Procedure> {
            return std::make_shared<EarlyLateProcedure>(fields);
          }};
}

}  // namespace dipper
