// An hbase-site.xml that `check --site` tries above the scenarios' own settings.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/study.h"
#include "cli/running/model.h"

namespace splitsim {

class CandidateSite {
 public:
  explicit CandidateSite(const std::string& path);

  // Only --set stays above it.
  void apply_to(Scenario& scenario) const;

  // A line for each effective setting that differs, or that would but for a table's attribute.
  std::vector<std::string> note_changes(const Model& before, const Model& after);
  // Throws if some change was masked wherever it was noted.
  void refuse_masked_changes() const;

  // A line for each table whose maximum size changed unnoticed. Throws if nothing was written.
  static std::vector<std::string> review(const Model& before, const Model& after,
                                         const Study& study);

 private:
  struct Reach {
    bool takes_effect = false;
    std::string masked_by;
  };

  std::vector<InputFile> files_;
  Properties properties_;
  std::map<std::string, Reach> reach_;  // by setting
};

}  // namespace splitsim
