#include <algorithm>
#include <limits>
#include <optional>

#include "cometune/kernels/cuda/batch/launches.hpp"
#include "cometune/kernels/cuda/gpu_plan.hpp"
#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/side_streams.hpp"
#include "cometune/kernels/cuda/workspace.hpp"

namespace cometune::kernels::cuda {
namespace batch {
namespace {

/// So many launches at once hide the ends of each.
constexpr std::size_t most_streams = 4;

constexpr std::size_t most_partial_bytes = 64 << 20;

std::vector<Job> jobs_of(const Request& request, Direction direction) {
  std::vector<Job> jobs;
  for (const DirectedBatch& batch : directed(request.batches(), direction)) {
    jobs.push_back({.batch = batch,
                    .entry_bytes = static_cast<int>(request.matrix_number_bytes()),
                    .number_bytes = static_cast<int>(request.vector_number_bytes()),
                    .is_complex = request.workload().numbers == Numbers::complex,
                    .by_pointers = request.workload().by_pointers});
  }
  return jobs;
}

/// The `route` knob's first choice leaves it to the cost model.
std::optional<Route> wished_route(const Settings& settings) {
  const std::int64_t choice = settings.at("route");
  return choice == 0 ? std::nullopt : std::optional(static_cast<Route>(choice - 1));
}

/// By the wished route where that can take the job, and else by the fastest.
Tiling choose_tiling(const Job& job, const Settings& settings, const DeviceInfo& gpu) {
  const Wishes wishes{static_cast<int>(settings.at("kilobytes")),
                      static_cast<int>(settings.at("lanes"))};
  if (const std::optional<Route> route = wished_route(settings)) {
    if (const std::optional<Tiling> wished = make_tiling(*route, job, wishes, gpu)) {
      return *wished;
    }
  }
  std::vector<Tiling> tilings;
  for (const Route route : {Route::direct, Route::staged, Route::tiled, Route::tensor,
                            Route::tensor_tiled, Route::tensor_direct}) {
    if (const std::optional<Tiling> tiling = make_tiling(route, job, wishes, gpu)) {
      tilings.push_back(*tiling);
    }
  }
  return std::ranges::min(tilings, {},
                          [&](const Tiling& tiling) { return busy_seconds(tiling, job, gpu); });
}

void run(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream) {
  if (launch.tiling.route == Route::tiled) {
    run_tiled(launch, gpu, stream);
  } else if (launch.tiling.route == Route::tensor) {
    run_tensor(launch, gpu, stream);
  } else if (launch.tiling.route == Route::tensor_tiled) {
    run_tensor_tiled(launch, gpu, stream);
  } else if (launch.tiling.route == Route::tensor_direct) {
    run_tensor_direct(launch, stream);
  } else if (launch.tiling.route == Route::staged) {
    run_staged(launch, stream);
  } else {
    (launch.batch.sums_along_lines ? run_along_lines : run_across_lines)(launch, stream);
  }
  if (launch.tiling.splits > 1) {
    add_splits(launch, stream);
  }
}

class BatchPass final : public Pass {
 public:
  BatchPass(const Request& request, Direction direction, const Settings& settings)
      : request_(request),
        workspace_(request.device(), memory_of(settings)),
        streams_(std::min(request.batches().size(), most_streams)),
        sides_(streams_ - 1) {
    for (const Job& job : jobs_of(request, direction)) {
      prepare(job, settings);
    }
    std::vector<std::size_t> bytes(streams_);
    for (std::size_t index = 0; index < batches_.size(); ++index) {
      bytes[index % streams_] = std::max(bytes[index % streams_], batches_[index].partial_bytes);
    }
    for (const std::size_t size : bytes) {
      partial_sums_.push_back(workspace_.uninitialised<std::byte>(size));
    }
  }

  void update(const void* matrices, Stream /*stream*/) override { matrices_ = matrices; }

  void apply(const void* input, void* output, Scalars scalars, Stream queue) override {
    const auto stream = static_cast<cudaStream_t>(queue);
    const Workload& workload = request_.workload();
    require_aligned(request_, {matrices_, input, output});
    const auto read =
        reinterpret_cast<std::uintptr_t>(matrices_) | reinterpret_cast<std::uintptr_t>(input);
    sides_.fork(stream);
    for (std::size_t index = 0; index < batches_.size(); ++index) {
      const Prepared& prepared = batches_[index];
      const std::size_t turn = index % streams_;
      run({.batch = prepared.batch,
           .tiling = read % pack_bytes == 0 ? prepared.aligned : prepared.unaligned,
           .numbers = workload.numbers,
           .precision = request_.precision(),
           .by_pointers = workload.by_pointers,
           .overlaps_splits = overlaps_splits_,
           .matrices = matrices_,
           .input = input,
           .output = output,
           .partial_sums = partial_sums_[turn],
           .scalars = scalars},
          request_.device().info(), turn == 0 ? stream : sides_[turn - 1]);
    }
    sides_.join(stream);
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  /// Whether the buffers start on packs is known only when they come.
  struct Prepared {
    DirectedBatch batch;
    Tiling aligned;
    Tiling unaligned;
    std::size_t partial_bytes = 0;
  };

  /// A batch whose partial sums would take much memory runs in pieces.
  void prepare(Job job, const Settings& settings) {
    const DeviceInfo& gpu = request_.device().info();
    Prepared prepared{job.batch, choose_tiling(job, settings, gpu)};
    Job unaligned = job;
    unaligned.is_aligned = false;
    prepared.unaligned = choose_tiling(unaligned, settings, gpu);
    const int splits = std::max(prepared.aligned.splits, prepared.unaligned.splits);
    prepared.partial_bytes =
        splits == 1 ? 0 : splits * job.batch.products() * job.batch.outputs * job.number_bytes;
    if (prepared.partial_bytes <= most_partial_bytes || job.batch.products() == 1) {
      batches_.push_back(prepared);
      return;
    }
    for (const DirectedBatch& half : halves_of(job.batch)) {
      job.batch = half;
      prepare(job, settings);
    }
  }

  const Request& request_;
  Workspace workspace_;
  std::size_t streams_;
  SideStreams sides_;
  std::vector<Prepared> batches_;
  std::vector<void*> partial_sums_;  ///< for each stream
  bool overlaps_splits_ = can_overlap_splits();
  const void* matrices_ = nullptr;
};

class BatchVariant final : public Variant {
 public:
  VariantInfo info() const override {
    return {.name = "batch",
            .device = DeviceKind::cuda,
            .summary = "one launch for each batch of a regular workload, with no tables or copies"};
  }

  std::vector<Knob> knobs(const Request& /*request*/) const override {
    return {{"route",
             "the kernel, for the batches that it can take",
             {0, 1, 2, 3, 4, 5, 6},
             {"best", "staged", "direct", "tiled", "tensor", "tensor-tiled", "tensor-direct"}},
            {"kilobytes", "what a block takes at once; 0 chooses", {0, 8, 32, 128}},
            {"lanes",
             "the most threads along a line of the direct kernel; 0 chooses",
             {0, 4, 8, 16, 32, 128}},
            memory_knob()};
  }

  Settings default_settings(const Request& /*request*/) const override {
    return {{"route", 0}, {"kilobytes", 0}, {"lanes", 0}, {"memory", 0}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    if (request.batches().empty()) {
      return "it takes only regular workloads";
    }
    if (std::string refusal = settings_objection(request, knobs(request), settings);
        !refusal.empty()) {
      return refusal;
    }
    if (settings.at("kilobytes") > 1024 || settings.at("lanes") > most_threads) {
      return "kilobytes must be at most 1024, and lanes at most 256";
    }
    const std::optional<Route> route = wished_route(settings);
    if (settings.at("lanes") > 0 && route != Route::direct) {
      return "lanes are for route=direct";
    }
    const std::vector<Job> jobs = jobs_of(request, request.direction());
    const DeviceInfo& gpu = request.device().info();
    const auto is_taken = [&](const Job& job) {
      return !route || make_tiling(*route, job, {}, gpu);
    };
    if (std::ranges::none_of(jobs, is_taken)) {
      return "that route takes none of these batches";
    }
    const auto is_too_large = [&](const Job& job) {
      return choose_tiling(job, settings, gpu).blocks > std::numeric_limits<int>::max();
    };
    return std::ranges::any_of(jobs, is_too_large) ? "a batch would need more than 2^31 blocks"
                                                   : "";
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    const DeviceInfo& gpu = request.device().info();
    double busy = launch_seconds;
    double launches = 0;
    for (const Job& job : jobs_of(request, request.direction())) {
      const Tiling tiling = choose_tiling(job, settings, gpu);
      busy += busy_seconds(tiling, job, gpu);
      launches += tiling.splits == 1 ? 1 : 2;
    }
    return std::max(busy, launches * launch_seconds);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_gpu_plan(request, [settings](const Request& kept, Direction direction) {
      return std::make_unique<BatchPass>(kept, direction, settings);
    });
  }
};

}  // namespace
}  // namespace batch

const Variant* batch_variant() {
  static const batch::BatchVariant variant;
  return &variant;
}

}  // namespace cometune::kernels::cuda
