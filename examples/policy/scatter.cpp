// Each region draws its threshold between a share of the table's maximum and all of it, so that
// the splits of regions which grow alike are spread over a longer time.
#include <splitsim/plugin.h>

#include <memory>

using namespace splitsim;

class Scatter final : public SplitPolicy {
 public:
  Scatter(double maximum, double share) : maximum_(maximum), share_(share) {}

  std::int64_t threshold(int /*table_regions_on_server*/) const override {
    return static_cast<std::int64_t>(share_ * maximum_);
  }
  std::string explain(int /*table_regions_on_server*/) const override {
    return "the scatter policy drew " + print_percent(share_) + " of " + print_bytes(maximum_);
  }

 private:
  double maximum_;
  double share_;
};

SplitPolicyFactory configure(const PolicyContext& context) {
  constexpr Setting kLeast{"scatter.least.share", "0.5", "The lowest share that a region draws."};
  const double least = context.reader.real(kLeast);
  if (!(least > 0 && least <= 1)) context.reader.reject(kLeast.name, "expected above 0, up to 1");
  const double maximum = std::min(1e18, static_cast<double>(context.table.max_file_size.bytes));
  return [=](Random& random) {
    return std::make_unique<Scatter>(maximum, least + (1 - least) * random.uniform());
  };
}

const PolicyEntry kScatter = {"scatter", "ScatterSplitPolicy",
                              "Splits above a random share of the maximum.", configure};
SPLITSIM_PLUGIN(&kScatter);
