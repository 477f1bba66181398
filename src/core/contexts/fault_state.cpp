#include "core/contexts/fault_state.h"

#include "engine/grid_run.h"

namespace hostwarp::core {

bool FaultState::raise(Status fault) {
  Status none;
  if (!status_.compare_exchange_strong(none, fault)) return false;
  const std::lock_guard lock(mutex_);
  for (engine::GridRun* grid : waitingGrids_) grid->cancel();
  return true;
}

void FaultState::cancelOnFault(engine::GridRun& grid) {
  const std::lock_guard lock(mutex_);
  waitingGrids_.insert(&grid);
  if (!status().ok()) grid.cancel();
}

void FaultState::forget(engine::GridRun& grid) {
  const std::lock_guard lock(mutex_);
  waitingGrids_.erase(&grid);
}

}  // namespace hostwarp::core
