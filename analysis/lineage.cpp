#include "analysis/lineage.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <map>
#include <unordered_map>

namespace splitsim {
namespace {

// An edge leads from a region to one that it replaced, and carries the event.
using Ancestry = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS,
                                       boost::no_property, const Event*>;
using Vertex = Ancestry::vertex_descriptor;
using Edge = Ancestry::edge_descriptor;

struct IsRecent {
  const Ancestry* ancestry = nullptr;
  Time since = 0;

  bool operator()(Edge edge) const { return (*ancestry)[edge]->time >= since; }
};

struct SplitCollector : boost::default_bfs_visitor {
  std::vector<const Event*>* splits;

  template <class Graph>
  void examine_edge(Edge edge, const Graph& graph) const {
    if (graph[edge]->kind == EventKind::kSplit) splits->push_back(graph[edge]);
  }
};

}  // namespace

struct Lineage::Graph {
  Ancestry ancestry;
  std::unordered_map<const RegionInfo*, Vertex> vertices;

  Vertex vertex_for(const RegionRef& region) {
    const auto [place, added] = vertices.try_emplace(region.get());
    if (added) place->second = boost::add_vertex(ancestry);
    return place->second;
  }
};

Lineage::Lineage(const std::vector<Event>& events) : graph_(std::make_unique<Graph>()) {
  for (const Event& event : events) {
    const bool split = event.kind == EventKind::kSplit;
    if (!split && event.kind != EventKind::kMerge) continue;
    const Vertex whole = graph_->vertex_for(event.region);
    for (const RegionRef& region : event.related) {
      const Vertex piece = graph_->vertex_for(region);
      boost::add_edge(split ? piece : whole, split ? whole : piece, &event, graph_->ancestry);
    }
  }
}

Lineage::~Lineage() = default;

const Event* Lineage::origin_of(const RegionInfo* region) const {
  const auto found = graph_->vertices.find(region);
  if (found == graph_->vertices.end() || boost::out_degree(found->second, graph_->ancestry) == 0)
    return nullptr;
  return graph_->ancestry[*boost::out_edges(found->second, graph_->ancestry).first];
}

std::vector<const Event*> Lineage::ancestral_splits(std::span<const RegionRef> regions,
                                                    Time since) const {
  std::vector<Vertex> starts;
  for (const RegionRef& region : regions) {
    if (const auto found = graph_->vertices.find(region.get()); found != graph_->vertices.end())
      starts.push_back(found->second);
  }
  std::vector<const Event*> splits;
  std::map<Vertex, boost::default_color_type> colors;
  boost::queue<Vertex> queue;
  boost::breadth_first_visit(
      boost::make_filtered_graph(graph_->ancestry, IsRecent{&graph_->ancestry, since}),
      starts.begin(), starts.end(), queue, SplitCollector{{}, &splits},
      boost::make_assoc_property_map(colors));
  std::ranges::sort(splits);
  splits.erase(std::unique(splits.begin(), splits.end()), splits.end());
  return splits;
}

}  // namespace splitsim
