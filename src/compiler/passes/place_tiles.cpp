#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/tile_registers.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/tiles.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

class Placer {
 public:
  Placer(Function& function, ArrayRef<CallInst*> tiles)
      : function_(function), tiles_(tiles), builder_(function.getContext()) {}

  unsigned run() {
    for (CallInst* tile : tiles_) addResults(*tile);
    for (size_t done = 0; done < residents_.size();) addPhisOf(*residents_[done++]);
    for (CallInst* tile : tiles_) copyInputs(*tile);
    registers_ = allocateTileRegisters(function_, residents_);

    for (Instruction* resident : residents_) readForOtherUses(*resident, *resident);
    for (BasicBlock* block : to_vector(make_pointer_range(function_))) fillPhis(*block);
    for (Instruction* resident : residents_) {
      if (!isa<FreezeInst>(resident)) continue;
      builder_.SetInsertPoint(resident);
      write(resident, resident->getOperand(0));
    }
    for (CallInst* tile : tiles_) emitRun(*tile);
    removeOriginals();
    return registers_.count;
  }

 private:
  bool isResident(Value* value) const { return residents_.contains(dyn_cast<Instruction>(value)); }
  Value* numberOf(Value* resident) { return builder_.getInt32(registers_.numbers.at(resident)); }

  Value* read(Value* resident) {
    return callPrimitive(builder_, Primitive::ReadTileRegister, builder_.getInt32Ty(),
                         numberOf(resident));
  }
  void write(Value* resident, Value* value) {
    callPrimitive(builder_, Primitive::WriteTileRegister, builder_.getVoidTy(),
                  {numberOf(resident), value});
  }

  // Results that nothing uses need registers too.
  void addResults(CallInst& tile) {
    builder_.SetInsertPoint(tile.getNextNode());
    for (auto [index, result] : enumerate(resultsOf(tile))) {
      if (!result) {
        result = callPrimitive(builder_, Primitive::TileResult, tile.getType(),
                               {&tile, builder_.getInt32(index)});
        builder_.SetInsertPoint(result);
      }
      result->moveAfter(&tile);
      residents_.insert(result);
    }
  }

  void addPhisOf(Value& value) {
    for (User* user : value.users()) {
      if (isa<PHINode>(user)) residents_.insert(cast<PHINode>(user));
      if (isa<BitCastInst>(user)) addPhisOf(*user);
    }
  }

  // Gives each input that is not yet in a tile register a copy that is. A freeze is the placeholder
  // for that copy.
  void copyInputs(CallInst& tile) {
    for (Use& input : inputsOf(tile)) {
      Value* value = withoutBitCasts(input);
      if (!isResident(value)) {
        Instruction*& copy = copies_[{tile.getParent(), value}];
        if (!copy) {
          // Copy right after the definition, or the value would be spilled round the tile calls in
          // between.
          auto* definition = dyn_cast<Instruction>(input.get());
          const bool isNear = definition && definition->getParent() == tile.getParent();
          copy = new FreezeInst(
              input, "", isNear ? *definition->getInsertionPointAfterDef() : tile.getIterator());
          residents_.insert(copy);
        }
        input = copy;
      }
    }
  }

  void readForOtherUses(Instruction& resident, Instruction& alias) {
    for (Use* use : to_vector(make_pointer_range(alias.uses()))) {
      auto* user = cast<Instruction>(use->getUser());
      if (isa<BitCastInst>(user)) {
        casts_.push_back(user);
        readForOtherUses(resident, *user);
      } else if (!isa<PHINode>(user) && primitiveOf(user) != Primitive::Tile) {
        builder_.SetInsertPoint(user);
        use->set(builder_.CreateBitCast(read(&resident), alias.getType()));
      }
    }
  }

  void fillPhis(BasicBlock& block) {
    SmallVector<PHINode*> phis;
    copy_if(make_pointer_range(block.phis()), std::back_inserter(phis),
            [&](PHINode* phi) { return isResident(phi); });
    if (phis.empty()) return;
    for (BasicBlock* from : SmallSetVector<BasicBlock*, 4>(pred_begin(&block), pred_end(&block))) {
      SmallVector<std::pair<PHINode*, Value*>> moves;
      for (PHINode* phi : phis) {
        Value* value = withoutBitCasts(phi->getIncomingValueForBlock(from));
        if (!isResident(value) || numberOf(value) != numberOf(phi)) moves.emplace_back(phi, value);
      }
      if (moves.empty()) continue;
      if (!from->getSingleSuccessor()) from = SplitBlockPredecessors(&block, from, "");
      builder_.SetInsertPoint(from->getTerminator());
      // Read all sources before any write, because one phi's register may be another's source.
      for (Value*& value : make_second_range(moves)) {
        if (isResident(value)) value = read(value);
        if (isa<UndefValue>(value)) value = builder_.getInt32(abi::kUnwrittenWord);
      }
      for (const auto& [phi, value] : moves) write(phi, value);
    }
  }

  void emitRun(CallInst& tile) {
    SmallVector<uint16_t> numbers;
    for (CallInst* result : resultsOf(tile)) numbers.push_back(registers_.numbers.at(result));
    for (Value* input : inputsOf(tile))
      numbers.push_back(registers_.numbers.at(withoutBitCasts(input)));
    builder_.SetInsertPoint(&tile);
    callPrimitive(builder_, Primitive::RunTile, builder_.getVoidTy(),
                  {tile.getArgOperand(0), tile.getArgOperand(1),
                   ConstantDataArray::get(tile.getContext(), numbers)});
  }

  void removeOriginals() {
    for (Instruction* instruction : concat<Instruction* const>(residents_, ArrayRef(casts_)))
      replace(instruction, PoisonValue::get(instruction->getType()));
    for (CallInst* tile : tiles_) tile->eraseFromParent();
  }

  Function& function_;
  ArrayRef<CallInst*> tiles_;
  IRBuilder<> builder_;
  SetVector<Instruction*> residents_;
  DenseMap<std::pair<BasicBlock*, Value*>, Instruction*> copies_;
  SmallVector<Instruction*> casts_;
  TileRegisters registers_;
};

}  // namespace

void placeTiles(KernelIr& kernel) {
  if (callsTo(kernel.function, Primitive::Tile).empty()) return;
  EliminateUnreachableBlocks(kernel.function);
  kernel.tileRegisters = Placer(kernel.function, callsTo(kernel.function, Primitive::Tile)).run();
}

}  // namespace hostwarp::compiler
