// What the property tests do not reach on a GPU: each compiled kernel, and the caller's streams.
#include <gtest/gtest.h>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/error.hpp"
#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/cuda/side_streams.hpp"
#include "cometune/kernels/cuda/staged_map.hpp"
#include "cometune/kernels/cuda/variants.hpp"
#include "cometune/kernels/variant.hpp"
#include "kernels/plan_trial.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;

class GpuPlans : public ::testing::Test {
 protected:
  void SetUp() override {
    if (list_gpus().empty()) {
      GTEST_SKIP() << "no GPU: " << why_no_gpu();
    }
    device = open_device("cuda");
  }

  /// Tries each value of one knob, in both precisions and directions.
  void check_each_value(const char* name, const std::string& knob_name, const Workload& workload) {
    const Variant* variant = find_variant(name);
    for (const Accuracy accuracy : {Accuracy::fp32, Accuracy::fp64}) {
      const Request request(workload, device, accuracy);
      const Knob knob = variant->knobs(request).front();
      ASSERT_EQ(knob.name, knob_name);
      for (const std::int64_t value : knob.values) {
        Candidate candidate{variant, variant->default_settings(request)};
        candidate.settings[knob.name] = value;
        SCOPED_TRACE(describe(request, candidate) + ", " + std::string(name_of(accuracy)));
        PlanTrial trial(request, candidate, random);
        trial.update(Data::wide);
        EXPECT_EQ(trial.apply(Direction::forward, {}), "");
        EXPECT_EQ(trial.apply(Direction::transposed, {-0.5, 2}), "");
      }
    }
  }

  std::shared_ptr<Device> device;
  Random random{7};
};

// Small enough for compute-sanitizer's racecheck.
TEST_F(GpuPlans, EveryTileTakesASmallGroup) {
  check_each_value("tiled", "tile", core_workload("small", {2, 36, {5}}));
}

TEST_F(GpuPlans, EveryTileCrossesFacesAndSpans) {
  check_each_value("tiled", "tile", core_workload("aligned", {4, 148, {131}}));
  check_each_value("tiled", "tile", core_workload("odd", {6, 47, {35}}));
}

TEST_F(GpuPlans, EveryLaneCountServesEveryVectorCount) {
  for (const int vectors : {1, 3, 13}) {
    check_each_value("streaming", "lanes", core_workload("aligned", {2, 268, {vectors}}));
    check_each_value("streaming", "lanes", core_workload("odd", {4, 37, {vectors, 1}}));
  }
}

/// Each mesh's output is shuffled into three faces of other meshes; the fourth gets nothing.
Workload shuffled_core(int moments, Random& random) {
  constexpr int faces = 4;
  constexpr int meshes = 5;
  const int size = faces * moments;
  WorkloadBuilder builder{{"shuffled core"}};
  for (int mesh = 0; mesh < meshes; ++mesh) {
    builder.add_vectors(builder.add_matrix(size, 3), 1);
  }
  Workload workload = builder.workload;
  SparseMap after{workload.y_size, workload.y_size};
  for (int face = 0; face + 1 < faces; ++face) {
    Pattern pattern{moments, size, {0}};
    for (int row = 0; row < moments; ++row) {
      for (int entries = random.between(0, 3 * face + 1); entries > 0; --entries) {
        pattern.column_indices.push_back(random.between(0, size - 1));
        pattern.weights.push_back(random.between(-9, 9) / 8.0);
      }
      pattern.row_starts.push_back(static_cast<std::int32_t>(pattern.weights.size()));
    }
    after.patterns.push_back(pattern);
    for (int mesh = 0; mesh < meshes; ++mesh) {
      after.transfers.push_back(
          {face, mesh * size, (mesh + face) % meshes * size + face * moments});
    }
  }
  workload.after = after;
  return workload;
}

TEST_F(GpuPlans, StageMapsThatShuffleWholeMeshes) {
  const Variant* variant = find_variant("streaming");
  // The largest needs more shared memory than a kernel gets without asking.
  for (const int moments : {45, 631, 1700}) {
    for (const Accuracy accuracy : {Accuracy::fp32, Accuracy::fp64}) {
      const Request request(shuffled_core(moments, random), device, accuracy);
      ASSERT_TRUE(cuda::StagedMap::suits(*request.workload().after, request));
      PlanTrial trial(request, {variant, variant->default_settings(request)}, random);
      trial.update(Data::mixed_signs);
      EXPECT_EQ(trial.apply(Direction::forward, {}), "");
      EXPECT_EQ(trial.apply(Direction::forward, {-0.5, 2}), "");
      EXPECT_EQ(trial.apply(Direction::transposed, {}), "");
    }
  }
}

// Long copies go through a small pinned buffer, piece by piece.
TEST_F(GpuPlans, CopiesOfAnyLengthArriveWhole) {
  constexpr std::size_t mebibyte = 1 << 20;
  for (const std::size_t bytes : {4 * mebibyte - 1, 4 * mebibyte, 6 * mebibyte + 3, 9 * mebibyte}) {
    std::vector<unsigned char> sent(bytes);
    for (std::size_t index = 0; index < bytes; ++index) {
      sent[index] = (index + bytes) % 251;
    }
    const Buffer buffer = device->allocate(bytes);
    device->upload(buffer.get(), sent.data(), bytes);
    std::vector<unsigned char> direct(bytes);
    check(cudaMemcpy(direct.data(), buffer.get(), bytes, cudaMemcpyDefault), "copying");
    EXPECT_TRUE(direct == sent) << bytes;

    std::vector<unsigned char> received(bytes + 1, 255);
    device->download(received.data(), buffer.get(), bytes);
    sent.push_back(255);
    EXPECT_TRUE(received == sent) << bytes;
  }
}

TEST_F(GpuPlans, RefuseToApplyBeforeAnyUpdate) {
  const Request request(builtin_workload("tiny"), device, Accuracy::fp32);
  EXPECT_THROW(make_plan(request, default_candidate(request))->apply(nullptr, nullptr), InputError);
}

// Capturing fails if a plan strays from the stream or leaves a branch unjoined.
TEST_F(GpuPlans, RunInsideTheCallersGraph) {
  constexpr int side = 64;
  WorkloadBuilder builder{{"ones"}};
  builder.add_vectors(builder.add_matrix(side, side), 1);
  builder.add_vectors(builder.add_matrix(side, side), 70);
  const Workload& workload = builder.workload;
  const Request request(workload, device, Accuracy::fp32);
  const std::vector ones(workload.matrices_size + workload.x_size, 1.0F);
  const Buffer numbers = device->allocate(ones.size() * sizeof(float));
  const Buffer y = device->allocate(workload.y_size * sizeof(float));
  device->upload(numbers.get(), ones.data(), ones.size() * sizeof(float));
  const float* x = static_cast<const float*>(numbers.get()) + workload.matrices_size;
  const cuda::OwnedStream stream = cuda::make_stream();

  for (const Variant* variant : cuda::variants()) {
    SCOPED_TRACE(variant->info().name);
    Settings settings = variant->default_settings(request);
    if (settings.contains("stream_below")) {
      settings["stream_below"] = 2;
    }
    if (!variant->objection(request, settings).empty()) {
      continue;
    }
    const std::unique_ptr<Plan> plan = make_plan(request, {variant, settings});
    device->fill(y.get(), 0xff, workload.y_size * sizeof(float));
    device->synchronize();
    plan->update_matrices(numbers.get(), stream.get());
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "capturing");
    plan->apply(x, y.get(), {}, stream.get());
    check(cudaStreamEndCapture(stream.get(), &graph), "capturing");
    check(cudaGraphInstantiateWithFlags(&runnable, graph, 0), "building the graph");
    check(cudaGraphLaunch(runnable, stream.get()), "launching the graph");
    device->synchronize();
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
    std::vector<float> result(workload.y_size);
    device->download(result.data(), y.get(), result.size() * sizeof(float));
    EXPECT_EQ(result, std::vector<float>(workload.y_size, side));
  }
}

TEST_F(GpuPlans, KeepAGraphOfPointersOnItsOwnBuffers) {
  WorkloadBuilder builder{{"swapped"}};
  const int matrix = builder.add_matrix(1, 1);
  builder.add_product(matrix, 1, 0);
  builder.add_product(matrix, 0, 1);
  const Request request(builder.workload, device, Accuracy::fp32);
  std::vector<float> numbers{2, 3, 5, 0, 0, 0, 0};
  const Buffer buffer = device->allocate(numbers.size() * sizeof(float));
  auto* first = static_cast<float*>(buffer.get());
  device->upload(first, numbers.data(), numbers.size() * sizeof(float));
  const Variant* variant = find_variant("cublas-direct");
  const std::unique_ptr<Plan> plan =
      make_plan(request, {variant, variant->default_settings(request)});
  const cuda::OwnedStream stream = cuda::make_stream();
  plan->update_matrices(first, stream.get());
  plan->apply(first + 1, first + 3, {}, stream.get());
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "capturing");
  plan->apply(first + 1, first + 3, {1, 1}, stream.get());
  check(cudaStreamEndCapture(stream.get(), &graph), "capturing");
  check(cudaGraphInstantiateWithFlags(&runnable, graph, 0), "building the graph");
  for (int turn = 0; turn < 2; ++turn) {
    plan->apply(first + 3, first + 5, {}, stream.get());
    check(cudaGraphLaunch(runnable, stream.get()), "launching the graph");
  }
  device->synchronize();
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  device->download(numbers.data(), first, numbers.size() * sizeof(float));
  EXPECT_EQ(numbers, (std::vector<float>{2, 3, 5, 30, 18, 24, 40}));
}

TEST_F(GpuPlans, BoundThePartialSumsOfABatch) {
  for (const Batch& batch : {Batch{2048, 2049, 1, 4001}, Batch{2048, 2049, 3, 1500}}) {
    WorkloadBuilder builder{{.numbers = kernels::Numbers::bf16}};
    builder.add_batch(batch);
    const Request request(builder.workload, device, Accuracy::fp32);
    const std::unique_ptr<Trial> trial = gemv_family().make_trial(request, 1);
    trial->load(0, Memory::explicit_copies);
    const std::unique_ptr<TrialPlan> plan = trial->make_plan(default_candidate(request));
    EXPECT_LE(plan->bytes(), 65 << 20);
    plan->update();
    trial->poison_output();
    plan->apply();
    EXPECT_TRUE(trial->check().meets(Accuracy::fp32));
  }
}

}  // namespace
}  // namespace cometune::testing
