#include <fmt/core.h>

#include <numeric>

#include "app/console.hpp"
#include "app/paths.hpp"
#include "app/replay.hpp"
#include "app/selection.hpp"
#include "app/stored_protocols.hpp"
#include "core/files.hpp"
#include "core/npy.hpp"
#include "core/png.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

std::pair<StoredRun, TrialRecord> find_trial(const StudyFile& study, const Arguments& arguments) {
  const SessionProgress session = chosen_session(study, arguments);
  const int number = arguments.get<int>("--trial", {1}).value_or(1);
  const bool practice = arguments.has("--practice");
  std::vector<std::pair<StoredRun, TrialRecord>> found;
  int last = 0;
  for (const StoredRun& run : session.runs) {
    if (run.dropped && !arguments.has("--run")) continue;
    for (TrialRecord& record : study.trials(run, StudyFile::Detail::with_steps)) {
      if ((record.plan.role == TrialRole::practice) != practice) continue;
      last = std::max(last, record.plan.trial);
      if (record.plan.trial == number) found.emplace_back(run, std::move(record));
    }
  }
  if (found.empty()) {
    throw BadInput(Place("--trial"),
                   fmt::format("session {} has no {}trial {}", session.number,
                               practice ? "practice " : "", number),
                   fmt::format("It has {}", last));
  }
  if (found.size() > 1) {
    throw BadInput(Place("--trial"), "this session was run twice",
                   fmt::format("Choose with --run {} or --run {}", run_name(found[0].first.id),
                               run_name(found[1].first.id)));
  }
  return found.front();
}

Image side_by_side(const std::vector<Image>& images) {
  constexpr int gap = 16;
  const int width = images.front().width();
  const int height = images.front().height();
  Image row(static_cast<int>(images.size()) * (width + gap) - gap, height);
  for (int i = 0; i < std::ssize(images); ++i)
    add(row, {0, 0, row.width(), height}, images[i], {i * (width + gap), 0, width, height});
  return row;
}

void write_movie(const std::string& path, const Trial& trial, const TrialRecord& record,
                 const Box& box) {
  const std::vector<int> frames = frames_shown(trial, record);
  const auto count = std::accumulate(frames.begin(), frames.end(), std::size_t{0});
  OutputFile file(path);
  file.write(npy_header(
      {count, static_cast<std::size_t>(box.height), static_cast<std::size_t>(box.width)}));
  Progress progress("Drawing frames", static_cast<long>(count));
  for_each_frame(trial, frames, box, [&](const Image& image) {
    file.write(bytes_of(image.pixels()));
    progress.advance();
  });
  file.finish();
}

void replay_trial(const Arguments& arguments) {
  const std::string path = arguments.text("-o");
  const std::string extension = extension_of(path);
  const bool movie = arguments.has("--movie");
  if (extension != ".npy" && (movie || extension != ".png"))
    throw BadInput(Place(path), "this cannot be written in that format",
                   movie ? "End the name in .npy" : "End the name in .npy or .png");

  const StudyFile study(arguments.text("DB"));
  const auto [run, record] = find_trial(study, arguments);
  const std::shared_ptr<const Protocol> protocol = StoredProtocols(study).of(run);
  SceneBuilder builder(*protocol);
  const Trial trial(builder, run.record.session, record.plan);
  check_rebuilt(trial, record);
  const Box box = movie ? trial_box(trial.scene()) : stimulus_box(trial.scene());
  if (movie) {
    write_movie(path, trial, record, box);
  } else {
    const std::vector<Image> images = interval_images(trial, box);
    write_file(path, extension == ".npy" ? to_npy(images) : to_png(side_by_side(images)));
  }
  print(fmt::format(
      "Wrote {}: {} rows x {} columns at {:.2f} px/deg, with the screen's centre at row {}, column "
      "{} (from 0).\n"
      "Expected {}; {}.\n",
      path, box.height, box.width, protocol->station.scale().pixels_per_degree, -box.top, -box.left,
      quote(record.expected),
      record.response ? "the response was " + quote(*record.response) : "there was no response"));
  if (record.late_frames > 0)
    say(fmt::format("The trial had {}; these images are the planned ones.",
                    count_of(record.late_frames, "late frame")));
}

}  // namespace

Command replay_command() {
  return {"replay", "Rebuild what a trial showed, from the study file alone.",
          session_options() +
              std::vector<Option>{
                  {"--trial", "N", "The trial, counted from 1.", true},
                  run_option(),
                  {"--practice", "", "Count among the practice trials."},
                  {"--movie", "", "Every frame of the trial, in place of one for each interval."},
                  {"-o", "FILE.npy|.png",
                   "Contrast as intervals x rows x columns, or the intervals side by side.", true}},
          replay_trial};
}

}  // namespace dipper
