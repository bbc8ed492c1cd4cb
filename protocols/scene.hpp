#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocols/feature_space.hpp"
#include "protocols/layer_reader.hpp"
#include "protocols/protocol.hpp"
#include "protocols/step.hpp"

namespace dipper {

/// The timeline with one set of variables, with a step for each interval and gap.
struct Scene {
  std::vector<Step> steps;
  /// The positions in `steps` of the stimulus's intervals.
  std::vector<int> intervals;
  /// Empty if the stimulus has no feature layers.
  std::optional<FeatureSpace> features;
};

/// Gives the timeline its meaning for each trial. It keeps what it has built, so each thread needs
/// its own. The protocol must outlive it.
class SceneBuilder {
 public:
  enum class Purpose { show, check };

  explicit SceneBuilder(const Protocol& protocol, Purpose purpose = Purpose::show);

  /// Whatever has a mistake is left out of the scene.
  std::shared_ptr<const Scene> build(const Variables& variables, Mistakes& mistakes);
  /// Throws BadInput for any mistake. A protocol that has passed check_protocol() has none.
  std::shared_ptr<const Scene> build(const Variables& variables);

  [[nodiscard]] const Protocol& protocol() const { return protocol_; }
  LayerReader& layers() { return layers_; }

 private:
  Scene read_timeline(const Node& variables, Mistakes& mistakes);
  void add_step(Scene& scene, WrittenStep written, const Node& variables, Mistakes& mistakes);
  double feature_unit();

  const Protocol& protocol_;
  Scale scale_;
  LayerReader layers_;
  std::map<std::string, std::shared_ptr<const Scene>> scenes_;
  std::optional<double> feature_unit_;
};

}  // namespace dipper
