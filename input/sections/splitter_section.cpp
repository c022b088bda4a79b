#include "input/limits.h"
#include "input/sections/scenario_sections.h"

namespace splitsim {

SplitterSpec read_splitter(Section section) {
  SplitterSpec splitter{
      .threshold =
          section
              .value("threshold", "6GB", "It splits regions whose size in whole MB is above this.")
              .size(0),
      .budget = static_cast<int>(section
                                     .value("budget", "4",
                                            "The most regions that one run asks to split, the "
                                            "largest first. A refusal counts.")
                                     .integer(1, limits::kRegions)),
      .every = section.value("every", "20min", "From one run to the next, and until the first.")
                   .duration(100 * kMillisecond)};
  if (const auto most = section.optional("budget_per_server", "The most of them on one server."))
    splitter.budget_per_server = static_cast<int>(most->integer(1, limits::kRegions));
  if (const auto hours = section.optional(
          "hours", "`[from, to]`: it runs only from the first hour of the day up to the second.")) {
    const std::vector<Value> ends = hours->list();
    if (ends.size() != 2) hours->reject("expected two hours, as in [22, 6]");
    splitter.hours = {static_cast<int>(ends[0].integer(0, 24)) % 24,
                      static_cast<int>(ends[1].integer(0, 24)) % 24};
  }
  if (const auto queue = section.optional("max_compaction_queue",
                                          "It passes over servers with a longer compaction queue."))
    splitter.longest_queue = static_cast<int>(queue->integer(0, limits::kRegions));
  splitter.pauses_balancer =
      section.value("pause_balancer", "false", "Turn the balancer off while a run splits.").flag();
  if (const auto share = section.optional("hot_share",
                                          "It first splits regions with this share of their "
                                          "table's writes, at the key that halves those writes."))
    splitter.hot_share = share->number(1e-6, 1);
  if (const auto until = section.optional("until", "It does not run after this time."))
    splitter.until = until->duration();
  section.finish();
  return splitter;
}

}  // namespace splitsim
