#include "cometune/kernels/cuda/check.hpp"
#include "cometune/solver/response/cuda/records.hpp"

namespace cometune::response::cuda {
namespace {

constexpr int threads = 128;
constexpr int blocks_per_unit = 4;

/// A thread takes this many record slots at once, to spare the shared counter.
constexpr unsigned slots_per_claim = 8;

/// Hears what a History reports, and writes it down. Scores that follow each other in one row, as
/// those of a neutron that stays in its group or its pin do, make one record.
template <bool PinDetails>
class Recorder {
 public:
  __device__ explicit Recorder(const Chunk& chunk) : chunk_(chunk) {}

  __device__ void enter(int entry, const transport::Neutron& neutron) {
    const int face = chunk_.source.face;
    entry_ = entry;
    chunk_.crossings[entry] = {face_point(chunk_.mesh.shape, face, neutron), face, entry};
    record(chunk_.keys.of_score(0, chunk_.keys.layout.reactions.count()), entry, 1);
  }

  __device__ void track(const transport::Neutron& neutron, double distance) {
    add(flux_, ReactionRows::flux(neutron.group), neutron.weight * distance, neutron.generation);
  }

  __device__ void visit(const transport::Neutron& neutron, int pin,
                        const transport::Interaction& material) {
    if (pin < 0) {
      return;
    }
    const ReactionRows& rows = chunk_.keys.layout.reactions;
    add(pin_, rows.pin(pin), neutron.weight * material.fission_rate, neutron.generation);
    if constexpr (PinDetails) {
      for_each_pin_detail(rows, chunk_.mesh.physics, neutron, pin, material,
                          [&](int row, double score) {
                            OpenScore single{row, score};
                            close(single, neutron.generation);
                          });
    }
  }

  __device__ void absorb(double weight) { absorption_.score += weight; }
  __device__ void produce(double weight) { production_.score += weight; }

  __device__ void leave(int face, const transport::Neutron& neutron) {
    const unsigned crossing = chunk_.histories + atomicAdd(&chunk_.state->exits, 1);
    if (crossing >= chunk_.crossing_room) {
      chunk_.state->overflowed = 1;
      return;
    }
    chunk_.crossings[crossing] = {face_point(chunk_.mesh.shape, face, neutron), face, entry_};
    const Keys& keys = chunk_.keys;
    const int face_group = face * keys.layout.reactions.groups + neutron.group;
    keys.layout.for_each_term(neutron.generation, chunk_.ratios, [&](int term, double factor) {
      record(keys.of_exit(term, face_group), static_cast<int>(crossing), factor * neutron.weight);
    });
  }

  __device__ void end_generation(int generation) {
    close(production_, generation);
    close(absorption_, generation);
    close(flux_, generation);
    close(pin_, generation);
  }

  /// Marks the slots that this thread took and did not need.
  __device__ void finish() {
    for (; next_slot_ % slots_per_claim != 0; ++next_slot_) {
      chunk_.records[next_slot_] = {};
    }
  }

 private:
  struct OpenScore {
    int row = 0;
    double score = 0;
  };

  __device__ void add(OpenScore& open, int row, double score, int generation) {
    if (open.row != row) {
      close(open, generation);
      open.row = row;
    }
    open.score += score;
  }

  __device__ void close(OpenScore& open, int generation) {
    if (open.score != 0) {
      chunk_.keys.layout.for_each_term(generation, chunk_.ratios, [&](int term, double factor) {
        record(chunk_.keys.of_score(term, open.row), entry_, factor * open.score);
      });
      open.score = 0;
    }
  }

  __device__ void record(int key, int crossing, double value) {
    if (next_slot_ % slots_per_claim == 0) {
      next_slot_ = atomicAdd(&chunk_.state->records, slots_per_claim);
      if (next_slot_ > chunk_.record_room - slots_per_claim) {
        chunk_.state->overflowed = 1;
        return;
      }
    }
    chunk_.records[next_slot_++] = {key, crossing, value};
    atomicAdd(&chunk_.counters[key * counter_stride], 1);
  }

  const Chunk& chunk_;
  int entry_ = 0;
  unsigned next_slot_ = 0;
  OpenScore production_{ReactionRows::production};
  OpenScore absorption_{ReactionRows::absorption};
  OpenScore flux_;
  OpenScore pin_;
};

/// Each thread takes the next history as soon as its own has ended.
template <bool PinDetails>
__global__ void __launch_bounds__(threads, blocks_per_unit)
    run_histories(const __grid_constant__ Chunk chunk) {
  Recorder<PinDetails> recorder(chunk);
  transport::Neutron waiting[History::most_waiting];
  History history({}, {0, 0}, waiting);
  HistoryState state = HistoryState::finished;

  while (state == HistoryState::running || state == HistoryState::finished) {
    if (state == HistoryState::finished) {
      const unsigned entry = atomicAdd(&chunk.state->started, 1);
      if (entry >= chunk.histories) {
        recorder.finish();
        return;
      }
      transport::RandomStream random = chunk.source.stream(chunk.first_history + entry);
      const transport::Neutron entering =
          sample_entry(chunk.mesh.shape, chunk.source.face, chunk.source.group, random);
      recorder.enter(static_cast<int>(entry), entering);
      history = History(entering, random, waiting);
    }
    state = history.step(chunk.mesh, recorder);
  }
  if (atomicCAS(&chunk.state->astray, 0, static_cast<int>(state)) == 0) {
    chunk.state->stray_position = history.neutron().position;
  }
}

}  // namespace

void record_histories(const Chunk& chunk, int units) {
  const auto kernel =
      chunk.keys.layout.reactions.pin_details ? run_histories<true> : run_histories<false>;
  kernel<<<units * blocks_per_unit, threads>>>(chunk);
  kernels::cuda::check_launch("response histories");
}

}  // namespace cometune::response::cuda
