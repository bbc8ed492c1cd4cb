#include "runner/serial_port.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <system_error>

#include "core/text.hpp"
#include "runner/steady_clock.hpp"

namespace dipper {
namespace {

speed_t termios_speed(int baud, const std::string& path) {
  const std::map<int, speed_t> speeds{{1200, B1200},     {2400, B2400},     {4800, B4800},
                                      {9600, B9600},     {19200, B19200},   {38400, B38400},
                                      {57600, B57600},   {115200, B115200}, {230400, B230400},
                                      {460800, B460800}, {921600, B921600}, {2000000, B2000000}};
  if (speeds.contains(baud)) return speeds.at(baud);
  std::vector<std::string> known;
  known.reserve(speeds.size());
  for (const auto& speed : speeds) known.push_back(std::to_string(speed.first));
  throw BadInput(Place(path), fmt::format("a serial port has no speed of {} baud", baud),
                 "Choose one of: " + join(known, ", "));
}

bool set_up_port(int file, speed_t speed, SerialPort::Framing framing) {
  termios settings{};
  if (tcgetattr(file, &settings) != 0) return false;
  cfmakeraw(&settings);
  cfsetspeed(&settings, speed);
  settings.c_iflag &= ~tcflag_t{IXOFF};
  settings.c_cflag &= ~tcflag_t{CSIZE | CSTOPB | PARENB | PARODD | CRTSCTS};
  settings.c_cflag |= CLOCAL | CREAD | CS8;
  if (tcsetattr(file, TCSANOW, &settings) != 0) return false;
  if (framing == SerialPort::Framing::eight_none_one) return true;
  settings.c_cflag = (settings.c_cflag & ~tcflag_t{CSIZE}) | CS7 | PARENB | CSTOPB;
  // A pseudo-terminal, such as a bridge to a port on a network, has no framing to set.
  return tcsetattr(file, TCSANOW, &settings) == 0 || errno == EINVAL;
}

}  // namespace

SerialPort::SerialPort(std::string path, int baud, Framing framing) : path_(std::move(path)) {
  const speed_t speed = termios_speed(baud, path_);
  file_ = open(path_.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (file_ >= 0 && set_up_port(file_, speed, framing)) return;
  const int error = errno;
  if (file_ >= 0) close(file_);
  throw BadInput(Place(path_),
                 error == ENOTTY
                     ? "it is not a serial port"
                     : fmt::format("the serial port cannot be opened: {}", std::strerror(error)),
                 error == EACCES ? "Add this user to the group dialout, and log in again"
                                 : "Check the cable, and look for the port in /dev/serial/by-id");
}

SerialPort::~SerialPort() {
  close(file_);
}

void SerialPort::write(std::string_view bytes) const {
  errno = EAGAIN;
  if (::write(file_, bytes.data(), bytes.size()) == std::ssize(bytes)) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "Writing to " + path_ + " failed");
}

std::optional<std::string> SerialPort::read_line(Seconds patience) const {
  const SteadyClock clock;
  const Seconds end = clock.after(patience);
  std::string line;
  while (!clock.has_reached(end)) {
    pollfd waiting{.fd = file_, .events = POLLIN};
    if (poll(&waiting, 1, 20) <= 0) continue;
    char byte = 0;
    if (read(file_, &byte, 1) != 1) throw std::runtime_error(path_ + " was disconnected.");
    if (byte != '\r' && byte != '\n') {
      line += byte;
    } else if (!line.empty()) {
      return line;
    }
  }
  return std::nullopt;
}

void SerialPort::discard_input() const {
  tcflush(file_, TCIFLUSH);
}

}  // namespace dipper
