#include "analysis/output/junit.h"

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "sim/base/text.h"

namespace splitsim {

std::string to_junit(const std::vector<CheckedScenario>& scenarios) {
  // XML has no way to hold a control character.
  const auto set = [](pugi::xml_node node, const char* name, const std::string& text) {
    node.append_attribute(name) = for_terminal(text).c_str();
  };
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  for (const CheckedScenario& scenario : scenarios) {
    pugi::xml_node suite = suites.append_child("testsuite");
    set(suite, "name", scenario.path);
    suite.append_attribute("tests") = scenario.verdicts.size();
    suite.append_attribute("failures") =
        std::ranges::count(scenario.verdicts, false, &Verdict::holds);
    for (const Verdict& verdict : scenario.verdicts) {
      pugi::xml_node test = suite.append_child("testcase");
      set(test, "classname", scenario.path);
      set(test, "name", verdict.name);
      if (!verdict.holds) set(test.append_child("failure"), "message", verdict.text);
    }
  }
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace splitsim
