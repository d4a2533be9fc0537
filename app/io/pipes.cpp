#include "app/io/pipes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include "app/io/decoding/readers.hpp"

namespace gridlens {
namespace {

constexpr int kPollMs = 50;

std::string drain(const Descriptor& stream, const Progress& progress) {
  constexpr std::size_t kMostBytes = std::size_t{4} << 30;
  if (isatty(stream.get()) != 0) {
    throw Error("standard input is a terminal: pipe a picture into it");
  }
  std::string bytes;
  std::string part(1 << 16, '\0');
  // A stream that is no picture may be endless, and its start is enough to refuse it.
  while (bytes.size() < part.size() || has_picture_signature(bytes)) {
    progress.throw_if_stopped();
    if (pollfd ready{stream.get(), POLLIN, 0}; poll(&ready, 1, kPollMs) <= 0) continue;
    const ssize_t length = read(stream.get(), part.data(), part.size());
    if (length == 0) break;
    if (length < 0 && errno != EAGAIN && errno != EINTR) {
      throw Error(std::generic_category().message(errno));
    }
    bytes.append(part, 0, static_cast<std::size_t>(std::max<ssize_t>(length, 0)));
    if (bytes.size() > kMostBytes) throw Error("it is past the limit of 4 GiB for a pipe");
  }
  return bytes;
}

}  // namespace

bool is_piped(const std::string& name) {
  std::error_code ignored;
  return name == kStandardStream || std::filesystem::is_fifo(name, ignored);
}

std::shared_ptr<const InputFile> read_piped(const std::string& name, const Progress& progress) {
  struct Stream {
    std::timed_mutex reading;
    std::shared_ptr<const InputFile> file;
  };
  static std::mutex mutex;
  static std::map<std::string, Stream> streams;
  std::unique_lock lock(mutex);
  Stream& stream = streams[name];
  lock.unlock();

  std::unique_lock turn(stream.reading, std::defer_lock);
  while (!turn.try_lock_for(std::chrono::milliseconds(kPollMs))) {
    progress.throw_if_stopped();
  }
  if (!stream.file) {
    const Descriptor source(name == kStandardStream
                                ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    stream.file = std::make_shared<const InputFile>(Descriptor::holding(drain(source, progress)));
  }
  return stream.file;
}

}  // namespace gridlens
