#include "runner/sdl/controls.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "runner/steady_clock.hpp"

namespace dipper {
namespace {

/// Digits go by their place, as a French keyboard has them only with Shift. Letters go by their
/// label, and by their place on a US keyboard where the layout lacks them, as a Russian one does.
std::string_view name_of_key(const SDL_Keysym& key) {
  constexpr std::string_view digits = "1234567890";
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
  const SDL_Scancode place = key.scancode;
  if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0)
    return digits.substr(place - SDL_SCANCODE_1, 1);
  if (place >= SDL_SCANCODE_KP_1 && place <= SDL_SCANCODE_KP_0)
    return digits.substr(place - SDL_SCANCODE_KP_1, 1);
  if (key.sym >= SDLK_a && key.sym <= SDLK_z) return letters.substr(key.sym - SDLK_a, 1);
  if (const int letter = place - SDL_SCANCODE_A;
      letter >= 0 && place <= SDL_SCANCODE_Z &&
      SDL_GetScancodeFromKey(SDLK_a + letter) == SDL_SCANCODE_UNKNOWN)
    return letters.substr(letter, 1);
  if (key.sym == SDLK_PERIOD || key.sym == SDLK_COMMA) return ".";
  switch (place) {
    case SDL_SCANCODE_COMMA:
    case SDL_SCANCODE_PERIOD:
    case SDL_SCANCODE_KP_PERIOD:
      return ".";
    case SDL_SCANCODE_BACKSPACE:
      return "backspace";
    case SDL_SCANCODE_LEFT:
      return "left";
    case SDL_SCANCODE_RIGHT:
      return "right";
    case SDL_SCANCODE_UP:
      return "up";
    case SDL_SCANCODE_DOWN:
      return "down";
    case SDL_SCANCODE_SPACE:
      return "space";
    case SDL_SCANCODE_RETURN:
    case SDL_SCANCODE_KP_ENTER:
      return "return";
    default:
      return "";
  }
}

std::string_view name_of_mouse_button(int button) {
  switch (button) {
    case SDL_BUTTON_LEFT:
      return "mouse_left";
    case SDL_BUTTON_MIDDLE:
      return "mouse_middle";
    case SDL_BUTTON_RIGHT:
      return "mouse_right";
    default:
      return "";
  }
}

std::string_view name_of_pad_button(int button) {
  switch (button) {
    case SDL_CONTROLLER_BUTTON_A:
      return "pad_a";
    case SDL_CONTROLLER_BUTTON_B:
      return "pad_b";
    case SDL_CONTROLLER_BUTTON_X:
      return "pad_x";
    case SDL_CONTROLLER_BUTTON_Y:
      return "pad_y";
    case SDL_CONTROLLER_BUTTON_DPAD_UP:
      return "pad_up";
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN:
      return "pad_down";
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT:
      return "pad_left";
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT:
      return "pad_right";
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
      return "pad_left_shoulder";
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
      return "pad_right_shoulder";
    default:
      return "";
  }
}

/// So that Alt-Tab back to a paused run does not also resume it.
bool is_modifier(SDL_Scancode place) {
  return (place >= SDL_SCANCODE_LCTRL && place <= SDL_SCANCODE_RGUI) || place == SDL_SCANCODE_TAB;
}

}  // namespace

Controls::Controls(const XServer* server) : server_(server) {
  // SDL turns SIGINT and SIGTERM into a stop, but a closed terminal would kill the run.
  on_hangup_ = std::signal(SIGHUP, [](int) { (void)std::raise(SIGTERM); });
  if (on_hangup_ == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);
  // An input method would otherwise take the keys to compose text.
  SDL_StopTextInput();
  SDL_EventState(SDL_SYSWMEVENT, server != nullptr ? SDL_ENABLE : SDL_DISABLE);
  SDL_EventState(SDL_MOUSEMOTION, SDL_DISABLE);
  for (int device = 0; controllers_.started() && device < SDL_NumJoysticks(); ++device)
    open_controller(device);
}

Controls::~Controls() {
  (void)std::signal(SIGHUP, on_hangup_);
  closing_ = true;
  if (watcher_.joinable()) watcher_.join();
  for (SDL_GameController* controller : opened_) SDL_GameControllerClose(controller);
}

std::optional<Event> Controls::poll() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (const auto translated = translate(event)) return translated;
  }
  return std::nullopt;
}

std::optional<Event> Controls::translate(const SDL_Event& event) {
  const auto order = [](Event::Kind kind) { return Event{kind, "", SteadyClock().now()}; };
  switch (event.type) {
    case SDL_SYSWMEVENT:
      server_time_ = server_->press_time(*event.syswm.msg);
      break;
    case SDL_QUIT:
      return order(Event::Kind::stop);
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) return order(Event::Kind::pause);
      break;
    case SDL_KEYDOWN: {
      const SDL_Keysym& key = event.key.keysym;
      if (event.key.repeat != 0 || is_modifier(key.scancode)) break;
      if (key.sym == SDLK_ESCAPE) return order(Event::Kind::stop);
      if (key.sym == SDLK_PAUSE || key.sym == SDLK_F1) return order(Event::Kind::pause);
      // SDL makes up a press for a key that is down when focus comes back.
      if (server_ != nullptr && !server_time_) break;
      return press(name_of_key(key), event);
    }
    case SDL_MOUSEBUTTONDOWN:
      return press(name_of_mouse_button(event.button.button), event);
    case SDL_CONTROLLERBUTTONDOWN:
      return press(name_of_pad_button(event.cbutton.button), event);
    case SDL_CONTROLLERDEVICEADDED:
      open_controller(event.cdevice.which);
      break;
    default:
      break;
  }
  return std::nullopt;
}

Event Controls::press(std::string_view key, const SDL_Event& event) {
  if (server_time_ && event.type != SDL_CONTROLLERBUTTONDOWN)
    return {.key = key, .time = *std::exchange(server_time_, std::nullopt)};
  const Uint32 age = SDL_GetTicks() - event.common.timestamp;
  return {.key = key, .time = {SteadyClock().now().value - age / 1000.0}};
}

void Controls::open_controller(int device) {
  SDL_GameController* controller = SDL_GameControllerOpen(device);
  if (controller == nullptr) return;
  opened_.push_back(controller);
  if (watcher_.joinable()) return;
  // SDL stamps a button when it reads the device, so read it far more often than once a frame.
  watcher_ = std::thread([this] {
    for (; !closing_; SDL_Delay(1)) SDL_GameControllerUpdate();
  });
}

std::vector<std::string> Controls::controller_names() const {
  std::vector<std::string> names;
  for (SDL_GameController* controller : opened_) {
    const char* given = SDL_GameControllerName(controller);
    const std::string name = given != nullptr ? given : "a game controller";
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

}  // namespace dipper
