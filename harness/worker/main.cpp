// A program that is only a worker, which builds much faster when compilers are compared.
#include <exception>
#include <iostream>

#include "core/errors.hpp"
#include "os/cpu_check.hpp"
#include "worker/worker.hpp"

int main() {
  using namespace particlebench::bench;
  os::check_cpu();
  try {
    serve_runner();
  } catch (const std::exception& error) {
    std::cerr << "particlebench: " << error.what() << '\n';
    return exit_usage;
  }
}
