// Rows stay in their lane while their region goes to a server of another. This moves them after it.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <vector>

#include "sim/server/region_server.h"
#include "workloads/replay/region_map.h"

namespace splitsim {

inline auto in_lane(std::size_t lane) {
  return [lane](int server) { return lane_of_server(server) == lane; };
}

// Takes the rows of [begin, end) out of `list` whose regions have gone to a server for which they
// may not `stay`. They are given by that server's index, in their order.
template <class List, class Iterator, class Stay>
auto take_strays(List& list, Iterator begin, Iterator end, Stay stay) {
  std::map<int, std::vector<typename List::value_type>> strays;
  Iterator kept = begin;
  for (Iterator row = begin; row != end; ++row) {
    // An open tab shows that its region is still there, and is nearer than the region.
    if (row->tabs->part == nullptr && follow_heirs(*row) && !stay(row->region->server->index())) {
      strays[row->region->server->index()].push_back(std::move(*row));
      continue;
    }
    if (kept != row) *kept = std::move(*row);
    ++kept;
  }
  list.erase(kept, end);
  return strays;
}

// Both are sorted by `order`, and the list stays so.
template <class List, class Row, class Order>
void merge_strays(List& list, std::vector<Row>& strays, Order order) {
  const auto later = std::ranges::upper_bound(list, std::invoke(order, strays.back()), {}, order);
  const auto place = list.insert(later, std::make_move_iterator(strays.begin()),
                                 std::make_move_iterator(strays.end()));
  std::ranges::inplace_merge(list.begin(), place, place + std::ssize(strays), {}, order);
}

}  // namespace splitsim
