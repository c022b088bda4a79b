#include "sim/settings/setting_reader.h"

#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "sim/base/text.h"
#include "sim/settings/descriptor_values.h"

namespace splitsim {
namespace {

std::optional<std::int64_t> parse_java_integer(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  const std::string_view digits = text.substr(negative ? 1 : 0);
  if (!digits.starts_with("0x") && !digits.starts_with("0X")) return to_integer(text);
  return to_integer((negative ? "-" : "") + std::string(digits.substr(2)), 16);
}

std::string why_not_an_integer(std::string_view text) {
  std::string cause = "HBase takes only a plain whole number here, without a unit";
  const std::int64_t meant = parse_descriptor_size(text).value_or(0);
  return meant > 0 ? fmt::format("{}; as a size that is {}", cause, meant) : cause;
}

}  // namespace

SettingReader::SettingReader(const Properties& site, std::vector<EffectiveSetting>& log,
                             Version version)
    : site_(&site), log_(&log), version_(version) {}

bool SettingReader::is_fixed(std::string_view name) const {
  const VersionedDefault* versioned = find_versioned_default(name, version_);
  return versioned != nullptr && versioned->fixed;
}

std::string_view SettingReader::default_of(const Setting& setting) const {
  const VersionedDefault* versioned = find_versioned_default(setting.name, version_);
  return versioned != nullptr ? versioned->value : setting.default_value;
}

SettingReader SettingReader::within(const Properties& descriptor, std::string_view name) const {
  SettingReader inner = *this;
  inner.descriptors_.push_back(&descriptor);
  inner.scope_ += (scope_.empty() ? "" : "/") + std::string(name);
  return inner;
}

SettingReader SettingReader::descriptor_only() const {
  SettingReader alone = *this;
  alone.site_ = nullptr;
  alone.descriptors_ = {descriptors_.back()};
  return alone;
}

const Definition* SettingReader::find_in_descriptors(std::string_view name) const {
  if (is_fixed(name)) return nullptr;
  for (auto level = descriptors_.rbegin(); level != descriptors_.rend(); ++level) {
    if (const auto found = (*level)->find(name); found != (*level)->end()) return &found->second;
  }
  return nullptr;
}

const Definition* SettingReader::find_in_site(std::string_view name) const {
  if (site_ == nullptr || is_fixed(name)) return nullptr;
  const auto found = site_->find(name);
  return found == site_->end() ? nullptr : &found->second;
}

const Definition* SettingReader::find(std::string_view name) const {
  const Definition* attribute = find_in_descriptors(name);
  return attribute != nullptr ? attribute : find_in_site(name);
}

bool SettingReader::is_set(std::string_view name) const { return find(name) != nullptr; }

// Hadoop's ${name} and ${env.NAME:-default}. The environment that counts is the cluster's, which
// is unknown here, so an environment variable gives its default.
std::string SettingReader::substitute(const Definition& definition) const {
  constexpr int kMostSubstitutions = 20;
  std::string value = definition.value;
  for (int round = 0; round < kMostSubstitutions; ++round) {
    const std::size_t close = value.find('}', value.find("${"));
    if (close == std::string::npos) return value;
    const std::size_t open = value.rfind("${", close);
    const std::string name = value.substr(open + 2, close - open - 2);
    const Definition* named = find_in_site(name);
    if (named == nullptr && !(name.starts_with("env.") && name.find('-') != std::string::npos)) {
      return value;
    }
    value.replace(open, close - open + 1,
                  named != nullptr ? named->value : name.substr(name.find('-') + 1));
    if (value.size() > kMegabyte) break;
  }
  throw InputError(definition.origin,
                   in_quotes(definition.value) + " needs too many substitutions");
}

std::string SettingReader::text(const Setting& setting) const {
  const Definition* attribute = find_in_descriptors(setting.name);
  const Definition* in_site = find_in_site(setting.name);
  EffectiveSetting effective{.declared = setting,
                             .scope = scope_,
                             .source = source_of(setting.name),
                             .only_in_descriptor = site_ == nullptr};
  if (attribute != nullptr) {
    effective.value = attribute->value;
    if (in_site != nullptr) effective.masked = in_site->origin;
    effective.masked_name = setting.name;
  } else {
    effective.value = in_site != nullptr ? substitute(*in_site) : default_of(setting);
  }
  return log_->emplace_back(std::move(effective)).value;
}

void SettingReader::override_last(std::string_view attribute, const std::string& value) const {
  EffectiveSetting& effective = log_->back();
  effective.value = value;
  effective.source = source_of(attribute);
  effective.masked_name = attribute;
  if (const Definition* in_site = find_in_site(effective.declared.name))
    effective.masked = in_site->origin;
}

std::optional<double> parse_java_decimal(std::string_view text) {
  std::string digits = lower_case(trim(text));
  if (digits.ends_with('f') || digits.ends_with('d')) digits.pop_back();
  return to_number(digits);
}

bool SettingReader::flag(const Setting& setting) const {
  const std::string word = lower_case(trim(text(setting)));
  if (word != "true" && word != "false") log_->back().value = default_of(setting);
  return lower_case(trim(log_->back().value)) == "true";
}

float SettingReader::real(const Setting& setting) const {
  const auto number = parse_java_decimal(text(setting));
  if (!number || std::abs(*number) > std::numeric_limits<float>::max()) {
    reject(setting.name, "HBase takes only a decimal number here, such as 0.25");
  }
  return static_cast<float>(*number);
}

std::int64_t SettingReader::int64(const Setting& setting, std::int64_t minimum) const {
  const std::string digits = text(setting);
  const auto number = parse_java_integer(digits);
  if (!number) reject(setting.name, why_not_an_integer(digits));
  if (*number < minimum) reject(setting.name, fmt::format("it must be at least {}", minimum));
  return *number;
}

int SettingReader::int32(const Setting& setting, std::int64_t minimum) const {
  const std::int64_t number = int64(setting, minimum);
  if (!std::in_range<int>(number)) reject(setting.name, "HBase takes at most 2147483647 here");
  return static_cast<int>(number);
}

Time SettingReader::milliseconds(const Setting& setting, std::int64_t minimum) const {
  return from_seconds(static_cast<double>(int64(setting, minimum)) / 1000);
}

std::int64_t SettingReader::int64_or(const Setting& setting, std::int64_t fallback) const {
  if (is_set(setting.name)) return int64(setting);
  text(setting);
  log_->back().value = std::to_string(fallback);
  return fallback;
}

std::string SettingReader::source_of(std::string_view name) const {
  const Definition* definition = find(name);
  return definition != nullptr ? definition->origin.short_text() : "default";
}

InputError SettingReader::error_in(std::string_view name, std::string_view cause) const {
  const Definition* definition = find(name);
  if (definition == nullptr) return {{}, fmt::format("{}: {}", name, cause)};
  return {definition->origin,
          fmt::format("{} is {}: {}", name, in_quotes(definition->value), cause)};
}

std::string_view simple_class_name(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

}  // namespace splitsim
