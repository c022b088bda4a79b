// HBase's RegionSplitter -r, which halves each region's keys, with a limit on unfinished splits.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "policies/operations/admin.h"
#include "policies/presplit.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

class RollingSplit : public std::enable_shared_from_this<RollingSplit> {
 public:
  explicit RollingSplit(const Admin& admin)
      : admin_(admin),
        limit_(std::max<std::size_t>(admin.master().destinations().size() / 2,
                                     admin.action().outstanding)) {}

  void start() {
    std::vector<Region*> regions = admin_.regions();
    Random(admin_.cluster().spec().seed).fork("rolling split").shuffle(regions);
    for (const Region* region : regions) {
      const auto middle = arithmetic_middle(admin_.action().algorithm, region->range());
      if (!middle)
        return admin_.report_refusal(
            {"not_a_number", fmt::format("the keys {} are not {} numbers",
                                         print_range(region->range()), admin_.action().algorithm)},
            region);
      left_[region->server->index()].push_back({region->range().start, *middle});
    }
    go_on();
  }

 private:
  struct Cut {
    Key start;
    Key middle;
  };

  Region& holder(const Key& key) const {
    return admin_.cluster().region_holding(admin_.action().table, key);
  }

  // The tool looks in the daughters' folders, so references count until they are archived.
  bool is_finished(const Cut& cut) const {
    const Time now = admin_.cluster().now();
    return holder(cut.middle).range().start == cut.middle &&
           !holder(cut.middle).has_references(now) && !holder(cut.start).has_references(now);
  }

  void go_on() {
    constexpr Time kSleep = 30 * kSecond;
    Cluster& cluster = admin_.cluster();
    const std::optional<Cut> cut = outstanding_.size() < limit_ ? take_next() : std::nullopt;
    if (cut) return ask_for(*cut);
    if (outstanding_.empty()) return admin_.report_done("split " + counted(asked_, "region"));
    const bool any_finished =
        std::erase_if(outstanding_, [this](const Cut& each) { return is_finished(each); }) > 0;
    cluster.at(cluster.now() + (any_finished ? 0 : kSleep),
               [self = shared_from_this()] { self->go_on(); });
  }

  // Each round takes one region from every server, from the one with fewest of the table's up.
  std::optional<Cut> take_next() {
    while (!left_.empty()) {
      if (round_.empty()) begin_round();
      const int server = round_.front();
      round_.pop_front();
      for (auto found = left_.find(server); found != left_.end(); found = left_.find(server)) {
        const Cut cut = found->second.back();
        found->second.pop_back();
        if (found->second.empty()) left_.erase(found);
        const Region& region = holder(cut.middle);
        if (region.range().start == cut.middle) continue;
        if (region.server->index() == server || region.range().start != cut.start) return cut;
        left_[region.server->index()].push_back(cut);
      }
    }
    return std::nullopt;
  }

  void begin_round() {
    for (const auto& [server, cuts] : left_) round_.push_back(server);
    std::ranges::stable_sort(round_, {}, [this](int server) {
      return admin_.cluster()
          .caught_up(*admin_.cluster().servers()[server])
          .hosted_tables()
          .at(admin_.action().table)
          .tally.regions;
    });
  }

  void ask_for(const Cut& cut) {
    Region& region = holder(cut.middle);
    if (!region.range().start.empty() && region.range().start != cut.start) {
      return admin_.report_refusal(
          {"region_changed", "a region had split by itself meanwhile, which ended the run after " +
                                 counted(asked_, "split")},
          &region);
    }
    admin_.master().force_split(
        region,
        {.key = cut.middle,
         .motive = admin_.motive(),
         .answered = [self = shared_from_this(), cut,
                      &region](const std::optional<Refusal>& refusal) {
           if (refusal)
             return self->admin_.report_refusal(
                 {refusal->cause, fmt::format("{}; that ended the run after {}", refusal->reason,
                                              counted(self->asked_, "split"))},
                 &region);
           ++self->asked_;
           self->outstanding_.push_back(cut);
           self->admin_.cluster().at(self->admin_.cluster().now(), [self] { self->go_on(); });
         }});
  }

  Admin admin_;
  std::size_t limit_;
  std::map<int, std::vector<Cut>> left_;  // by server
  std::deque<int> round_;
  std::vector<Cut> outstanding_;
  double asked_ = 0;
};

}  // namespace

void roll_splits(const Admin& admin) { std::make_shared<RollingSplit>(admin)->start(); }

}  // namespace splitsim
