// Reading a scenario's tables. A key is declared where it is read, with its default and its help:
// the check for unknown keys and the reference page both come from that.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/text/byte_source.h"
#include "input/text/document.h"
#include "sim/base/key.h"
#include "sim/base/time.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

struct KeyDeclaration {
  std::string section;  // such as "table.families"; empty at the top
  std::string_view name;
  std::string_view default_value;  // "required" if there is none
  std::string_view help;
};

// What all the sections of one scenario share.
struct Reading {
  std::string folder;
  std::vector<KeyDeclaration> declarations;
  std::vector<InputFile> files;
  std::vector<std::string> warnings;
  std::map<std::string, int> server_names;  // numbered as they come
};

class Section;

// One value. Each accessor throws InputError if the value is of another form or out of range.
class Value {
 public:
  Value(Node node, std::string path, Reading& reading)
      : node_(std::move(node)), path_(std::move(path)), reading_(&reading) {}

  const Origin& origin() const { return node_.origin; }
  bool is_list() const { return node_.kind == Node::Kind::kList; }
  bool is_table() const { return node_.kind == Node::Kind::kTable; }

  std::string text() const;
  // One of `words`, in any case.
  std::string word(const std::vector<std::string>& words) const;
  bool flag() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  double number(double least, double most) const;
  Time duration(Time least = 0) const;
  Time time_of_day() const;
  double size(double least, double most = 0x1p62) const;
  double byte_rate() const;
  Key key() const;
  InputFile file() const;
  Definition definition() const { return {text(), origin()}; }
  // A single value counts as a list of one.
  std::vector<Value> list() const;
  Section section() const;
  // Any names, with dotted ones joined again, as HBase would see their values.
  Properties properties() const;

  [[noreturn]] void reject(std::string_view cause) const;

 private:
  Node node_;
  std::string path_;
  Reading* reading_;
};

// Refuses the first of the keys that is given.
void reject_any(std::initializer_list<const std::optional<Value>*> keys, std::string_view cause);

class Section {
 public:
  Section(Node node, std::string path, Reading& reading)
      : node_(std::move(node)), path_(std::move(path)), reading_(&reading) {}

  const Origin& origin() const { return node_.origin; }

  Value required(std::string_view name, std::string_view help);
  Value value(std::string_view name, std::string_view default_value, std::string_view help);
  std::optional<Value> optional(std::string_view name, std::string_view help);
  // Empty where the key is missing.
  Section section(std::string_view name);
  std::vector<Section> sections(std::string_view name);

  std::map<std::string, Origin> given_keys() const;
  // Refuses any key that was not asked for.
  void finish() const;

  // A key that the reference does not list by itself.
  std::optional<Value> take(std::string_view name);

 private:
  std::optional<Value> declare(std::string_view name, std::string_view default_value,
                               std::string_view help);
  std::string path_to(std::string_view name) const;

  Node node_;
  std::string path_;
  Reading* reading_;
  std::vector<std::string> known_;
};

// A path as written in a scenario, which is relative to the scenario's folder.
InputFile locate(const std::string& path, const std::string& folder, const Origin& origin);

}  // namespace splitsim
