#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace splitsim {

// A priority queue that serves equal items in the order that Java's does: after the first, mostly
// the newest. `a < b` says that `a` comes strictly before `b`.
template <class Item>
class JavaHeap {
 public:
  bool empty() const { return items_.empty(); }
  std::size_t size() const { return items_.size(); }
  const std::vector<Item>& items() const { return items_; }

  void push(const Item& item) {
    std::size_t place = items_.size();
    items_.push_back(item);
    for (; place > 0 && item < items_[(place - 1) / 2]; place = (place - 1) / 2)
      items_[place] = items_[(place - 1) / 2];
    items_[place] = item;
  }

  Item pop() {
    Item first = std::move(items_.front());
    const Item last = items_.back();
    items_.pop_back();
    if (items_.empty()) return first;
    std::size_t place = 0;
    for (std::size_t child = 1; child < items_.size(); child = 2 * place + 1) {
      if (child + 1 < items_.size() && items_[child + 1] < items_[child]) ++child;
      if (!(items_[child] < last)) break;
      items_[std::exchange(place, child)] = items_[child];
    }
    items_[place] = last;
    return first;
  }

 private:
  std::vector<Item> items_;
};

}  // namespace splitsim
