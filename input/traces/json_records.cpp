#include "input/traces/json_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "input/limits.h"
#include "input/text/words.h"

namespace splitsim {

class JsonRecords::Flattener final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit Flattener(JsonRecords& records) : records_(records) { records.field_count_ = 0; }

  bool null() override { return true; }
  bool boolean(bool flag) override { return add(flag ? "true" : "false"); }
  bool number_integer(std::int64_t number) override { return add_integer(number); }
  bool number_unsigned(std::uint64_t number) override { return add_integer(number); }
  bool number_float(double /*number*/, const std::string& text) override { return add(text); }
  bool string(std::string& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(++objects_); }
  bool start_array(std::size_t /*size*/) override { return open(0); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    name_ = name;
    if (depth_ == 1) member_ = name.substr(0, limits::kNameBytes);
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find(": ") + 2);
    throw InputError(
        records_.origin(),
        fmt::format("this is not valid JSON: {}",
                    cause.substr(0, std::min<std::size_t>(cause.find("; last"), 200))));
  }

 private:
  bool open(int object) {
    if (depth_ == limits::kNesting)
      throw InputError(records_.origin(),
                       fmt::format("values may nest at most {} deep", limits::kNesting));
    open_[depth_++] = object;
    return true;
  }
  bool close() {
    --depth_;
    return true;
  }
  template <class Integer>
  bool add_integer(Integer number) {
    return open_[depth_ - 1] == 0 || add(fmt::format_int(number).c_str());
  }
  bool add(std::string_view text) {
    if (open_[depth_ - 1] == 0) return true;
    if (records_.field_count_ == limits::kJsonFields)
      throw InputError(records_.origin(), fmt::format("a JSON record may have at most {} fields",
                                                      print_count(limits::kJsonFields)));
    if (records_.field_count_ == records_.fields_.size()) records_.fields_.emplace_back();
    JsonField& field = records_.fields_[records_.field_count_++];
    field.depth = static_cast<int>(depth_);
    field.object = open_[depth_ - 1];
    field.member = member_;
    field.name = name_;
    field.text = text;
    return true;
  }

  JsonRecords& records_;
  std::array<int, limits::kNesting> open_{};  // 0 for an array
  std::size_t depth_ = 0;
  int objects_ = 0;
  std::string member_;
  std::string name_;
};

JsonRecords::JsonRecords(InputFile file, std::unique_ptr<ByteSource> bytes, bool amid_text)
    : file_(std::move(file)), bytes_(std::move(bytes)), amid_text_(amid_text) {
  if (has(kByteOrderMark.size()) && buffer_.starts_with(kByteOrderMark))
    at_ = kByteOrderMark.size();
  line_end_ = line_end_of(buffer_);
}

// Whether that many follow `at_`, once more are read.
bool JsonRecords::has(std::size_t bytes) {
  constexpr std::size_t kBlockBytes = 128 * kKilobyte;
  if (at_ + bytes <= buffer_.size()) [[likely]]
    return true;
  buffer_.erase(0, std::exchange(at_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + kBlockBytes);
  buffer_.resize(kept + bytes_->read(std::span(buffer_).subspan(kept)));
  return bytes <= buffer_.size();
}

bool JsonRecords::skip_to_record() {
  constexpr std::size_t kMostKept = 1024;
  constexpr std::string_view kBetween = " \t\r\n,[]\x1A\x1E\xEF\xBB\xBF";
  bool in_remark = false;
  for (text_before_.clear(); has(1); ++at_) {
    const char letter = buffer_[at_];
    in_remark = !amid_text_ && letter != line_end_ && (in_remark || begins_remark(letter));
    if (in_remark) continue;
    // Braces in a log's lines are seldom followed by a quote or a line's end.
    if (letter == '{' && (!amid_text_ || !has(2) ||
                          std::string_view("\"\r\n").find(buffer_[at_ + 1]) != std::string::npos))
      return true;
    if (!amid_text_ && kBetween.find(letter) == std::string_view::npos) {
      const std::string_view rest = std::string_view(buffer_).substr(at_);
      throw InputError(file_.at(line_), "expected a JSON object, and found " +
                                            in_quotes(rest.substr(0, rest.find(line_end_))));
    }
    line_ += letter == line_end_ ? 1 : 0;
    if (text_before_.size() < kMostKept) text_before_ += letter;
  }
  return false;
}

std::size_t JsonRecords::record_length() {
  int depth = 0;
  bool in_string = false;
  for (std::size_t length = 1; has(length); ++length) {
    if (length > limits::kJsonRecordBytes)
      throw InputError(origin(), "a JSON record may hold at most " +
                                     print_bytes(static_cast<double>(limits::kJsonRecordBytes)));
    const char letter = buffer_[at_ + length - 1];
    if (letter == line_end_) {
      ++line_;
      if (in_string) break;
    } else if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      length += letter == '\\' ? 1 : 0;
    } else if (letter == '{') {
      if (++depth > static_cast<int>(limits::kNesting)) return length;  // the parser says why
    } else if (letter == '}' && --depth == 0) {
      return length;
    }
  }
  throw InputError(origin(), "this JSON record is cut short");
}

bool JsonRecords::next() {
  if (!skip_to_record()) return false;
  record_line_ = line_;
  const std::size_t length = record_length();
  Flattener flattener(*this);
  const char* const begin = buffer_.data() + at_;
  nlohmann::json::sax_parse(begin, begin + length, &flattener);
  at_ += length;
  return true;
}

}  // namespace splitsim
