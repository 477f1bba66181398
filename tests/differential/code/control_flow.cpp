// Builder's branches, loops and returns.
#include "code/builder.h"

namespace hostwarp::differential {
namespace {

Step inOrder(std::vector<Step> steps) {
  return [steps = std::move(steps)](Block& block, Threads& threads) {
    for (const Step& step : steps)
      if (!threads.empty()) step(block, threads);
  };
}

Threads take(Threads& threads, const Value& test) {
  Threads taken;
  std::erase_if(threads,
                [&](Thread* thread) { return test.of(*thread) && taken.emplace_back(thread); });
  return taken;
}

void add(Threads& threads, const Threads& more) {
  threads.insert(threads.end(), more.begin(), more.end());
}

Step choice(const Value& test, const Step& then, const Step& otherwise) {
  return [=](Block& block, Threads& threads) {
    Threads taken = take(threads, test);
    then(block, taken);
    otherwise(block, threads);
    add(threads, taken);
  };
}

}  // namespace

Step Builder::nested(const Part& part) {
  std::vector<Step> outer = std::exchange(steps_, {});
  ++depth_;
  part();
  --depth_;
  return inOrder(std::exchange(steps_, std::move(outer)));
}

void Builder::branch(const Value& test, const Part& then, const Part& otherwise) {
  const std::string second = freshName("else"), end = freshName("end");
  write({"@!$0 bra " + second + ";", "if ($0) {"}, {test});
  const Step first = nested(then);
  write({"bra " + end + "; " + second + ":", "} else {"});
  model(choice(test, first, nested(otherwise)));
  write({end + ":", "}"});
}

void Builder::predicated(const Value& test, const Part& then) {
  write({"", "if ($0) {"}, {test});
  guard_ = withOperands({"@$0 ", ""}, {test}).in(language_);
  model(choice(test, nested(then), inOrder({})));
  guard_.clear();
  write({"", "}"});
}

void Builder::loop(const std::optional<Value>& startsInMiddle, const Part& upper,
                   const Part& lower) {
  const std::string top = freshName("top"), middle = freshName("middle");
  const std::string outerEnd = std::exchange(loopEnd_, freshName("end"));
  if (startsInMiddle)
    write({"@$0 bra " + middle + ";", "if ($0) goto " + middle + ";"}, {*startsInMiddle});
  write({top + ":", "for (;;) {"});
  const Step first = nested(upper);
  if (startsInMiddle) write({middle + ":", middle + ":;"});
  const Step second = nested(lower);
  write({"bra " + top + "; " + std::exchange(loopEnd_, outerEnd) + ":", "}"});

  model([=](Block& block, Threads& threads) {
    const Threads outerLeavers = std::exchange(block.leftLoop, {});
    Threads late = startsInMiddle ? take(threads, *startsInMiddle) : Threads{};
    while (!threads.empty() || !late.empty()) {
      first(block, threads);
      add(threads, std::exchange(late, {}));
      second(block, threads);
    }
    threads = std::exchange(block.leftLoop, outerLeavers);
  });
}

void Builder::breakIf(const Value& test) {
  write({"@$0 bra " + loopEnd_ + ";", "if ($0) break;"}, {test});
  model([=](Block& block, Threads& threads) { add(block.leftLoop, take(threads, test)); });
}

void Builder::returnIf(const Value& test) {
  write({"@$0 bra done;", "if ($0) goto done;"}, {test});
  model([=](Block&, Threads& threads) { take(threads, test); });
}

Routine Builder::finish(const Spelling& epilogue) {
  return {"{\n" + declarations_ + text_ + "done:\n  " + epilogue.in(language_) + "\n}\n",
          inOrder(steps_),
          {std::vector<u64>(registers_), std::vector<u32>(localWords_)}};
}

}  // namespace hostwarp::differential
