#include <numeric>

#include "abi/kernel.h"
#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::Fact;

class SpecialRegisters {
 public:
  SpecialRegisters(Builder& builder, const abi::DeviceProfile& device)
      : b(builder), device_(device) {}

  Value* vector(std::string_view name, unsigned axis) {
    if (name == "%tid") return along("__hw_thread_index", axis);
    if (name == "%ntid") return along("__hw_block_size", axis);
    if (name == "%ctaid") return along("__hw_block_index", axis);
    if (name == "%nctaid") return along("__hw_grid_size", axis);
    if (name == "%cluster_nctaid") return b.clusterSize(axis);
    if (name == "%clusterid") return b.CreateUDiv(vector("%ctaid", axis), b.clusterSize(axis));
    if (name == "%nclusterid") return b.CreateUDiv(vector("%nctaid", axis), b.clusterSize(axis));
    if (name == "%cluster_ctaid") return b.CreateURem(vector("%ctaid", axis), b.clusterSize(axis));
    return nullptr;
  }

  Value* scalar(std::string_view name) {
    if (name == "%laneid") return b.lane();
    if (name == "%lanemask_eq") return b.CreateShl(b.getInt32(1), b.lane());
    if (name == "%lanemask_ge") return b.CreateShl(b.getInt32(~0U), b.lane());
    if (name == "%lanemask_gt") return b.CreateShl(b.getInt32(~1U), b.lane());
    if (name == "%lanemask_lt") return b.CreateNot(scalar("%lanemask_ge"));
    if (name == "%lanemask_le") return b.CreateNot(scalar("%lanemask_gt"));
    if (name == "%warpid")
      return b.CreateAdd(word("__hw_first_warp_slot"), b.CreateLShr(word("__hw_thread"), 5));
    if (name == "%nwarpid") return low(b.fact(Fact::WarpSlots));
    if (name == "%smid") return word("__hw_multiprocessor");
    if (name == "%nsmid") return low(b.fact(Fact::Multiprocessors));
    if (name == "%gridid") return b.fact(Fact::GridId);

    if (name == "%cluster_ctarank") return word("__hw_cluster_rank");
    if (name == "%cluster_nctarank") return b.clusterBlocks();
    if (name == "%is_explicit_cluster") return b.CreateIsNotNull(b.fact(Fact::IsExplicitCluster));

    if (name == "%globaltimer") return b.call("__hw_clock", b.getInt64Ty());
    if (name == "%globaltimer_lo") return low(scalar("%globaltimer"));
    if (name == "%globaltimer_hi") return b.bitField(scalar("%globaltimer"), 32, 32);
    if (name == "%clock64") return cycles();
    if (name == "%clock") return low(cycles());
    if (name == "%clock_hi") return b.bitField(cycles(), 32, 32);

    if (name == "%dynamic_smem_size") return low(b.fact(Fact::DynamicSharedBytes));
    if (name == "%total_smem_size") return totalSharedBytes();
    if (name == "%aggr_smem_size")
      return b.CreateAdd(sharedBytes(), b.getInt32(abi::kReservedSharedBytes));
    if (name == "%reserved_smem_offset_end" || name == "%reserved_smem_offset_cap")
      return b.getInt32(abi::kReservedSharedBytes);
    if (name.starts_with("%reserved_smem_offset_")) return ownSharedStart();

    if (name == "%envreg1") return low(b.fact(Fact::EnvReg1));
    if (name == "%envreg2") return low(b.fact(Fact::EnvReg2));
    if (name.starts_with("%envreg")) return b.getInt32(0);
    if (name.starts_with("%pm")) return b.getInt64(0);
    if (name == "%current_graph_exec") return b.fact(Fact::CurrentGraph);
    return nullptr;
  }

 private:
  Value* word(const char* primitive) { return b.call(primitive, b.getInt32Ty()); }
  Value* low(Value* value) { return b.resize(value, 32); }
  Value* along(const char* primitive, unsigned axis) {
    return b.call(primitive, b.getInt32Ty(), b.getInt32(axis));
  }

  Value* cycles() {
    constexpr uint64_t kKilohertzInGigahertz = 1'000'000;
    const uint64_t common = std::gcd<uint64_t>(abi::kClockKilohertz, kKilohertzInGigahertz);
    return b.CreateUDiv(
        b.CreateMul(scalar("%globaltimer"), b.getInt64(abi::kClockKilohertz / common)),
        b.getInt64(kKilohertzInGigahertz / common));
  }

  Value* ownSharedStart() { return b.CreateShl(word("__hw_cluster_rank"), abi::kClusterRankShift); }

  Value* sharedBytes() {
    return b.CreateAdd(word("__hw_static_shared_bytes"), scalar("%dynamic_smem_size"));
  }

  // Rounded up to the GPU's allocation granule.
  Value* totalSharedBytes() {
    const uint32_t unit = device_.sharedGranule;
    return b.CreateAnd(b.CreateAdd(sharedBytes(), b.getInt32(unit - 1)), -unit);
  }

  Builder& b;
  const abi::DeviceProfile& device_;
};

}  // namespace

Value* readSpecialRegister(Op& op, const Operand& name) {
  if (!ptx::findSpecialRegister(name.name)) return nullptr;
  SpecialRegisters registers(op.b, *op.body.environment.device);
  if (name.suffix == ".w") return op.b.getInt32(0);
  const bool isAxis = name.suffix == ".x" || name.suffix == ".y" || name.suffix == ".z";
  Value* value = isAxis                ? registers.vector(name.name, name.suffix[1] - 'x')
                 : name.suffix.empty() ? registers.scalar(name.name)
                                       : nullptr;
  if (!value) op.fail(llvm::Twine("'") + name.name + name.suffix + "' is not a single value");
  return value;
}

}  // namespace hostwarp::compiler::lowering
