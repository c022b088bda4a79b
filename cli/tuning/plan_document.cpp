#include "cli/tuning/plan_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "sim/base/text.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

const Origin kTune = {"the plan"};

Node text(std::string name, std::string value) {
  return {Node::Kind::kText, std::move(name), std::move(value), {}, kTune};
}

Node number(std::string name, std::int64_t value) {
  return {Node::Kind::kNumber, std::move(name), std::to_string(value), {}, kTune};
}

Node duration(std::string name, Time time) {
  return text(std::move(name), fmt::format("{}s", to_seconds(time)));
}

Node table_of(std::string name, std::vector<Node> children) {
  return {Node::Kind::kTable, std::move(name), "", std::move(children), kTune};
}

Node key_list(const std::vector<Key>& keys) {
  Node list{Node::Kind::kList, "splits", "", {}, kTune};
  for (const Key& key : keys) list.children.push_back(text("", print_key(key)));
  return list;
}

// The settings of the table's splitter, if it has one.
Node splitter_of(const Node& table, const Node& document) {
  const Node* own = table.find("managed");
  if (own != nullptr && own->kind == Node::Kind::kTable) return *own;
  const Node* says = own != nullptr ? own : table.find("policy");
  const bool shares =
      says != nullptr && lower_case(says->text) == (own != nullptr ? "true" : "managed");
  return shares && document.find("managed") != nullptr ? *document.find("managed")
                                                       : table_of("managed", {});
}

// What --set gave beats another way to say it in the file, but in a saved file the two would clash.
void drop_overruled(Node& table) {
  const auto was_set = [&table](const char* name) {
    return table.find(name) != nullptr && table.find(name)->origin.line == 0;
  };
  constexpr std::array kWays = {"splits", "splits_file", "presplit", "regions"};
  if (std::ranges::any_of(kWays, was_set)) {
    for (const char* way : kWays) {
      if (!was_set(way)) table.remove(way);
    }
  }
  Node* attributes = table.find("attributes");
  if (attributes == nullptr || attributes->find("SPLIT_POLICY") == nullptr) return;
  was_set("policy") ? attributes->remove("SPLIT_POLICY") : table.remove("policy");
}

// A path from --set may be relative to the shell's folder.
void anchor_paths(Node& node, const std::vector<InputFile>& files) {
  const bool is_typed_path =
      node.kind == Node::Kind::kText && node.origin.line == 0 && node.text != "-" &&
      std::ranges::any_of(files, [&node](const InputFile& file) {
        return file.named_at.source == node.origin.source && file.path == node.text;
      });
  if (is_typed_path) node.text = fs::absolute(node.text).string();
  for (Node& child : node.children) anchor_paths(child, files);
}

}  // namespace

Node with_plan(Node document, int table, const Plan& plan) {
  if (plan.is_present()) return document;
  Node& entry = document.entries("table").at(table);
  Node attributes =
      entry.find("attributes") != nullptr ? *entry.find("attributes") : table_of("attributes", {});
  attributes.remove("SPLIT_POLICY");
  attributes.remove("MAX_FILESIZE");
  Node splitter = splitter_of(entry, document);
  entry.remove("attributes");
  entry.remove("managed");
  entry.put(text("policy", plan.policy));
  if (plan.is_managed()) {
    splitter.put(number("threshold", plan.size));
    splitter.put(number("budget", plan.splitter.budget));
    splitter.put(duration("every", plan.splitter.every));
    entry.put(std::move(splitter));
  } else {
    attributes.put(number("MAX_FILESIZE", plan.size));
  }
  if (!attributes.children.empty()) entry.put(std::move(attributes));
  if (!plan.keys) return document;

  if (plan.table_exists) {
    Node cutting = table_of(
        "", {text("at", "0s"), text("do", "apply_splits"), text("table", entry.find("name")->text),
             number("budget", plan.cutting.budget), duration("every", plan.cutting.every),
             key_list(*plan.keys)});
    document.entries("action").push_back(std::move(cutting));
  } else {
    entry.remove("presplit");
    entry.remove("splits_file");
    entry.put(key_list(*plan.keys));
  }
  return document;
}

std::string relocated_text(Node document, const std::vector<InputFile>& files,
                           const std::string& folder) {
  for (Node& table : document.entries("table")) drop_overruled(table);
  anchor_paths(document, files);
  const Node* former = document.find("paths_from");
  const fs::path home =
      fs::absolute(files[0].path).parent_path() / (former != nullptr ? former->text : ".");
  if (files.size() > 1)
    document.put(text("paths_from", fs::relative(home, fs::absolute(folder)).string()));
  return to_toml(document);
}

}  // namespace splitsim
