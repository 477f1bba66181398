#include "compiler/analysis/tile_registers.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/tiles.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Values are in SSA form, so one walk that meets definitions before uses colours them all.
class Allocator {
 public:
  Allocator(Function& function, const SetVector<Instruction*>& residents)
      : function_(function), residents_(residents) {}

  TileRegisters run() {
    for (Instruction* resident : residents_) findLiveness(*resident, *resident);
    reserveForPhis();
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) colour(*block);
    return {std::move(numbers_), static_cast<unsigned>(isTaken_.size())};
  }

 private:
  Instruction* residentOf(Value* value) const {
    auto* instruction = dyn_cast<Instruction>(withoutBitCasts(value));
    return residents_.contains(instruction) ? instruction : nullptr;
  }

  // The C that a result of a product starts from.
  Instruction* addendOf(const Instruction& resident) const {
    if (primitiveOf(&resident) != Primitive::TileResult) return nullptr;
    const auto& result = cast<CallInst>(resident);
    const auto* tile = cast<CallInst>(result.getArgOperand(0));
    if (!operationOf(*tile).multiplies()) return nullptr;
    return residentOf(tile->getArgOperand(kFirstTileInput + constantOperand(result, 1)));
  }

  void findLiveness(Instruction& resident, Value& alias) {
    for (const Use& use : alias.uses()) {
      if (isa<BitCastInst>(use.getUser())) {
        findLiveness(resident, *use.getUser());
        continue;
      }
      Instruction* place = placeOf(use);
      Instruction*& last = lastUses_[{place->getParent(), &resident}];
      if (!last || last->comesBefore(place)) last = place;
      for (SmallVector<BasicBlock*> work{place->getParent()}; !work.empty();) {
        BasicBlock* block = work.pop_back_val();
        if (block == resident.getParent() || !liveIn_[block].insert(&resident).second) continue;
        append_range(work, predecessors(block));
      }
    }
  }

  // The resident's last use in the block: null if it is live out, and the resident itself if
  // unused.
  const Instruction* endOf(const Instruction& resident, const BasicBlock& block) {
    for (const BasicBlock* next : successors(&block))
      if (liveIn_[next].contains(&resident)) return nullptr;
    const Instruction* last = lastUses_.lookup({&block, &resident});
    return last ? last : &resident;
  }

  // Reserves a register for each web of values that are joined by phis, such as a loop's
  // accumulator.
  void reserveForPhis() {
    for (Instruction* resident : residents_) {
      webs_.insert(resident);
      Instruction* addend = addendOf(*resident);
      if (addend && !isa<FreezeInst>(addend)) webs_.unionSets(resident, addend);
      if (!isa<PHINode>(resident)) continue;
      for (Value* incoming : resident->operands())
        if (Instruction* other = residentOf(incoming)) webs_.unionSets(resident, other);
    }
    firstFree_ = abi::kTileAddressRegisters;
    for (Instruction* resident : residents_) {
      if (isa<PHINode>(resident))
        firstFree_ += reserved_.try_emplace(webs_.getLeaderValue(resident), firstFree_).second;
    }
    isTaken_.resize(firstFree_);
  }

  unsigned choose(Instruction& resident) {
    const auto reserved = reserved_.find(webs_.getLeaderValue(&resident));
    if (reserved != reserved_.end() && !isTaken_[reserved->second]) return reserved->second;
    const int free = isTaken_.find_first_unset_in(firstFree_, isTaken_.size());
    if (free >= 0) return free;
    isTaken_.push_back(false);
    return isTaken_.size() - 1;
  }

  void define(Instruction& resident, unsigned number, const Instruction& place) {
    numbers_[&resident] = number;
    keep(resident, place);
  }

  // Occupies the resident's register up to its last use in the block of `place`, and at least
  // through `place`.
  void keep(const Instruction& resident, const Instruction& place) {
    isTaken_.set(numbers_[&resident]);
    if (const Instruction* end = endOf(resident, *place.getParent()))
      ending_[end == &resident ? &place : end].insert(&resident);
  }

  void colourResults(CallInst& tile) {
    SmallDenseMap<const Instruction*, unsigned> timesRead;
    for (Value* input : inputsOf(tile)) ++timesRead[residentOf(input)];
    for (CallInst* result : resultsOf(tile)) {
      const Instruction* addend = addendOf(*result);
      const auto reserved = reserved_.find(webs_.getLeaderValue(result));
      const bool hasOwnPlace = reserved != reserved_.end() && !isTaken_[reserved->second];
      const bool overwrites =
          addend && !hasOwnPlace && timesRead[addend] == 1 && ending_[&tile].erase(addend);
      define(*result, overwrites ? numbers_[addend] : choose(*result), tile);
    }
  }

  void colour(BasicBlock& block) {
    isTaken_.reset();
    const Instruction& afterPhis = *block.getFirstNonPHIIt();
    for (const Instruction* resident : to_vector(liveIn_[&block])) keep(*resident, afterPhis);
    for (Instruction& instruction : block) {
      const Primitive primitive = primitiveOf(&instruction);
      if (primitive == Primitive::Tile) {
        colourResults(cast<CallInst>(instruction));
      } else if (primitive != Primitive::TileResult && residents_.contains(&instruction)) {
        define(instruction, choose(instruction),
               isa<PHINode>(instruction) ? afterPhis : instruction);
      }
      if (const auto ended = ending_.find(&instruction); ended != ending_.end())
        for (const Instruction* resident : ended->second) isTaken_.reset(numbers_[resident]);
    }
  }

  Function& function_;
  const SetVector<Instruction*>& residents_;
  DenseMap<const BasicBlock*, DenseSet<const Instruction*>> liveIn_;
  DenseMap<std::pair<const BasicBlock*, const Instruction*>, Instruction*> lastUses_;
  DenseMap<const Instruction*, DenseSet<const Instruction*>> ending_;
  EquivalenceClasses<const Instruction*> webs_;
  DenseMap<const Instruction*, unsigned> reserved_;  // By the leader of a web.
  unsigned firstFree_ = 0;
  BitVector isTaken_;
  DenseMap<const Value*, unsigned> numbers_;
};

}  // namespace

Value* withoutBitCasts(Value* value) {
  while (auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

TileRegisters allocateTileRegisters(Function& function, const SetVector<Instruction*>& residents) {
  return Allocator(function, residents).run();
}

}  // namespace hostwarp::compiler
