#include "protocols/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "protocols/extreme_draws.hpp"
#include "protocols/frames.hpp"
#include "protocols/luminance_check.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

constexpr long most_checked_cases = 200'000;

std::string names_of(const Layers& layers) {
  std::vector<std::string> names;
  for (const auto& layer : layers) {
    const std::string name =
        quote(layer->name()) + (layer->file().empty() ? "" : " (" + one_line(layer->file()) + ")");
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return join(names, " + ");
}

bool shows_layer(const Scene& scene, const Layers::value_type& layer) {
  return std::ranges::any_of(scene.steps, [&](const Step& step) {
    return std::ranges::any_of(step.layers, [&](const Layers& layers) {
      return std::ranges::find(layers, layer) != layers.end();
    });
  });
}

class Checker {
 public:
  Checker(const Protocol& protocol, Mistakes& mistakes)
      : protocol_(protocol),
        mistakes_(mistakes),
        scale_(protocol.station.scale()),
        range_(protocol.station.range_about(protocol.background)),
        builder_(protocol, SceneBuilder::Purpose::check),
        luminance_(range_, scale_) {
    const std::set<std::string> used = names_used(protocol.source.tree);
    for (const Node& row : protocol.conditions) {
      for (const Node& value : row.items) {
        if (used.contains(value.key)) columns_used_.insert(value.key);
      }
    }
  }

  Survey run(const std::function<void(long)>& on_case) {
    check_background();
    const std::vector<Node> draws = extreme_draws(protocol_, mistakes_);
    const long cases =
        std::ssize(draws) * std::ssize(protocol_.phases) * std::ssize(protocol_.conditions);
    if (cases > most_checked_cases) {
      mistakes_.add(
          protocol_.source.tree.place,
          fmt::format(
              "the phases, conditions and variables give {} cases to check, and the limit is {}",
              cases, most_checked_cases),
          "Use fewer conditions, or fewer values for the variables");
      return survey_;
    }
    // A study keeps only the files that the check opens.
    const bool level_chooses_file =
        feeds_field(protocol_.arrangement.vary, {"file"}, protocol_.source.tree);
    for (int phase = 0; phase < std::ssize(protocol_.phases); ++phase) {
      for (int condition = 0; condition < std::ssize(protocol_.conditions); ++condition) {
        const int met = mistakes_.met();
        for (const Node& drawn : draws) {
          check_condition(drawn, phase, condition, level_chooses_file || &drawn == draws.data());
          if (on_case) on_case(cases);
        }
        if (mistakes_.met() > met) point_to_missing_values(protocol_.conditions[condition]);
      }
    }
    check_unused_stimuli();
    for (const auto& [key, worst] : worst_)
      mistakes_.add(worst.mistake.place, worst.mistake.cause, worst.mistake.remedy);
    survey_.has_tones = survey_.has_tones || protocol_.feedback.tone;
    survey_.trial_length.value /= std::max(1, scenes_);
    if (protocol_.feedback.tone || protocol_.feedback.text)
      survey_.trial_length.value += protocol_.feedback.duration.value;
    return survey_;
  }

 private:
  void check_background() {
    if (range_.holds(0)) return;
    const Node* background = protocol_.source.tree.find("background");
    const Calibration& calibration = protocol_.station.calibration;
    mistakes_.add(
        background != nullptr ? background->place : protocol_.source.tree.place,
        fmt::format("the background is {:g} cd/m2, and the station shows {:g} to {:g} cd/m2",
                    protocol_.background.value, calibration.min.value, calibration.max.value),
        "Choose a background within that range");
  }

  /// The mistake at a `$name` cannot say which row left it without a value.
  void point_to_missing_values(const Node& row) {
    for (const std::string& name : columns_used_) {
      if (variables_.find(name) != nullptr) continue;
      mistakes_.add(row.place, fmt::format("this condition has no {}, as others do", quote(name)),
                    "Give it a value here, or a default under `variables`");
    }
  }

  /// A procedure that varies nothing has one empty level.
  [[nodiscard]] std::vector<std::optional<Measure>> levels_of(int condition) const {
    const auto& procedure = protocol_.procedures[condition];
    const std::vector<Measure> levels = procedure ? procedure->levels() : std::vector<Measure>{};
    if (levels.empty()) return {std::nullopt};
    return {levels.begin(), levels.end()};
  }

  void check_condition(const Node& drawn, int phase, int condition, bool every_level) {
    drawn_ = drawn;
    if (!protocol_.procedures[condition])
      drawn_.set(protocol_.arrangement.vary, {.form = Node::Form::text, .reported = true});
    phase_ = phase;
    condition_ = condition;
    const std::vector<std::optional<Measure>> levels = levels_of(condition);
    const auto check = [&](const std::optional<Measure>& level, TrialRole role, bool pixels) {
      variables_ = protocol_.bind(drawn_, phase, condition, level, role, mistakes_);
      level_ = role == TrialRole::main ? level : std::nullopt;
      const auto scene = builder_.build(Variables(variables_), mistakes_);
      check_scene(*scene, pixels);
      if (pixels && role == TrialRole::main) note_trial_length(*scene);
    };
    // Every level is read, since any may be a duration that frames cannot give. One bad level is
    // enough to report.
    const int met = mistakes_.met();
    check(levels.back(), TrialRole::main, true);
    for (std::size_t i = 0;
         i + 1 < levels.size() && (i == 0 || (every_level && mistakes_.met() == met)); ++i) {
      check(levels[i], TrialRole::main, i == 0);
    }
    const std::optional<Measure> easiest = easiest_level(protocol_, condition);
    if (protocol_.practice.trials > 0) check(easiest, TrialRole::practice, true);
    if (protocol_.catch_trials.trials > 0) check(easiest, TrialRole::catch_trial, true);
  }

  void check_scene(const Scene& scene, bool pixels) {
    double bytes = 0;
    for (const Step& step : scene.steps) {
      note_length(step);
      double step_bytes = 0;
      for (const Layers& layers : step.layers) {
        step_bytes = std::max(step_bytes, picture_bytes(step, layers));
        if (fits_screen(layers) && pixels && range_.holds(0)) check_luminance(step, layers);
      }
      bytes += step_bytes;
      if (bytes > picture_budget_bytes && step_bytes > 0) {
        keep_worst(
            "memory", bytes, step.place,
            fmt::format(
                "the pictures of one trial would take {:.0f} MB{}, and the limit is {:.0f} MB",
                bytes / 1048576, where(), picture_budget_bytes / 1048576),
            "Make the moving stimuli smaller or shorter, or refresh the noise less often");
      }
    }
    survey_.picture_bytes = std::max(survey_.picture_bytes, bytes);
  }

  static double picture_bytes(const Step& step, const Layers& layers) {
    double bytes = 0;
    for (const auto& layer : layers) {
      bytes += 1.0 * sizeof(float) * layer->box().width * layer->box().height *
               layer->pictures(step.frames);
    }
    return bytes;
  }

  void note_trial_length(const Scene& scene) {
    ++scenes_;
    for (const Step& step : scene.steps) {
      survey_.trial_length.value += step.until_response ? Survey::assumed_response_time.value
                                                        : scale_.duration(step.frames).value;
    }
  }

  void note_length(const Step& step) {
    survey_.has_tones = survey_.has_tones || step.tone;
    survey_.has_triggers = survey_.has_triggers || step.trigger.has_value();
    auto known = std::ranges::find(survey_.steps, step.number, &Survey::StepLength::number);
    if (known == survey_.steps.end()) {
      const auto later = std::ranges::find_if(survey_.steps, [&](const auto& other) {
        return std::abs(other.number) > std::abs(step.number);
      });
      known = survey_.steps.insert(later, {step.name, step.number, step.asked, step.asked,
                                           step.frames, step.frames, step.until_response});
    }
    known->asked_least.value = std::min(known->asked_least.value, step.asked.value);
    known->asked_most.value = std::max(known->asked_most.value, step.asked.value);
    known->frames_least = std::min(known->frames_least, step.frames);
    known->frames_most = std::max(known->frames_most, step.frames);
    if (step.is_stimulus || step.number < 0) known->plays = std::max(known->plays, step.interval);
  }

  bool fits_screen(const Layers& layers) {
    const Box screen = protocol_.station.screen();
    bool fits = true;
    for (const auto& layer : layers) {
      const Box& box = layer->box();
      survey_.extent = enclose(survey_.extent, box);
      if (overlap(box, screen) == box) continue;
      fits = false;
      const auto degrees = [&](int pixels) { return pixels / scale_.pixels_per_degree; };
      const double across = degrees(std::max(-box.left, box.right()));
      const double up = degrees(std::max(-box.top, box.bottom()));
      keep_worst("screen " + layer->name(), across + up, layer->place(),
                 fmt::format("{} reaches {:.3g} deg sideways and {:.3g} deg up or down{}, and the "
                             "screen ends at {:.3g} and {:.3g} deg",
                             quote(layer->name()), across, up, where(), degrees(screen.right()),
                             degrees(screen.bottom())),
                 "Make it smaller, move it inwards, or sit nearer to the screen");
    }
    return fits;
  }

  void check_luminance(const Step& step, const Layers& layers) {
    if (layers.empty() || !examined_.emplace(layers, step.frames).second) return;
    const Reach reach = luminance_.reach(step, layers);
    survey_.contrast = {std::min(survey_.contrast.low, reach.contrast.low),
                        std::max(survey_.contrast.high, reach.contrast.high)};
    survey_.has_noise = survey_.has_noise || std::ranges::any_of(layers, &Layer::is_noise);
    survey_.clipping = std::max(survey_.clipping, reach.clipping);

    if (!reach.at_fault.empty()) {
      // One layer's mistake is at its own line, and a sum's is at the step.
      const Place& place =
          reach.at_fault.size() == 1 ? reach.at_fault.front()->place() : step.place;
      const Calibration& calibration = protocol_.station.calibration;
      const auto luminance = [&](double contrast) {
        return protocol_.background.value * (1 + contrast);
      };
      keep_worst(
          "luminance", reach.excess, place,
          fmt::format("{} needs luminances from {:.3g} to {:.4g} cd/m2{}, and the station shows "
                      "{:g} to {:g} cd/m2",
                      names_of(reach.at_fault), luminance(reach.contrast.low),
                      luminance(reach.contrast.high),
                      is_in_every_case(reach.at_fault) ? "" : where(), calibration.min.value,
                      calibration.max.value),
          fmt::format("Keep the {} between {:.3g}% and +{:.3g}%, or change the background",
                      reach.at_fault.size() == 1 ? "contrast of each pixel" : "summed contrast",
                      100 * range_.low, 100 * range_.high));
    } else if (reach.clipping > most_clipping) {
      keep_worst(
          "clipping", reach.clipping, step.place,
          fmt::format(
              "{:.3g}% of the noise's pixels in {} would be clipped{}, and the limit is {:g}%",
              100 * reach.clipping, names_of(layers), where(), 100 * most_clipping),
          "Lower the noise's rms or the contrast under it, or move the background towards the "
          "middle of the station's range");
    }
  }

  /// A stimulus that no step shows may still hold a slip, which the next edit would meet.
  void check_unused_stimuli() {
    Node variables = variables_;
    variables.set("stimulus", Node::of_list({}));
    for (const Node& stimulus : protocol_.stimuli.items) {
      const std::set<std::string> names = names_used(stimulus);
      const bool bound = std::ranges::all_of(
          names, [&](const auto& name) { return variables.find(name) != nullptr; });
      if (builder_.layers().names_met().contains(stimulus.key) || !bound) continue;
      builder_.layers().read(Node::of_text(stimulus.key, stimulus.place), variables, mistakes_);
    }
  }

  /// Whether the first condition at its lowest level, and the last at its highest, both show these
  /// very layers. A message about them need then name no level or condition.
  bool is_in_every_case(const Layers& layers) {
    const auto shows_them = [&](int condition, bool highest) {
      const std::vector<std::optional<Measure>> levels = levels_of(condition);
      Mistakes found_in_turn;
      const Variables variables(protocol_.bind(drawn_, phase_, condition,
                                               highest ? levels.back() : levels.front(),
                                               TrialRole::main, found_in_turn));
      const auto scene = builder_.build(variables, found_in_turn);
      return std::ranges::all_of(layers,
                                 [&](const auto& layer) { return shows_layer(*scene, layer); });
    };
    return shows_them(0, false) &&
           shows_them(static_cast<int>(protocol_.conditions.size()) - 1, true);
  }

  /// " at level 8% in condition 4 (shape: grating, ...)", or as much as there is to say.
  [[nodiscard]] std::string where() const {
    std::string text =
        level_ ? fmt::format(" at {} {}", protocol_.arrangement.vary, level_->label()) : "";
    if (protocol_.conditions.size() > 1) {
      text += fmt::format(" in condition {} {}", condition_ + 1,
                          to_label(protocol_.conditions[condition_]));
    }
    return text;
  }

  /// Many conditions can break one limit at one line; only the worst is reported.
  void keep_worst(const std::string& limit, double size, const Place& place, std::string cause,
                  std::string remedy) {
    Worst& worst = worst_[fmt::format("{} {}:{}", limit, place.file(), place.line())];
    if (size > worst.size) worst = {size, {place, std::move(cause), std::move(remedy)}};
  }

  struct Worst {
    double size = 0;
    Mistake mistake;
  };

  const Protocol& protocol_;
  Mistakes& mistakes_;
  Scale scale_;
  ContrastRange range_;
  SceneBuilder builder_;
  LuminanceCheck luminance_;
  Survey survey_;
  int scenes_ = 0;
  std::set<std::string> columns_used_;
  std::set<std::pair<Layers, int>> examined_;
  std::map<std::string, Worst> worst_;
  // The case in hand.
  Node drawn_;
  int phase_ = 0;
  Node variables_;
  std::optional<Measure> level_;
  int condition_ = 0;
};

}  // namespace

Survey check_protocol(const Protocol& protocol, Mistakes& mistakes,
                      const std::function<void(long)>& on_case) {
  return Checker(protocol, mistakes).run(on_case);
}

}  // namespace dipper
