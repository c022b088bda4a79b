#pragma once

// What the JSON outputs share. Only their source files include it, as the library is heavy.
#include <nlohmann/json.hpp>
#include <optional>

#include "analysis/result.h"

namespace splitsim {

using Json = nlohmann::ordered_json;

// Building an object from a list of pairs copies each value twice, which large results feel.
template <class... Rest>
void put(Json& object, const char* name, Json value, Rest&&... rest) {
  auto& members = object.get_ref<Json::object_t&>();
  if (members.empty()) members.reserve(1 + sizeof...(rest) / 2);
  members.emplace_back(name, std::move(value));
  if constexpr (sizeof...(rest) > 0) put(object, std::forward<Rest>(rest)...);
}

template <class... NamesAndValues>
Json object(NamesAndValues&&... members) {
  Json made = Json::object();
  put(made, std::forward<NamesAndValues>(members)...);
  return made;
}

// Whole numbers have no decimal point, and an empty value is null.
Json number(std::optional<double> value);
Json summary_json(const Summary& summary);
Json region_json(const FinalRegion& region, const RunResult& run);
// In ASCII. An `indent` of -1 leaves out all white space.
std::string text_of(const Json& json, int indent = 1);

}  // namespace splitsim
