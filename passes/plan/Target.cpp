#include "plan/Target.h"

#include "llvm/Support/SwapByteOrder.h"

namespace tally {
namespace {

/// Counts are 64 bits everywhere. Most 32-bit processors would need a library and a lock to add to
/// one atomically, which a signal handler cannot take. Arm has had the instructions since ARMv7.
bool addsCellsAtomically(const Triple &Target, const DataLayout &Layout) {
  StringRef Version = Target.getArchName();
  return Layout.getPointerSizeInBits() == 64 ||
         ((Version.consume_front("armv") || Version.consume_front("thumbv")) && Version >= "7");
}

bool isDeviceCode(const Module &M) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): older LLVMs return a string.
  const Triple Target(M.getTargetTriple());
  // OpenMP and OpenCL device code may have the host's own triple, so the triple cannot tell.
  return M.getModuleFlag("openmp-device") || M.getNamedMetadata("opencl.ocl.version") ||
         Target.isNVPTX() || Target.isAMDGPU() || Target.isSPIR() || Target.isSPIRV() ||
         Target.getArch() == Triple::bpfel || Target.getArch() == Triple::bpfeb;
}

} // namespace

std::string whyUnsupported(const Module &M) {
  if (isDeviceCode(M))
    return "device code has no runtime";
  if (M.getCodeModel() == CodeModel::Kernel)
    return "there is no runtime for a kernel without 'set runtime=bare'";

  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): older LLVMs return a string.
  const Triple Target(M.getTargetTriple());
  const bool IsLinux = Target.isOSLinux() && !Target.isAndroid();
  // The table is written in the compiling machine's order of bytes.
  const DataLayout &Layout = M.getDataLayout();
  const bool SharesLayout = Layout.isLittleEndian() == sys::IsLittleEndianHost;
  // IR that names no target is compiled for the host.
  if (Target.str().empty() ||
      (!Target.isWasm() && IsLinux && SharesLayout && addsCellsAtomically(Target, Layout)))
    return "";
  return "there is no runtime for " + Target.str() +
         (whyNotBare(M).empty() ? " without 'set runtime=bare'" : "");
}

std::string whyNotBare(const Module &M) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): older LLVMs return a string.
  const Triple Target(M.getTargetTriple());
  if (isDeviceCode(M))
    return "device code has no runtime";
  if (M.getDataLayout().getPointerSizeInBits() < 32)
    return "the bare runtime needs pointers of at least 32 bits";
  if (!Target.isOSBinFormatELF() && !Target.isOSBinFormatWasm())
    return "the bare runtime needs ELF or WebAssembly objects";
  return "";
}

bool isX64(const Module &M) { return Triple(M.getTargetTriple()).getArch() == Triple::x86_64; }

bool bypassesLibcToClone(const Module &M) {
  enum { Clone = 56, Fork = 57, Clone3 = 435 }; // on x86-64
  auto Clones = [](const User *Mention) {
    const auto *Call = dyn_cast<CallBase>(Mention);
    const auto *Number =
        Call && Call->arg_size() > 0 ? dyn_cast<ConstantInt>(Call->getArgOperand(0)) : nullptr;
    return Number &&
           (Number->equalsInt(Clone) || Number->equalsInt(Fork) || Number->equalsInt(Clone3));
  };
  const Function *SystemCall = M.getFunction("syscall");
  return M.getFunction("clone") || M.getFunction("_Fork") ||
         (SystemCall && any_of(SystemCall->users(), Clones));
}

bool hasThreadLocalStorage(const Function &F) {
  // "no-builtins" is all that the IR shows of -ffreestanding. `tally cc` adds the other attribute.
  const Function *Start = F.getParent()->getFunction("_start");
  return !F.hasFnAttribute("no-builtins") && !F.hasFnAttribute("tally-no-libc") &&
         (!Start || Start->isDeclaration());
}

} // namespace tally
