// report.html: the findings as plain markup, and the data and scripts for the charts below them.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <span>
#include <sstream>

#include "analysis/output/embedded.h"
#include "analysis/output/findings.h"
#include "analysis/output/formats.h"
#include "analysis/output/report_data.h"
#include "analysis/output/verdicts.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Passage> passages;
  std::string caption;
  Grid grid;  // may be empty
};

pugi::xml_node add(pugi::xml_node parent, const char* element, const std::string& text) {
  pugi::xml_node node = parent.append_child(element);
  node.text() = for_terminal(text).c_str();
  return node;
}

std::string markup_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(
      text, "",
      pugi::format_no_declaration | pugi::format_no_empty_element_tags | pugi::format_raw);
  return text.str();
}

// The first passage is open, and so are the others if they are few.
void add_passages(pugi::xml_node body, std::vector<Passage> passages) {
  std::erase_if(passages, [](const Passage& passage) { return passage.findings.empty(); });
  for (const Passage& passage : passages) {
    pugi::xml_node details = body.append_child("details");
    if (&passage == passages.data() || passage.title == "Warnings" || passages.size() <= 5)
      details.append_attribute("open");
    add(details, "summary", passage.title);
    pugi::xml_node list = details.append_child("dl");
    for (const Finding& finding : passage.findings) {
      add(list, "dt", finding.topic);
      add(list, "dd", finding.text);
    }
  }
}

void add_grid(pugi::xml_node body, const Page& page) {
  pugi::xml_node details = body.append_child("details");
  add(details, "summary", "The figures");
  add(details, "p", page.caption);
  pugi::xml_node table = details.append_child("table");
  for (const auto& cells : page.grid) {
    pugi::xml_node row = table.append_child("tr");
    if (cells[0].starts_with(' ')) row.append_attribute("class") = "minor";
    for (const std::string& cell : cells)
      add(row, &cells == page.grid.data() || &cell == cells.data() ? "th" : "td", cell);
  }
}

std::string to_html(Page page, const Comparison& comparison, std::size_t shown_first = 0) {
  constexpr std::size_t kMostWarnings = 50;
  Passage& warnings = page.passages.emplace_back(Passage{"Warnings"});
  for (const std::string& warning :
       std::span(comparison.warnings).first(std::min(kMostWarnings, comparison.warnings.size())))
    warnings.findings.push_back({"", warning});

  pugi::xml_document head;
  add(head, "title", page.title);
  pugi::xml_document body;
  add(body, "h1", page.title);
  add(body, "p", page.subtitle);
  add_passages(body, page.passages);
  if (!page.grid.empty()) add_grid(body, page);

  // Inside a script element, only '<' can end the data early.
  std::string data;
  for (const char letter : report_data(comparison, shown_first))
    letter == '<' ? data += "\\u003c" : data += letter;
  std::string scripts;
  for (const char* name :
       {"dygraph.min.js", "words.js", "charts.js", "maps.js", "course.js", "sizes.js", "report.js"})
    scripts += fmt::format("<script>{}\n</script>\n", embedded_file(name));
  return fill_template("report.html", {{"title", markup_of(head)},
                                       {"style", std::string(embedded_file("report.css"))},
                                       {"findings", markup_of(body)},
                                       {"data", data},
                                       {"scripts", scripts}});
}

}  // namespace

std::string to_report(const Study& study, const Comparison& seeds) {
  const RunResult& run = study.runs[0];
  Page page{study.scenario_name,
            fmt::format("{} on {}, simulated by splitsim.", print_duration(study.duration),
                        counted(run.servers, "server")),
            {{fmt::format("What happened with seed {}", run.seed), findings_of(run)}}};
  if (study.runs.size() > 1) {
    page.caption = caption_of(seeds);
    page.grid = grid_of(seeds);
  }
  return to_html(std::move(page), seeds);
}

std::string to_report(const Comparison& comparison) {
  const Study& first = comparison.variants[0].first_run;
  return to_html({first.scenario_name,
                  fmt::format("{} on the same {}, compared by splitsim.",
                              counted(static_cast<double>(comparison.variants.size()), "variant"),
                              counted(comparison.seeds, "seed")),
                  passages_of(comparison), caption_of(comparison), grid_of(comparison)},
                 comparison);
}

std::string to_report(const Tuning& tuning) {
  return to_html({tuning.scenario_name, "Tuned by splitsim.", passages_of(tuning),
                  "Medians on the seeds that confirmed the plans.", grid_of(tuning)},
                 tuning.comparison, tuning.chosen);
}

}  // namespace splitsim
