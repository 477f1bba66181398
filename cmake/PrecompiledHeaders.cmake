# Parsing headers is most of what building and linting a file costs. Each source still includes what
# it uses, which -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON proves.

set(HOSTWARP_STANDARD_HEADERS
  <algorithm> <array> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <set> <span>
  <string> <unordered_map> <variant> <vector>)

set(HOSTWARP_LLVM_HEADERS
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PatternMatch.h> <llvm/Transforms/Utils/BasicBlockUtils.h> <llvm/Transforms/Utils/Local.h>)
