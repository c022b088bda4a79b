#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "input/scenario.h"
#include "workloads/flow/key_field.h"

namespace splitsim {

// A part of a key that follows the stream's progress, and not chance.
enum class Counter : std::uint8_t { kNone, kSequence, kTime, kReverseTime };

struct KeyPart {
  FieldRef field;  // null for a counter
  Counter counter = Counter::kNone;
  std::size_t width = 0;  // of a counter

  double mean_length() const { return field ? field->mean_length() : static_cast<double>(width); }
};

// The text of a key template, parsed, with its files read. Runs share it.
class KeyTemplate {
 public:
  // Adds the files that it reads to `files`.
  KeyTemplate(const TemplateSpec& spec, std::vector<InputFile>& files,
              std::vector<std::string>& warnings);

  explicit KeyTemplate(const std::vector<KeyPart>& parts);

  double mean_length() const;
  // The parts for one run. The user's hash function is unknown, so each seed tries another.
  std::vector<KeyPart> parts(std::uint64_t seed) const;
  // The narrowest {seq}, or 0 if there is none.
  std::size_t sequence_width() const { return sequence_width_; }

 private:
  using PartMaker = std::function<KeyPart(Random)>;

  void add_part(std::string_view text, const Key& next_literal, const TemplateSpec& spec,
                std::vector<InputFile>& files, std::vector<std::string>& warnings);
  void add(KeyPart part);

  std::vector<PartMaker> makers_;
  std::size_t sequence_width_ = 0;
};

}  // namespace splitsim
