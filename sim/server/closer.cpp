#include "sim/server/closer.h"

#include "sim/server/region_server.h"

namespace splitsim {

Closer::Closer(RegionServer& server)
    : server_(server), idle_threads_(server.settings().close_threads) {}

// The first order starts the Master's dispatch timer, and later ones ride along.
void Closer::close(Region& region, std::function<void()> done, Time delay) {
  region.state = RegionState::kOrderedToClose;
  server_.begin_transition(region);
  if (orders_arrive_ < server_.now())
    orders_arrive_ = server_.now() + server_.settings().dispatch_delay;
  server_.at(orders_arrive_ + delay, [this, order = Order{&region, std::move(done)}] {
    waiting_.push_back(order);
    dispatch();
  });
}

void Closer::dispatch() {
  while (idle_threads_ > 0 && !waiting_.empty()) {
    const Order order = std::move(waiting_.front());
    waiting_.pop_front();
    --idle_threads_;
    if (!order.region->crashed) order.region->state = RegionState::kDraining;
    server_.compactor().abort(*order.region);
    drain(order);
  }
}

void Closer::drain(const Order& order) {
  Region& region = *order.region;
  if (region.crashed) return finish(order);
  if (region.flush.running || region.running_compactions > 0) {
    region.when_idle.emplace_back([this, order] { drain(order); });
    return;
  }
  server_.intake().settle(region);
  double data_bytes = 0;
  for (const Store& store : region.stores) data_bytes += store.memstore.data_bytes;
  if (data_bytes > region.settings().preclose_flush_bytes) {
    server_.flusher().flush_directly(region, FlushTrigger::kClose,
                                     [this, order] { go_offline(order); });
  } else {
    go_offline(order);
  }
}

void Closer::go_offline(const Order& order) {
  if (order.region->crashed) return finish(order);
  server_.stop_serving(*order.region);
  server_.flusher().flush_directly(*order.region, FlushTrigger::kClose, [this, order] {
    if (!order.region->crashed) server_.take_offline(*order.region);
    finish(order);
  });
}

void Closer::finish(const Order& order) {
  order.done();
  ++idle_threads_;
  server_.at(server_.now(), [this] { dispatch(); });
}

}  // namespace splitsim
