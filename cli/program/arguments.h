#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace splitsim {

struct Option {
  const char* name;
  const char* value_name;  // null for a switch
  const char* help;
};

// One command's arguments. A mistake in them is an InputError.
class Arguments {
 public:
  Arguments(const std::vector<std::string>& words, const std::vector<Option>& options);
  ~Arguments();
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  std::string help() const;

  std::vector<std::string> operands() const { return all("operand"); }
  bool has(const std::string& name) const;
  std::vector<std::string> given() const;  // the options' names, in alphabetical order
  std::vector<std::string> all(const std::string& name) const;
  // Of an option that is given twice, the last counts.
  std::optional<std::string> text(const std::string& name) const;
  std::optional<std::int64_t> integer(const std::string& name, std::int64_t least,
                                      std::int64_t most) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace splitsim
