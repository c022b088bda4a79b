// `describe`. A table's lines are joined first, as the shell wraps them anywhere.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "input/exports/format.h"

namespace splitsim {
namespace {

// "4194304 B (4MB)" and "604800 SECONDS (7 DAYS)" explain the stored value to people.
std::string_view stored_value(std::string_view shown) {
  const std::size_t end = shown.find_first_not_of("0123456789");
  if (end == 0 || end == std::string_view::npos) return shown;
  const std::string_view unit = trim(before(shown.substr(end), "("));
  return unit == "B" || unit == "SECONDS" || unit == "SECOND" ? shown.substr(0, end) : shown;
}

// Where the value that begins the text ends. Quotes within it are not escaped.
std::size_t closing_quote(std::string_view text) {
  std::size_t quote = text.find('\'');
  for (; quote != std::string_view::npos; quote = text.find('\'', quote + 1)) {
    const std::size_t next = text.find_first_not_of(' ', quote + 1);
    if (next == std::string_view::npos || text[next] == ',' || text[next] == '}') break;
  }
  return quote;
}

class Describe final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    const std::string_view text = trim(line);
    if (text.starts_with("Table ") && (text.ends_with(" ENABLED") || text.ends_with(" DISABLED"))) {
      begin(before(text.substr(6), " "));
      file().learn("disabled " + name_, text.ends_with(" ENABLED") ? "false" : "true",
                   kFromCluster);
    } else if (text.starts_with("DESCRIPTION ") && text.ends_with(" ENABLED")) {
      begin("");
      width_ = line.rfind(" ENABLED");  // up to 0.98, a second column follows
    } else if (!origin_ && holds(text, ", {TABLE_ATTRIBUTES") && is_table_name(before(text, ","))) {
      begin(before(text, ","));
      resume(line);
    } else {
      return false;
    }
    return true;
  }

  void resume(std::string_view line) override {
    if (width_ != std::string_view::npos)
      line = line.substr(0, width_).substr(line.empty() ? 0 : 1);
    if (origin_ && !holds(line, "COLUMN FAMILIES DESCRIPTION")) file().gather(text_, line);
  }

  void finish() override {
    if (!origin_) return;
    const Origin origin = *std::exchange(origin_, std::nullopt);
    if (name_.empty()) name_ = before(after(text_, "'"), "'");
    SeenTable table{{.name = name_}, origin, file().taken};
    read_values(table);
    if (table.descriptor.families.empty()) {
      file().report(origin, "this description is cut short: it has no family");
    } else {
      file().exports.tables.push_back(std::move(table));
    }
  }

 private:
  void begin(std::string_view name) {
    finish();
    origin_ = file().origin();
    name_ = name;
    text_.clear();
    width_ = std::string_view::npos;
  }

  // Those within METADATA and CONFIGURATION count like the others.
  void read_values(SeenTable& table) const {
    auto& families = table.descriptor.families;
    for (std::string_view rest = text_; holds(rest, "=>");) {
      std::string_view name = before(rest, "=>");
      name = trim(name.substr(name.find_last_of("{,") + 1));
      const bool quoted = name.size() > 1 && name.starts_with('\'');
      if (quoted) name = name.substr(1, name.size() - 2);
      rest = trim(after(rest, "=>"));
      if (!rest.starts_with('\'')) continue;
      const std::size_t end = closing_quote(rest.substr(1));
      if (end == std::string_view::npos)
        throw InputError(table.origin, "this description is cut short within a value");
      const std::string_view value = rest.substr(1, end);
      rest.remove_prefix(end + 2);
      if (name == "NAME" && !quoted) {
        families.push_back({std::string(value)});
      } else {
        (families.empty() ? table.descriptor.attributes
                          : families.back().values)[std::string(name)] = {
            std::string(stored_value(value)), table.origin};
      }
    }
  }

  std::optional<Origin> origin_;
  std::string name_;
  std::string text_;
  std::size_t width_ = std::string_view::npos;
};

}  // namespace

std::unique_ptr<Format> describe_format(ExportFile& file) {
  return std::make_unique<Describe>(file);
}

}  // namespace splitsim
