// `hbase hfile -m`, of one file or of several.
#include <memory>
#include <optional>

#include "input/exports/format.h"
#include "input/exports/store_path.h"

namespace splitsim {
namespace {

class HFile final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    if (!trim(line).starts_with("reader=")) return false;
    finish();
    origin_ = file().origin();
    resume(line);
    return true;
  }

  void resume(std::string_view line) override {
    if (origin_) file().gather(text_, trim(line));
  }

  void finish() override {
    constexpr double kLengthFields = 8;
    if (!origin_) return;
    const auto field = [this](std::string_view name) { return leading_amount(after(text_, name)); };
    const auto path = parse_store_path(before(after(text_, "reader="), ","));
    const auto key = field("avgKeyLen=");
    const auto value = field("avgValueLen=");
    const auto cells = field("entries=");
    const auto bytes = field("length=");
    if (!path) {
      file().report(*origin_, "passed over: this HFile's path does not show its table");
    } else if (!key || !value || !cells || !bytes) {
      file().report(*origin_, "passed over: this output of hbase hfile -m is cut short");
    } else if (*cells > 0) {
      SeenHFile hfile{table_name(path->name_space, path->table),
                      std::string(before(path->rest, "/")), *bytes, *cells,
                      *key + *value + kLengthFields};
      std::string_view row = before(after(text_, "firstKey="), "/" + hfile.family + ":");
      if (row.starts_with("Optional[")) row = after(row, "[");
      if (const auto parsed = parse_key(row); parsed && static_cast<double>(parsed->size()) < *key)
        hfile.row_bytes = static_cast<double>(parsed->size());
      file().exports.hfiles.push_back(std::move(hfile));
    }
    origin_.reset();
    text_.clear();
  }

 private:
  std::optional<Origin> origin_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Format> hfile_format(ExportFile& file) { return std::make_unique<HFile>(file); }

}  // namespace splitsim
