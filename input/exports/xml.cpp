// An hbase-site.xml, some of its properties, or a server's /conf.
#include <memory>
#include <optional>
#include <utility>

#include "input/exports/format.h"
#include "input/site_file.h"

namespace splitsim {
namespace {

class Xml final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    if (!origin_) {
      const std::string_view text = trim(line);
      is_fragment_ = text.starts_with("<property");
      if (!is_fragment_ && !text.starts_with("<?xml") && !text.starts_with("<configuration"))
        return false;
      origin_ = file().origin();
      // Messages keep the file's line numbers.
      file().gather(text_, std::string(static_cast<std::size_t>(file().line - 1), '\n'));
      if (is_fragment_) text_ += "<configuration>";
    }
    if (is_fragment_ && line.starts_with("```")) return false;
    file().gather(text_, line);
    text_ += '\n';
    // A prompt may follow on the same line, as /conf has no last line ending.
    constexpr std::string_view kEnd = "</configuration>";
    if (holds(line, kEnd) && !in_comment()) {
      text_.resize(text_.rfind(kEnd) + kEnd.size());
      is_fragment_ = false;
      finish();
    }
    return true;
  }

  void finish() override {
    if (!origin_) return;
    SeenSettings settings{*std::exchange(origin_, std::nullopt)};
    const std::string text = std::exchange(text_, "") + (is_fragment_ ? "</configuration>" : "");
    checked_ = 0;
    if (!holds(text, "<configuration") && !holds(text, "<property"))
      return file().report(settings.origin, "passed over: this XML has no <configuration>");
    std::vector<InputFile> included;
    settings.values = parse_site(text, file().file, included, settings.resources);
    file().exports.settings.push_back(std::move(settings));
  }

 private:
  bool in_comment() {
    const std::string_view fresh = std::string_view(text_).substr(checked_);
    const std::size_t open = fresh.rfind("<!--");
    if (checked_ == 0 || open != std::string_view::npos || holds(fresh, "-->"))
      commented_ = open != std::string_view::npos && !holds(fresh.substr(open), "-->");
    checked_ = text_.size();
    return commented_;
  }

  std::optional<Origin> origin_;
  std::string text_;
  bool is_fragment_ = false;
  std::size_t checked_ = 0;
  bool commented_ = false;
};

}  // namespace

std::unique_ptr<Format> xml_format(ExportFile& file) { return std::make_unique<Xml>(file); }

}  // namespace splitsim
