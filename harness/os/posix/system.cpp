#include "os/system.hpp"

#include <wordexp.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "core/errors.hpp"
#include "core/text.hpp"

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

}  // namespace particlebench::bench::os
