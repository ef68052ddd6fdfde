#include "os/system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <wordexp.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/posix/handles.hpp"

namespace particlebench::bench::os {

void prepare_console() {}
void adopt_worker(int /*process*/) {}

Words shell_words(const std::string& text) {
  wordexp_t expanded{};
  std::string line = text;
  std::ranges::replace(line, '\n', ' ');
  if (wordexp(line.c_str(), &expanded, WRDE_NOCMD) != 0)
    throw UsageError("cannot read " + in_quotes(text) +
                     ": close each quote, and put quotes around any of ( ) < > | & ; { } `");
  Words words(expanded.we_wordv, expanded.we_wordv + expanded.we_wordc);
  wordfree(&expanded);
  return words;
}

std::string describe_ending(std::int64_t exit_status, int signal) {
  return signal != 0 ? strsignal(signal) : "exit status " + std::to_string(exit_status);
}

void ignore_write_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

MappedFile::MappedFile(const std::string& path) {
  const Resource file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.fd < 0) throw_errno("cannot read " + path);
  size_ = static_cast<std::size_t>(lseek(file.fd, 0, SEEK_END));
  data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.fd, 0);
  if (data_ == MAP_FAILED) throw_errno("cannot read " + path);
}

MappedFile::~MappedFile() { munmap(data_, size_); }

Handle lock_directory(const std::filesystem::path& directory) {
  auto lock =
      std::make_shared<Resource>(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock->fd < 0) throw_errno("cannot open " + directory.string());
  // Some network file systems have no locks at all, which is no reason to refuse a run.
  if (flock(lock->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return lock;
}

}  // namespace particlebench::bench::os
