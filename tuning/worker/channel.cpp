#include "cometune/tuning/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

namespace cometune::tuning {

Channel::~Channel() {
  close(descriptor_);
}

void Channel::send(const Message& message) const {
  const std::uint64_t size = message.body.size();
  std::string frame(1, static_cast<char>(message.topic));
  frame.append(reinterpret_cast<const char*>(&size), sizeof size).append(message.body);
  for (std::size_t sent = 0; sent < frame.size();) {
    const ssize_t count =
        ::send(descriptor_, frame.data() + sent, frame.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) {
      return;
    }
    sent += count > 0 ? count : 0;
  }
}

bool Channel::wait(double seconds) const {
  pollfd watched{descriptor_, POLLIN, 0};
  int ready = 0;
  do {
    ready = poll(&watched, 1, seconds < 1e6 ? static_cast<int>(1e3 * seconds) : -1);
  } while (ready < 0 && errno == EINTR);
  return ready != 0;
}

bool Channel::read(void* to, std::size_t bytes) const {
  for (std::size_t received = 0; received < bytes;) {
    const ssize_t count = recv(descriptor_, static_cast<char*>(to) + received, bytes - received, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) {
      return false;
    }
    received += count > 0 ? count : 0;
  }
  return true;
}

std::optional<Message> Channel::receive() const {
  Message message;
  std::uint64_t size = 0;
  if (!read(&message.topic, sizeof message.topic) || !read(&size, sizeof size)) {
    return std::nullopt;
  }
  message.body.resize(size);
  if (!read(message.body.data(), size)) {
    return std::nullopt;
  }
  return message;
}

}  // namespace cometune::tuning
