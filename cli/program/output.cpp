#include "cli/program/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <system_error>

#include "cli/program/scratch.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(std::string_view shown_as) {
  throw std::system_error(errno, std::generic_category(), fmt::format("cannot write {}", shown_as));
}

void write_all(std::FILE* stream, std::string_view bytes, std::string_view shown_as) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size() ||
      std::fflush(stream) != 0)
    fail_to_write(shown_as);
}

// An interrupt cannot come between its removing a folder and a file's appearing there.
void write_file(const fs::path& path, std::string_view shown_as, const OutputFolder::Fill& fill) {
  auto lock = defer_interrupts();
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wb"),
                                                             std::fclose);
  lock.unlock();
  if (!file) fail_to_write(shown_as);
  fill([&](std::string_view bytes) { write_all(file.get(), bytes, shown_as); });
  // Some file systems report a full disk only now.
  if (fsync(fileno(file.get())) != 0) fail_to_write(shown_as);
}

}  // namespace

void print_result(std::string_view text) { write_all(stdout, text, "the result"); }

void print_note(std::string_view text) { std::fputs((for_terminal(text) + "\n").c_str(), stderr); }

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) print_note("warning: " + warning);
}

OutputFolder::OutputFolder(const std::string& path, std::vector<std::string> names,
                           const std::vector<InputFile>& inputs, const std::string& option_name)
    : names_(std::move(names)) {
  const Origin option{option_name};
  if (path.empty()) throw InputError(option, "expected a folder");
  std::error_code ignored;
  path_ = fs::absolute(path).lexically_normal();
  for (existing_ancestor_ = path_; !fs::exists(existing_ancestor_, ignored);)
    existing_ancestor_ = existing_ancestor_.parent_path();
  if (!fs::is_directory(existing_ancestor_))
    throw InputError(option, existing_ancestor_.string() + " is not a folder");
  for (const std::string& name : names_) {
    if (fs::is_directory(path_ / name, ignored))
      throw InputError(option, (path_ / name).string() + " is a folder");
    for (const InputFile& input : inputs) {
      if (fs::equivalent(input.path, path_ / name, ignored))
        throw InputError(
            option,
            fmt::format("writing {} would replace an input; choose another place", input.path));
    }
  }
  const ScratchFolder trial(existing_ancestor_);
}

OutputFolder output_file(const std::string& path, const std::vector<InputFile>& inputs,
                         const std::string& option_name) {
  const fs::path file = path;
  std::error_code ignored;
  if (!file.has_filename() || fs::is_symlink(file, ignored) || fs::is_other(file, ignored))
    throw InputError({option_name}, "expected the name of a plain file");
  return {fs::absolute(file).parent_path(), {file.filename()}, inputs, option_name};
}

void OutputFolder::publish(const std::vector<std::string>& contents) const {
  const ScratchFolder scratch(existing_ancestor_);
  for (std::size_t i = 0; i < names_.size(); ++i)
    write_file(scratch.path() / names_[i], (path_ / names_[i]).string(),
               [&](const Write& write) { write(contents[i]); });
  move_in(scratch.path());
}

void OutputFolder::publish_in_pieces(std::string_view shown_as, const Fill& fill) const {
  const ScratchFolder scratch(existing_ancestor_);
  write_file(scratch.path() / names_[0], shown_as, fill);
  move_in(scratch.path());
}

void OutputFolder::move_in(const fs::path& from) const {
  const auto lock = defer_interrupts();
  fs::create_directories(path_);
  for (const std::string& name : names_) fs::rename(from / name, path_ / name);
}

}  // namespace splitsim
