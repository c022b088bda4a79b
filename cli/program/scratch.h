#pragma once

#include <filesystem>
#include <mutex>

namespace splitsim {

// A folder that is removed when the object goes, or when the program is interrupted.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// While this is held, an interrupt waits.
std::unique_lock<std::mutex> defer_interrupts();

// Makes an interrupt remove the scratch folders and exit with `status`. Call before any thread
// starts.
void exit_cleanly_on_interrupt(int status);

}  // namespace splitsim
