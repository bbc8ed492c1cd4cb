// Observers who weigh the stimulus by a fixed template.
#include <algorithm>
#include <cmath>

#include "analysis/observers/linear_templates.hpp"
#include "analysis/observers/observers.hpp"
#include "analysis/observers/scene_cache.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

struct LinearSettings {
  double efficiency = 1;
  double internal_noise = 0;
  /// Noise that the observer adds, whatever is shown: what the protocol would show if its variable
  /// `noise_variable` had this value.
  Fraction equivalent_noise;
  std::string noise_variable;
};

class LinearObserver final : public Observer {
 public:
  LinearObserver(LinearSettings settings, Key key)
      : settings_(std::move(settings)), key_(key / "template") {}

  std::optional<int> respond(const Trial& trial) override {
    // With equivalent noise there is always noise, so one template serves every strength of it.
    const std::optional<Trial> inner = in_equivalent_noise(trial);
    const LinearTemplates& templates =
        cache_.of(inner ? *inner : trial, settings_.efficiency, key_);
    const StimulusSpace& space = templates.space;
    const Task& task = trial.protocol().task;
    std::vector<double> log_odds;
    for (const Task::Alternative& alternative : task.alternatives)
      log_odds.push_back(std::log(alternative.probability));
    for (int interval = 0; interval < task.intervals(); ++interval) {
      const int shown = task.alternatives[trial.plan().alternative].contents[interval];
      StimulusVector noise;
      if (space.noisy()) noise = space.noise(trial, interval, settings_.internal_noise);
      if (inner) add_scaled(noise, space.noise(*inner, interval, settings_.internal_noise), 1);
      std::vector<double> evidence;
      for (std::size_t c = 0; c < task.contents.size(); ++c)
        evidence.push_back(templates.without_noise[c][shown] + dot(noise, templates.weights[c]));
      for (std::size_t a = 0; a < log_odds.size(); ++a)
        log_odds[a] += evidence[task.alternatives[a].contents[interval]];
    }
    return response_for(trial, log_odds);
  }

 private:
  /// The trial with a sample of the equivalent noise in place of its own; empty if there is none.
  std::optional<Trial> in_equivalent_noise(const Trial& trial) {
    if (settings_.equivalent_noise.value == 0) return std::nullopt;
    if (!builder_) builder_.emplace(trial.protocol());
    TrialPlan plan = trial.plan();
    Node variables = plan.variables.map();
    variables.set(settings_.noise_variable,
                  Node::of_text(Measure{settings_.equivalent_noise.value}.text()));
    plan.variables = Variables(std::move(variables));
    return Trial(*builder_, {}, std::move(plan)).redrawn(trial.observer_key() / "equivalent");
  }

  LinearSettings settings_;
  Key key_;
  std::optional<SceneBuilder> builder_;
  SceneCache<LinearTemplates> cache_;
};

std::shared_ptr<Observer> read_ideal_observer(Fields& /*fields*/, const ObserverContext& context) {
  return std::make_shared<LinearObserver>(LinearSettings(), context.key);
}

std::shared_ptr<Observer> read_template_observer(Fields& fields, const ObserverContext& context) {
  const LinearSettings settings{
      fields
          .get<Fraction>({"efficiency",
                          "The squared cosine with the ideal template. The rest is a random "
                          "direction, fixed for the subject.",
                          "0.25",
                          {0, 1}})
          .value,
      fields.get<double>(
          {"internal_noise", "Internal over external standard deviation.", "0", {0, 1000}}),
      fields.get<Fraction>({"equivalent_noise",
                            "The RMS contrast of a noise that it adds on every trial. That noise "
                            "is like the protocol's, and counts as external.",
                            "0",
                            {0, 1}}),
      fields.get<std::string>(
          {"noise", "With equivalent noise: the variable that holds the noise's RMS contrast.",
           "noise"})};
  if (context.protocol != nullptr && settings.equivalent_noise.value > 0) {
    const std::vector<std::string> known = context.protocol->variable_names();
    if (std::ranges::count(known, settings.noise_variable) == 0) {
      fields.mistake("noise",
                     "equivalent noise needs a variable that sets the noise's RMS contrast, and "
                     "there is none named " +
                         quote(settings.noise_variable),
                     "Give the noise `rms: $noise`, or name its variable with `noise`");
    }
  }
  return std::make_shared<LinearObserver>(settings, context.key);
}

}  // namespace

ObserverKind ideal_observer_kind() {
  return {"ideal", "The best linear observer, who knows the signals and the noise's covariance.",
          read_ideal_observer};
}

ObserverKind template_observer_kind() {
  return {"template", "A linear observer with a wrong template, and noise of its own.",
          read_template_observer};
}

}  // namespace dipper
