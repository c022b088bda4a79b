#include "cli/program/scratch.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <system_error>
#include <thread>

namespace splitsim {
namespace {

std::mutex interrupt_mutex;

// Never destroyed, as an interrupt may come while the program exits.
std::set<std::filesystem::path>& scratch_folders() {
  static auto* const kFolders = new std::set<std::filesystem::path>();
  return *kFolders;
}

}  // namespace

std::unique_lock<std::mutex> defer_interrupts() { return std::unique_lock(interrupt_mutex); }

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  const auto lock = defer_interrupts();
  std::string name = (parent / ".splitsim-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot write in " + parent.string());
  scratch_folders().insert(path_ = name);
}

ScratchFolder::~ScratchFolder() {
  const auto lock = defer_interrupts();
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  scratch_folders().erase(path_);
}

void exit_cleanly_on_interrupt(int status) {
  // A write past a limit on file size should fail as any other does.
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, status] {
    int signal = 0;
    sigwait(&signals, &signal);
    const auto lock = defer_interrupts();
    std::error_code ignored;
    for (const auto& folder : scratch_folders()) std::filesystem::remove_all(folder, ignored);
    std::fputs(
        isatty(STDERR_FILENO) != 0 ? "\r\x1B[Ksplitsim: interrupted\n" : "splitsim: interrupted\n",
        stderr);
    std::_Exit(status);
  }).detach();
}

}  // namespace splitsim
