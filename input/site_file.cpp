#include "input/site_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "input/limits.h"
#include "input/text/words.h"

namespace splitsim {
namespace {

std::string_view local_name(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

// A child element's text, or else the attribute of that name.
std::string field_of(const pugi::xml_node& property, const char* name) {
  std::string text;
  for (const pugi::xml_node piece : property.child(name).children()) text += piece.value();
  return text.empty() ? property.attribute(name).value() : text;
}

class Source {
 public:
  explicit Source(const InputFile& file)
      : Source(file, read_text(file, limits::kSettingsFileBytes)) {}
  Source(const InputFile& file, std::string_view text) : file_(file) {
    const char ending = line_end_of(text);
    for (std::size_t at = text.find(ending); at != std::string::npos;
         at = text.find(ending, at + 1)) {
      line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
    }
    const pugi::xml_parse_result result = document_.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
    size_ = text.size();
    if (!result)
      throw InputError(at(result.offset),
                       std::string("this is not valid XML: ") + result.description());
  }

  const InputFile& file() const { return file_; }
  std::size_t size() const { return size_; }
  pugi::xml_node root() const { return document_.document_element(); }
  Origin at(std::ptrdiff_t offset) const {
    return file_.at(1 + (std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()));
  }
  Origin at(const pugi::xml_node& node) const { return at(node.offset_debug()); }

 private:
  InputFile file_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
  std::size_t size_;
};

class SiteReader {
 public:
  explicit SiteReader(std::vector<InputFile>& files_read) : files_read_(files_read) {}

  std::map<std::string, std::string, std::less<>> resources;

  Properties read(const Source& source) {
    if (local_name(source.root()) != "configuration") {
      throw InputError(
          source.at(source.root()),
          fmt::format("expected <configuration>, and found <{}>", source.root().name()));
    }
    visit(source, source.root(), 0);
    return std::move(properties_);
  }

 private:
  void visit(const Source& source, const pugi::xml_node& element, std::size_t depth) {
    if (depth > limits::kNesting) {
      throw InputError(
          source.at(element),
          fmt::format("elements and includes may nest at most {} deep; does a file include itself?",
                      limits::kNesting));
    }
    const std::string_view name = local_name(element);
    if (name == "property") return define(source, element);
    if (name == "include") return include(source, element, depth);
    for (const pugi::xml_node child : element.children()) {
      if (child.type() == pugi::node_element) visit(source, child, depth + 1);
    }
  }

  void define(const Source& source, const pugi::xml_node& property) {
    const std::string name(trim(field_of(property, "name")));
    const std::string value = field_of(property, "value");
    if (name.empty() || final_.contains(name)) return;
    const pugi::xml_node value_element = property.child("value");
    if (!value.empty())
      properties_[name] = {value, source.at(value_element.empty() ? property : value_element)};
    for (const pugi::xml_node resource : property.children("source"))
      resources[name] = resource.child_value();
    if (field_of(property, "final") == "true") final_.insert(name);
  }

  void include(const Source& source, const pugi::xml_node& element, std::size_t depth) {
    std::string_view href = element.attribute("href").value();
    if (href.starts_with("file:")) href.remove_prefix(href.starts_with("file://") ? 7 : 5);
    if (href.find("://") != std::string_view::npos)
      throw InputError(source.at(element),
                       "only local files can be included, and not " + in_quotes(href));
    if (++includes_ > limits::kIncludes)
      throw InputError(source.at(element),
                       fmt::format("there may be at most {} includes", limits::kIncludes));
    const std::filesystem::path path =
        std::filesystem::absolute(source.file().path).parent_path() / href;
    std::error_code ignored;
    const pugi::xml_node fallback = element.find_child(
        [](const pugi::xml_node& child) { return local_name(child) == "fallback"; });
    if (!std::filesystem::is_regular_file(path, ignored)) {
      if (fallback.empty())
        throw InputError(source.at(element), "cannot find the included file " + in_quotes(href));
      return visit(source, fallback, depth + 1);
    }
    const Source included(files_read_.emplace_back(InputFile{path.string(), source.at(element)}));
    if ((included_bytes_ += included.size()) > limits::kSettingsFileBytes) {
      throw InputError(source.at(element),
                       "the included files may hold at most " +
                           print_bytes(static_cast<double>(limits::kSettingsFileBytes)) +
                           " in all");
    }
    visit(included, included.root(), depth + 1);
  }

  std::vector<InputFile>& files_read_;
  Properties properties_;
  std::set<std::string> final_;
  int includes_ = 0;
  std::size_t included_bytes_ = 0;
};

}  // namespace

Properties read_site_file(const InputFile& file, std::vector<InputFile>& files_read) {
  return SiteReader(files_read).read(Source(file));
}

Properties parse_site(std::string_view text, const InputFile& file,
                      std::vector<InputFile>& files_read,
                      std::map<std::string, std::string, std::less<>>& resources) {
  SiteReader reader(files_read);
  Properties properties = reader.read(Source(file, text));
  resources = std::move(reader.resources);
  return properties;
}

}  // namespace splitsim
