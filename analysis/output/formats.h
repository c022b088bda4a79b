#pragma once

// Each result in each form. Equal results give equal bytes.
#include <optional>
#include <string>
#include <vector>

namespace splitsim {

struct Backtest;
struct Comparison;
struct Story;
struct Study;
struct Tuning;

// The version of the JSON, events.csv and run.h5. Adding a field does not change it.
constexpr int kFormatVersion = 1;

inline const std::vector<std::string> kResultFiles = {"summary.json", "events.csv", "run.h5",
                                                      "report.html"};

std::string to_terminal_text(const Study& study);
std::string to_json(const Study& study);
std::string to_events_csv(const Study& study);
std::string to_hdf5(const Study& study);
// `seeds` has the study as its only variant.
std::string to_report(const Study& study, const Comparison& seeds);

std::string to_terminal_text(const Comparison& comparison);
std::string to_json(const Comparison& comparison);
// These two hold each variant's first run.
std::string to_events_csv(const Comparison& comparison);
std::string to_hdf5(const Comparison& comparison);
std::string to_report(const Comparison& comparison);

std::string to_terminal_text(const Story& story, bool in_full);
std::string to_json(const Story& story);

// `folder` is where its files were written, if they were.
std::string to_terminal_text(const Tuning& tuning, const std::optional<std::string>& folder);
std::string to_json(const Tuning& tuning);
std::string to_report(const Tuning& tuning);

std::string to_terminal_text(const Backtest& backtest);
std::string to_json(const Backtest& backtest);

}  // namespace splitsim
