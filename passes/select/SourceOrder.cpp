// clang lays blocks out as it emits them, except around exceptions: where a handler lands, and with
// it the code after the `try`, depends on the lifetime markers that optimised builds add. So in a
// function with landing pads the layout only breaks ties in a topological order, taken first of the
// normal code and then of what each invoke, in turn, newly unwinds to.
#include "select/SourceOrder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"

#include <queue>

namespace tally {
namespace {

class Sorter {
public:
  explicit Sorter(std::vector<BasicBlock *> Blocks) : Layout(std::move(Blocks)) {
    for (BasicBlock *Block : Layout)
      Position.try_emplace(Block, Position.size());
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 8> Found;
    FindFunctionBackedges(*Layout.front()->getParent(), Found);
    BackEdges.insert(Found.begin(), Found.end());
  }

  std::vector<BasicBlock *> run() && {
    appendFrom(Layout.front());
    // NOLINTNEXTLINE(modernize-loop-convert): the vector grows.
    for (size_t Index = 0; Index < Order.size(); ++Index)
      if (auto *Invoke = dyn_cast<InvokeInst>(Order[Index]->getTerminator()))
        appendFrom(Invoke->getUnwindDest());
    copy_if(Layout, std::back_inserter(Order),
            [&](BasicBlock *Block) { return !Placed.contains(Block); });
    return std::move(Order);
  }

private:
  SmallVector<BasicBlock *, 4> forwardSuccessors(BasicBlock *Block) const {
    SmallVector<BasicBlock *, 4> Next;
    copy_if(successors(Block), std::back_inserter(Next), [&](BasicBlock *To) {
      return !To->isEHPad() && !Placed.contains(To) && !BackEdges.contains({Block, To});
    });
    return Next;
  }

  void appendFrom(BasicBlock *Root) {
    if (Placed.contains(Root))
      return;
    DenseMap<BasicBlock *, unsigned> Waiting;
    for (SmallVector<BasicBlock *, 16> Work{Root}; !Work.empty();)
      for (BasicBlock *To : forwardSuccessors(Work.pop_back_val()))
        if (Waiting[To]++ == 0)
          Work.push_back(To);

    std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> Ready;
    for (Ready.push(Position[Root]); !Ready.empty();) {
      BasicBlock *Block = Layout[Ready.top()];
      Ready.pop();
      Placed.insert(Block);
      Order.push_back(Block);
      for (BasicBlock *To : forwardSuccessors(Block))
        if (--Waiting[To] == 0)
          Ready.push(Position[To]);
    }
  }

  std::vector<BasicBlock *> Layout, Order;
  DenseMap<BasicBlock *, unsigned> Position;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  DenseSet<BasicBlock *> Placed;
};

} // namespace

std::vector<BasicBlock *> sortedFrom(std::vector<BasicBlock *> Layout) {
  return Sorter(std::move(Layout)).run();
}

std::vector<BasicBlock *> sourceOrder(Function &F) {
  auto Blocks = make_pointer_range(F);
  std::vector<BasicBlock *> Layout(Blocks.begin(), Blocks.end());
  return F.hasPersonalityFn() ? sortedFrom(std::move(Layout)) : Layout;
}

} // namespace tally
