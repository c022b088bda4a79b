// A server's /jmx, and its /conf as JSON.
#include <algorithm>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <unordered_map>
#include <utility>

#include "input/exports/format.h"
#include "input/limits.h"

namespace splitsim {
namespace {

using Json = nlohmann::json;

std::string text_of(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

std::optional<double> amount_of(const Json& value) {
  const double amount = value.is_number() ? value.get<double>()
                        : value.is_string()
                            ? to_number(value.get_ref<const std::string&>()).value_or(-1)
                            : -1;
  return amount >= 0 && amount <= 0x1p62 ? std::optional(amount) : std::nullopt;
}

std::optional<double> amount_of(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() ? std::nullopt : amount_of(*found);
}

void set_metric(SeenRegion& region, std::string_view metric, double amount) {
  const int count = static_cast<int>(std::min(amount, 1e9));
  if (metric == "storeCount") region.stores = count;
  if (metric == "storeFileCount") region.files = count;
  if (metric == "numReferenceFiles") region.references = count;
  if (metric == "storeFileSize") region.bytes = amount;
  if (metric == "memStoreSize") region.memstore_bytes = amount;
  if (metric == "writeRequestCount") region.writes = amount;
  if (metric == "maxStoreFileAge") region.oldest_file_age = from_seconds(amount / 1000);
  if (metric == "replicaid") region.name.is_replica = count > 0;
}

// Their names are Namespace_NS_table_TABLE_region_ENCODED_metric_NAME, in lower case before 1.2.
void read_regions(const Json& bean, const ExportFile& file, Snapshot& snapshot) {
  constexpr std::string_view kRegion = "_region_";
  std::map<RegionId, SeenRegion> regions;
  for (const auto& [key, value] : bean.get_ref<const Json::object_t&>()) {
    const std::string_view owner = std::string_view(key).substr(0, key.rfind("_metric_"));
    const std::size_t at = owner.rfind(kRegion);
    const auto amount = amount_of(value);
    if (at == std::string_view::npos || owner.size() == key.size() || !amount ||
        !is_encoded_name(owner.substr(at + kRegion.size())))
      continue;
    const RegionId id = region_id(owner.substr(at + kRegion.size()));
    const auto [place, added] = regions.try_emplace(id);
    if (added) {
      const std::string_view table = after(owner.substr(0, at), "_");
      place->second = {.name = {id, table_name(before(table, "_table_"), after(table, "_table_"))},
                       .server = {text_of(bean, "tag.Hostname")},
                       .line = snapshot.origin.line};
    }
    set_metric(place->second, after(key.c_str() + owner.size(), "_metric_"), *amount);
  }
  for (auto& [id, region] : regions) {
    // Sizes read 0 until the first refresh after the region opened.
    if (region.stores == 0)
      region = SeenRegion{.name = region.name, .server = region.server, .writes = region.writes};
    file.add(snapshot, std::move(region));
  }
}

void read_runtime(const Json& bean, const ExportFile& file, Snapshot& snapshot) {
  const auto started = amount_of(bean, "StartTime");
  const auto uptime = amount_of(bean, "Uptime");
  if (started && uptime && !snapshot.taken)
    snapshot.taken = parse_stamp(std::to_string(*started + *uptime));
  const std::string version = text_of(bean, "SpecVersion");
  if (const auto java = leading_count(version.starts_with("1.") ? version.substr(2) : version))
    file.learn("java", std::to_string(*java), kFromCluster);
}

void read_beans(const Json& beans, const ExportFile& file, const Origin& origin) {
  Snapshot snapshot{SnapshotKind::kJmx, origin, file.taken};
  bool has_regions = false;
  for (const Json& bean : beans) {
    const std::string name = text_of(bean, "name");
    if (holds(name, "name=RegionServer,sub=Regions")) {
      read_regions(bean, file, snapshot);
      has_regions = true;
    } else if (holds(name, "name=RegionServer,sub=Server")) {
      if (const auto server = parse_server_name(text_of(bean, "tag.serverName")))
        snapshot.servers.push_back(*server);
    } else if (name == "java.lang:type=Runtime") {
      read_runtime(bean, file, snapshot);
    } else if (name == "java.lang:type=Memory" && bean.contains("HeapMemoryUsage")) {
      snapshot.heap = amount_of(bean["HeapMemoryUsage"], "max");
    }
  }
  if (!has_regions && snapshot.servers.empty())
    return file.report(origin, "passed over: this /jmx has no bean of a RegionServer");
  for (SeenRegion& region : snapshot.regions) {
    if (snapshot.servers.size() == 1) region.server = snapshot.servers[0];
  }
  file.exports.snapshots.push_back(std::move(snapshot));
}

void read_properties(const Json& properties, const ExportFile& file, const Origin& origin) {
  SeenSettings settings{origin};
  for (const Json& property : properties) {
    settings.values[text_of(property, "key")] = {text_of(property, "value"), origin};
    settings.resources[text_of(property, "key")] = text_of(property, "resource");
  }
  file.exports.settings.push_back(std::move(settings));
}

class JsonDocument final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    if (!origin_) {
      const std::string_view text = trim(line);
      if (!text.starts_with('{')) return false;
      const std::string_view rest = trim(text.substr(1));
      if (!rest.empty() && !rest.starts_with("\"beans\"") && !rest.starts_with("\"properties\""))
        return false;
      origin_ = file().origin();
    }
    add_line(line);
    if (depth_ == 0) finish();
    return true;
  }

  void finish() override {
    if (!origin_) return;
    const Origin origin = *std::exchange(origin_, std::nullopt);
    const Json document = parse(std::exchange(text_, ""), origin);
    if (document.contains("beans")) return read_beans(document["beans"], file(), origin);
    if (document.contains("properties"))
      return read_properties(document["properties"], file(), origin);
    file().report(origin, "passed over: this JSON is neither /jmx nor /conf");
  }

 private:
  // A prompt or the next document may follow on the document's last line.
  void add_line(std::string_view line) {
    std::size_t i = text_.size();
    file().gather(text_, line);
    for (bool quoted = false; i < text_.size(); ++i) {
      const char letter = text_[i];
      if (letter == '\\') ++i;
      if (letter == '"') quoted = !quoted;
      if (quoted) continue;
      if (letter == 'N' || letter == 'I' || letter == '-') blank_out_non_number(i);
      if ((letter == '}' || letter == ']') && --depth_ == 0) text_.resize(i + 1);
      if ((letter == '{' || letter == '[') && ++depth_ > limits::kNesting) {
        throw InputError(file().origin(),
                         "values may nest at most " + std::to_string(limits::kNesting) + " deep");
      }
    }
    text_ += '\n';
  }

  // Java prints these, although JSON has no such numbers.
  void blank_out_non_number(std::size_t at) {
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (text_.compare(at, word.size(), word) == 0)
        text_.replace(at, word.size(), std::string(word.size() - 2, ' ') + R"("")");
    }
  }

  // The library's own message would quote the file.
  Json parse(const std::string& text, Origin origin) const {
    try {
      return Json::parse(text);
    } catch (const Json::parse_error& error) {
      const std::string_view read = std::string_view(text).substr(0, error.byte - 1);
      origin.line += std::ranges::count(read, '\n');
    } catch (const Json::out_of_range&) {
      throw InputError(origin, "this JSON has a number that is out of range");
    }
    throw InputError(origin, depth_ > 0 ? "this JSON is cut short" : "this is not valid JSON");
  }

  std::optional<Origin> origin_;
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace

std::unique_ptr<Format> json_format(ExportFile& file) {
  return std::make_unique<JsonDocument>(file);
}

}  // namespace splitsim
