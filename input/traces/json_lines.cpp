// One JSON object a write, with members named as a table's columns are.
#include <array>
#include <map>
#include <memory>

#include "input/traces/formats.h"
#include "input/traces/json_records.h"
#include "input/traces/row_parser.h"

namespace splitsim {
namespace {

class JsonLines final : public TraceReader {
 public:
  explicit JsonLines(TraceInput& input)
      : spec_(input.spec),
        records_(spec_.file, std::move(input.bytes), false),
        parser_(spec_, facts_, [this] { return records_.origin(); }) {}

  bool read_block(TraceBlock& block) override {
    block.clear();
    while (!block.is_full() && records_.next()) {
      if (TraceRow row; parser_.parse(by_role(), row)) block.add(row);
    }
    return !block.rows.empty();
  }

 private:
  Heading heading_for(const std::string& name) {
    constexpr std::size_t kMostRemembered = 1000;
    if (const auto known = headings_.find(name); known != headings_.end()) return known->second;
    const Heading heading = heading_of(name, spec_);
    if (headings_.size() < kMostRemembered && name.size() <= limits::kNameBytes)
      headings_.emplace(name, heading);
    return heading;
  }

  RoleFields by_role() {
    RoleFields roles;
    Heading best;
    for (const JsonField& field : records_.fields()) {
      if (field.depth > 1) continue;
      Heading heading = heading_for(field.name);
      // A member "type" often holds something else.
      if (field.name == "type" && !operation_named(field.text))
        heading.ranks[kOperation] = Heading::kUnfit;
      for (std::size_t role = 0; role < kRoles; ++role) {
        if (best.improve(role, heading)) roles[role] = field.text;
      }
    }
    if (spec_.ignores_times) roles[kTime].reset();
    if (!roles[kKey] || (!roles[kTime] && !spec_.ignores_times))
      parser_.reject("expected an object with the members " + wanted_columns(spec_));
    parser_.set_time_unit(best.in_milliseconds);
    return roles;
  }

  TraceSpec spec_;
  JsonRecords records_;
  RowParser parser_;
  std::map<std::string, Heading> headings_;
};

}  // namespace

std::unique_ptr<TraceReader> open_json_lines(TraceInput& input) {
  std::string_view text = input.head;
  const auto skip_to = [&text](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  while (skip_to(text.find_first_not_of(" \t\r\n[\x1E")), !text.empty() && begins_remark(text[0]))
    skip_to(text.find_first_of("\r\n"));
  if (!text.starts_with('{') || !trim(text.substr(1)).starts_with('"')) return nullptr;
  return std::make_unique<JsonLines>(input);
}

}  // namespace splitsim
