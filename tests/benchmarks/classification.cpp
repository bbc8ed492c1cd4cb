#include <filesystem>
#include <iterator>
#include <sstream>

#include "tests/analysis/classification/accuracy.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/support/json.hpp"

namespace dipper {
namespace {

/// Each trial's weights, from a file of numbers.
TemplateAt templates_in(const std::string& text, int features) {
  std::istringstream stream(text);
  const std::vector<double> all(std::istream_iterator<double>(stream), {});
  return [=](int trial) {
    return std::vector(all.begin() + trial * features, all.begin() + (trial + 1) * features);
  };
}

void bench_track_speed() {
  const Folder folder;
  const TemplateAt truth = [](int trial) { return learning_template(trial, Key(100)); };
  const BinaryData data = feature_trials(3600, 1, Key(101), truth);
  folder.write("trials.csv", trials_csv(data));
  const auto peer = python_peer("psytrack_weights.py", {"trials.csv", "weights.txt"}, folder);
  const Words command{"fit", "classification", "trials.csv", "--track", "--json"};
  print_row({"Track 3600 trials x 20 features, whole command", command_seconds(command, folder),
             "200 times", "PsyTrack", peer});
  print_row(
      {"Its error, 1 - cos\u00b2", track_error(track_template(data, {}, Link::logit), truth),
       "no higher", "PsyTrack",
       peer ? std::optional(mean_error(templates_in(folder.read("weights.txt"), 20), truth, 3600))
            : std::nullopt,
       ""});
  folder.write("trials.csv", trials_csv(feature_trials(36000, 1, Key(102),
                                                       [&](int t) { return truth(t / 10); })));
  print_figure("Track 36000 trials x 20 features, whole command",
               command_seconds(command, folder, 1), "linear", "s");
}

void bench_wide_regression() {
  std::vector<double> truth = template_of(0.001, Key(1), 1024);
  const BinaryData data = feature_trials(10000, 1.5, Key(2), [&](int) { return truth; });
  const Folder folder;
  folder.write("trials.csv", trials_csv(data));
  const auto peer = python_peer("statsmodels_logit.py", {"trials.csv", "1"}, folder);
  for (const std::string method : {"mle", "firth"}) {
    const RegressionOptions options{.method = method == "mle" ? RegressionMethod::mle
                                                              : RegressionMethod::firth};
    print_row({fmt::format("Logistic fit with standard errors, 10000 x 1024, `{}`", method),
               median_seconds([&] { fit_regression(data, options); }, 3),
               method == "mle" ? "8 times" : "", "statsmodels Logit", peer});
  }
  print_figure("The same with `mle`, whole command on a 97 MB file",
               command_seconds({"fit", "classification", "trials.csv", "--method", "mle", "--json"},
                               folder, 1),
               "", "s");
}

void bench_pixel_image() {
  const Folder folder;
  for (const std::string method : {"weighted_sum", "smooth"}) {
    folder.write(
        method + ".yaml",
        PixelStudy{.pixels = 256,
                   .trials = 10000,
                   .analyses = fmt::format("{{kind: classification_image, method: {}}}", method),
                   .contrast = 0.005}
            .yaml());
    dipper_output({"simulate", method + ".yaml", "--subject", "1", "--observer",
                   "{kind: template, efficiency: 1}", "--db", method + ".db"},
                  folder);
    const Outcome outcome = measured_command({"analyze", method + ".db", "--json"}, folder);
    if (json_text(outcome.out, "/results/0/status") != "ok") throw std::runtime_error(outcome.out);
    const std::string work =
        fmt::format("Classification image of 10000 trials at 256 x 256, `{}`", method);
    print_figure(work, outcome.seconds, method == "smooth" ? "" : "under 10 s", "s");
    print_figure("Its memory", outcome.megabytes, method == "smooth" ? "" : "under 300 MB", "MB");
  }
}

void bench_study_update() {
  const Folder folder;
  dipper_output({"simulate", "feature-reliability", "--subject", "1", "--observer", "learner",
                 "--db", "s.db"},
                folder);
  const auto update = [&] {
    std::filesystem::remove(folder.path(".s.db.report"));  // as stale as a new session makes it
    dipper_output({"report", "s.db", "-o", "s.html"}, folder);
  };
  print_figure("Update the results and the report after the 24th session",
               median_seconds(update, 5), "under 0.5 s", "s");
}

void bench_classification() {
  bench_wide_regression();
  bench_pixel_image();
  bench_study_update();
}

const BenchTopic classification_topic("classification", bench_classification);
const BenchTopic template_track_topic("template_track", bench_track_speed);

}  // namespace
}  // namespace dipper
