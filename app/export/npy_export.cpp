#include <fmt/core.h>

#include <filesystem>

#include "app/export/formats.hpp"
#include "app/paths.hpp"
#include "app/replay.hpp"
#include "core/npy.hpp"
#include "core/parallel.hpp"

namespace dipper {
namespace {

constexpr std::size_t bytes_drawn_at_once = std::size_t{32} << 20;

/// Rebuilds each exported trial in turn.
void for_each_trial(const ExportedTrials& trials, StoredProtocols& protocols,
                    const std::function<void(Trial, const TrialRecord&)>& take) {
  std::map<const Protocol*, SceneBuilder> builders;
  for (const StoredRun& run : trials.runs) {
    const Protocol& protocol = *protocols.of(run);
    SceneBuilder& builder = builders.try_emplace(&protocol, protocol).first->second;
    for (const TrialRecord& record : trials.study.trials(run)) {
      if (trials.holds(record)) take(Trial(builder, run.record.session, record.plan), record);
    }
  }
}

struct ArrayShape {
  std::size_t trials = 0;
  std::size_t intervals = 0;
  Box box;

  [[nodiscard]] std::size_t trial_bytes() const {
    return intervals * box.width * box.height * sizeof(float);
  }
};

/// Throws unless every trial can be rebuilt, and they all make one array.
ArrayShape shape_of(const ExportedTrials& trials, StoredProtocols& protocols) {
  ArrayShape shape;
  double pixels_per_degree = 0;
  for_each_trial(trials, protocols, [&](const Trial& trial, const TrialRecord& record) {
    const double scale = trial.protocol().station.scale().pixels_per_degree;
    const std::size_t intervals = trial.scene().intervals.size();
    if (shape.trials > 0 && (intervals != shape.intervals || scale != pixels_per_degree)) {
      throw BadInput(Place(trials.study.path()),
                     "these trials differ in their pixels per degree or their intervals, so they "
                     "make no one array",
                     "Export fewer at a time, with --subject, --session or --data");
    }
    check_rebuilt(trial, record);
    pixels_per_degree = scale;
    shape = {shape.trials + 1, intervals, enclose(shape.box, stimulus_box(trial.scene()))};
  });
  return shape;
}

void check_room(const std::string& path, std::size_t bytes) {
  std::error_code unknown;
  const std::uintmax_t room =
      space(std::filesystem::absolute(path).parent_path(), unknown).available;
  if (bytes <= room) return;
  throw BadInput(
      Place(path),
      fmt::format("the array takes {} MB, and this disk has {} MB free", bytes >> 20, room >> 20),
      "Export fewer trials, with --subject or --session");
}

}  // namespace

std::string export_npy(const ExportedTrials& trials, const std::string& path) {
  StoredProtocols protocols(trials.study);
  const ArrayShape shape = shape_of(trials, protocols);
  const Box& box = shape.box;
  if (!is_stream(path)) check_room(path, shape.trials * shape.trial_bytes());
  OutputFile file(path);
  file.write(npy_header({shape.trials, shape.intervals, static_cast<std::size_t>(box.height),
                         static_cast<std::size_t>(box.width)}));
  Progress progress("Drawing trials", static_cast<long>(shape.trials));
  std::vector<Trial> waiting;
  const auto draw = [&] {
    std::vector<std::vector<Image>> images(waiting.size());
    parallel_for(static_cast<int>(waiting.size()),
                 [&](int i) { images[i] = interval_images(waiting[i], box); });
    for (const std::vector<Image>& of_trial : images) {
      for (const Image& image : of_trial) file.write(bytes_of(image.pixels()));
    }
    progress.advance(std::ssize(waiting));
    waiting.clear();
  };
  for_each_trial(trials, protocols, [&](Trial trial, const TrialRecord& /*record*/) {
    waiting.push_back(std::move(trial));
    if (waiting.size() * shape.trial_bytes() >= bytes_drawn_at_once) draw();
  });
  draw();
  file.finish();
  return fmt::format("Wrote {} x {} x {} x {} (trials, intervals, rows, columns) to {}.\n",
                     shape.trials, shape.intervals, box.height, box.width, path);
}

}  // namespace dipper
