#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "runner/real_rig.hpp"
#include "runner/sdl/controls.hpp"
#include "runner/sdl/gl_display.hpp"
#include "runner/sdl/speaker.hpp"
#include "runner/serial_port.hpp"
#include "stimuli/typesetting.hpp"

namespace dipper {
namespace {

constexpr int intervals_before_pilot = 12;
constexpr int intervals_before_session = 60;
constexpr int intervals_in_examination = 240;

Finding only_doubted(Finding finding) {
  finding.verdict = std::min(finding.verdict, Finding::Verdict::doubtful);
  return finding;
}

class SdlRig final : public RealRig, public Triggers {
 public:
  explicit SdlRig(const RigRequest& request)
      : station_(request.station),
        screen_(station_),
        display_(screen_, station_, request.background),
        controls_(screen_.server()) {}

  Rig rig(Input* input) override {
    return {clock_, display_, input != nullptr ? *input : controls_, speaker_, *this};
  }

  /// Readies what a session needs, and says how each part was found.
  std::vector<Finding> prepare(const RigRequest& request) {
    std::vector<Finding> findings = look_at_screen();
    RefreshMeasure measure;
    if (station_.sync == Sync::vsync)
      measure = display_.measure(request.pilot ? intervals_before_pilot : intervals_before_session);
    findings.push_back(pace(measure));
    if (measure.waits && !request.pilot) findings.push_back(judge_jitter(measure));
    if (!request.pilot) findings.push_back(judge_compositor(desktop()));
    findings.push_back(judge_input(desktop(), controls_.controller_names()));
    const auto add_for_a_person = [&](Finding finding) {
      findings.push_back(request.model_answers ? only_doubted(std::move(finding)) : finding);
    };
    add_for_a_person(judge_calibration(station_.calibration, date_today()));
    if (request.tones) add_for_a_person(speaker_.open());
    if (request.triggers) findings.push_back(open_trigger_port());
    return findings;
  }

  RefreshMeasure measure_refresh() override {
    const RefreshMeasure measure = display_.measure(intervals_before_session);
    pace(measure);
    return measure;
  }

  std::vector<Finding> examine() override {
    std::vector<Finding> findings = look_at_screen();
    const RefreshMeasure measure = display_.measure(intervals_in_examination);
    findings.insert(findings.end(),
                    {pace(measure), judge_jitter(measure), judge_compositor(desktop()),
                     judge_drawing(display_.time_drawing()),
                     judge_codes(display_.count_changed_codes(), station_),
                     judge_input(desktop(), controls_.controller_names())});
    // Only a protocol with tones needs sound, and a session of one is refused without it.
    findings.push_back(only_doubted(speaker_.open()));
    findings.push_back(judge_calibration(station_.calibration, date_today()));
    if (!station_.trigger_port.empty()) findings.push_back(open_trigger_port());
    return findings;
  }

  void send(int byte) override {
    const auto sent = static_cast<char>(byte);
    if (port_) port_->write({&sent, 1});
  }

 private:
  [[nodiscard]] std::vector<Finding> look_at_screen() const {
    std::vector<std::vector<std::uint16_t>> ramps;
    if (screen_.server() != nullptr) ramps = screen_.server()->gamma_ramps();
    return {judge_size(screen_.box().width, screen_.box().height, station_),
            judge_depth(screen_.channel_bits(), station_), judge_ramp(ramps)};
  }

  /// Where the refresh is not the station's, only a timer gives the durations that were asked for.
  Finding pace(const RefreshMeasure& measure) {
    Finding refresh = judge_refresh(measure, station_);
    display_.pace_by(refresh.verdict == Finding::Verdict::ok ? Sync::vsync : Sync::timer);
    return refresh;
  }

  [[nodiscard]] Desktop desktop() const {
    const XServer* server = screen_.server();
    if (server == nullptr) return Desktop::wayland;
    if (server->is_xwayland()) return Desktop::xwayland;
    return server->has_compositor() ? Desktop::composited_x11 : Desktop::plain_x11;
  }

  Finding open_trigger_port() {
    if (station_.trigger_port.empty()) {
      return {"triggers", Finding::Verdict::failed,
              "the protocol sends triggers, and the station has no port for them",
              "Add 'triggers: {port: /dev/ttyUSB0}' to the station file"};
    }
    try {
      port_.emplace(station_.trigger_port, station_.trigger_baud,
                    SerialPort::Framing::eight_none_one);
      return {"triggers", Finding::Verdict::ok, station_.trigger_port + " is open"};
    } catch (const BadInput& bad) {
      const Mistake& mistake = bad.mistakes().front();
      return {"triggers", Finding::Verdict::failed,
              fmt::format("triggers cannot go to {}, as {}", station_.trigger_port, mistake.cause),
              mistake.remedy};
    }
  }

  Station station_;
  SteadyClock clock_;
  FullScreen screen_;
  GlDisplay display_;
  Controls controls_;
  Speaker speaker_;
  std::optional<SerialPort> port_;
};

}  // namespace

std::unique_ptr<RealRig> open_real_rig(const RigRequest& request) {
  // The first text must wait for the system's fonts to be listed, so that begins at once.
  const auto fonts = std::async(std::launch::async, [] { typeset_message("A", 12, 100, 100); });
  auto rig = std::make_unique<SdlRig>(request);
  fonts.wait();
  const Place station("station " + request.station.name);
  Mistakes refusals;
  for (const Finding& finding : rig->prepare(request)) {
    if (finding.verdict == Finding::Verdict::failed && !request.pilot) {
      refusals.add(station, finding.text, finding.remedy);
    } else if (finding.verdict != Finding::Verdict::ok && request.notice) {
      request.notice(fmt::format("Note: {}.", finding.text));
    }
  }
  refusals.throw_if_any();
  return rig;
}

}  // namespace dipper
