#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace particlebench::bench::os {

// Memory straight from the kernel, which leaves the heap as it was.
class AnonymousMemory {
 public:
  explicit AnonymousMemory(std::size_t bytes);
  AnonymousMemory(const AnonymousMemory&) = delete;
  AnonymousMemory& operator=(const AnonymousMemory&) = delete;
  ~AnonymousMemory();

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  void* data_;
  std::size_t size_;
};

// The least of what is free on the machine and what the control group allows.
std::uint64_t available_memory(const std::filesystem::path& root = "/");

// This process's resident memory, less mapped files.
std::uint64_t resident_bytes();

// How many processes the kernel has killed for lack of memory since it started.
std::uint64_t out_of_memory_kills();

// Faults in the program's own code, so that a first frame does not pay for loading it.
void prefault_program();

// The file of the library that holds a function, such as "libc.so.6".
std::string library_of(void* function);
void* find_symbol(const char* name);

}  // namespace particlebench::bench::os
