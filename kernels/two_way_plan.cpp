#include "cometune/kernels/two_way_plan.hpp"

#include <array>
#include <optional>
#include <utility>

#include "cometune/base/error.hpp"

namespace cometune::kernels {
namespace {

class TwoWayPlan final : public Plan {
 public:
  TwoWayPlan(Request request, PassMaker make_pass, void (*select_device)(const Device&))
      : request_(std::move(request)), make_pass_(std::move(make_pass)), select_(select_device) {
    prepared(request_.direction());
  }

  void update_matrices(const void* matrices, Stream stream) override {
    matrices_ = matrices;
    for (Way& way : ways_) {
      way.is_current = false;
    }
    current(request_.direction(), stream);
  }

  void apply(const void* x, void* y, Scalars scalars, Stream stream) override {
    current(Direction::forward, stream).apply(x, y, scalars, stream);
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream stream) override {
    current(Direction::transposed, stream).apply(y, x, scalars, stream);
  }

  void prepare_transposed() override {
    prepared(Direction::forward);
    prepared(Direction::transposed);
  }

  std::size_t bytes() const override {
    std::size_t total = 0;
    for (const Way& way : ways_) {
      total += way.pass ? way.pass->bytes() : 0;
    }
    return total;
  }

 private:
  struct Way {
    std::unique_ptr<Pass> pass;
    bool is_current = false;  ///< it has seen the newest matrices
  };

  Way& prepared(Direction direction) {
    if (select_ != nullptr) {
      select_(request_.device());
    }
    Way& way = ways_[direction == Direction::forward ? 0 : 1];
    if (!way.pass) {
      way.pass = make_pass_(request_, direction);
    }
    return way;
  }

  Pass& current(Direction direction, Stream stream) {
    if (!matrices_) {
      throw InputError("the plan has no matrices yet: call update_matrices before applying it");
    }
    Way& way = prepared(direction);
    if (!way.is_current) {
      way.pass->update(*matrices_, stream);
      way.is_current = true;
    }
    return *way.pass;
  }

  Request request_;
  PassMaker make_pass_;
  void (*select_)(const Device&);
  std::optional<const void*> matrices_;
  std::array<Way, 2> ways_;
};

}  // namespace

std::unique_ptr<Plan> make_two_way_plan(const Request& request, PassMaker make_pass,
                                        void (*select_device)(const Device&)) {
  return std::make_unique<TwoWayPlan>(request, std::move(make_pass), select_device);
}

}  // namespace cometune::kernels
