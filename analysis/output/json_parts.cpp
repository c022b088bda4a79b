#include "analysis/output/json_parts.h"

#include <cmath>

#include "analysis/figures.h"

namespace splitsim {

Json number(std::optional<double> value) {
  if (!value) return {};
  return *value == std::trunc(*value) && *value < 0x1p63 ? Json(static_cast<std::int64_t>(*value))
                                                         : Json(*value);
}

Json summary_json(const Summary& summary) {
  Json json = Json::object();
  for (std::size_t i = 0; i < summary.size(); ++i)
    json[std::string(figures()[i].name)] = number(summary[i]);
  return json;
}

Json region_json(const FinalRegion& region, const RunResult& run) {
  Json json =
      object("table", run.tables[region.info->table].name, "start_key",
             print_key(region.info->range.start), "end_key", print_key(region.info->range.end),
             "server", region.server, "bytes", region.bytes, "files", region.files, "references",
             region.references, "age", region.oldest_file_age / kSecond);
  if (region.oversized) put(json, "threshold", region.threshold, "next_check", region.next_check);
  return json;
}

std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace splitsim
