#pragma once

// What an operator applies to carry out a plan.
#include "analysis/decisions/plan.h"

namespace splitsim {

inline const std::vector<std::string> kPlanFiles = {"apply.rb", "splits.txt", "schedule.tsv",
                                                    "splitter.rb", "hbase-site-fragment.xml"};

// One text for each of kPlanFiles. Those that the plan does not need do nothing, so that none of an
// earlier plan stays behind.
std::vector<std::string> plan_files(const Tuning& tuning);

// A comment that names the plan, and says if it misses the limits.
std::string heading_of(const Tuning& tuning, std::string_view comment_mark);

// The `create` or `alter` for HBase's shell. Empty if the plan needs neither.
std::string table_statement(const TableDescriptor& table, const Plan& plan);

// A literal that Ruby reads as these bytes, on one line.
std::string ruby_string(std::string_view text);

// As the shell's SPLITS_FILE. A space is \x20, as older shells strip the blanks around each line.
std::string to_splits_file(const std::vector<Key>& keys);

}  // namespace splitsim
