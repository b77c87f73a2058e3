#include "cometune/kernels/user/user_variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "cometune/kernels/user/batching.hpp"
#include "cometune/kernels/user/launch_shape.hpp"
#include "cometune/kernels/user/user_plan.hpp"

namespace cometune::kernels::user {
namespace {

/// Each takes a compilation, and all must end before a search calls the candidate hung.
constexpr std::size_t most_compiled_sizes = 64;

/// Keeps what was worked out for the latest request, about which a search asks for each setting.
template <class Result>
class Memo {
 public:
  std::shared_ptr<const Result> get(const Request& request, Result (*make)(const Request&)) const {
    const std::lock_guard lock(mutex_);
    if (work_.lock() != request.shared_work()) {
      result_ = std::make_shared<const Result>(make(request));
      work_ = request.shared_work();
    }
    return result_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::weak_ptr<const Work> work_;
  mutable std::shared_ptr<const Result> result_;
};

double seconds_of_our_default(const Request& request) {
  const Candidate ours = default_candidate(request);
  return ours.variant->predicted_seconds(request, ours.settings);
}

class UserVariant final : public Variant {
 public:
  explicit UserVariant(KernelFile file) : file_(std::make_shared<KernelFile>(std::move(file))) {}

  VariantInfo info() const override {
    return {.name = description().name,
            .device = description().device,
            .summary = description().summary,
            .file = file_->path.string(),
            .digest = file_->digest};
  }

  bool is_trusted(const Task& /*task*/) const override { return false; }

  std::vector<Knob> knobs(const Request& /*request*/) const override { return description().knobs; }

  /// The first combination of the values, as they are listed, that meets the limits.
  Settings default_settings(const Request& request) const override {
    Settings settings;
    for (std::size_t combination = 0;; ++combination) {
      std::size_t rest = combination;
      for (const Knob& knob : description().knobs) {
        settings[knob.name] = knob.values[rest % knob.values.size()];
        rest /= knob.values.size();
      }
      // After the last combination comes the first again.
      if (rest > 0 || objection(request, settings).empty()) {
        return settings;
      }
    }
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    const Workload& workload = request.workload();
    if (workload.by_pointers) {
      return "a user's kernel takes no arrays of pointers";
    }
    if (std::ranges::count(description().numbers, workload.numbers) == 0) {
      return fmt::format("its 'numbers' do not include {}",
                         numbers_names[static_cast<int>(workload.numbers)]);
    }
    try {
      require_limits(request, settings);
    } catch (const InputError& error) {
      return error.what();
    }
    return {};
  }

  /// Nothing is known of it, so a search should find it as promising as our own first choice.
  double predicted_seconds(const Request& request, const Settings& /*settings*/) const override {
    return *seconds_.get(request, seconds_of_our_default);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_user_plan(file_, request, settings);
  }

 private:
  const Description& description() const { return file_->description; }

  void require_limits(const Request& request, const Settings& settings) const {
    const auto batches = batches_.get(request, batches_for);
    std::set<std::vector<std::int64_t>> compilations;
    for (const DirectedBatch& batch : *batches) {
      const std::vector<std::int64_t> values = description().values_for(request, batch, settings);
      for (const Formula& limit : description().limits) {
        if (limit.evaluate(values)[0] == 0) {
          throw InputError(fmt::format("'{}' does not hold for matrices of {} x {}",
                                       limit.line.text, batch.outputs, batch.terms));
        }
      }
      if (file_->form == Form::cuda_source) {
        launch_shape(description(), values, request.device().info());
        compilations.emplace(values.begin(), values.begin() + compiled_sizes);
      }
      if (compilations.size() > most_compiled_sizes) {
        throw InputError(fmt::format(
            "a source is compiled for at most {} sizes of matrix; a shared object takes any number",
            most_compiled_sizes));
      }
    }
  }

  std::shared_ptr<const KernelFile> file_;
  Memo<std::vector<DirectedBatch>> batches_;
  Memo<double> seconds_;
};

}  // namespace

std::shared_ptr<const Variant> make_user_variant(KernelFile file) {
  return std::make_shared<UserVariant>(std::move(file));
}

}  // namespace cometune::kernels::user
