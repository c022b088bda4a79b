// Where results and messages go.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/text/byte_source.h"

namespace splitsim {

// Throws if standard output does not take it all.
void print_result(std::string_view text);
// A line on standard error.
void print_note(std::string_view text);
void print_warnings(const std::vector<std::string>& warnings);

// A folder that receives its files whole and together, or not at all.
class OutputFolder {
 public:
  using Write = std::function<void(std::string_view)>;
  using Fill = std::function<void(const Write&)>;

  // Refuses at once if `names` could not be written there, or would replace one of `inputs`.
  OutputFolder(const std::string& path, std::vector<std::string> names,
               const std::vector<InputFile>& inputs, const std::string& option_name);

  // One content for each name.
  void publish(const std::vector<std::string>& contents) const;
  // For one name, whose content may not fit in memory. Errors call it `shown_as`.
  void publish_in_pieces(std::string_view shown_as, const Fill& fill) const;

 private:
  void move_in(const std::filesystem::path& from) const;

  std::filesystem::path path_;
  std::filesystem::path existing_ancestor_;  // or the folder itself
  std::vector<std::string> names_;
};

// The same for one file.
OutputFolder output_file(const std::string& path, const std::vector<InputFile>& inputs,
                         const std::string& option_name);

}  // namespace splitsim
