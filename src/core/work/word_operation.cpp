#include "core/work/word_operation.h"

#include <atomic>
#include <optional>
#include <type_traits>

#include "check/transfer.h"
#include "core/contexts/context.h"
#include "core/memory/checking.h"
#include "core/work/polling_task.h"

namespace hostwarp::core {
namespace {

// Returns whether the operation is done.
template <class Word>
bool attempt(const WordOperation& operation) {
  const std::atomic_ref word(*reinterpret_cast<Word*>(operation.word.bytes()));
  const auto value = static_cast<Word>(operation.value);
  switch (operation.kind) {
    case WordOperation::Kind::Write:
      word = value;
      return true;
    case WordOperation::Kind::WaitAtLeast:
      return static_cast<std::make_signed_t<Word>>(word - value) >= 0;
    case WordOperation::Kind::WaitEqual:
      return word == value;
    case WordOperation::Kind::WaitAnyBit:
      return (word & value) != 0;
    case WordOperation::Kind::WaitNor:
      return static_cast<Word>(~(word | value)) != 0;
  }
  return true;
}

class WordTask final : public PollingTask {
 public:
  WordTask(WordOperations operations, Context& context)
      : operations_(std::move(operations)), context_(context) {}

  scheduler::Step next() noexcept override {
    if (!checked_ && checker() && checker()->hasShadow())
      checked_.emplace(*checker(), check::CheckedOperation::Type::Transfer, "cuStreamWriteValue");
    return PollingTask::next();
  }

 private:
  bool proceed() override {
    for (; done_ < operations_.size() && context_.fault().ok(); ++done_) {
      const WordOperation& operation = operations_[done_];
      const bool isWide = operation.bytes == sizeof(uint64_t);
      const bool writes = operation.kind == WordOperation::Kind::Write;
      if (checked_ && writes) checked_->signal(operation.word.address, operation.bytes);
      if (!(isWide ? attempt<uint64_t>(operation) : attempt<uint32_t>(operation))) return false;
      if (checked_ && !writes) checked_->acquire(operation.word.address);
    }
    return true;
  }

  const WordOperations operations_;
  Context& context_;
  size_t done_ = 0;
  std::optional<check::CheckedTransfer> checked_;
};

}  // namespace

std::unique_ptr<scheduler::Task> taskFor(WordOperations operations, Context& context) {
  return std::make_unique<WordTask>(std::move(operations), context);
}

}  // namespace hostwarp::core
