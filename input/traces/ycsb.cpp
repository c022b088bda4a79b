// The writes of YCSB's core workload: its load, and then its run. Each field is a cell.
#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "input/limits.h"
#include "input/traces/formats.h"
#include "input/traces/names.h"
#include "input/traces/ycsb_choosers.h"

namespace splitsim {
namespace {

constexpr std::int64_t kMostOperations = 100'000'000'000;

class YcsbWorkload final : public TraceReader {
 public:
  explicit YcsbWorkload(const YcsbProperties& properties)
      : choose_length_(make_length_chooser(properties)),
        hashes_keys_(properties.word("insertorder", {"hashed", "ordered"}) == "hashed"),
        digits_(properties.integer("zeropadding", 1, 0, 1000)),
        writes_all_fields_(properties.word("writeallfields", {"false", "true"}) == "true"),
        updates_in_turn_(lower_case(properties.text("requestdistribution", "")) == "sequential") {
    if (!properties.text("workload", "CoreWorkload").ends_with("CoreWorkload"))
      properties.reject("workload", "splitsim has only YCSB's CoreWorkload");
    facts_.clock = TraceFacts::Clock::kOrder;
    facts_.rate = properties.number("target", 0, 0, limits::kWritesPerSecond);
    read_fields(properties);
    read_operations(properties);
    choose_record_ = make_record_chooser(properties, records_);
  }

  bool is_text() const override { return false; }

  bool read_block(TraceBlock& block) override {
    block.clear();
    while (!block.is_full() && operation_ < loads_ + runs_) {
      if (operation_ < loads_) {
        write(records_.first + operation_, true, block);
      } else if (skip_reads()) {
        const bool inserts = random_.uniform() * write_share_ < insert_share_;
        write(inserts ? ++latest_ : record_to_update(), inserts || writes_all_fields_, block);
      }
      ++operation_;
    }
    return !block.rows.empty();
  }

 private:
  void read_fields(const YcsbProperties& properties) {
    const std::string prefix = properties.text("fieldnameprefix", "field");
    const std::uint8_t family = TraceNames(facts_).family(properties.text("columnfamily", ""));
    fields_.resize(properties.integer("fieldcount", 10, 1, 100'000), TraceRow{.family = family});
    if (prefix.size() > limits::kNameBytes) properties.reject("fieldnameprefix", "it is too long");
    for (std::size_t i = 0; i < fields_.size(); ++i)
      fields_[i].set_qualifier(prefix + std::to_string(i));
  }

  void read_operations(const YcsbProperties& properties) {
    const auto share = [&](const char* name, double otherwise) {
      return properties.number(std::string(name) + "proportion", otherwise, 0, 1e9);
    };
    const double inserts = share("insert", 0);
    const double writes = inserts + share("update", 0.05) + share("readmodifywrite", 0);
    const double all = writes + share("read", 0.95) + share("scan", 0);
    insert_share_ = writes > 0 ? inserts / all : 0;
    write_share_ = writes > 0 ? writes / all : 0;

    // YCSB takes a count of 0 for no limit.
    const std::int64_t total = properties.integer("recordcount", 0, 0, kMostOperations);
    const std::int64_t operations = properties.integer("operationcount", 0, 0, kMostOperations);
    records_.total = total > 0 ? total : 2147483647;
    records_.first = properties.integer("insertstart", 0, 0, records_.total - 1);
    const std::int64_t rest = records_.total - records_.first;
    records_.count = properties.integer("insertcount", rest, 1, rest);
    records_.expected_inserts =
        static_cast<std::int64_t>(static_cast<double>(operations) * std::min(1.0, inserts));
    latest_ = records_.total - 1;

    const std::string phase = properties.word("phase", {"both", "load", "run"});
    loads_ = phase == "run" ? 0 : records_.count;
    runs_ = phase == "load" || write_share_ == 0 ? 0
            : operations > 0                     ? operations
                                                 : kMostOperations;
  }

  // False if the run ends before its next write.
  bool skip_reads() {
    if (write_share_ >= 1) return true;
    const double reads = random_.exponential() / -std::log1p(-write_share_);
    operation_ += static_cast<std::int64_t>(std::min(reads, static_cast<double>(runs_)));
    return operation_ < loads_ + runs_;
  }

  std::int64_t record_to_update() {
    if (!updates_in_turn_) return choose_record_(random_, latest_);
    const std::int64_t inserted = latest_ + 1 - records_.total;
    return records_.first + (operation_ - loads_ - inserted) % records_.count;
  }

  void write(std::int64_t record, bool all_fields, TraceBlock& block) {
    const auto number = static_cast<std::uint64_t>(record);
    key_.clear();
    fmt::format_to(std::back_inserter(key_), "user{:0{}}",
                   hashes_keys_ ? ycsb_hash(number) : number, digits_);
    const std::size_t first = all_fields ? 0 : random_.below(fields_.size());
    for (std::size_t i = first; i < (all_fields ? fields_.size() : first + 1); ++i) {
      TraceRow row = fields_[i];
      row.time = operation_ * kSecond;
      row.set_key({key_.data(), key_.size()});
      row.value_size = static_cast<std::uint32_t>(choose_length_(random_));
      row.continues_write = i > first;
      block.add(row);
    }
  }

  LengthChooser choose_length_;
  RecordChooser choose_record_;
  bool hashes_keys_;
  std::int64_t digits_;
  bool writes_all_fields_;
  bool updates_in_turn_;
  std::vector<TraceRow> fields_;
  YcsbRecords records_{};
  double insert_share_ = 0;
  double write_share_ = 0;
  std::int64_t loads_ = 0;
  std::int64_t runs_ = 0;

  Random random_;  // a trace is the same for every seed
  std::int64_t operation_ = 0;
  std::int64_t latest_ = 0;
  fmt::memory_buffer key_;
};

}  // namespace

std::unique_ptr<TraceReader> open_ycsb_workload(TraceInput& input) {
  if (!is_ycsb_workload(input.head)) return nullptr;
  const std::string text = read_text(input.spec.file, *input.bytes, limits::kLineBytes);
  return std::make_unique<YcsbWorkload>(YcsbProperties(text, input.spec));
}

}  // namespace splitsim
