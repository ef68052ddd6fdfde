#pragma once

namespace particlebench::bench {

// The main of a worker process: it plays one pass of one case, a turn at a time.
[[noreturn]] void serve_runner();

}  // namespace particlebench::bench
