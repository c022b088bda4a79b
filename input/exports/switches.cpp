// The shell's questions about the cluster's switches, each with its answer on a later line.
#include <memory>

#include "input/exports/format.h"

namespace splitsim {
namespace {

class Switches final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    const std::string_view text = trim(line);
    if (text == "balancer_enabled" || text == "normalizer_enabled") {
      asked_ = before(text, "_");
    } else if (text.starts_with("splitormerge_enabled")) {
      asked_ = holds(lower_case(after(text, "enabled")), "merge") ? "merge" : "split";
    } else {
      return false;
    }
    return true;
  }

  void resume(std::string_view line) override {
    std::string_view answer = trim(line);
    if (answer.starts_with("=> ")) answer.remove_prefix(3);
    if (asked_.empty() || (answer != "true" && answer != "false")) return;
    file().learn(asked_, answer, kFromCluster);
    asked_.clear();
  }

 private:
  std::string asked_;
};

}  // namespace

std::unique_ptr<Format> switches_format(ExportFile& file) {
  return std::make_unique<Switches>(file);
}

}  // namespace splitsim
